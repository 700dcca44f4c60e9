"""What Curator takes from an OBO term, whether pronto read it or it had to be repaired."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.ids import obo_id
from curator_app.ontology.readers.vocabulary import ABBREVIATION_TYPE, SYNONYM_KINDS, rank_name

_ID_END = re.compile(r"(?<!\\)[!{]")
_ID_THEN_NAME = re.compile(r"(\w+:[0-9]+)\s")  # the ! before the name was left out
_STRUCTURE_TYPES = {"SMILES", "InChI", "InChIKey"}  # ChEBI files these as synonyms


@dataclass
class OboTerm:
    """One [Term] stanza."""

    id: str
    name: str = ""
    definition: str = ""
    obsolete: bool = False
    synonyms: list[tuple[str, NameKind]] = field(default_factory=list)
    parents: dict[str, int] = field(default_factory=dict)
    """Each with its line, in the order of the file."""
    alt_id: set[str] = field(default_factory=set)
    replaced_by: set[str] = field(default_factory=set)
    consider: set[str] = field(default_factory=set)
    ranks: list[str] = field(default_factory=list)

    def add_synonym(self, text: str, scope: str, types: Sequence[str]) -> None:
        """Chemical structures are no names, and are left out."""
        if _STRUCTURE_TYPES.isdisjoint(types):
            is_short = any(map(ABBREVIATION_TYPE.search, types))
            kind = NameKind.ACRONYM if is_short else SYNONYM_KINDS[scope]
            self.synonyms.append((text.strip(" "), kind))

    def add_to(self, draft: Draft) -> None:
        """Add the term as a live concept, or as an obsolete id with its successors."""
        for alias in sorted(self.alt_id):
            draft.add_alias(alias, self.id)
        if self.obsolete:
            draft.add_obsolete(self.id, sorted(self.replaced_by), sorted(self.consider))
            return
        concept = draft.add_concept(self.id)
        draft.add_name(concept, self.name, NameKind.LABEL)
        draft.check_label(self.id, self.name)
        draft.add_definition(concept, self.definition)
        for text, kind in sorted(self.synonyms):
            draft.add_name(concept, text, kind)
        for parent, line in self.parents.items():
            draft.add_parent(concept, parent, line)
        for rank in self.ranks:
            draft.add_rank(concept, rank_name(rank))


def id_in(value: str) -> str:
    """The id in a clause's value, without escapes, qualifiers or comment."""
    text = _ID_END.split(value, maxsplit=1)[0].replace("\\", "").strip().strip('"')
    text = re.sub(r":\s+", ":", text)
    return obo_id(numbered[1] if (numbered := _ID_THEN_NAME.match(text)) else text)

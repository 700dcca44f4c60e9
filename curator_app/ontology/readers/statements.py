"""What RDF statements mean for linking, whether their vocabulary is OWL, RDFS or SKOS."""

from __future__ import annotations

import re
from collections import defaultdict
from urllib.parse import unquote

from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.ids import obo_id
from curator_app.ontology.readers import vocabulary
from curator_app.ontology.readers.vocabulary import DC, OBO, OBO_IN_OWL, OWL, RDF, RDFS, SKOS

BLANK = "_:"
TYPE = f"{RDF}type"
SUBCLASS_OF = f"{RDFS}subClassOf"

_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_CONCEPT_TYPES = {f"{OWL}Class", f"{RDFS}Class", f"{SKOS}Concept", f"{OWL}DeprecatedClass"}
_HEADER_TYPES = {f"{OWL}Ontology", f"{SKOS}ConceptScheme"}
_NO_CONCEPTS = (OWL, RDF, RDFS, SKOS, OBO_IN_OWL, BLANK)
_OBSOLETE_CLASSES = {f"{OBO_IN_OWL}ObsoleteClass", f"{OWL}DeprecatedClass"}

_ACCESSION = re.compile(r"[/#]([A-Za-z]+_\d+)$")  # as in EFO's addresses

_NAME_KINDS = {
    "preferred": NameKind.LABEL,
    "label": NameKind.LABEL,
    "alternative": NameKind.SYNONYM,
    "hidden": NameKind.MISSPELLING,
    **vocabulary.SYNONYM_KINDS,
}
_ROLES = {
    TYPE: "type",
    SUBCLASS_OF: "parent",
    f"{SKOS}broader": "parent",
    f"{SKOS}narrower": "child",
    f"{RDFS}label": "label",
    **{f"{skos}prefLabel": "preferred" for skos in (SKOS, _SKOS_XL)},
    **{f"{skos}altLabel": "alternative" for skos in (SKOS, _SKOS_XL)},
    **{f"{skos}hiddenLabel": "hidden" for skos in (SKOS, _SKOS_XL)},
    f"{_SKOS_XL}literalForm": "wording",
    f"{OBO}IAO_0000118": "alternative",
    "http://www.ebi.ac.uk/efo/alternative_term": "alternative",
    "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#P90": "alternative",
    f"{OBO_IN_OWL}hasSynonym": "RELATED",
    **{f"{OBO_IN_OWL}has{scope.title()}Synonym": scope for scope in vocabulary.SYNONYM_KINDS},
    f"{OBO}IAO_0000115": "definition",
    f"{SKOS}definition": "definition",
    f"{SKOS}scopeNote": "comment",
    f"{RDFS}comment": "comment",
    f"{OBO_IN_OWL}id": "id",
    f"{SKOS}notation": "alias",
    f"{OWL}deprecated": "deprecated",
    **vocabulary.PROPERTY_ROLES,
    f"{OWL}imports": "import",
    f"{OWL}versionInfo": "version",
    f"{OWL}versionIRI": "version address",
    f"{DC}title": "title",
    "http://purl.org/dc/elements/1.1/title": "title",
}


class Statements:
    """Keeps the statements that matter, since a concept's may lie anywhere in a file."""

    def __init__(self) -> None:
        self.prefixes: dict[str, str] = {}
        self._about: dict[str, list[tuple[str, str, str]]] = defaultdict(list)

    def add(self, subject: str, predicate: str, value: str, language: str = "") -> None:
        """Keep an RDF statement, if its predicate matters for linking."""
        role = _ROLES.get(predicate)
        if role == "child":
            self._about[value].append(("parent", subject, ""))
            self._about[subject].append((role, value, ""))
        elif role and (role == "wording" or not subject.startswith(BLANK)):
            self._about[subject].append((role, value, language.lower()))

    def add_to(self, draft: Draft) -> None:
        """Add the concepts, once the whole file has been read."""
        for subject in self._about:
            facts = self._facts(subject)
            if not _HEADER_TYPES.isdisjoint(facts["type"]):
                _describe(subject, facts, draft)
                if f"{OWL}Ontology" in facts["type"]:
                    draft.identify(subject)
            elif _is_concept(subject, facts):
                self._add_concept(subject, facts, draft)

    def _facts(self, subject: str) -> dict[str, list[str]]:
        """Values by role: English first, then those in no language, then the rest."""
        stated = []
        for role, value, language in self._about[subject]:
            # In SKOS-XL a label is a resource, which has the wording.
            resource = self._about.get(value, ()) if role in _NAME_KINDS else ()
            wordings = [(role, *rest) for kind, *rest in resource if kind == "wording"]
            stated += wordings or [(role, value, language)]
        facts = defaultdict(list)
        for role, value, _ in sorted(stated, key=lambda s: (s[2][:2] != "en", s[2] != "")):
            facts[role].append(value)
        return facts

    def _id(self, address: str) -> str:
        concept_id = obo_id(address.strip())
        if concept_id != address:
            return concept_id
        stated = (value for role, value, _ in self._about.get(address, ()) if role == "id")
        return next(stated, "").strip() or address

    def _add_concept(self, subject: str, facts: dict[str, list[str]], draft: Draft) -> None:
        concept_id = self._id(subject)
        names = [(text, kind) for role, kind in _NAME_KINDS.items() for text in facts[role]]
        if _is_obsolete(facts):
            replaced_by = list(map(self._id, facts["replaced by"]))
            draft.add_obsolete(concept_id, replaced_by, list(map(self._id, facts["consider"])))
        elif names or not subject.startswith(OBO):  # else it only declares an imported term
            concept = draft.add_concept(concept_id)
            for text, kind in names or [(_name_in(subject), NameKind.LABEL)]:
                draft.add_name(concept, text, kind)
            draft.check_label(concept_id, names[0][0] if names else "")
            for text in facts["definition"] + facts["comment"]:
                draft.add_definition(concept, text)
            for parent in facts["parent"]:
                if not parent.startswith(_NO_CONCEPTS):
                    draft.add_parent(concept, self._id(parent))
            for rank in facts["rank"]:
                draft.add_rank(concept, vocabulary.rank_name(rank))
        for alias in facts["alias"]:
            draft.add_alias(obo_id(alias.strip()), concept_id)
        if obo_id(subject) == subject:
            for spelling in (subject, *self._abbreviations(subject)):
                if spelling != concept_id:
                    draft.add_alias(spelling, concept_id)

    def _abbreviations(self, address: str) -> list[str]:
        return _ACCESSION.findall(address) + [
            f"{prefix}:{address.removeprefix(start)}"
            for prefix, start in self.prefixes.items()
            if prefix and start and address.startswith(start)
        ]


def _is_concept(subject: str, facts: dict[str, list[str]]) -> bool:
    if not subject or subject.startswith(_NO_CONCEPTS):
        return False
    if not _CONCEPT_TYPES.isdisjoint(facts["type"]):
        return True
    is_linked = bool(facts["parent"] or facts["child"])
    if facts["preferred"]:
        return is_linked or not any(kind.startswith(_NO_CONCEPTS) for kind in facts["type"])
    return is_linked and bool(facts["label"])


def _is_obsolete(facts: dict[str, list[str]]) -> bool:
    flagged = any(value.strip().lower() in ("true", "1") for value in facts["deprecated"])
    return flagged or not _OBSOLETE_CLASSES.isdisjoint(facts["parent"] + facts["type"])


def _describe(subject: str, facts: dict[str, list[str]], draft: Draft) -> None:
    titles = facts["title"] + facts["preferred"] + facts["label"]
    versions = facts["version"] + facts["version address"]
    draft.describe(
        next(iter(titles), vocabulary.ontology_name(subject)),
        vocabulary.release_name(next(iter(versions), "")),
    )
    for address in facts["import"]:
        vocabulary.note_import(address, draft)


def _name_in(address: str) -> str:
    """`Blue Cheese` for a class without a label whose address ends in `#BlueCheese`."""
    local = unquote(re.split(r"[#/]", address.rstrip("#/"))[-1])
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", local)

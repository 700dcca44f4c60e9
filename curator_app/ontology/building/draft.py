"""What a reader has found so far, held compactly enough for millions of concepts."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from curator_app.errors import InputError
from curator_app.files.limits import MAX_GENES
from curator_app.notices import Notice, NoticeKind
from curator_app.ontology.concept import NameKind
from curator_app.ontology.organisms import Organism

EXAMPLES_OF_A_FAULT = 3

_CONTROLS = re.compile(r"[\x00-\x1f\x7f\u200b\ufeff]")
_SAYS_OBSOLETE = re.compile(r"^obsolete[ _.:-]+\S|[(\[]obsolete[)\]]", re.IGNORECASE)


@dataclass
class DraftFile:
    """One of the files of an ontology, and where its facts begin in the draft."""

    name: str
    first_concept: int
    first_edge: int
    identities: tuple[str, ...] = ()
    """The short names or addresses by which it says which ontology it is, the surest first."""


class Draft:
    """Every id gets a number when first mentioned, so facts may come in any order."""

    def __init__(self, species: Sequence[int] = ()) -> None:
        self.species = species
        """The taxa whose genes are wanted; empty for all."""
        self.name = ""
        self.version = ""
        self.id_column = ""
        """The header of a sheet's ids, which may say whose numbers they are."""
        self.file = ""
        """The file being read, for warnings."""
        self.files: list[DraftFile] = []
        self.numbers: dict[str, int] = {}
        self.defined = array("i")
        self.name_owners = array("i")
        self.name_texts: list[str] = []
        self.name_kinds = array("B")
        self.edge_children = array("i")
        self.edge_parents = array("i")
        self.edge_lines = array("i")
        self.ranked = array("i")
        self.rank_codes = array("B")
        self.rank_names = {"": 0}
        self.genes = array("i")
        self.gene_taxa = array("i")
        self.organisms: dict[int, str] = {}
        """The scientific name of each of `gene_taxa`, where it is known."""
        self.definitions: dict[int, str] = {}
        self.authorities: dict[int, str] = {}
        """A taxon's names with their authors, a line each."""
        self.aliases: dict[str, list[str]] = {}
        """Alternative and merged ids, each with the ids that claim it, the best first."""
        self.obsolete: dict[str, list[str]] = {}
        """Obsolete ids, each with its suggested successors."""
        self.replaced_by: dict[str, list[str]] = {}
        """Those of the successors that the ontology says take an id's place."""
        self.labelled_obsolete: dict[str, tuple[str, int | None]] = {}
        """Ids that only their label calls obsolete, each with its file and line."""
        self._examples: list[tuple[str, Notice]] = []
        self._faults: Counter[str] = Counter()

    def begin_file(self, name: str) -> None:
        """What is added from now on comes from this file."""
        self.file = name
        self.files.append(DraftFile(name, len(self.defined), len(self.edge_lines)))

    def identify(self, *identities: str) -> None:
        """Say which ontology this file is. A later claim, such as a merged import's, is ignored."""
        self.files[-1].identities = self.files[-1].identities or identities

    def place_of_edge(self, edge: int) -> tuple[str, int | None]:
        """The file and, if known, the line that gave this link to a parent."""
        file = next(file.name for file in reversed(self.files) if file.first_edge <= edge)
        return file, self.edge_lines[edge] or None

    def describe(self, name: str, version: str) -> None:
        """Of several files, the first that has a name or a version gives it to the whole."""
        self.name = self.name or " ".join(name.split())
        self.version = self.version or " ".join(version.split())

    def number(self, concept_id: str) -> int:
        """The number of an id, which need not be defined yet."""
        return self.numbers.setdefault(concept_id, len(self.numbers))

    def add_concept(self, concept_id: str) -> int:
        """Define a concept, and give its number."""
        concept = self.number(concept_id)
        self.defined.append(concept)
        return concept

    def add_gene(self, gene_id: str, organism: Organism) -> int | None:
        """Define a gene or a protein, and give its number; None if its species is not wanted."""
        if self.species and organism.taxon not in self.species:
            return None
        if len(self.genes) >= MAX_GENES:
            problem = f"has more than {MAX_GENES:,} genes, which is past Curator's limit."
            raise InputError(self.file, f"{problem} Choose its organisms with --species.")
        self.genes.append(concept := self.add_concept(gene_id))
        self.gene_taxa.append(organism.taxon)
        self.organisms.setdefault(organism.taxon, organism.name)
        return concept

    def add_name(self, concept: int, text: str, kind: NameKind) -> None:
        """A concept's first label is its label; later ones become synonyms."""
        if not (text := " ".join(text.split())).isprintable():
            text = " ".join(_CONTROLS.sub(" ", text).split())
        if text:
            self.name_owners.append(concept)
            self.name_texts.append(text)
            self.name_kinds.append(kind)

    def check_label(self, concept_id: str, label: str, line: int | None = None) -> None:
        """Exports and import modules drop the obsolete flag, and keep its word in the label."""
        if "obsolete" in label.lower() and _SAYS_OBSOLETE.search(label):
            self.labelled_obsolete.setdefault(concept_id, (self.file, line))

    def add_parent(self, concept: int, parent_id: str, line: int | None = None) -> None:
        self.edge_children.append(concept)
        self.edge_parents.append(self.number(parent_id))
        self.edge_lines.append(line or 0)

    def add_definition(self, concept: int, text: str) -> None:
        if text := text.strip():
            self.definitions.setdefault(concept, text)

    def add_authority(self, concept: int, text: str) -> None:
        known = self.authorities.get(concept)
        self.authorities[concept] = f"{known}\n{text}" if known else text

    def add_rank(self, concept: int, rank: str) -> None:
        if rank not in self.rank_names and len(self.rank_names) > 255:
            self.warn("set aside", "rank", f"the rank {rank!r} is ignored: 255 ranks is the limit")
            return
        self.ranked.append(concept)
        self.rank_codes.append(self.rank_names.setdefault(rank, len(self.rank_names)))

    def add_alias(self, alias: str, concept_id: str, *, preferred: bool = False) -> None:
        """Let an alternative or merged id stand for a concept."""
        claimants = self.aliases.setdefault(alias, [])
        claimants.insert(0 if preferred else len(claimants), concept_id)

    def add_obsolete(
        self, concept_id: str, replaced_by: Sequence[str], consider: Sequence[str] = ()
    ) -> None:
        """Retire an id, naming the concepts that are suggested in its place."""
        self.obsolete.setdefault(concept_id, []).extend((*replaced_by, *consider))
        self.replaced_by.setdefault(concept_id, []).extend(replaced_by)

    def warn(self, kind: NoticeKind, fault: str, message: str, line: int | None = None) -> None:
        """Keep a few examples of each `fault`: a real file may repeat one 100,000 times."""
        self._faults[fault] += 1
        if self._faults[fault] <= EXAMPLES_OF_A_FAULT:
            self._examples.append((fault, Notice(kind, message, self.file, line)))

    def warnings(self) -> list[Notice]:
        """The examples of each fault, the last with a count of the rest."""
        last = dict(self._examples)
        notices = []
        for fault, notice in self._examples:
            more = self._faults[fault] - EXAMPLES_OF_A_FAULT
            if more > 0 and notice is last[fault]:
                notice = replace(notice, message=f"{notice.message} (and {more:,} more like it)")
            notices.append(notice)
        return notices

"""The concepts of an index: by id for people, and by row for retrieval."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curator_app.errors import CuratorError
from curator_app.ontology.cache.store import array_json
from curator_app.ontology.concept import Concept, Fate, NameKind
from curator_app.ontology.ids import as_curie, bare_spellings, best_curie, prefixed_spellings
from curator_app.ontology.organisms import organism_of
from curator_app.ontology.strings import Arrays, StringLookup, StringTable


class UnknownConcept(CuratorError, KeyError):
    """An id that names no live concept."""

    __str__ = CuratorError.__str__  # KeyError would put the message in quotes


class ConceptTable:
    """Methods that take an id accept any spelling that `resolve` does, and return primary ids."""

    def __init__(self, arrays: Arrays, unnamed: str) -> None:
        description = array_json(arrays["description"])
        self.name: str = description["name"] or unnamed

        self.ids = StringTable.from_arrays(arrays, "ids")
        self.names = StringTable.from_arrays(arrays, "names")
        """Every name, grouped by concept, each concept's label first."""
        self.name_starts = arrays["name_starts"]
        self.name_rows = arrays["name_rows"]
        self.name_kinds = arrays["name_kinds"]
        self.parent_starts, self.parent_targets = arrays["parent_starts"], arrays["parent_targets"]
        self.child_starts, self.child_targets = arrays["child_starts"], arrays["child_targets"]
        self.depths = arrays["depths"]
        """The fewest steps from a root."""
        self.rank_names: tuple[str, ...] = tuple(description["ranks"])
        """What `rank_codes` stand for. Code 0 is the empty string."""
        self.rank_codes = arrays["rank_codes"]
        self.gene_taxa: NDArray[np.int32] = arrays["gene_taxa"]
        """For each row, the taxon that it belongs to; 0 for what is no gene or protein."""
        self.organisms = {t: organism_of(t, name) for t, name in description["organisms"]}
        self.imported: NDArray[np.bool_] = arrays["imported"]
        """For each row, whether the file copied that term from another ontology."""

        self._arrays = arrays
        self.id_prefixes: list[str] = description["prefixes"]
        self._id_column: str = description.get("id column", "")
        self._definitions = StringTable.from_arrays(arrays, "definitions")
        self._authorities = StringTable.from_arrays(arrays, "authorities")
        self._live_ids = StringLookup.from_arrays(arrays, "ids")
        self._former_ids = StringLookup.from_arrays(arrays, "former")

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, concept_id: object) -> bool:
        return isinstance(concept_id, str) and self.row(concept_id) is not None

    @property
    def has_hierarchy(self) -> bool:
        return len(self.parent_targets) > 0

    @cached_property
    def imported_count(self) -> int:
        """How many of its concepts come from other ontologies."""
        return int(np.count_nonzero(self.imported))

    @cached_property
    def is_taxonomy(self) -> bool:
        """Whether at least half of its own concepts are taxa, by their id or their rank."""
        taxa = self._arrays["taxa"]
        if 0 < self.imported_count < len(self):
            taxa = taxa[~self.imported]
        return bool(2 * np.count_nonzero(taxa) >= len(taxa))

    @cached_property
    def is_genes(self) -> bool:
        """Whether at least half of its concepts are genes or proteins."""
        return bool(2 * np.count_nonzero(self.gene_taxa) >= len(self))

    def row(self, concept_id: str) -> int | None:
        """The concept's place in the index; None if it is obsolete or unknown."""
        status, rows = self._look_up(concept_id)
        return rows[0] if status in ("live", "merged") else None

    def has_primary(self, concept_id: str) -> bool:
        """Whether a live concept has this very id, as it is spelt."""
        return len(self._live_ids.find(concept_id)) > 0

    def resolve(self, raw: str) -> str | None:
        """The primary id for a bare, alternative or merged one; None if obsolete or unknown."""
        row = self.row(raw)
        return None if row is None else self.ids[row]

    def curie(self, raw: str) -> str:
        """The primary id if there is one, and otherwise the usual spelling of `raw`."""
        return self.resolve(raw) or best_curie(raw, self.id_prefixes)

    def fate(self, concept_id: str) -> Fate:
        """Where several concepts claim an alternative id, all of them are its successors."""
        status, rows = self._look_up(concept_id)
        return Fate(status, () if status == "live" else tuple(self.ids[row] for row in rows))

    def replacement(self, concept_id: str) -> str | None:
        """The one concept that took an id's place. A concept to `consider` is only a hint."""
        starts, arrays = self._arrays["successor_starts"], self._arrays
        for former in self._former_ids.find(concept_id):
            for at in range(starts[former], starts[former + 1]):
                if arrays["successor_replaces"][at]:
                    return self.ids[int(arrays["successor_rows"][at])]
        return None

    def concept(self, concept_id: str) -> Concept:
        """All that is known of a concept. An unknown id raises `UnknownConcept`."""
        row = self._known_row(concept_id)
        label, *synonyms = self.names_of(row)
        parents = tuple(self.ids.take(self.parent_rows(row)))
        definition, rank = self._definitions[row], self.rank_of(row)
        organism = self.organism_of(row)
        return Concept(self.ids[row], label, tuple(synonyms), definition, parents, rank, organism)

    def label(self, concept_id: str) -> str:
        return self.label_of(self._known_row(concept_id))

    def exact_names(self, concept_id: str) -> list[str]:
        """Its label and the synonyms that mean the same: no broader, narrower or related ones."""
        row = self._known_row(concept_id)
        kinds = self.name_kinds[self.name_starts[row] : self.name_starts[row + 1]]
        named = zip(self.names_of(row), kinds, strict=True)
        return [name for name, kind in named if kind <= NameKind.COMMON]

    def parents(self, concept_id: str) -> list[str]:
        return self.ids.take(self.parent_rows(self._known_row(concept_id)))

    def children(self, concept_id: str) -> list[str]:
        return self.ids.take(self.child_rows(self._known_row(concept_id)))

    def roots(self) -> list[str]:
        """The ids of the concepts that have no parent."""
        return self.ids.take(self.root_rows)

    def lineage(self, concept_id: str) -> list[str]:
        """One shortest path from a root down to the concept, which ends it."""
        row = self._known_row(concept_id)
        return [self.ids[ancestor] for ancestor in reversed([row, *self.rows_above(row)])]

    def rows_above(self, row: int) -> Iterator[int]:
        """One shortest path from a row's parent up to a root."""
        while parents := self.parent_rows(row).tolist():
            yield (row := min(parents, key=self.depths.item))

    def ancestors(self, concept_id: str) -> dict[str, int]:
        """The fewest steps up to each ancestor, nearest first, without the concept itself."""
        queue = [self._known_row(concept_id)]
        steps = {queue[0]: 0}
        for row in queue:
            for parent in self.parent_rows(row).tolist():
                if parent not in steps:
                    steps[parent] = steps[row] + 1
                    queue.append(parent)
        return {self.ids[row]: steps[row] for row in queue[1:]}

    def label_of(self, row: int) -> str:
        return self.names[self.name_starts[row]]

    def names_of(self, row: int) -> list[str]:
        """A row's label, and then its synonyms."""
        return [self.names[name] for name in range(*self.name_starts[row : row + 2])]

    def authorities_of(self, row: int) -> list[str]:
        """A taxon's names with their authors, such as "Mus musculus Linnaeus, 1758"."""
        return self._authorities[row].splitlines()

    def rank_of(self, row: int) -> str:
        """A row's taxonomic rank, or the empty string."""
        return self.rank_names[int(self.rank_codes[row])]

    def organism_of(self, row: int) -> str:
        """What a gene's organism is called, or the empty string."""
        taxon = int(self.gene_taxa[row])
        return self.organisms[taxon].title if taxon else ""

    def definition_of(self, row: int) -> str:
        return self._definitions[row]

    def parent_rows(self, row: int) -> NDArray[np.int32]:
        return self.parent_targets[self.parent_starts[row] : self.parent_starts[row + 1]]

    def child_rows(self, row: int) -> NDArray[np.int32]:
        return self.child_targets[self.child_starts[row] : self.child_starts[row + 1]]

    @cached_property
    def root_rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.depths == 0)

    def rank_mask(self, ranks: Iterable[str] | None) -> NDArray[np.bool_] | None:
        """Which rows have one of `ranks`; None when no rank is asked for."""
        wanted = {rank.strip().lower() for rank in ranks or ()}
        if not wanted:
            return None
        allowed = np.array([name in wanted for name in self.rank_names])
        if not allowed.any():
            known = ", ".join(sorted(self.rank_names[1:]))
            remedy = f"Its ranks are: {known}." if known else "It has no ranks at all."
            raise CuratorError(f"{self.name} has no rank {', '.join(sorted(wanted))}. {remedy}")
        return allowed.take(self.rank_codes)

    def _known_row(self, concept_id: str) -> int:
        row = self.row(concept_id)
        if row is None:
            raise UnknownConcept(f"{self.name} has no concept {concept_id}.")
        return row

    def _look_up(self, raw: str) -> tuple[Any, list[int]]:
        found = self._as_spelled(raw.strip()) or self._as_spelled(as_curie(raw))
        if found:
            return found
        spellings = list(prefixed_spellings(raw, self.id_prefixes))
        if not self.id_prefixes:
            spellings += bare_spellings(raw, f"{self.name} {self._id_column}", self.is_taxonomy)
        guesses = map(self._as_spelled, dict.fromkeys(spellings))
        matches = [match for match in guesses if match]
        # A bare number that fits two prefixes names neither.
        return matches[0] if len({tuple(rows) for _, rows in matches}) == 1 else ("missing", [])

    def _as_spelled(self, concept_id: str) -> tuple[str, list[int]] | None:
        if len(live := self._live_ids.find(concept_id)):
            return "live", live.tolist()
        if len(former := self._former_ids.find(concept_id)):
            starts = self._arrays["successor_starts"]
            rows = self._arrays["successor_rows"][starts[former[0]] : starts[former[0] + 1]]
            if self._arrays["former_obsolete"][former[0]]:
                return "obsolete", rows.tolist()
            if len(rows):
                return "merged", rows.tolist()
        return None

"""An indexed ontology: concepts by id for people, and by row for retrieval."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from curator_app.errors import CuratorError
from curator_app.ontology import graph
from curator_app.ontology.concept import Concept, Fate, SearchHit
from curator_app.ontology.ids import as_curie, best_curie, prefixed_spellings
from curator_app.ontology.indexing import part_arrays
from curator_app.ontology.pruning import mark_used
from curator_app.ontology.store import array_json, cached_arrays, load_arrays
from curator_app.ontology.strings import Arrays, StringLookup, StringTable
from curator_app.progress import Progress, silent

if TYPE_CHECKING:
    from curator_app.ontology.search import NameSearch

INDEX_FILE = "index.arrays"


class UnknownConcept(CuratorError, KeyError):
    """An id that names no live concept."""

    __str__ = CuratorError.__str__  # KeyError would put the message in quotes


class Ontology:
    """The live concepts of one ontology, or of a part of one. `open_ontology` makes it.

    Methods that take an id accept any spelling that `resolve` does, and return primary ids.
    """

    def __init__(
        self,
        arrays: Arrays,
        folder: Path,
        source: Path,
        checksum: str,
        root: str | None = None,
        own_terms: bool = False,
    ) -> None:
        description = array_json(arrays["description"])
        self.source = source
        self.checksum = checksum
        """SHA-256 of the source's content."""
        self.root = root
        self.own_terms = own_terms
        """Whether the terms that it imports from other ontologies were left out."""
        self.key = folder.name
        """Differs between any two ontologies, or parts, whose content differs."""
        self.name: str = description["name"] or source.name.partition(".")[0] or source.name
        self.version: str = description["version"] or f"sha256:{checksum[:12]}"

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
        self.imported: NDArray[np.bool_] = arrays["imported"]
        """For each row, whether the file copied that term from another ontology."""

        self._arrays = arrays
        self._folder = folder
        mark_used(folder)
        self.id_prefixes: list[str] = description["prefixes"]
        self._definitions = StringTable.from_arrays(arrays, "definitions")
        self._authorities = StringTable.from_arrays(arrays, "authorities")
        self._live_ids = StringLookup.from_arrays(arrays, "ids")
        self._former_ids = StringLookup.from_arrays(arrays, "former")
        self._derived: dict[str, Arrays] = {}
        self._search: NameSearch | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, concept_id: object) -> bool:
        return isinstance(concept_id, str) and self.row(concept_id) is not None

    def __repr__(self) -> str:
        return f"<Ontology {self.name} {self.version}: {len(self):,} concepts>"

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

    def row(self, concept_id: str) -> int | None:
        """The concept's place in the index; None if it is obsolete or unknown."""
        status, rows = self._look_up(concept_id)
        return rows[0] if status in ("live", "merged") else None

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

    def concept(self, concept_id: str) -> Concept:
        row = self._known_row(concept_id)
        label, *synonyms = self.names_of(row)
        parents = tuple(self.ids.take(self.parent_rows(row)))
        definition, rank = self._definitions[row], self.rank_of(row)
        return Concept(self.ids[row], label, tuple(synonyms), definition, parents, rank)

    def label(self, concept_id: str) -> str:
        return self.label_of(self._known_row(concept_id))

    def parents(self, concept_id: str) -> list[str]:
        return self.ids.take(self.parent_rows(self._known_row(concept_id)))

    def children(self, concept_id: str) -> list[str]:
        return self.ids.take(self.child_rows(self._known_row(concept_id)))

    def roots(self) -> list[str]:
        return self.ids.take(self.root_rows)

    def lineage(self, concept_id: str) -> list[str]:
        """One shortest path from a root down to the concept, which ends it."""
        path = [self._known_row(concept_id)]
        while len(parents := self.parent_rows(path[-1])):
            path.append(int(parents[self.depths[parents].argmin()]))
        return [self.ids[row] for row in reversed(path)]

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
        return [self.names[name] for name in range(*self.name_starts[row : row + 2])]

    def authorities_of(self, row: int) -> list[str]:
        """A taxon's names with their authors, such as "Mus musculus Linnaeus, 1758"."""
        return self._authorities[row].splitlines()

    def rank_of(self, row: int) -> str:
        return self.rank_names[int(self.rank_codes[row])]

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

    def search(self, query: str, limit: int = 20, ranks: Iterable[str] = ()) -> list[SearchHit]:
        """Concepts for a name or id as far as it has been typed, the best first."""
        return self.prepare_search().find(query, limit, self.rank_mask(ranks))

    def prepare_search(self, progress: Progress = silent) -> NameSearch:
        """Build or open the index behind `search`, so that the first keystroke need not."""
        from curator_app.ontology.search import NameSearch

        if self._search is None:
            self._search = NameSearch(self, progress)
        return self._search

    def branch(self, root: str, progress: Progress = silent) -> Ontology:
        """The concept `root` and everything below it."""
        row = self._known_row(root)

        def below() -> NDArray[np.bool_]:
            return graph.steps_from(np.array([row]), self.child_starts, self.child_targets) >= 0

        return self._part(f"branch {row}", below, self.ids[row], progress)

    def without_imports(self, progress: Progress = silent) -> Ontology:
        """Only its own terms, each under its nearest own ancestors."""
        if self.imported_count == len(self):
            raise CuratorError(
                f"All the terms under {self.root} are imported from other ontologies. "
                "Choose another root, or keep the imported terms."
            )
        arrays, folder = self._arrays, self._folder
        if self.imported_count:
            folder = self._part_folder("own terms")
            arrays = cached_arrays(
                folder / INDEX_FILE,
                lambda: part_arrays(self._arrays, ~self.imported, bridge=True),
                progress,
            )
        return Ontology(arrays, folder, self.source, self.checksum, self.root, own_terms=True)

    def restricted_to(self, ids: Iterable[str]) -> Ontology:
        """Only these concepts, with the links among them. Unknown ids are ignored."""
        rows = sorted({row for row in map(self.row, set(ids)) if row is not None})
        if not rows:
            raise CuratorError(f"None of the concepts to keep is in {self.name}.")
        return self._part(f"rows {rows}", lambda: np.isin(np.arange(len(self)), rows), self.root)

    def derived(
        self, key: str, build: Callable[[], Mapping[str, NDArray[Any]]], progress: Progress = silent
    ) -> Arrays:
        """Arrays computed from this ontology, built once and kept beside its index.

        `key` must name all else that they depend on. They are read-only.
        """
        if key not in self._derived:
            self._derived[key] = cached_arrays(self._derived_path(key), build, progress)
        return self._derived[key]

    def has_derived(self, key: str) -> bool:
        """Whether `derived` would return at once."""
        return key in self._derived or load_arrays(self._derived_path(key)) is not None

    def discard_derived(self, key: str) -> None:
        """Delete derived arrays that are no longer needed, such as the parts of a larger index."""
        self._derived.pop(key, None)
        with suppress(OSError):  # Windows keeps a file that is still mapped
            self._derived_path(key).unlink()

    def _derived_path(self, key: str) -> Path:
        readable = re.sub(r"[^A-Za-z0-9]+", "-", key)[:24]
        return self._folder / f"{readable}-{_short_hash(key)}.arrays"

    def _part(
        self,
        what: str,
        kept: Callable[[], NDArray[np.bool_]],
        root: str | None,
        progress: Progress = silent,
    ) -> Ontology:
        folder = self._part_folder(what)
        arrays = cached_arrays(
            folder / INDEX_FILE, lambda: part_arrays(self._arrays, kept()), progress
        )
        return Ontology(arrays, folder, self.source, self.checksum, root, self.own_terms)

    def _part_folder(self, what: str) -> Path:
        return self._folder.with_name(_short_hash(f"{self.key} {what}"))

    def _known_row(self, concept_id: str) -> int:
        row = self.row(concept_id)
        if row is None:
            raise UnknownConcept(f"{self.name} has no concept {concept_id}.")
        return row

    def _look_up(self, raw: str) -> tuple[Any, list[int]]:
        found = self._as_spelled(raw.strip()) or self._as_spelled(as_curie(raw))
        if found:
            return found
        guesses = map(self._as_spelled, dict.fromkeys(prefixed_spellings(raw, self.id_prefixes)))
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


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]

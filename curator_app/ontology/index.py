"""An indexed ontology in the cache, with its search, its parts and what is derived from it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curator_app.errors import CuratorError
from curator_app.ontology import graph
from curator_app.ontology.building import viruses
from curator_app.ontology.building.indexing import part_arrays
from curator_app.ontology.cache.pruning import mark_used
from curator_app.ontology.cache.store import array_json, cached_arrays, load_arrays
from curator_app.ontology.concept import SearchHit
from curator_app.ontology.concept_table import ConceptTable
from curator_app.ontology.search.name_search import NameSearch, search_arrays
from curator_app.ontology.strings import Arrays
from curator_app.progress import Progress, silent

INDEX_FILE = "index.arrays"


class Ontology(ConceptTable):
    """The live concepts of one ontology, or of a part of one. `open_ontology` makes it."""

    def __init__(
        self,
        arrays: Arrays,
        folder: Path,
        source: Path,
        checksum: str,
        root: str | None = None,
        own_terms: bool = False,
    ) -> None:
        super().__init__(arrays, source.name.partition(".")[0] or source.name)
        self.source = source
        self.checksum = checksum
        """SHA-256 of the source's content."""
        self.root = root
        self.own_terms = own_terms
        """Whether the terms that it imports from other ontologies were left out."""
        self.key = folder.name
        """Differs between any two ontologies, or parts, whose content differs."""
        version = array_json(arrays["description"])["version"]
        self.version: str = version or f"sha256:{checksum[:12]}"
        self._folder = folder
        self._derived: dict[str, Arrays] = {}
        self._search: NameSearch | None = None
        self._for_species: Ontology | None = None
        mark_used(folder)

    def __repr__(self) -> str:
        return f"<Ontology {self.name} {self.version}: {len(self):,} concepts>"

    def search(self, query: str, limit: int = 20, ranks: Iterable[str] = ()) -> list[SearchHit]:
        """Concepts for a name or id as far as it has been typed, the best first."""
        return self.prepare_search().find(query, limit, self.rank_mask(ranks))

    def prepare_search(self, progress: Progress = silent) -> NameSearch:
        """Build or open the index behind `search`, so that the first keystroke need not."""
        if self._search is None:
            arrays = self.derived("search 1", lambda: search_arrays(self, progress), progress)
            self._search = NameSearch(self, arrays)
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

    def for_ranks(self, ranks: Iterable[str], progress: Progress = silent) -> Ontology:
        """The same rows. Where `ranks` shut a virus out, its species has its names too."""
        wanted = {rank.strip().lower() for rank in ranks}
        if "species" not in wanted or "no rank" in wanted or "names_viruses" in self._arrays:
            return self
        if self._for_species is None:
            self._for_species = self
            if species_of := viruses.species_of_viruses(self):
                folder = self._part_folder("names of viruses")
                names = cached_arrays(
                    folder / INDEX_FILE, lambda: viruses.name_arrays(self, species_of), progress
                )
                self._for_species = Ontology(
                    self._arrays | names,
                    folder,
                    self.source,
                    self.checksum,
                    self.root,
                    self.own_terms,
                )
        return self._for_species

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
        return self._folder / f"{readable}-{short_hash(key)}.arrays"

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
        return self._folder.with_name(short_hash(f"{self.key} {what}"))


def short_hash(text: str) -> str:
    """The name of a folder or a file in the cache."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]

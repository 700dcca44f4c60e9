"""Opening an ontology through the cache, which is keyed by the content of its source."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from curator_app.collector import collector_paused
from curator_app.errors import InputError
from curator_app.locations import cache_folder
from curator_app.notices import Notice, Notices
from curator_app.ontology.building.indexing import index_arrays
from curator_app.ontology.cache.checksums import checksum_of
from curator_app.ontology.cache.pruning import prune_indexes
from curator_app.ontology.cache.store import array_json, cached_arrays, json_array
from curator_app.ontology.index import INDEX_FILE, Ontology, short_hash
from curator_app.ontology.organisms import organism_of, species_in
from curator_app.ontology.strings import Arrays
from curator_app.progress import Progress, silent

INDEX_VERSION = 4
"""Raise it when a reader or the layout changes what an index holds."""


def open_ontology(
    path: str | os.PathLike[str],
    root: str | None = None,
    *,
    own_terms: bool = False,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Ontology:
    """The ontology in a file, folder or archive; with `root`, only that concept's branch.

    For genes, `root` may be what `species_root` gives, and the others are not even read.
    `own_terms` leaves out the terms that it imports from other ontologies.
    It is indexed the first time. What was wrong with the file goes to `notices` every time.
    """
    path = Path(path)
    checksum, species = _checksum(path), species_in(root)
    key = short_hash(f"{checksum} {species}") if species else checksum[:16]
    folder = _indexes_folder() / f"v{INDEX_VERSION}" / key
    arrays = cached_arrays(folder / INDEX_FILE, lambda: _build(path, species, progress), progress)
    if notices is not None:
        for kind, message, within, line in array_json(arrays["warnings"]):
            notices.items.append(Notice(kind, message, f"{path}{within}", line))
    ontology = Ontology(arrays, folder, path.absolute(), checksum, root if species else None)
    if own_terms and not ontology.imported_count and notices is not None:
        notices.note("none of its terms is known to be imported, so all are kept", path)
    if root and not species:
        ontology = _branch(ontology, path, root, progress)
    return ontology.without_imports(progress) if own_terms else ontology


def _branch(ontology: Ontology, path: Path, root: str, progress: Progress) -> Ontology:
    if root not in ontology:
        fate = ontology.fate(root)
        problem = "is obsolete" if fate.status == "obsolete" else "is not in this ontology"
        instead = ", ".join(fate.successors or ontology.ids.take(ontology.root_rows[:3]))
        raise InputError(path, f"the root {root} {problem}. Give an id such as {instead}.")
    return ontology.branch(root, progress)


def _indexes_folder() -> Path:
    return cache_folder() / "ontologies"


def _checksum(path: Path) -> str:
    try:
        if not path.is_file() and not path.is_dir():
            raise InputError(path, "there is no such file or folder. Check the path.")
        return checksum_of(path)
    except OSError as error:
        problem = f"cannot be read ({error.strerror}). Check the path and its rights."
        raise InputError(error.filename or path, problem) from error


@collector_paused()
def _build(path: Path, species: Sequence[int], progress: Progress) -> Arrays:
    from curator_app.ontology.reading import read_draft

    prune_indexes(_indexes_folder(), INDEX_VERSION)
    draft = read_draft(path, progress, species)
    if absent := [organism_of(taxon) for taxon in species if taxon not in draft.organisms]:
        raise InputError(
            path,
            f"has no genes of {' or '.join(organism.title for organism in absent)}. --species is "
            "for a table of genes from NCBI, HGNC or UniProt that holds that species.",
        )
    arrays, description = index_arrays(draft, progress)
    if not len(arrays["depths"]):
        first_fault = "".join(f" ({notice.message})" for notice in draft.warnings()[:1])
        raise InputError(path, f"holds no live concept{first_fault}. Check that it is whole.")
    # The same content may be opened under another path later.
    warnings = [
        (notice.kind, notice.message, notice.file.removeprefix(str(path)), notice.line)
        for notice in draft.warnings()
    ]
    return arrays | {"description": json_array(description), "warnings": json_array(warnings)}

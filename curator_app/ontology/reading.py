"""From a file, folder or archive to a draft, through the reader of each file's format."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from curator_app.errors import InputError
from curator_app.files.sources import Source, open_sources
from curator_app.ontology import readers
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.readers import gene_info, taxdump
from curator_app.ontology.readers.recognition import GENE_FORMATS, format_of, why_unread
from curator_app.progress import Progress, tracked


def read_draft(path: Path, progress: Progress, species: Sequence[int] = ()) -> Draft:
    """Several ontology files in one folder or archive are read as one ontology."""
    draft = Draft(species)
    if gene_info.is_published(path):
        gene_info.read_published(path, draft, progress)
        return draft
    with open_sources(path) as sources:
        if dump := [source for source in sources if source.path.name.lower() in taxdump.FILES]:
            taxdump.read(dump, draft, progress)
        else:
            _read_files(path, sources, draft, progress)
    return draft


def holds_genes(path: Path) -> bool:
    """Told without reading it all."""
    if gene_info.is_published(path):
        return True
    with open_sources(path) as sources:
        return any(format_of(source) in GENE_FORMATS for source in sources)


def _read_files(path: Path, sources: list[Source], draft: Draft, progress: Progress) -> None:
    formats = [format_of(source) for source in tracked(sources, "Opening the ontology", progress)]
    if not sources:
        raise InputError(path, "holds no files. Check the path.")
    if not any(formats):
        raise InputError(sources[0], why_unread(sources[0]))
    for source, name in zip(sources, formats, strict=True):
        if name is None:
            draft.file = source.name
            draft.warn("note", "other file", "this is no ontology file, and is left out")
    for source, name in zip(sources, formats, strict=True):
        if name is not None:
            draft.begin_file(source.name)
            # Imported on demand: pronto and rdflib each take a noticeable time.
            import_module(f"{readers.__name__}.{name}").read(source, draft, progress)

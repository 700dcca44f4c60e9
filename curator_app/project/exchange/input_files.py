"""Where the files that a project was read from are now, since they may have moved with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from curator_app.project.storage.documents import document_sources
from curator_app.project.storage.settings import input_locations, locate
from curator_app.project.storage.store import Store


def input_paths(project: Store) -> list[Path]:
    """What was imported, merged or added as an ontology, and each file read from a folder."""
    sources = list(map(Path, document_sources(project)))
    paths = []
    for location in input_locations(project):
        then, now = Path(location[-1]), locate(project, location)
        inside = (
            (source for source in sources if source.is_relative_to(then)) if now.is_dir() else ()
        )
        paths += [now, *(now / source.relative_to(then) for source in inside)]
    return paths


def original_pdf(project: Store, document: str) -> Path | None:
    """The PDF that a document was read from; None if it is gone, or lies in an archive."""
    for source in filter(Path.is_absolute, map(Path, document_sources(project, [document]))):
        for place in _places_of(project, source):
            with suppress(OSError):  # the path may lead through a colleague's private folder
                # A colleague's copy can name any path, and the system opens a file by its ending.
                if place.suffix.lower() == ".pdf" and place.is_file():
                    return place
    return None


def _places_of(project: Store, source: Path) -> Iterator[Path]:
    for location in input_locations(project):
        if source.is_relative_to(location[-1]):
            yield locate(project, location) / source.relative_to(location[-1])
    yield source
    yield project.path.with_name(source.name)

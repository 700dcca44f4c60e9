"""Where the files that a project was read from are now, since they may have moved with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from curator_app.project.storage.documents import document_sources
from curator_app.project.storage.settings import locate
from curator_app.project.storage.store import Project

# A colleague's copy can name any path, and the system would run a program that it was given.
_OPENABLE = {
    ".pdf", ".xml", ".nxml", ".txt", ".text", ".nbib", ".ris", ".json", ".jsonl", ".pubtator",
    ".csv", ".tsv", ".xlsx", ".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz",
}  # fmt: skip
_COMPRESSED = (".gz", ".bz2", ".xz")


def input_paths(project: Project) -> list[Path]:
    """What was imported, merged or added as an ontology, and each file read from a folder."""
    sources = list(map(Path, document_sources(project)))
    paths = []
    for location in project.setting("inputs", []):
        then, now = Path(location[-1]), locate(project, location)
        inside = (
            (source for source in sources if source.is_relative_to(then)) if now.is_dir() else ()
        )
        paths += [now, *(now / source.relative_to(then) for source in inside)]
    return paths


def original_file(project: Project, document: str) -> Path | None:
    """The file that a document was read from, or the archive that holds it; None if it is gone."""
    for source in filter(Path.is_absolute, map(Path, document_sources(project, [document]))):
        for place in _places_of(project, source):
            packed = (Path(f"{place}{suffix}") for suffix in _COMPRESSED)
            for file in (place, *packed, *place.parents):
                with suppress(OSError):  # the path may lead through a colleague's private folder
                    if file.suffix.lower() in _OPENABLE and file.is_file():
                        return file
    return None


def _places_of(project: Project, source: Path) -> Iterator[Path]:
    for location in project.setting("inputs", []):
        if source.is_relative_to(location[-1]):
            yield locate(project, location) / source.relative_to(location[-1])
    yield source
    yield project.path.with_name(source.name)

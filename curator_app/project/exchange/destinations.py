"""The files that an export or a report must not replace unasked."""

from __future__ import annotations

from pathlib import Path

from curator_app.project.storage.documents import document_sources
from curator_app.project.storage.settings import locate
from curator_app.project.storage.store import Project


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

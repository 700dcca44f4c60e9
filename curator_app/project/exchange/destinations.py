"""The files that an export or a report must not replace unasked."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from curator_app.project.storage.settings import locate, location_of
from curator_app.project.storage.store import Project


def note_inputs(project: Project, paths: Iterable[Path]) -> None:
    known = project.setting("inputs", [])
    locations = (location_of(project, path) for path in paths)
    project.set_setting("inputs", known + [each for each in locations if each not in known])


def input_paths(project: Project) -> list[Path]:
    """What was imported, merged or added as an ontology, and each file read from a folder."""
    sources = [Path(source) for (source,) in project.rows("SELECT DISTINCT source FROM documents")]
    paths = []
    for location in project.setting("inputs", []):
        then, now = Path(location[-1]), locate(project, location)
        inside = (
            (source for source in sources if source.is_relative_to(then)) if now.is_dir() else ()
        )
        paths += [now, *(now / source.relative_to(then) for source in inside)]
    return paths

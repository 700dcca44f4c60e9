"""The name with which decisions are signed."""

from __future__ import annotations

from curator_app.project.storage.settings import current_curator, set_curator_name
from curator_app.project.storage.store import Store


def curator_name(project: Store) -> str:
    """Whose name the next action will carry."""
    return current_curator(project).name


def rename_curator(project: Store, name: str) -> str:
    """Returns the name that holds from now on, which for a blank one is the default."""
    set_curator_name(project, name)
    return curator_name(project)

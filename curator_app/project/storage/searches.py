"""The types whose mentions Curator looks for in a project's texts, and how."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, replace

from curator_app.finding.finder import FinderSettings
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.settings import locate, location_of
from curator_app.project.storage.store import Store

SEARCHES = "searches"


def searches(project: Store) -> dict[str, FinderSettings]:
    """By type. A type that is not listed is not looked for."""
    found = {}
    with project.decoding("the finder's settings"):
        for type, saved in project.setting(SEARCHES, {}).items():
            model = saved["settings"]["model"]
            settings = FinderSettings(
                **saved["settings"] | {"model": model and locate(project, model)}
            )
            found[type] = replace(settings, sections=tuple(settings.sections))
    return found


def set_searches(project: Store, wanted: Mapping[str, FinderSettings]) -> None:
    """Look for these types, and for no others."""
    earlier = project.setting(SEARCHES, {})
    finished = [document.id for document in document_states(project).values() if document.finished]
    saved = {
        type: {
            "settings": asdict(settings)
            | {"model": settings.model and location_of(project, settings.model)},
            "finished before": earlier[type]["finished before"] if type in earlier else finished,
        }
        for type, settings in wanted.items()
    }
    project.set_setting(SEARCHES, saved)


def finished_unsearched(project: Store, type: str) -> set[str]:
    """The documents that were finished before `type` was looked for, so that nobody missed it."""
    if saved := project.setting(SEARCHES, {}).get(type):
        return set(saved["finished before"])
    return {document.id for document in document_states(project).values() if document.finished}

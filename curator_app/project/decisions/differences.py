"""Working out what the log must hold of an action's edits."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from curator_app.project.storage.documents import DocumentState
from curator_app.project.storage.events import Difference
from curator_app.project.storage.mentions import MentionState, nature_of, standing_of

Edit = tuple[MentionState, MentionState]
"""A mention before and after."""
DocumentEdit = tuple[DocumentState, DocumentState]
"""A document before and after."""


def mention_differences(edits: Sequence[Edit]) -> list[Difference]:
    """Mentions that stood alike and fared alike share one difference, so a group has just one."""
    alike: dict[object, list[Edit]] = {}
    for edit in edits:
        old, new = edit
        if nature_of(old) == nature_of(new):
            alike.setdefault((standing_of(old), standing_of(new)), []).append(edit)
        else:
            before, after = differing(old, new)
            alike.setdefault((*before.items(), *after.items()), []).append(edit)
    return _differences(alike.values())


def document_differences(edits: Sequence[DocumentEdit]) -> list[Difference]:
    """Documents that changed alike share one difference."""
    alike: dict[object, list[DocumentEdit]] = {}
    for old, new in edits:
        alike.setdefault((old._replace(id=""), new._replace(id="")), []).append((old, new))
    return _differences(alike.values())


def _differences(groups: Iterable[Sequence[Edit | DocumentEdit]]) -> list[Difference]:
    found = (Difference(*differing(*each[0]), [new.id for _, new in each]) for each in groups)
    return [difference for difference in found if difference.after]


def differing(
    old: MentionState | DocumentState, new: MentionState | DocumentState
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields that differ, as they were and as they are."""
    names = [name for name, was, now in zip(old._fields, old, new, strict=True) if was != now]
    return {n: getattr(old, n) for n in names}, {n: getattr(new, n) for n in names}

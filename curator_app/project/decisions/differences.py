"""Working out what the log must hold of an action's edits."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from curator_app.project.storage.documents import DocumentState
from curator_app.project.storage.events import Difference
from curator_app.project.storage.mentions import MentionState, nature_of, standing_of
from curator_app.project.storage.subjects import KIND_OF, State

Edit = tuple[MentionState, MentionState]
"""A mention before and after."""
DocumentEdit = tuple[DocumentState, DocumentState]
AnyEdit = tuple[State, State]


def differences(edits: Iterable[AnyEdit]) -> list[Difference]:
    """Subjects that stood alike and fared alike share one difference, so a group has just one."""
    alike: dict[object, list[AnyEdit]] = {}
    for old, new in edits:
        key: object
        if isinstance(old, MentionState) and nature_of(old) == nature_of(new):
            key = standing_of(old), standing_of(new)
        else:
            before, after = differing(old, new)
            key = type(old), *before.items(), *after.items()
        alike.setdefault(key, []).append((old, new))
    found = (difference(*same[0], [new.id for _, new in same]) for same in alike.values())
    return [edit for edit in found if edit.after]


def difference(old: State, new: State, ids: list[str]) -> Difference:
    """For subjects that all changed as this one did."""
    return Difference(KIND_OF[type(old)], *differing(old, new), ids)


def differing(old: State, new: State) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields that differ, as they were and as they are."""
    names = [name for name, was, now in zip(old._fields, old, new, strict=True) if was != now]
    return {n: getattr(old, n) for n in names}, {n: getattr(new, n) for n in names}

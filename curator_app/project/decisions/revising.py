"""Giving a new value to something that lives in the log alone, as one undo step."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from curator_app.errors import CuratorError
from curator_app.project.decisions.log import (
    WITH_LAST,
    WITH_NEXT,
    ActionResult,
    new_provenance,
    record,
)
from curator_app.project.storage.revisions import REVISED, revisions_of
from curator_app.project.storage.store import Store


def revise(
    project: Store,
    action: str,
    subject: str,
    value: Mapping[str, Any],
    summary: str,
    *,
    with_next: bool = False,
    with_last: bool = False,
    undoable: bool = True,
) -> ActionResult:
    """It replaces all the values that this copy knows of. It can join the next or last step."""
    with project.transaction():
        earlier = revisions_of(project, action).get(subject)
        replaces = [revision.event for revision in earlier.latest] if earlier else []
        revision = {"subject": subject, "value": value, "replaces": replaces}
        details = {REVISED: revision, WITH_NEXT: with_next, WITH_LAST: with_last}
        return record(
            project, new_provenance(project), action, summary, details=details, undoable=undoable
        )


def checked_text(text: str, what: str, longest: int) -> str:
    """Without white space at its ends or those of its lines. `what` names it in an error."""
    text = "\n".join(line.rstrip() for line in text.strip().splitlines())
    if len(text) > longest:
        raise CuratorError(f"{what} may have at most {longest:,} characters. Shorten the text.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise CuratorError(f"{what} must be UTF-8. Set the terminal or script to UTF-8.") from None
    return text

"""What a merge does with found mentions that nobody has touched. They are a model's, not deeds."""

from __future__ import annotations

from collections.abc import Container

from curator_app.project.decisions.mention_types import mention_types
from curator_app.project.exchange.merging.bringing import Pasts, deed_steps
from curator_app.project.exchange.merging.other_copy import OtherCopy
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.events import events_in_force
from curator_app.project.storage.mention_rows import present_mentions
from curator_app.project.storage.settings import SHARE_OWNER
from curator_app.project.storage.store import Store


def without_unwanted_finds(
    project: Store, other: OtherCopy, mentions: Pasts, read: Container[str]
) -> Pasts:
    """Their finder has no say where ours has run, nor in a paper that is done or another's.

    In the papers that they have just `read` through, it has.
    """
    drops = (event for event in events_in_force(project, "drop-type") if not event.merged)
    dropped = {type for event in drops for type in event.details["types"]}
    dropped -= {type.name for type in mention_types(project)} if dropped else set()
    owner = other.copy.setting(SHARE_OWNER)
    settled = {s.document for s in present_mentions(project) if s.origin == "finder"} | {
        id
        for id, state in document_states(project).items()
        if state.finished
        or state.excluded
        or (owner and state.assigned and owner not in state.assigned)
    }
    return {
        id: past
        for id, past in mentions.items()
        if past.now.origin != "finder"
        or deed_steps(past, other.timeline)
        or (
            past.now.present
            and past.now.type not in dropped
            and (past.now.document in read or (other.news and past.now.document not in settled))
        )
    }

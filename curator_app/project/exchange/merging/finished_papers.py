"""What a colleague says by finishing a paper: whatever they left unmarked is no mention."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence

from curator_app.project.decisions.differences import Edit
from curator_app.project.exchange.merging.other_copy import OtherCopy
from curator_app.project.storage import events
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.finds import find_histories
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import MentionState, Opinion
from curator_app.project.storage.store import Store


def with_their_omissions(
    project: Store,
    other: OtherCopy,
    shared: Iterable[str],
    theirs: Mapping[str, MentionState],
    edits: Sequence[Edit],
) -> list[Edit]:
    """`edits`, and what follows for the papers that they have finished since the last merge.

    The finder's untouched suggestions that they never had are withdrawn. Where the paper was
    finished here too, a mention that only one side has marked becomes a disagreement.
    """
    finished = (id for id in shared if other.documents[id].finished)
    their_readers = _readers(other.copy, finished, other.known)
    both = (id for id, state in document_states(project, their_readers).items() if state.finished)
    our_readers = _readers(project, both, other.events)
    suggestions = find_histories(project, their_readers)
    merged = {before.id: (before, after) for before, after in edits}
    for document, states in mentions_of_documents(project, their_readers).items():
        for before, after in (merged.get(state.id, (state, state)) for state in states):
            they_have_it = before.id in theirs and theirs[before.id].present
            if after.present and not they_have_it and before.id in suggestions:
                merged[before.id] = before, after._replace(present=False)
            elif document in our_readers and they_have_it != before.present and _is_kept(after):
                readers = (our_readers if they_have_it else their_readers)[document]
                heard = {after.curator, *(each.curator for each in after.disputes)}
                against = (each for name, each in readers.items() if name not in heard)
                merged[before.id] = before, after._replace(disputes=(*after.disputes, *against))
    return list(merged.values())


def _is_kept(state: MentionState) -> bool:
    return state.present and state.status in ("accepted", "no-concept")


def _readers(
    project: Store, documents: Iterable[str], shared: Container[str]
) -> dict[str, dict[str, Opinion]]:
    """Who has finished each, by events that are not `shared`, and so marked nothing else in it."""
    changes = events.all_changes_to(project, "document", documents)
    log = events.events_numbered(project, (change.event for change in changes))
    readers: dict[str, dict[str, Opinion]] = {}
    for number, document, _, after in changes:
        event = log[number]
        if after.get("finished") and event.action != "merge" and event.id not in shared:
            opinion = Opinion(event.curator, "not-an-entity", (), event.time, event.id)
            readers.setdefault(document, {})[event.curator] = opinion
    return readers

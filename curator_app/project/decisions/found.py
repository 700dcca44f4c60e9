"""Keeping a finder's mentions up to date as it learns, without touching a curator's work."""

from __future__ import annotations

from collections.abc import Collection, Container, Mapping, Sequence

from curator_app.files.text import counted
from curator_app.project.decisions.editing import MarkedText, Marking, shaped
from curator_app.project.decisions.log import ActionResult, Edit
from curator_app.project.storage.documents import document_states, stored_documents
from curator_app.project.storage.mention_rows import (
    NewMention,
    delete_mentions,
    insert_mentions,
    mentions_of_documents,
    save_unlogged,
    untouched_found,
)
from curator_app.project.storage.store import Project

FoundMention = MarkedText


def refresh_found(
    project: Project,
    found: Mapping[str, Sequence[Marking]],
    types: Collection[str],
    *,
    keep: Container[str] = (),
) -> ActionResult:
    """Make `found` the finder's mentions of `types` in the documents that it names.

    A found mention that is no longer found is withdrawn, unless it has a history or is in `keep`.
    Finished and removed documents are left as they are. None of this is a curator's action, so it
    is not logged, and neither undo nor redo is affected.
    """
    with project.transaction():
        states = document_states(project, found).values()
        unfinished = [each.id for each in states if each.present and not each.finished]
        untouched = {id for id in untouched_found(project, unfinished) if id not in keep}
        by_document = mentions_of_documents(project, unfinished)
        added, withdrawn, rescored = [], [], []
        for document in stored_documents(project, unfinished):
            stored = by_document[document.id]
            marked = (MarkedText(*each) for each in found[document.id])
            wanted = {(tuple(sorted(each.spans)), each.type): each for each in marked}
            staying = []
            for state in stored:
                again = wanted.pop((state.spans, state.type), None)
                if state.id in untouched and state.type in types and again is None:
                    withdrawn.append(state)
                elif state.present:
                    staying.append(state)
                if state.id in untouched and again and again.score != state.score:
                    score = None if again.score is None else float(again.score)
                    rescored.append((state, state._replace(score=score)))
            # A mention whose spans a curator has fixed keeps its id, and is not found again.
            taken = {state.id for state in stored}
            fresh = shaped(document, staying, list(wanted.values())) if wanted else []
            added += [each._replace(origin="finder") for each in fresh if each.id not in taken]
        delete_mentions(project, (state.id for state in withdrawn))
        insert_mentions(project, map(NewMention, added))
        save_unlogged(project, (new for _, new in rescored), ["score"])
    edits: list[Edit] = [
        *((state._replace(present=False), state) for state in added),
        *((state, state._replace(present=False)) for state in withdrawn),
        *rescored,
    ]
    if not edits:
        return ActionResult()
    summary = f"Found {counted(len(added), 'mention')}, and withdrew {len(withdrawn):,}"
    before, after = {old.id: old for old, _ in edits}, {new.id: new for _, new in edits}
    return ActionResult(summary, before, after, action="find")

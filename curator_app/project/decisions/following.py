"""Statements follow their mentions: to a corrected concept, or else back to the curator."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence

from curator_app.project.decisions.differences import Edit
from curator_app.project.storage.mention_rows import mentions_by_id
from curator_app.project.storage.mentions import MentionState, fields_of
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.statements import (
    StatementState,
    has_statements,
    insert_statements,
    statement_id,
    statements_of_documents,
)
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KINDS, changed

StatementEdit = tuple[StatementState, StatementState]
Move = tuple[StatementState, str, str]
"""A statement, with its new subject and object."""


def identified(state: StatementState, symmetric: bool, stored: Container[str]) -> StatementState:
    """With its id. A symmetric one has the lesser id first, unless it is stored the other way."""
    forward = state._replace(
        id=statement_id(state.document, state.relation, state.subject, state.object)
    )
    if not symmetric or forward.id in stored:
        return forward
    id = statement_id(state.document, state.relation, state.object, state.subject)
    return (
        turned(state)._replace(id=id) if id in stored or state.object < state.subject else forward
    )


def turned(state: StatementState) -> StatementState:
    """With its two ends exchanged."""
    return state._replace(
        subject=state.object,
        subject_type=state.object_type,
        subject_mentions=state.object_mentions,
        object=state.subject,
        object_type=state.subject_type,
        object_mentions=state.subject_mentions,
    )


def unsaid(state: StatementState) -> StatementState:
    """As its row is before any event."""
    blank: StatementState = changed(state, KINDS["statement"].unsaid | {"present": False})
    return blank


def may_mean(mention: MentionState, concept: str) -> bool:
    """It has this concept, or is open and could still get it."""
    if mention.decided:
        return mention.present and concept in mention.concepts
    return mention.present and concept not in mention.rejected


def is_supported(state: StatementState, mentions: Mapping[str, MentionState]) -> bool:
    """False once all the mentions that an end rests on have gone, or mean something else."""
    resting = ((concept, _among(ids, mentions)) for concept, ids in state.ends)
    return all(not held or any(may_mean(m, concept) for m in held) for concept, held in resting)


def followed(
    project: Store,
    edits: Iterable[Edit],
    signature: Mapping[str, str],
    own: Sequence[StatementEdit] = (),
) -> list[StatementEdit]:
    """The edits that move statements whose mentions all get the same other concept.

    What the action's `own` edits say of a statement has the last word.
    """
    if not has_statements(project):
        return []
    spared = {state.id for state, _ in own}
    edited = {new.id: (old, new) for old, new in edits if old.links != new.links}
    stored = statements_of_documents(project, {new.document for _, new in edited.values()})
    concerned = [
        state
        for state in stored.values()
        if state.present
        and state.id not in spared
        and not edited.keys().isdisjoint((*state.subject_mentions, *state.object_mentions))
    ]
    mentions = mentions_by_id(project, {id for s in concerned for _, ids in s.ends for id in ids})
    mentions |= {id: new for id, (_, new) in edited.items()}
    had = {id: old.concepts for id, (old, _) in edited.items()}
    moves = []
    for state in concerned:
        subject, object = (_successor(id, _among(ids, mentions), had) for id, ids in state.ends)
        moves.append((state, subject, object))
    return moved(project, moves, signature, spared)


def moved(
    project: Store, moves: Sequence[Move], signature: Mapping[str, str], spared: Container[str] = ()
) -> list[StatementEdit]:
    """Each gives way to one with its new concepts, unless a verdict on that says otherwise."""
    moves = [move for move in moves if move[1:] != (move[0].subject, move[0].object)]
    if not moves:
        return []
    before = statements_of_documents(project, {state.document for state, _, _ in moves})
    after, relations = dict(before), stored_relations(project)
    leaving = {state.id for state, _, _ in moves}
    arrived = set()
    for state, subject, object in moves:
        if subject == object and state.subject != state.object:
            continue
        symmetric = state.relation in relations and relations[state.relation].symmetric
        new = identified(state._replace(subject=subject, object=object), symmetric, after)
        if new.id in spared:
            after[state.id] = state._replace(present=False)
            continue
        if new.id not in after:
            before[new.id] = after[new.id] = unsaid(new)
            insert_statements(project, [unsaid(new)])
        there = after[new.id]
        is_free = not there.present or (new.id in leaving and new.id not in arrived)
        if is_free or (state.decided and not there.decided):
            said = fields_of(new, KINDS["statement"].unsaid) | {"present": True}
            after[new.id] = changed(there, {**said, **(signature if state.decided else {})})
        elif state.decided and (state.status, state.negated) != (there.status, there.negated):
            continue
        else:
            after[new.id] = _with_remarks(there, new)
        arrived.add(new.id)
        if state.id not in arrived:
            after[state.id] = state._replace(present=False)
    return [(before[id], state) for id, state in after.items() if state != before[id]]


def _with_remarks(state: StatementState, twin: StatementState) -> StatementState:
    return state._replace(
        evidence=tuple(dict.fromkeys(state.evidence + twin.evidence)),
        subject_mentions=tuple(dict.fromkeys(state.subject_mentions + twin.subject_mentions)),
        object_mentions=tuple(dict.fromkeys(state.object_mentions + twin.object_mentions)),
        flagged=state.flagged or twin.flagged,
        comment="\n".join(filter(None, dict.fromkeys([state.comment, twin.comment]))),
    )


def _among(ids: Iterable[str], mentions: Mapping[str, MentionState]) -> list[MentionState]:
    return [mentions[id] for id in ids if id in mentions]


def _successor(
    concept: str, resting: Sequence[MentionState], had: Mapping[str, Sequence[str]]
) -> str:
    """The one concept that has taken its place in all these mentions, or else itself."""
    if any(may_mean(mention, concept) for mention in resting):
        return concept
    gained = set()
    for mention in (m for m in resting if m.present and m.status != "not-an-entity"):
        earlier = had.get(mention.id, ())
        others = earlier if concept in earlier else ()
        gained |= {id for id in mention.concepts if id not in others} or {concept}
    return gained.pop() if len(gained) == 1 else concept

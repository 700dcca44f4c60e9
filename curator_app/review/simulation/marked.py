"""Counting the key presses that it takes to link mentions which are marked already."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.linking.examples import without_answers
from curator_app.linking.method import Context
from curator_app.project import MentionState, Store
from curator_app.project.decisions.editing import fresh_states
from curator_app.project.exchange.importing import import_documents
from curator_app.review.session import Session
from curator_app.review.simulation.sitting import (
    Simulation,
    give_answer,
    numbered,
    presses_to_answer,
    sit_down,
    wait_for_proposals,
)

Answers = dict[str, tuple[str, ...]]
"""By mention id. No concepts means that none fits."""


def simulate(simulation: Simulation, context: Context) -> dict[str, Any]:
    """Work through a new project with the window's own session. Only `_step` sees the answers."""
    documents, answers = _labelled(simulation.documents, context)
    with Store.in_memory() as project:
        import_documents(project, without_answers(documents), notices=context.notices)
        session, _ = sit_down(project, simulation, context)
        steps = []
        while session.navigator.group is not None:
            context.progress("Deciding", session.index.decided, session.index.total)
            wait_for_proposals(session)
            steps.append(_step(session, answers))
    return _result(simulation, steps, len(answers))


def presses(step: dict[str, Any]) -> dict[str, int]:
    """What one step costs, from nothing but what the step records."""
    unticked = len(step["group"]) - len(step["decided"])
    answering = presses_to_answer(step["concepts"], step["shown"])
    return {"accept": answering["accept"], "untick": unticked, "search": answering["search"]}


def _labelled(documents: Sequence[Document], context: Context) -> tuple[list[Document], Answers]:
    kept: dict[str, Document] = {}
    for document in documents:
        labelled = tuple(mention for mention in document.mentions if mention.labelled)
        kept.setdefault(document.id, Document(document.id, document.text, labelled))
    answers = {
        state.id: mention.concepts
        for document in kept.values()
        for state, mention in zip(fresh_states(document), document.mentions, strict=True)
    }
    if not answers:
        raise CuratorError("No mention has an answer. Simulating needs labelled documents.")
    if left_out := sum(len(document.mentions) for document in documents) - len(answers):
        context.notices.set_aside(
            f"mentions with no answer or in a repeated document: {left_out:,}"
        )
    return list(kept.values()), answers


def _step(session: Session, answers: Answers) -> dict[str, Any]:
    """Decide the ticked mentions that share the commonest answer, and untick the others."""
    group = session.navigator.group
    assert group is not None
    offered, shown = group.ticked, numbered(group)
    ((commonest, _),) = Counter(frozenset(answers[state.id]) for state in offered).most_common(1)
    decided = [state for state in offered if frozenset(answers[state.id]) == commonest]
    for state in offered:
        if frozenset(answers[state.id]) != commonest:
            session.navigator.toggle(group.mentions.index(state.id))
    concepts = answers[decided[0].id]
    give_answer(session.decider, concepts)
    return {
        "group": _located(offered),
        "decided": _located(decided),
        "shown": shown,
        "concepts": list(concepts),
    }


def _located(states: Sequence[MentionState]) -> list[dict[str, Any]]:
    return [{"document": state.document, "spans": list(map(list, state.spans))} for state in states]


def _result(simulation: Simulation, steps: list[dict[str, Any]], mentions: int) -> dict[str, Any]:
    spent: Counter[str] = Counter()
    for step in steps:
        spent.update(presses(step))
    return {
        "method": simulation.method,
        "seed": simulation.settings.seed,
        "mentions": mentions,
        "decisions": len(steps),
        "presses": spent.total(),
        "presses_by_kind": dict(spent),
        "presses_per_100_mentions": 100 * spent.total() / mentions,
        "steps": steps,
    }

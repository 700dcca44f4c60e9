"""Counting the key presses of a curator who knows the answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.linking.examples import without_answers
from curator_app.linking.method import Context, Method, Settings
from curator_app.linking.methods import DEFAULT_METHOD, create_method
from curator_app.ontology import Ontology
from curator_app.project.decisions.editing import fresh_states
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.bindings import bind
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.settings import MethodChoice, set_method_choice
from curator_app.project.storage.store import Store
from curator_app.review.background.runners import InlineRanker
from curator_app.review.session import Session

NUMBERED = 9
PRESSES_TO_SEARCH = 5

Answers = dict[str, tuple[str, ...]]
"""By mention id. No concepts means that none fits."""


@dataclass(frozen=True)
class Simulation:
    """The documents to curate, and the method that proposes."""

    ontology: Ontology
    documents: Sequence[Document]
    """With their answers, as primary ids."""
    training: Sequence[Document] = ()
    method: str = DEFAULT_METHOD
    settings: Settings = field(default_factory=Settings)


def simulate(simulation: Simulation, context: Context) -> dict[str, Any]:
    """Work through a new project with the window's own session. Only `_step` sees the answers."""
    documents, answers = _labelled(simulation.documents, context)

    def create(*_: object) -> Method:
        method = create_method(simulation.method, simulation.ontology, simulation.settings, context)
        method.remember(simulation.training)
        return method

    with Store.in_memory() as project:
        bind(project, simulation.ontology, Path(simulation.ontology.source))
        set_method_choice(project, MethodChoice(simulation.method))
        import_documents(project, without_answers(documents), notices=context.notices)
        ranker = partial(InlineRanker, only_urgent=True, create=create)
        # The next group appears before the last decision is learned, as it does in the window.
        session = Session(project, ranker, finder=None, groups_ahead=1, related_groups=0)
        steps = []
        while session.navigator.group is not None:
            context.progress("Deciding", session.index.decided, session.index.total)
            if errors := session.poll().errors:
                raise CuratorError(errors[0])
            steps.append(_step(session, answers))
    return _result(simulation, steps, len(answers))


def presses(step: dict[str, Any]) -> dict[str, int]:
    """What one step costs, from nothing but what the step records."""
    listed = sum(concept in step["shown"] for concept in step["concepts"])
    return {
        "accept": listed if step["concepts"] else 1,
        "untick": len(step["group"]) - len(step["decided"]),
        "search": PRESSES_TO_SEARCH * (len(step["concepts"]) - listed),
    }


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
    offered, shown = group.ticked, [choice.id for choice in group.choices[:NUMBERED] if choice.id]
    ((commonest, _),) = Counter(frozenset(answers[state.id]) for state in offered).most_common(1)
    decided = [state for state in offered if frozenset(answers[state.id]) == commonest]
    for state in offered:
        if frozenset(answers[state.id]) != commonest:
            session.navigator.toggle(group.mentions.index(state.id))
    concepts = answers[decided[0].id]
    for concept in concepts[:-1]:
        session.decider.add_concept(concept)
    if concepts:
        session.decider.accept_concept(concepts[-1])
    else:
        session.decider.no_concept()
    return {
        "group": _located(offered),
        "decided": _located(decided),
        "shown": shown,
        "concepts": list(concepts),
    }


def _located(states: Sequence[MentionState]) -> list[dict[str, Any]]:
    return [{"document": each.document, "spans": list(map(list, each.spans))} for each in states]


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

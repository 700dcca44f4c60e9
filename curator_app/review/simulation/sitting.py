"""What both simulations share: their plan, and a session that does all its work when polled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.linking.method import Context, Method, Settings
from curator_app.linking.methods import DEFAULT_METHOD, create_method
from curator_app.ontology import Ontology
from curator_app.project import Store
from curator_app.project.ontologies.bindings import bind
from curator_app.project.proposals.choices import MethodOptions, choose_method
from curator_app.review.background.worker import InlineWorker
from curator_app.review.deciding.decider import Decider
from curator_app.review.group import MentionGroup
from curator_app.review.session import Session

NUMBERED = 9
PRESSES_TO_SEARCH = 5


@dataclass(frozen=True)
class Simulation:
    """The documents to curate, and the method that proposes."""

    ontology: Ontology
    documents: Sequence[Document]
    """With their answers, as primary ids."""
    training: Sequence[Document] = ()
    method: str = DEFAULT_METHOD
    settings: Settings = field(default_factory=Settings)


def sit_down(project: Store, simulation: Simulation, context: Context) -> tuple[Session, Method]:
    """A session on a project that has its documents, and the method that the session teaches."""
    method = create_method(simulation.method, simulation.ontology, simulation.settings, context)
    method.remember(simulation.training)
    ontology = simulation.ontology
    bind(project, ontology, Path(ontology.source), ranks=simulation.settings.ranks)
    choose_method(project, MethodOptions(simulation.method))
    worker = partial(InlineWorker, only_on_screen=True, create=lambda *_: method)
    # The next group appears before the last decision is learned, as it does in the window.
    return Session(project, worker, groups_ahead=1, related_groups=0), method


def wait_for_proposals(session: Session) -> None:
    """Let the method learn what was decided, and rank what is on screen."""
    if errors := session.poll().errors:
        raise CuratorError(errors[0])


def numbered(group: MentionGroup) -> list[str]:
    """The concepts that one key accepts."""
    return [choice.id for choice in group.choices[:NUMBERED] if choice.id]


def give_answer(decider: Decider, concepts: Sequence[str]) -> None:
    """Decide the ticked mentions. No concepts means that none fits."""
    for concept in concepts[:-1]:
        decider.add_concept(concept)
    if concepts:
        decider.accept_concept(concepts[-1])
    else:
        decider.no_concept()


def presses_to_answer(concepts: Sequence[str], shown: Sequence[str]) -> dict[str, int]:
    """What `give_answer` costs, by kind."""
    listed = sum(concept in shown for concept in concepts)
    searched = len(concepts) - listed
    return {"accept": listed if concepts else 1, "search": PRESSES_TO_SEARCH * searched}

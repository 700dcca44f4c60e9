"""Accepting the answers that the method is sure enough of, with nobody there to look."""

from __future__ import annotations

from curator_app.errors import CuratorError
from curator_app.linking.method import Context
from curator_app.project.decisions.actions import accept_in_bulk
from curator_app.project.decisions.bulk import sureness
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.shares import own_open_mentions
from curator_app.project.proposals.proposing import propose
from curator_app.project.storage.rankings import stored_predictions
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.store import Store


def accept_above(project: Store, threshold: float, context: Context) -> ActionResult:
    """Rank first if an open mention has no proposals. A sample is drawn for the audit.

    What the window's preview would leave unticked stays open.
    """
    choice = method_choice(project)
    states = {state.id: state for state in own_open_mentions(project)}
    if len(predictions := stored_predictions(project, choice.method, list(states))) < len(states):
        propose(project, choice, context)
        predictions = stored_predictions(project, choice.method, list(states))
    if predictions and all(prediction.confidence is None for prediction in predictions.values()):
        raise CuratorError(
            f"The proposals of {choice.method} have no confidence, so none is above {threshold}. "
            "Run `curator propose --method combined` first."
        )
    answers = {
        id: prediction.predicted
        for id, prediction in predictions.items()
        if sureness(states[id], prediction, threshold) == "sure"
    }
    return accept_in_bulk(project, answers)

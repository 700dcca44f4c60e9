"""How the found mentions fared in the documents that a curator has finished."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from curator_app.corpus.model import Span
from curator_app.evaluation.finding import FindingScore, LinkedSpans, finding_scores
from curator_app.project.storage.finds import first_spans, prose_documents
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.rankings import frozen_rankings
from curator_app.project.storage.searches import finished_unsearched, searches
from curator_app.project.storage.store import Store


@dataclass(frozen=True)
class FindingReport:
    """The finder's mentions beside those that the finished documents ended up with."""

    documents: int
    kept: int
    fixed: int
    removed: int
    added: int
    scores: dict[str, FindingScore]
    """Concepts are scored on the mentions that someone decided while looking at them."""


def finding_report(project: Store) -> FindingReport | None:
    """None until a document that was searched has been finished."""
    finished = [id for id, done in prose_documents(project).items() if done]
    unsearched = {type: finished_unsearched(project, type) for type in searches(project)}
    states = [
        state
        for document, stored in mentions_of_documents(project, finished).items()
        for state in _searched(document, stored, unsearched)
    ]
    if not states:
        return None
    first = first_spans(project, finished)
    standing = [state for state in states if state.status != "not-an-entity"]
    found = [state for state in states if state.origin == "finder"]
    staying = [state for state in standing if state.origin == "finder"]
    fixed = sum(state.id in first for state in staying)
    answers = _answers(project, found)

    def scores(
        found: Sequence[MentionState], standing: Sequence[MentionState]
    ) -> dict[str, FindingScore]:
        return finding_scores(
            [_linked(s, first.get(s.id, s.spans), answers.get(s.id, ())) for s in found],
            [_linked(state, state.spans, state.concepts) for state in standing],
        )

    checked = scores(*([s for s in side if _is_checked(s)] for side in (found, standing)))
    return FindingReport(
        documents=len({state.document for state in states}),
        kept=len(staying) - fixed,
        fixed=fixed,
        removed=len(found) - len(staying),
        added=len(standing) - len(staying),
        scores=checked | {"spans": scores(found, standing)["spans"]},
    )


def _searched(
    document: str, stored: Sequence[MentionState], unsearched: Mapping[str, set[str]]
) -> list[MentionState]:
    """What was found or added by hand, of the types that this document was searched for."""
    present = [state for state in stored if state.present]
    types = {type for type, documents in unsearched.items() if document not in documents}
    types -= {state.type for state in present if state.origin == "file"}
    types |= {state.type for state in present if state.origin == "finder"}
    return [state for state in present if state.type in types and state.origin != "file"]


def _answers(project: Store, found: Sequence[MentionState]) -> dict[str, tuple[str, ...]]:
    frozen = frozen_rankings(project, (state.id for state in found))
    return {id: shown.ranking.predicted for id, shown in frozen.items()}


def _is_checked(state: MentionState) -> bool:
    return state.decided and not state.unchecked


def _linked(state: MentionState, spans: tuple[Span, ...], ids: Sequence[str]) -> LinkedSpans:
    return LinkedSpans(state.document, spans, frozenset(ids))

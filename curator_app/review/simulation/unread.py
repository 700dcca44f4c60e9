"""How the finder and the method would do now on papers that nobody has read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from curator_app.corpus.model import Document, Mention, text_under
from curator_app.evaluation.finding import LinkedSpans, finding_scores, linked_spans
from curator_app.finding.phrases import PhraseKey, phrase_key
from curator_app.linking.method import Method
from curator_app.project import MentionState
from curator_app.project.proposals.finding import ProjectFinder


class Loss(NamedTuple):
    """A mention that was found and rightly linked before any learning, and no longer is."""

    document: str
    text: str
    concepts: list[str]
    predicted: list[str] | None
    """None if it is no longer found."""
    turned_down: bool
    """The curator called its text no entity, or gave that text another answer."""


class UnreadPapers:
    """The first `measure` is the one before any learning."""

    def __init__(self, papers: Sequence[Document], finder: ProjectFinder, method: Method) -> None:
        self._papers = {paper.id: paper for paper in papers}
        self._finder = finder
        self._method = method
        self._expected = linked_spans(list(self._papers), papers)
        self._right_at_first: set[LinkedSpans] | None = None

    def measure(self, decided: Iterable[MentionState]) -> dict[str, Any]:
        """One point of the curve. `decided` are the curator's decisions so far."""
        found = self._found()
        right = set(found) & set(self._expected)
        if self._right_at_first is None:
            self._right_at_first = right
        answers: dict[PhraseKey, set[frozenset[str] | None]] = {}
        for state in decided:
            answer = None if state.status == "not-an-entity" else frozenset(state.concepts)
            answers.setdefault(phrase_key(state.text), set()).add(answer)
        linked = {(m.document, m.spans): sorted(m.concepts) for m in found}
        losses, standing = [], 0
        for mention in sorted(self._right_at_first):
            text = text_under(self._papers[mention.document].text, mention.spans)
            turned_down = bool(answers.get(phrase_key(text), set()) - {mention.concepts})
            standing += not turned_down
            if mention not in right:
                now = linked.get((mention.document, mention.spans))
                losses.append(
                    Loss(mention.document, text, sorted(mention.concepts), now, turned_down)
                )
        scores, at_first = finding_scores(found, self._expected), len(self._right_at_first)
        return {
            "finding": scores["spans"],
            "linking": scores["spans_with_concepts"],
            "kept": _kept(sum(not loss.turned_down for loss in losses), standing),
            "kept_of_all": _kept(len(losses), at_first),
            "lost": [loss._asdict() for loss in losses],
        }

    def _found(self) -> list[LinkedSpans]:
        marked = []
        for id, paper in self._papers.items():
            spans = [found.span for found in self._finder.find(id) or ()]
            mentions = (Mention((at,), paper.text[slice(*at)], self._finder.type) for at in spans)
            marked.append(replace(paper, mentions=tuple(mentions)))
        return [
            LinkedSpans(paper.id, mention.spans, frozenset(ranking.predicted))
            for paper, rankings in zip(marked, self._method.rank_all(marked, k=1), strict=True)
            for mention, ranking in zip(paper.mentions, rankings, strict=True)
        ]


def _kept(lost: int, had: int) -> float | None:
    return 1 - lost / had if had else None

"""The worker's task of listing the open paper's statements, by a model that it keeps taught."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from curator_app.corpus.model import Relation
from curator_app.project import Store
from curator_app.project.statements.listing import statements_in
from curator_app.project.statements.proposing import as_candidate, examples, papers
from curator_app.project.statements.relations import list_relations
from curator_app.review.background.messages import Line, OnScreen, Paper, Related

if TYPE_CHECKING:
    from curator_app.relating.proposer import Proposer

SECONDS_BETWEEN_LESSONS = 3.0


class RelatingTask:
    """While it learns afresh, the earlier model goes on answering."""

    def __init__(self, project: Store, line: Line) -> None:
        self._project, self._line = project, line
        self._proposer: Proposer | None = None
        self._waiting: Paper | None = None
        self._latest: Paper | None = None
        self._lessons = 0
        """How many of the session's changes the model knows of."""
        self._taught_at = 0.0

    def prepare(self) -> None:
        self._learn(list_relations(self._project))

    def serve(self) -> None:
        self._take_requests()
        if self._waiting and self._proposer:
            if (relations := list_relations(self._project)) != self._proposer.relations:
                self._proposer = None
                self._learn(relations)
            self._answer()

    @property
    def seconds_to_rest(self) -> float:
        rest = self._taught_at + SECONDS_BETWEEN_LESSONS - time.monotonic()
        return max(rest, 0) if self._has_news else 0

    def sweep(self) -> bool:
        if has_news := self._has_news:
            self._learn(list_relations(self._project))
        return has_news

    @property
    def _has_news(self) -> bool:
        return self._latest is not None and self._latest.lessons != self._lessons

    def _take_requests(self) -> None:
        for request in self._line.requests():
            if isinstance(request, OnScreen) and request.paper not in (None, self._latest):
                self._waiting = self._latest = request.paper

    def _learn(self, relations: list[Relation]) -> None:
        from curator_app.relating.proposer import Proposer

        def meanwhile(task: str, done: int, total: int) -> None:
            self._take_requests()
            if self._proposer and self._proposer.relations == relations:
                self._answer()

        self._lessons = self._latest.lessons if self._latest else 0
        self._proposer = Proposer(relations, examples(self._project), meanwhile)
        self._taught_at = time.monotonic()

    def _answer(self) -> None:
        if self._waiting and self._proposer:
            (number, document, answers, _), self._waiting = self._waiting, None
            candidates = [
                as_candidate(proposed)
                for paper in papers(self._project, [document], answers)
                for proposed in self._proposer.propose(paper)
            ]
            listed = statements_in(self._project, document, candidates, answers)
            self._line.send(Related(number, listed))

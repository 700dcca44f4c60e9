"""The open paper's statements in their order on screen, which only the curator's keys change."""

from __future__ import annotations

from collections.abc import Sequence

from curator_app.project import FIND
from curator_app.project.decisions.log import ActionResult
from curator_app.project.statements.listing import ListedStatement, statements_in
from curator_app.project.statements.relations import list_relations
from curator_app.review.background.client import WorkerClient
from curator_app.review.background.messages import Paper
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.statements.answers import PaperAnswers

Place = frozenset[tuple[str, str]]


def place_of(row: ListedStatement) -> Place:
    """The same for all the statements about two concepts."""
    return frozenset((end.type, end.id) for end in (row.subject, row.object))


class PaperStatements:
    """The worker lists them anew whenever the paper's mentions stand for something else."""

    def __init__(self, navigator: DocumentNavigator, worker: WorkerClient) -> None:
        self._navigator, self._worker, self._index = navigator, worker, navigator.index
        self.relations = list_relations(self._index.project)
        self.document: str | None = None
        self.answers = PaperAnswers(self._index, None)
        self.rows: list[ListedStatement] = []
        """A pair has a row for each statement that was worked on, or else for its best one."""
        self.candidates: Sequence[ListedStatement] = ()
        """Those that are not shown too."""
        self.newer: Sequence[ListedStatement] | None = None
        """Came while the curator was judging the rows."""
        self.is_listed = False
        self.revision = 0
        self._lessons = self._requests = 0
        self._asked: Paper | None = None
        self._is_outdated = self._sorts = True
        navigator.document_followers.append(self._open)
        self._index.followers.append(self._take_in)
        self._index.load_followers.append(self._start_over)

    @property
    def has_paper(self) -> bool:
        """The project has a relation, and what is on screen is neither a sheet nor excluded."""
        if not (self.relations and self.document) or self.document in self._index.sheets.tables:
            return False
        return self._navigator.documents.describe(self.document).screening != "excluded"

    def poll(self, *, ranked: bool, in_use: bool) -> None:
        """Ask the worker, and take its answer. Rows that are `in_use` stay as they are."""
        related, self._worker.related = self._worker.related, None
        if not self.has_paper or self._navigator.resting:
            self._is_outdated = True
            return
        if related and self._asked and related.number == self._asked.number:
            if self._sorts or not (in_use and self.rows):
                self._show(related.statements, afresh=self._sorts)
            elif _by_place(related.statements).keys() != _by_place(self.candidates).keys():
                self.newer = related.statements
                self.revision += 1
            self._sorts = False
        if ranked or self._is_outdated:
            self._ask()

    def show_newer(self) -> None:
        """Also sorts the rows, best first."""
        self._show(self.candidates if self.newer is None else self.newer, afresh=True)

    def read_again(self) -> None:
        """After an action, with the candidates that there are."""
        if self.has_paper and self.document:
            newer, self.answers = self.newer, PaperAnswers(self._index, self.document)
            candidates = [row.candidate for row in self.candidates if row.candidate]
            project, predicted = self._index.project, self.answers.predicted
            self._show(statements_in(project, self.document, candidates, predicted), afresh=False)
            if newer is not None:
                self.newer = statements_in(
                    project, self.document, [r.candidate for r in newer if r.candidate], predicted
                )

    def _ask(self) -> None:
        assert self.document is not None
        self.answers = answers = PaperAnswers(self._index, self.document)
        is_coming = self._worker.is_ranking and not answers.are_all_in
        if not self.rows and (is_coming or self._worker.is_searching(self.document)):
            self._is_outdated = True
        elif self._is_outdated or not self._asked or answers.predicted != self._asked.answers:
            self._is_outdated, self._requests = False, self._requests + 1
            self._asked = Paper(self._requests, self.document, answers.predicted, self._lessons)
            self._worker.relate(self._asked)

    def _show(self, statements: Sequence[ListedStatement], *, afresh: bool) -> None:
        by_place = _by_place(statements)
        order = dict.fromkeys([*(() if afresh else map(place_of, self.rows)), *by_place])
        numbers = {row.id: number for number, row in enumerate(self.rows)}
        self.rows = [
            row
            for place in order
            for row in sorted(
                by_place.get(place, ()), key=lambda r: numbers.get(r.id, len(numbers))
            )
        ]
        self.candidates, self.newer, self.is_listed = statements, None, True
        self.revision += 1

    def _open(self, document: str | None) -> None:
        self.document, self.rows, self.candidates, self.newer = document, [], (), None
        self.answers = PaperAnswers(self._index, None)
        self.is_listed, self._asked, self._is_outdated, self._sorts = False, None, True, True
        self.revision += 1

    def _start_over(self) -> None:
        self.relations = list_relations(self._index.project)
        self._open(self._navigator.document)

    def _take_in(self, change: ActionResult) -> None:
        if change.revised and list_relations(self._index.project) != self.relations:
            self._start_over()
        if change.statements or change.document_states:
            self._lessons += 1
            self._is_outdated = True
        if self.relations and self.document in change.documents:
            self._is_outdated, self._asked = True, None
            self._sorts |= change.action != FIND
            self.answers = PaperAnswers(self._index, self.document)
        if any(state.document == self.document for state in change.statements.values()):
            self._asked, self._sorts = None, not self.is_listed
            self.read_again()


def _by_place(statements: Sequence[ListedStatement]) -> dict[Place, list[ListedStatement]]:
    """The rows of each pair. A rejected one gives way to one that was accepted in its stead."""
    alike: dict[Place, list[ListedStatement]] = {}
    for row in statements:
        alike.setdefault(place_of(row), []).append(row)
    for place, rows in alike.items():
        stored = [row for row in rows if row.state.present]
        if any(row.status == "accepted" for row in stored):
            stored = [row for row in stored if row.status != "rejected" or row.unsettled]
        alike[place] = stored or rows[:1]
    return alike

"""The keys that write statements. Each calls one action of the project, and moves the highlight."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from curator_app.corpus.model import Relation, Span
from curator_app.project.decisions.log import ActionResult
from curator_app.project.statements import actions
from curator_app.project.statements.listing import ListedStatement
from curator_app.review.deciding.next_screen import stay
from curator_app.review.redraw import Redraw
from curator_app.review.statements.navigator import StatementNavigator, waits
from curator_app.review.statements.picker import joining

NONE_LISTED = "No statement is listed"


class Judge:
    """Acts on the highlighted statement as it is shown: with its sentence, and its two mentions."""

    def __init__(self, navigator: StatementNavigator) -> None:
        self._navigator, self._listed = navigator, navigator.listed
        self._documents = navigator.documents
        self._project = navigator.documents.index.project

    def accept(self) -> Redraw:
        return self._accept_by(actions.accept)

    def negate(self) -> Redraw:
        return self._accept_by(actions.negate)

    def change_relation(self, name: str) -> Redraw:
        listed = self._listed.candidates
        return self._accept_by(partial(actions.change_relation, relation=name, as_listed=listed))

    def reject(self) -> Redraw:
        return self._act(lambda row: actions.reject(self._project, [row]), moves_on=True)

    def reopen(self) -> Redraw:
        return self._act(partial(actions.reopen, self._project))

    def flag(self) -> Redraw:
        return self._act(lambda row: actions.flag(self._project, row, not row.state.flagged))

    def comment(self, text: str) -> Redraw:
        return self._act(lambda row: actions.comment(self._project, row, text))

    def step_evidence(self, by: int) -> Redraw:
        """A statement that has its evidence already is given the other sentence at once."""
        row, sentence = self._navigator.current, self._navigator.step_sentence(by)
        if row is None or sentence is None:
            return Redraw("There is no other sentence. You can select one in the text")
        return self.choose_evidence((sentence,)) if row.state.evidence else Redraw(group=True)

    def choose_evidence(self, spans: tuple[Span, ...]) -> Redraw:
        return self._act(lambda row: actions.choose_evidence(self._project, row, spans))

    def relations_on_offer(self) -> list[Relation]:
        """For the two mentions that are picked, or in place of the highlighted statement's."""
        relations, picker = self._listed.relations, self._navigator.picker
        if picker:
            return joining(relations, picker.ends[0].type, picker.current.type)
        if (row := self._navigator.current) is None:
            return []
        fitting = joining(relations, row.subject.type, row.object.type)
        return [relation for relation in fitting if relation.name != row.relation.name]

    def add(self, relation: str, *, negated: bool = False) -> Redraw:
        """Between the two mentions that are picked."""
        navigator, picker = self._navigator, self._navigator.picker
        assert picker is not None and picker.first is not None
        change = actions.add_statement(
            self._project,
            relation,
            picker.first.id,
            picker.current.id,
            negated=negated,
            shown=self._listed.answers.shown(self._documents.rankings, picker.ends),
            as_listed=self._listed.candidates,
        )
        navigator.picker = None
        redraw = self._saved(change)
        for state in change.statements.values():
            navigator.reveal(state.document, state.id)
        return redraw

    def _accept_by(self, action: Callable[..., ActionResult]) -> Redraw:
        row = self._navigator.current
        ends = self._navigator.ends_of(row) if row else ()
        if row and not ends and not row.state.present:
            return replace(self._navigator.show_newer(), message="Its mentions have changed")
        shown = self._listed.answers.shown(self._documents.rankings, ends)
        accept = partial(action, self._project, with_mentions=True, shown=shown)
        return self._act(accept, moves_on=True)

    def _act(
        self, action: Callable[[ListedStatement], ActionResult], *, moves_on: bool = False
    ) -> Redraw:
        navigator = self._navigator
        if (row := navigator.current) is None:
            return Redraw(NONE_LISTED)
        navigator.go_to(navigator.position)
        change = action(row)
        redraw = self._saved(change)
        if moves_on and (waits(row) or not change):
            navigator.advance()
        return redraw

    def _saved(self, change: ActionResult) -> Redraw:
        """The current mention may have been accepted with the statement."""
        redraw, group = stay(self._documents, change), self._documents.group
        if group and not change.after.keys().isdisjoint(group.in_reading_order):
            self._documents.advance()
        return redraw

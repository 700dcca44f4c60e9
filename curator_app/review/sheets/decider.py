"""The keys that accept what the table shows, for all the fields of several values at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from curator_app.corpus.model import Status
from curator_app.files.text import counted
from curator_app.project import Link, MentionState, MethodRanking
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.verdicts import give_verdicts
from curator_app.review.deciding.decider import Decider
from curator_app.review.deciding.next_screen import stay
from curator_app.review.redraw import Redraw
from curator_app.review.sheets.navigator import TableNavigator
from curator_app.review.sheets.value_table import Proposed, ValueTable

How = Literal["", "checklist", "bulk"]
MOST_UNSEEN = 500
"""More would hold up the window, and call for the audit that a bulk accept draws."""
_NOTHING_TO_ACCEPT = "Nothing could be accepted. These values have no proposal yet, or need a look"


class TableDecider(Decider):
    """Any other key gives the current field of the selected values one answer."""

    _navigator: TableNavigator

    def accept(self, number: int | None = None) -> Redraw:
        """Without a number, each selected value gets its own proposals."""
        table, group = self._navigator.table, self._navigator.group
        if table is None or group is None or number is not None or group.extending:
            return super().accept(number)
        lines, is_decided = table.selection, all(state.decided for state in group.ticked)
        cells = [c for line in lines for c in table.queue.lines[line] if table.open_members(c)]
        if (is_decided and group.is_pointed) or not (cells or lines[1:]):
            return super().accept()
        if not cells:
            return Redraw("The selected values are decided. A number gives them one answer")
        if not lines[1:]:
            return self._accept_shown(table, cells, [], "") or self._no_such_choice(group)
        if (unseen := sum(not table.was_seen(line) for line in lines)) > MOST_UNSEEN:
            return Redraw("For so many unseen values, choose Bulk accept in the Review menu")

        def write() -> Redraw:
            held = list(filter(table.needs_a_look, cells))
            done = self._accept_shown(table, cells, held, "bulk" if unseen else "checklist")
            return done or Redraw(_NOTHING_TO_ACCEPT)

        return self._unless_unseen(write)

    def accept_in_view(self) -> Redraw:
        """Accept what the open values on screen show, but for those that were skipped."""
        if (table := self._navigator.table) is None:
            return Redraw()
        key = table.queue.key
        cells = list(filter(table.open_members, table.cells_in_view()))
        held = [c for c in cells if key(c).value in table.skipped or table.needs_a_look(c)]
        if done := self._accept_shown(table, cells, held, "checklist", table.in_view.stop - 1):
            return done
        if cells and not set(cells) <= set(held):
            return Redraw(_NOTHING_TO_ACCEPT)
        if len(table):
            self._navigator.leave_lines(table.in_view.stop - 1)
        return Redraw("Nothing in view could be accepted", group=True, choices=True)

    def _accept_shown(
        self,
        table: ValueTable,
        cells: Sequence[int],
        held: Sequence[int],
        how: How,
        last_line: int | None = None,
    ) -> Redraw | None:
        """None if there is nothing to accept."""
        queue, left = table.queue, set(held)
        taken = {c: shown for c in cells if c not in left and (shown := table.proposed(c))}
        if not taken:
            return None
        values = {queue.key(cell).value for cell in taken}
        still_open = len({queue.key(cell).value for cell in cells if cell not in taken})
        summary = f"Accepted {counted(len(values), 'value')}"
        if len(values) == 1:
            summary = (
                f"Accepted “{queue.row(min(taken)).text}” as {_in_words(list(taken.values()))}"
            )
        last_line = max(table.selection) if last_line is None else last_line
        change = self._write(((table.open_members(c), taken[c]) for c in taken), how, summary)
        redraw = stay(self._navigator, change)
        if how:
            self._navigator.leave_lines(last_line)
        else:
            self._navigator.advance()
        if how and still_open:
            return replace(redraw, message=f"{summary}, and left {still_open:,} for you to look at")
        return redraw

    def _write(
        self, cells: Iterable[tuple[list[MentionState], Proposed]], how: How, summary: str
    ) -> ActionResult:
        statuses: dict[str, Status] = {}
        answers: dict[str, Sequence[Link]] = {}
        shown: dict[str, MethodRanking] = {}
        labels: dict[str, str] = {}
        for states, proposed in cells:
            for state in states:
                statuses[state.id], answers[state.id] = proposed.status, proposed.links
                if proposed.ranking:
                    shown[state.id] = proposed.ranking
            named = zip(proposed.links, proposed.labels, strict=True)
            labels.update((link.id, label) for link, label in named if label != link.id)
        return give_verdicts(
            self._project, statuses, answers, "accept", how, shown, labels, False, summary
        )

    def _unless_overwriting(
        self, states: Sequence[MentionState], write: Callable[[], Redraw]
    ) -> Redraw:
        return self._unless_unseen(partial(super()._unless_overwriting, states, write))

    def _unless_unseen(self, write: Callable[[], Redraw]) -> Redraw:
        """A key reaches beyond the screen only with the curator's leave."""
        table = self._navigator.table
        lines = table.selection if table else []
        if not (table and (unseen := sum(not table.was_seen(line) for line in lines))):
            return write()
        question = f"{unseen:,} of the {len(lines):,} selected values have not been on screen."
        asked = self._ask(question, write)
        return replace(asked, heading="Decide values that you have not seen?", verb="Decide them")


def _in_words(fields: Sequence[Proposed]) -> str:
    concepts = (" + ".join(field.labels) for field in fields if field.labels)
    return ", ".join(concepts) or fields[0].status.replace("-", " ")

"""The Review tab's navigator, which shows a sheet's values as a table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from curator_app.files.text import counted
from curator_app.project import MentionState
from curator_app.project.decisions.log import ActionResult
from curator_app.review.navigator import Navigator
from curator_app.review.queue import Queue
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.redraw import Redraw
from curator_app.review.sheets.table_queue import TableQueue, ValueKey
from curator_app.review.sheets.value_table import ValueTable


class TableNavigator(Navigator):
    """With no `table`, it moves through its queue as any navigator does."""

    table: ValueTable | None = None
    _anchor: ValueKey | None = None
    """Where the selection began."""

    @property
    def field(self) -> str:
        """The type that the current cell has, or that the last one had."""
        table = self.table
        return (
            table.queue.key(table.queue.position).type
            if table and table.queue.position >= 0
            else ""
        )

    def toggle_table(self) -> Redraw:
        """In a project with papers too, list the sheets' values as a table, or all as a queue."""
        if self.index.only_sheets or not self.index.sheets.tables:
            return Redraw("Only a project with both papers and sheets has the two views")
        return self.show(QueueFilter(table=self.table is None), self.focused_id)

    def go_to_mention(self, mention: str) -> Redraw:
        state = self.index.states.get(mention)
        if self.table and state and not self.index.sheets.table_of(state.document):
            self.show(QueueFilter())
            return replace(super().go_to_mention(mention), queue=True)
        return super().go_to_mention(mention)

    def next_group(self) -> Redraw:
        return self.step(1) if self.table else super().next_group()

    def previous_group(self) -> Redraw:
        return self.step(-1) if self.table else super().previous_group()

    def step(self, by: int, *, extend: bool = False) -> Redraw:
        """Go up or down by some lines, in the same field."""
        if not self.table or self.queue.position < 0:
            return Redraw()
        # With nothing on screen, the value just finished is the one to come back to.
        line = self.table.queue.line_of(self.queue.position) + (by if self.group else 0)
        line = min(max(line, 0), len(self.table) - 1)
        return self.select_to(line) if extend else self.go_to_line(line)

    def step_field(self, by: int) -> Redraw:
        """Go to another field of the value, round and round. The selection stays."""
        if not (self.table and self.group):
            return Redraw()
        cells = self.table.queue.lines[self.table.position]
        if cells[1:]:
            self._open_selected(cells[(self.queue.position - cells.start + by) % len(cells)])
        return Redraw(group=True, choices=True)

    def go_to_line(self, line: int, type: str = "") -> Redraw:
        """Select this value alone."""
        return self.go_to(self._cell_at(line, type))

    def select_to(self, line: int, type: str = "") -> Redraw:
        """Select from where the selection began to this line."""
        assert self.table is not None
        queue, table = self.table.queue, self.table
        began = (n for n in table.selection if queue.value_at(n) == self._anchor)
        start = next(began, table.position if self.group else line)
        return self._select(range(min(start, line), max(start, line) + 1), line, type, start)

    def toggle_line(self, line: int, type: str = "") -> Redraw:
        """Add a value to the selection, or take it out."""
        assert self.table is not None
        lines = set(self.table.selection) ^ {line} or {line}
        current = min(lines, key=lambda other: abs(other - line))
        return self._select(lines, current, type, current)

    def select_all(self) -> Redraw:
        if not (self.table and len(self.table)):
            return Redraw()
        return self._select(range(len(self.table)), max(self.table.position, 0), "", 0)

    def look_at(self, lines: range) -> None:
        """Note which lines are on screen, and have them ranked first."""
        if self.table:
            has_moved = lines != self.table.in_view
            self.table.look_at(lines)
            if has_moved:
                self._ask_for_rankings()

    def back(self) -> Redraw:
        if self.table and self.table.selected:
            return self.go_to(self.queue.position)
        return super().back()

    def skip(self) -> Redraw:
        """Set the selected values aside, so that accepting those in view leaves them open."""
        if not (self.table and self.group):
            return super().skip()
        queue, lines = self.table.queue, self.table.selection
        self.table.skipped.update(map(queue.value_at, lines))
        following = self._waiting_cell(after=lines[-1])
        self.open(queue.position if following is None else following)
        return Redraw(f"Skipped {counted(len(lines), 'value')}", group=True, choices=True)

    def advance(self, *, was_waiting: bool = True) -> None:
        """Go to the rest of this cell, else to the selection's next field, else on."""
        if not self.table or self.queue.position < 0:
            super().advance(was_waiting=was_waiting)
            return
        queue, here = self.table.queue, self.queue.position
        line, lines = queue.line_of(here), self.table.selection
        waiting = {queue.key(c).type for n in lines for c in queue.lines[n] if queue.row_waits(c)}
        cells = (*range(here, queue.lines[line].stop), *range(queue.lines[line].start, here))
        if (cell := next((c for c in cells if queue.key(c).type in waiting), None)) is not None:
            self._open_selected(cell)
        else:
            self.leave_lines(max(lines, default=line), was_waiting=was_waiting)

    def leave_lines(self, last: int, *, was_waiting: bool = True) -> None:
        """Go to the first value after this line that waits."""
        assert self.table is not None
        following = self._waiting_cell(after=last)
        if following is None and not was_waiting:
            following = self._cell_at(min(last + 1, len(self.table) - 1))
        self.open(following)

    def open(self, row: int | None) -> None:
        if self.table:
            self.table.selected = set()
        super().open(row)
        if self.table:
            self.table.group = self.group

    def open_again(self) -> None:
        if self.table and self.table.selected and self.queue.position >= 0:
            self._open_selected(self.queue.position)
        else:
            super().open_again()

    def take_in_rankings(self, mentions: list[str]) -> bool:
        redrawn = super().take_in_rankings(mentions)
        if self.table and mentions:
            self.table.forget(mentions)
            self.table.note_changes()
        return redrawn

    def _queue_for(self, wanted: QueueFilter) -> Queue:
        if not (self.index.only_sheets or (wanted.table and self.index.sheets.tables)):
            self.table = None
            order = wanted.order if wanted.order in ("confidence", "reading") else "work"
            plain = replace(wanted, table=False, order=order, order_field="", reverse=False)
            return super()._queue_for(plain)
        queue = TableQueue(self.index, wanted)
        self.table = ValueTable(self.index, self.rankings, queue)
        return queue

    def _take_in(self, change: ActionResult) -> None:
        super()._take_in(change)
        if self.table:
            self.table.forget()  # a usual match, or a requested term, bears on other cells too
            self._join_selection()

    def _also_shown(self) -> list[MentionState]:
        cells = self.table.cells_in_view() if self.table else ()
        return [lead for lead in map(self.queue.lead, cells) if not lead.decided]

    def _select(self, lines: Iterable[int], current: int, type: str, anchor: int) -> Redraw:
        assert self.table is not None
        values = set(map(self.table.queue.value_at, lines))
        self._anchor = self.table.queue.value_at(anchor)
        self.table.selected = values if len(values) > 1 else set()
        self._open_selected(self._cell_at(current, type))
        return Redraw(f"{counted(len(values), 'value')} selected", group=True, choices=True)

    def _open_selected(self, cell: int) -> None:
        assert self.table is not None
        selected = self.table.selected
        self.open(cell)
        if selected and self.table.queue.key(cell).value in selected:
            self.table.selected = selected
        self._join_selection()

    def _join_selection(self) -> None:
        """Have the group's keys act on the same field of the other selected values too."""
        if not (self.table and self.group and self.table.selected and self.queue.position >= 0):
            return
        queue = self.table.queue
        cells = (queue.cell_in(line, self.field) for line in self.table.selection)
        others = (queue.members(c) for c in cells if c is not None and c != queue.position)
        self.group.companions = [
            state.id for states in others for state in list(filter(queue.waits, states)) or states
        ]

    def _cell_at(self, line: int, type: str = "") -> int:
        assert self.table is not None
        cell = self.table.queue.cell_in(line, type or self.field)
        return self.table.queue.lines[line][0] if cell is None else cell

    def _waiting_cell(self, after: int) -> int | None:
        """In the same field where that waits. Skipped values come round after all the others."""
        assert self.table is not None
        queue, skipped = self.table.queue, None
        for line in chain(range(after + 1, len(self.table)), range(after + 1)):
            if queue.line_waits(line):
                cell = next(filter(queue.row_waits, (self._cell_at(line), *queue.lines[line])))
                if queue.value_at(line) not in self.table.skipped:
                    return cell
                skipped = cell if skipped is None else skipped
        return skipped

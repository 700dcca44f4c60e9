"""What is wrong with the ids that came with the sheets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QWidget

from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import panel
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label
from curator_app.gui.widgets.row_list import RowList
from curator_app.project.ontologies.id_checks import IdProblem
from curator_app.review.queue_filter import QueueFilter


class ProblemList(RowList[IdProblem]):
    lines = 2

    def paint_row(self, row: IdProblem, number: int, lines: list[Line]) -> None:
        width = 4.5 * self.fontMetrics().height()
        lines[0].column(width).chip(row.kind, colours().warning)
        lines[1].skip(width)
        lines[1].text(lines[0].wrapped(row.text))

    def describe(self, row: IdProblem) -> str:
        return f"{row.kind}: {row.text}"


class IdProblemsDialog(Dialog):
    """`problems` are by the ids of their values, which `show_queue` is asked to list."""

    def __init__(
        self,
        parent: QWidget,
        problems: Mapping[str, Sequence[IdProblem]],
        show_queue: Callable[[QueueFilter], object],
    ) -> None:
        super().__init__(parent, "Ids to check")
        distinct = list(dict.fromkeys(problem for its in problems.values() for problem in its))
        self.list = ProblemList("Doubtful ids")
        self.list.show_rows(distinct)
        kinds = Counter(problem.kind for problem in distinct)
        self.tally = Label(", ".join(f"{kind}: {count:,}" for kind, count in kinds.items()))
        wanted = QueueFilter("selection", mentions=tuple(problems), table=True)
        self.cancel.setText("Close")
        self.offer_and_close("Show these values", lambda: show_queue(wanted))
        listed = panel(self.list)
        self.compose(self.tally, listed, grow=listed, size=(46, 28))
        self.list.setFocus()

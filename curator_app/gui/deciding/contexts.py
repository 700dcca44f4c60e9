"""A group's mentions in their contexts, and what is said about one of them."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame

from curator_app.gui.deciding.marked_text import SPAN_HELP
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, shortened
from curator_app.gui.widgets.row_list import TickList
from curator_app.review.group import Occurrence

STATUS_MARKS = {"open": "", "accepted": "✓", "no-concept": "∅", "not-an-entity": "✕", "mixed": "◐"}
STATUS_WORDS = {
    "open": "open",
    "accepted": "accepted",
    "no-concept": "no concept",
    "not-an-entity": "not an entity",
    "mixed": "not all decided alike",
}
PAPER_SHARE = 0.17
LONGEST_REMARK = 240
DISAGREEMENT = "The curators disagree. The first answer stands until you decide."


class ContextList(TickList[Occurrence]):
    """One line for each of a group's mentions, with its tick box."""

    def paint_row(self, row: Occurrence, number: int, lines: list[Line]) -> None:
        scheme, line = colours(), lines[0]
        line.tick_box(ticked=row.ticked)
        if mark := STATUS_MARKS[row.status]:
            line.symbol(mark, scheme.accent)
        else:
            line.symbol("!" if row.doubt else "", scheme.warning)
        if not row.cells:
            paper = line.column(self.viewport().width() * PAPER_SHARE, at_end=True)
            paper.text(row.paper, scheme.muted, small=True)
        line.text("⚑" if row.flagged else "", scheme.danger, at_end=True)
        line.chip("note" if row.comment else "", at_end=True)
        if row.status != "open":
            line.chip(shortened(_verdict(row), 26), scheme.accent, at_end=True)
        self.paint_context(row, line)

    def paint_context(self, row: Occurrence, line: Line) -> None:
        """In the room that the tick box and the marks leave."""
        line.excerpt(row.before, row.text, row.after)

    def describe(self, row: Occurrence) -> str:
        state = "Ticked" if row.ticked else "Not ticked"
        excerpt = f"{row.before}[{row.text}]{row.after}"
        named = ": ".join(dict.fromkeys((row.document, row.paper)))
        return "\n".join([f"{state}, document {named}", excerpt, *_remarks(row)])


class RemarksView(QFrame):
    """Under a text: the current mention's decision, doubt and comment, or help with its span."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "notice")
        self.label = Label(wrap=True)
        self.setLayout(row(self.label, margin=6))

    def show_remarks(self, mention: Occurrence | None, *, editing: bool = False) -> None:
        """It takes no room when there is nothing to say."""
        remarks = [SPAN_HELP] if editing else _remarks(mention) if mention else []
        self.label.setText("\n".join(shortened(remark, LONGEST_REMARK) for remark in remarks))
        self.setVisible(bool(remarks))


def _verdict(mention: Occurrence) -> str:
    return " + ".join(mention.labels) or STATUS_WORDS[mention.status]


def _remarks(mention: Occurrence) -> list[str]:
    if mention.sides:
        decision = [DISAGREEMENT, *(f"•  {side}" for side in mention.sides)]
    else:
        decision = [
            f"Decided by {mention.credit}: {_verdict(mention)}" if mention.status != "open" else "",
            f"Doubtful: {mention.doubt}" if mention.doubt else "",
        ]
    remarks = (
        *decision,
        "Flagged" if mention.flagged else "",
        "The summary quotes this sentence" if mention.quoted else "",
        f"Comment: {mention.comment}" if mention.comment else "",
    )
    return [remark for remark in remarks if remark]

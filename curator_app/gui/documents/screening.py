"""The bar that shows and sets a paper's screening, and the dialog that asks for a reason."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from curator_app.files.text import counted
from curator_app.gui.deciding.key_bar import KeyButton
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.widgets.layout import row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, OneLine, button, restyle
from curator_app.gui.widgets.row_list import RowList
from curator_app.gui.widgets.search_box import SearchBox
from curator_app.project import Screening
from curator_app.project.decisions.screening import screening_in_words
from curator_app.review.documents.screener import screen

BUTTONS = {"include": "Include", "maybe": "Maybe", "exclude": "Exclude", "give_reason": "Reason"}
SCREENINGS: dict[str, Screening] = {
    "include": "included",
    "maybe": "maybe",
    "exclude": "excluded",
    "unscreen": "unscreened",
}


class ScreeningBar(QWidget):
    """`selected` gives the papers that its keys reach."""

    def __init__(self, driver: Driver, actions: Actions, selected: Callable[[], list[str]]) -> None:
        super().__init__()
        self._driver, self._navigator, self._selected = driver, driver.session.documents, selected
        self.standing = OneLine(look="muted")
        buttons = (
            KeyButton(keys.hint(name), word, actions[name]) for name, word in BUTTONS.items()
        )
        self.counts = Label(look="muted")
        self.setLayout(row(row(*buttons, gap=0), self.standing, self.counts, grow=self.standing))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def handlers(self) -> dict[str, Callable[[], object]]:
        by_key = {name: partial(self._screen, screening) for name, screening in SCREENINGS.items()}
        return {**by_key, "give_reason": self._ask_why}

    def refresh(self) -> None:
        paper = self._navigator.document
        self.setVisible(paper is not None and paper not in self._navigator.index.sheets.tables)
        if paper is not None:
            state = self._navigator.documents.state(paper)
            words = screening_in_words(state) if state.decided or state.disputes else ""
            opening = "Disagreement. " if state.disputes else "This paper: " * bool(words)
            self.standing.setText(opening + words)
            restyle(self.standing, "look", "danger" if state.disputes else "")
            counts = self._navigator.documents.counts
            said = [f"{counts[n]:,} {n}" for n in ("included", "maybe", "excluded") if counts[n]]
            self.counts.setText(
                ", ".join([*said, f"{counts['unscreened']:,} left"] if said else ())
            )

    def _screen(self, screening: Screening, reason: str | None = None) -> None:
        self._driver.do(lambda: screen(self._navigator, self._selected(), screening, reason))

    def _ask_why(self) -> None:
        if papers := self._selected():
            documents = self._navigator.documents
            what = (
                counted(len(papers), "paper") if papers[1:] else documents.describe(papers[0]).title
            )
            ReasonDialog(self, what, documents.reasons(), self._screen).open()


class Reasons(RowList[tuple[int, str]]):
    """Each earlier reason, with its number."""

    def paint_row(self, row: tuple[int, str], number: int, lines: list[Line]) -> None:
        lines[0].key(str(row[0]) if row[0] < 10 else "", lit=number == self.position)
        lines[0].text(row[1])

    def describe(self, row: tuple[int, str]) -> str:
        return row[1]


class ReasonDialog(Dialog):
    """A new reason is typed. An earlier one is taken by its number, or with Up and Down."""

    def __init__(
        self,
        parent: QWidget,
        what: str,
        earlier: Sequence[str],
        then: Callable[[Screening, str], None],
    ) -> None:
        super().__init__(parent, "Give a reason")
        self._earlier, self._then = list(enumerate(earlier, 1)), then
        hint = "Type a new reason, or the number of an earlier one" if earlier else "Type a reason"
        self.box, self.list = SearchBox("Reason", hint), Reasons("Earlier reasons")
        self.list.setVisible(bool(earlier))
        self.list.show_rows(self._earlier, -1)
        self.buttons.insertWidget(2, button("Include", partial(self._answer, "included")))
        self.buttons.insertWidget(3, button("Maybe", partial(self._answer, "maybe")))
        self.offer("Exclude", partial(self._answer, "excluded"))
        self.compose(OneLine(what, "muted"), self.box, self.list, grow=self.list, size=(34, 0))
        self.box.textEdited.connect(self._narrow)
        self.box.stepped.connect(self.list.step)
        self.box.submitted.connect(self.primary.click)
        self.box.escaped.connect(self.reject)
        self.list.doubleClicked.connect(self.primary.click)
        self.box.setFocus()

    def _narrow(self, typed: str) -> None:
        """A number only highlights its reason, because a new one may begin with a digit."""
        typed = typed.strip().casefold()
        if numbered := [n for n, _ in self._earlier if str(n) == typed]:
            self.list.show_rows(self._earlier, numbered[0] - 1)
        else:
            self.list.show_rows([row for row in self._earlier if typed in row[1].casefold()], -1)

    def _answer(self, screening: Screening) -> None:
        chosen = self.list.highlighted
        self.leave(partial(self._then, screening, chosen[1] if chosen else self.box.text()))

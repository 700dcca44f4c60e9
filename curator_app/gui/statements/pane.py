"""Beside the paper: its statements, and under them what the next key does."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.statements.rows import StatementRows
from curator_app.gui.widgets.layout import GAP, column, holder, row
from curator_app.gui.widgets.plain import Label, OneLine, button, one_line, shortened
from curator_app.project import MentionState
from curator_app.project.statements.listing import ListedStatement
from curator_app.review.statements.navigator import waits

_UNSETTLED = {
    "disputed": "The curators disagree.",
    "outdated": "One of its concepts is no longer in the ontology.",
    "unsupported": "One of its mentions has changed since.",
}
_LONGEST_NAME = 50
_TALL, _UNLIMITED = 900, 16_777_215


class StatementsPane(QFrame):
    """It is hidden in a project with no relation."""

    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self._driver = driver
        self._navigator = navigator = driver.session.statements
        self.list = StatementRows(navigator)
        self.title = OneLine("Statements", "heading")
        self.progress = Label(look="muted")
        self.newer = button(
            f"{keys.hint('refresh')}  Newer", actions["newer_statements"].trigger, "link"
        )
        self.switch = button("", actions["statements"].trigger, "link")
        for link in (self.newer, self.switch):
            link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.prospect = Label(wrap=True)
        self.prospect.setMinimumHeight(3 * self.fontMetrics().height())
        self.prospect.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notice = holder(row(self.prospect, margin=6), "notice")
        header = row(self.title, self.progress, self.newer, self.switch, grow=self.title, gap=4)
        self.setLayout(column(header, self.list, self._notice, grow=self.list, margin=GAP, gap=4))
        self.list.moved.connect(lambda number: driver.do(lambda: navigator.go_to(number)))
        self.hide()

    def refresh(self) -> None:
        navigator, listed = self._navigator, self._navigator.listed
        self.setVisible(listed.has_paper)
        if not listed.has_paper:
            return
        is_active, rows = navigator.active, listed.rows
        self.list.empty_text = (
            "No two concepts here could be related." if listed.is_listed else "Looking…"
        )
        self.list.show_rows(rows, navigator.position if is_active and not navigator.picker else -1)
        accepted = sum(row.status == "accepted" for row in rows)
        likely = sum(waits(row) and (row.predicted or row.state.present) for row in rows)
        self.progress.setText(f"{accepted:,} accepted, {likely:,} likely" if rows else "")
        self.newer.setVisible(listed.newer is not None)
        self.switch.setText("Esc  Concepts" if is_active else f"{keys.hint('statements')}  Judge")
        self.switch.setVisible(navigator.documents.group is not None or not is_active)
        self._notice.setVisible(is_active)
        # Until they are judged, the room is the mention's. A tall window has a glimpse of the best.
        glimpse = 2 * self.list.verticalHeader().defaultSectionSize()
        self.list.setVisible(is_active or self.window().height() > _TALL)
        self.list.setMinimumHeight(glimpse + 2)
        self.list.setMaximumHeight(_UNLIMITED if is_active else glimpse + 2)
        if is_active:
            self.prospect.setText(self._prospect())

    def _prospect(self) -> str:
        navigator, picker = self._navigator, self._navigator.picker
        if picker and picker.first:
            both = " and ".join(map(self._named, picker.ends))
            taken = " Open mentions are accepted with it." * any(not e.decided for e in picker.ends)
            return f"Tab or a click picks the second mention. Enter joins {both}.{taken}"
        if picker:
            first = self._named(picker.current)
            return f"Click the first mention, or move with Tab. Enter picks {first}."
        if (current := navigator.current) is None:
            return f"{keys.hint('add_statement')} adds a statement that was not proposed."
        return " ".join(filter(None, self._about(current)))

    def _about(self, current: ListedStatement) -> list[str]:
        navigator, state = self._navigator, current.state
        sentences, ends = navigator.sentences(), navigator.ends_of(current)
        said = [_UNSETTLED.get(current.unsettled, "")]
        for opinion in (state.opinion, *state.disputes) if state.disputes else ():
            negated = " as negated" * bool(dict(opinion.fields).get("negated"))
            said.append(f"{opinion.curator}: {opinion.status}{negated}.")
        if waits(current):
            words = (
                f"“{shortened(one_line(e.text), _LONGEST_NAME)}”" for e in ends if not e.decided
            )
            along = " and ".join(words)
            said.append(
                f"Enter accepts “{current}”" + f", and its concept for {along}" * bool(along) + "."
            )
            if navigator.as_shown(current).negated:
                said.append(f"{keys.hint('negate')} accepts it without the NOT.")
        else:
            said.append(f"{current.status.capitalize()}: {current}.")
        if len(sentences) > 1:
            said.append(f"Sentence {sentences.index(current.evidence[0]) + 1} of {len(sentences)}.")
        return [*said, state.comment and f"Comment: {shortened(one_line(state.comment), 200)}"]

    def _named(self, mention: MentionState) -> str:
        picker, index = self._navigator.picker, self._navigator.documents.index
        assert picker is not None
        labels = " + ".join(index.labels(picker.grounds.concepts[mention.id], mention.type))
        words = shortened(one_line(mention.text), _LONGEST_NAME)
        return f"“{words}”" if labels.casefold() == words.casefold() else f"“{words}” ({labels})"

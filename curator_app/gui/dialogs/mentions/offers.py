"""The previews of "Apply earlier decisions" and "Accept exact names", and their offer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QPushButton

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.working import watch
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import holder
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, OneLine, button
from curator_app.gui.widgets.row_list import TickList
from curator_app.notices import Notices
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.offers import Offer, Rule, take_offers
from curator_app.project.proposals.choices import chosen_method
from curator_app.project.proposals.offers.earlier import earlier_decisions
from curator_app.project.proposals.offers.exact_names import exact_names
from curator_app.review.background.jobs import Job, unreported
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Redraw
from curator_app.review.sheet_wording import counted_values, in_context, times

HINT = (
    "Untick what looks wrong, with Space or a click. Doubtful rows, marked !, start unticked. "
    "One undo takes it all back, and reports leave these decisions out of the accuracy."
)


class _Rule(NamedTuple):
    command: str
    title: str
    find: Callable[..., list[Offer]]
    purpose: str
    nothing: str


RULES: dict[Rule, _Rule] = {
    "reused": _Rule(
        "apply_earlier",
        "Apply earlier decisions",
        earlier_decisions,
        "For {noun}s that were always decided one way.",
        "No open {noun} was always decided one way before.",
    ),
    "exact": _Rule(
        "accept_exact",
        "Accept exact names",
        exact_names,
        "For {noun}s that are the name of just one concept.",
        "No open {noun} is the name of just one concept.",
    ),
}


class OfferList(TickList[Offer]):
    """A line for each text, with what it would get."""

    def __init__(self, index: QueueIndex, offers: Sequence[Offer]) -> None:
        super().__init__(f"{_noun(index).title()}s to decide")
        self._index = index
        self.ticked = {number for number, offer in enumerate(offers) if not offer.doubt}
        self.show_rows(offers)

    def paint_row(self, row: Offer, number: int, lines: list[Line]) -> None:
        scheme, line = colours(), lines[0]
        line.tick_box(ticked=number in self.ticked)
        line.symbol("!" if row.doubt else "", scheme.warning)
        line.chip(times(self._index, row.count), at_end=True)
        line.text(row.type, scheme.muted, small=True, at_end=True)
        line.cell(row.text, self.viewport().width() * 0.3)
        line.text("→", scheme.muted)
        line.text(row.answer, bold=bool(row.labels))
        line.text(" + ".join(link.id for link in row.verdict.links), scheme.muted, small=True)

    def describe(self, row: Offer) -> str:
        doubt = f", but {row.doubt}" if row.doubt else ""
        return f"{row.text} → {row.answer}: {row.basis}{doubt}"


class OfferDialog(Dialog):
    """`then` is given the ticked offers."""

    def __init__(
        self,
        driver: Driver,
        title: str,
        offers: Sequence[Offer],
        notices: Notices,
        then: Callable[[list[Offer]], object],
    ) -> None:
        super().__init__(driver.owner, title)
        self._index = driver.session.index
        self._offers = offers
        self.list = OfferList(self._index, offers)
        self.basis, self.context = OneLine(), OneLine(look="muted")
        self.list.moved.connect(self._explain)
        self.list.toggled.connect(lambda number: self._tick(self.list.ticked ^ {number}))
        self.buttons.insertWidget(0, button("Tick all", partial(self._tick, range(len(offers)))))
        self.buttons.insertWidget(1, button("Tick none", partial(self._tick, ())))
        self.offer_and_close("", lambda: then([offers[n] for n in sorted(self.list.ticked)]))
        hint = Label("\n".join((HINT, *map(str, notices.items[:3]))), "muted", wrap=True)
        size = (62, min(18 + 2 * len(offers), 40))
        self.compose(self.list, self.basis, self.context, hint, grow=self.list, size=size)
        self._tick(self.list.ticked)
        self._explain(0)
        self.list.setFocus()

    def _tick(self, numbers: Sequence[int] | set[int]) -> None:
        self.list.ticked = set(numbers)
        self.list.viewport().update()
        index, ticked = self._index, [self._offers[number] for number in numbers]
        mentions = counted(sum(offer.count for offer in ticked), "mention")
        amount = f"{mentions} of {counted(len(ticked), 'text')}"
        if index.only_sheets:
            states = (index.states.get(id) for offer in ticked for id in offer.mentions)
            amount = counted_values(index, filter(None, states))
        self.primary.setText(f"Decide {amount}")
        self.primary.setEnabled(bool(ticked))

    def _explain(self, number: int) -> None:
        offer = self._offers[number]
        self.basis.setText(self.list.describe(offer))
        if state := self._index.states.get(offer.mentions[0]):
            self.context.setText(in_context(self._index, state))


def preview_offers(driver: Driver, rule: Rule, tell: Callable[[str], object] = str) -> None:
    """Look for what the rule can decide, and show it. `tell` hears how that ended."""
    index, title, find = driver.session.index, RULES[rule].title, RULES[rule].find
    nothing = RULES[rule].nothing.format(noun=_noun(index))

    def found(offers: list[Offer], notices: Notices) -> None:
        if offers:
            OfferDialog(driver, title, offers, notices, take).open()
        else:
            said = " ".join((nothing, *map(str, notices.items[:1])))
            driver.say(said)
            tell(said)

    def take(ticked: list[Offer]) -> None:
        job = Job.in_thread(unreported(take_offers), driver.project, ticked, rule)
        driver.write("Saving the decisions", job, taken)

    def taken(change: ActionResult, notices: Notices) -> None:
        said = change.summary
        if change and index.only_sheets:
            said = f"Decided {counted_values(index, change.after.values())}"
        driver.changed.emit(Redraw(said, undoable=bool(change)))
        tell(f"{said}.")

    watch(driver.owner, title, Job.in_thread(find, driver.project), found)


def add_offers(report: Dialog, driver: Driver) -> None:
    """Give the report that ends an import a button for each rule that may have work to do."""
    index = driver.session.index
    if not index.bindings or index.decided == index.total:
        return
    has_past = index.decided or chosen_method(driver.project).train
    rules: list[Rule] = ["reused", "exact"] if has_past else ["exact"]
    grid = QGridLayout()
    grid.setColumnStretch(1, 1)
    waiting = "values" if index.only_sheets else "mentions"
    grid.addWidget(Label(f"Some of the open {waiting} may need no review", "heading"), 0, 0, 1, 2)
    for line, rule in enumerate(rules, 1):
        key = keys.hint(RULES[rule].command)
        purpose = RULES[rule].purpose.format(noun=_noun(index))
        outcome = Label(f"{purpose} ({key})", "muted", wrap=True)
        grid.addWidget(_rule_button(driver, rule, outcome), line, 0)
        grid.addWidget(outcome, line, 1)
    layout = report.layout()
    assert isinstance(layout, QBoxLayout)
    layout.insertWidget(layout.indexOf(report.problem), holder(grid, "panel"))
    report.resize(report.size().expandedTo(report.sizeHint()))
    (report.focusWidget() or report.primary).setFocus()  # or Enter would press the first new button


def _noun(index: QueueIndex) -> str:
    return "value" if index.only_sheets else "text"


def _rule_button(driver: Driver, rule: Rule, outcome: Label) -> QPushButton:
    made = button(f"{RULES[rule].title}…", partial(preview_offers, driver, rule, outcome.setText))
    (command,) = (command for command in keys.BULK if command.name == RULES[rule].command)
    made.setShortcut(QKeySequence(command.keys[0]))
    return made

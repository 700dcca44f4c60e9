"""The queue's filters that stay out of sight until they are asked for."""

from __future__ import annotations

from dataclasses import replace
from datetime import date, timedelta

from PySide6.QtCore import QDate, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDateEdit, QWidget

from curator_app.gui.widgets.layout import column, form
from curator_app.gui.widgets.plain import chooser, named
from curator_app.gui.widgets.search_box import SearchBox
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.queue_index import QueueIndex

EVERY_TYPE, ANYONE, ANY_TIME, BETWEEN = "Every type", "Anyone", "Any time", "Between two dates"
EVERYONE = "Everyone"
PERIODS = {"Today": (0, 0), "Yesterday": (1, 1), "Last 7 days": (6, 0), "Last 30 days": (29, 0)}
"""How many days ago each begins and ends."""


class QueueFilterView(QWidget):
    """Filters by type, document, concept, flag and share, and by who decided and when."""

    changed = Signal()
    chosen = Signal()
    """A drop-down list has its answer, so the curator is done with it."""

    def __init__(self, index: QueueIndex) -> None:
        super().__init__()
        self._index = index
        self.type = chooser("Filter by type", [EVERY_TYPE])
        self.document = SearchBox("Filter by document", "Its id")
        self.concept = SearchBox("Filter by concept", "Id or label")
        self.share = chooser("Filter by share of the work", [EVERYONE])
        self.curator = chooser("Filter by curator", [ANYONE])
        self.period = chooser("Filter by date", [ANY_TIME, *PERIODS, BETWEEN])
        self.since, self.until = _date_box("First day"), _date_box("Last day")
        self.flagged = QCheckBox("Flagged only")
        self._form = form(
            ("Type", self.type),
            ("Document", self.document),
            ("Concept", self.concept),
            ("Share of", self.share),
            ("Decided by", self.curator),
            ("Decided", self.period),
            ("From", self.since),
            ("To", self.until),
        )
        self._form.setVerticalSpacing(4)
        self.setLayout(column(self._form, self.flagged))
        self._show_dates()
        self._show_share(None)

        for choice in (self.type, self.share, self.curator):
            choice.activated.connect(self.chosen)
        self.period.currentIndexChanged.connect(self._show_dates)
        self.period.activated.connect(self._period_chosen)
        for box in (self.since, self.until):
            box.dateChanged.connect(self.changed)
        self.flagged.clicked.connect(self.changed)

    def applied_to(self, wanted: QueueFilter) -> QueueFilter:
        """`wanted`, with what these controls say."""
        since, until = self._days(self.period.currentText())
        share = _choice(self.share)
        return replace(
            wanted,
            share=None if share == self._index.shares.owner else share,
            type=_choice(self.type),
            document=self.document.text().strip(),
            concept=self.concept.text().strip(),
            curator=_choice(self.curator),
            since=since,
            until=until,
            flagged=self.flagged.isChecked(),
        )

    def show_filter(self, wanted: QueueFilter) -> None:
        """Set the controls, without any signal."""
        self.blockSignals(True)
        _offer(self.type, [EVERY_TYPE, *self._index.types()], wanted.type)
        self._show_share(wanted.share)
        _offer(self.curator, [ANYONE, *self._index.curators()], wanted.curator)
        for box, text in ((self.document, wanted.document), (self.concept, wanted.concept)):
            if box.text().strip() != text:
                box.setText(text)
        self.flagged.setChecked(wanted.flagged)
        days = wanted.since, wanted.until
        if days != self._days(self.period.currentText()):
            fitting = (period for period in (ANY_TIME, *PERIODS) if self._days(period) == days)
            self.period.setCurrentText(next(fitting, BETWEEN))
            for date_box, day in zip((self.since, self.until), days, strict=True):
                date_box.setDate(QDate.fromString(day, Qt.DateFormat.ISODate))
        self.blockSignals(False)

    def show_document(self, shown: bool) -> None:
        """The table of values has no documents to choose among."""
        self._form.setRowVisible(self.document, shown)

    def _days(self, period: str) -> tuple[str, str]:
        if period == ANY_TIME:
            return "", ""
        if period == BETWEEN:
            days = [box.date().toString(Qt.DateFormat.ISODate) for box in (self.since, self.until)]
        else:
            days = [(date.today() - timedelta(ago)).isoformat() for ago in PERIODS[period]]
        return min(days), max(days)

    def _show_share(self, name: str | None) -> None:
        shares = self._index.shares
        _offer(self.share, [EVERYONE, *shares.names], shares.owner if name is None else name)
        self._form.setRowVisible(self.share, bool(shares.documents))

    def _show_dates(self) -> None:
        for box in (self.since, self.until):
            self._form.setRowVisible(box, self.period.currentText() == BETWEEN)

    def _period_chosen(self) -> None:
        if self.period.currentText() == BETWEEN:
            self.changed.emit()
            self.since.setFocus()
        else:
            self.chosen.emit()


def _date_box(name: str) -> QDateEdit:
    box = QDateEdit(QDate.currentDate())
    box.setCalendarPopup(True)
    box.setDisplayFormat("yyyy-MM-dd")
    box.setKeyboardTracking(False)
    box.setMinimumDate(QDate(2000, 1, 1))
    box.setMaximumDate(QDate(2999, 12, 31))  # Windows has no local time outside 1970 to 3000
    return named(box, name)


def _choice(box: QComboBox) -> str:
    """The first entry filters nothing."""
    return box.currentText() if box.currentIndex() > 0 else ""


def _offer(box: QComboBox, entries: list[str], chosen: str) -> None:
    box.clear()
    box.addItems(entries if chosen in ("", *entries[1:]) else [*entries, chosen])
    box.setCurrentIndex(
        max((n for n in range(box.count()) if box.itemText(n) == chosen), default=0)
    )

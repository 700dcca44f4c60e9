"""The bottom line: progress, the last action, background work, and whether all is saved."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from curator_app.files.text import counted
from curator_app.gui.keyboard.keys import hint
from curator_app.gui.prompts.working import show_progress
from curator_app.gui.widgets.layout import holder, row
from curator_app.gui.widgets.plain import (
    Label,
    OneLine,
    button,
    named,
    restyle,
    shortened,
    without_mnemonics,
)
from curator_app.review.redraw import Activity

BAR_WIDTH = 72
LONGEST_TASK = 36


class StatusLine(QWidget):
    def __init__(
        self,
        stop_work: Callable[[], object],
        show_warnings: Callable[[], object],
        show_keys: Callable[[], object],
        show_manual: Callable[[], object],
        repeat_fix: Callable[[], object],
        list_find_changes: Callable[[], object],
    ) -> None:
        super().__init__()
        self.progress = Label(look="heading")
        self._progress_bar = _bar("How much is decided")
        self.message = OneLine()
        self.offer = button("", repeat_fix, "link")
        self.offer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offer.hide()
        self.find_changes = _quiet("", list_find_changes)
        self.find_changes.setToolTip(f"List them ({hint('find_changes')})")
        self.find_changes.hide()
        self._task = Label(look="muted")
        self._task_bar = _bar("Background work")
        self.work = holder(row(self._task, self._task_bar, _quiet("Stop", stop_work), gap=6))
        self.work.hide()
        self.warnings = _quiet("", show_warnings)
        self.warnings.hide()
        self.saved = Label("Saved", "muted")
        parts = (
            self.progress,
            self._progress_bar,
            self.message,
            self.offer,
            self.find_changes,
            self.work,
            self.warnings,
        )
        keys = _quiet("?  Keys", show_keys)
        manual = _quiet(f"{hint('manual')}  Help", show_manual)
        layout = row(*parts, self.saved, row(keys, manual, gap=0), grow=self.message, gap=14)
        layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout)

    def show_counts(self, decided: int, total: int, share_of: str = "", noun: str = "") -> None:
        share = f" in {share_of}’s share" if share_of else ""
        whole = counted(total, noun) if noun else f"{total:,}"
        self.progress.setText(f"{decided:,} of {whole} decided{share}")
        for part in (self.progress, self._progress_bar):
            part.setVisible(total > 0)
        self._progress_bar.setUpdatesEnabled(False)  # or it paints the window there and then
        self._progress_bar.setRange(0, max(total, 1))
        self._progress_bar.setValue(decided)
        self._progress_bar.setUpdatesEnabled(True)

    def show_saved(self, saved: bool) -> None:
        self.saved.setText("Saved" if saved else "Not saved")
        restyle(self.saved, "look", "muted" if saved else "danger")

    def show_activity(self, activity: Activity | None) -> None:
        self.work.setVisible(activity is not None)
        if activity is not None:
            self._task.setText(shortened(activity.task, LONGEST_TASK))
            show_progress(self._task_bar, activity)

    def show_offer(self, title: str) -> None:
        """The correction that one key would repeat, if there is one."""
        self.offer.setText(without_mnemonics(f"{hint('repeat_fix')}  {title}"))
        self.offer.setVisible(bool(title))

    def show_find_changes(self, title: str) -> None:
        self.find_changes.setText(title)
        self.find_changes.setVisible(bool(title))

    def show_warnings(self, count: int) -> None:
        self.warnings.setText(f"!  {counted(count, 'warning')}")
        self.warnings.setVisible(count > 0)


def _bar(name: str) -> QProgressBar:
    bar = named(QProgressBar(textVisible=False), name)
    bar.setFixedWidth(BAR_WIDTH)
    return bar


def _quiet(text: str, pressed: Callable[[], object]) -> QPushButton:
    made = button(text, pressed, "quiet")
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made

"""Keeping an open project's work safe: backups, a copy, and the rescue of a replaced file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from curator_app.gui.background import Background
from curator_app.gui.driver import Driver
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Message
from curator_app.gui.prompts.messages import ask
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.plain import button
from curator_app.project import ProjectReplaced
from curator_app.project.upkeep import forget_rescues, unmerged_rescues
from curator_app.review.background.jobs import Job, unreported

MS_BETWEEN_LOOKS = 1000
MS_BETWEEN_BACKUP_CHECKS = 120_000
MERGING = (
    "Merging brings your work into the new file, and keeps what others did there. You can undo it."
)


class RecoveryCommands(QObject):
    """Watches the project's file, and offers the way on when something has happened to it."""

    backup_failed = Signal(str)
    """Once for each cause."""
    reopen_wanted = Signal(Path, list)
    """Close the project, open this file, and merge these into it."""

    def __init__(self, driver: Driver, merge: Callable[[list[Path]], object]) -> None:
        super().__init__(driver.owner)
        self._driver, self._owner, self._project = driver, driver.owner, driver.project
        self._merge = merge
        self._offer: Message | None = None
        self._failure_told = ""
        self._looks, self._backups = Background(self._owner), Background(self._owner)
        self._timers = [
            self._every(MS_BETWEEN_LOOKS, self._look),
            self._every(MS_BETWEEN_BACKUP_CHECKS, self.back_up),
        ]
        driver.replaced.connect(self._offer_rescue)
        self.back_up()

    def handlers(self) -> dict[str, Callable[[], object]]:
        """By the name of the command."""
        return {"save_copy": self._save_copy}

    def back_up(self) -> None:
        """Make a backup beside the interface thread, if one is due."""
        self._backups.run(self._project.back_up_if_due, lambda _: None, self._tell_failure)

    def remind(self) -> None:
        """Offer to merge the rescues that an earlier sitting left."""
        path = self._project.path
        if not (waiting := unmerged_rescues(path)):
            return

        stop_reminding = partial(forget_rescues, path, waiting)
        text = (
            f"{path.name} was replaced while it was in use. What had been saved in it until then "
            f"is in {self._named(waiting)}.\n\n{MERGING}"
        )
        offer = self._new_offer("Some of your work is not in this file", text)
        offer.offer_and_close("Merge the two", partial(self._merge, waiting))
        offer.buttons.insertWidget(
            0, button("Don’t ask again", partial(offer.leave, stop_reminding))
        )
        offer.open()

    def stop(self) -> None:
        """Stop watching."""
        for timer in self._timers:
            timer.stop()

    def _every(self, ms: int, action: Callable[[], None]) -> QTimer:
        timer = QTimer(self, interval=ms)
        timer.timeout.connect(action)
        timer.start()
        return timer

    def _look(self) -> None:
        def found(replaced: ProjectReplaced | None) -> None:
            if replaced is not None:
                self._driver.fail(replaced)

        if not self._looks.busy:
            self._looks.run(self._project.replacement, found)

    def _tell_failure(self, error: BaseException) -> None:
        if str(error) != self._failure_told:
            self._failure_told = str(error)
            self.backup_failed.emit(str(error))

    def _offer_rescue(self, replaced: ProjectReplaced) -> None:
        self.stop()
        if self._offer is not None:
            return
        path, rescue = self._project.path, replaced.rescue
        go_on = self.reopen_wanted.emit
        if rescue is None:
            offer = self._new_offer("The project’s file has changed", str(replaced))
            offer.offer_and_close("Open it again", partial(go_on, path, []))
        elif path.exists():
            text = (
                f"Another program, such as a syncing service, has put another file in the place "
                f"of {path.name}. Everything that was shown as saved is in {self._named([rescue])}."
                f"\n\n{MERGING}"
            )
            offer = self._new_offer("The project’s file was replaced", text)
            offer.offer_and_close("Merge the two", partial(go_on, path, [rescue]))
            instead = partial(offer.leave, partial(go_on, rescue, []))
            offer.buttons.insertWidget(0, button("Go on in the rescue", instead))
        else:
            text = (
                f"{path.name} was moved or deleted. Everything that was shown as saved is in "
                f"{self._named([rescue])}."
            )
            offer = self._new_offer("The project’s file has gone", text)
            offer.offer_and_close("Go on in the rescue", partial(go_on, rescue, []))
        offer.open()

    def _new_offer(self, title: str, text: str) -> Message:
        self._offer = offer = Message(self._owner, title, text)
        offer.cancel.setText("Not now")
        offer.cancel.show()
        offer.finished.connect(self._offer_closed)
        return offer

    def _offer_closed(self) -> None:
        self._offer = None

    def _named(self, files: list[Path]) -> str:
        folder = self._project.path.parent
        return " and ".join(file.name if file.parent == folder else str(file) for file in files)

    def _save_copy(self) -> None:
        def save() -> None:
            job = Job.in_thread(unreported(self._project.save_copy), copy)
            said = f"Saved a copy as {copy.name}. You are still working in {path.name}"
            watch(self._owner, "Saving a copy", job, lambda *_: self._driver.say(said))

        path = self._project.path
        suggested = pickers.folder_for_results(path) / f"{path.stem} copy{pickers.PROJECT_SUFFIX}"
        if picked := pickers.pick_new_file(self._owner, "Save a copy", suggested, confirm=False):
            copy = pickers.typed_path(str(picked), pickers.PROJECT_SUFFIX)
            if copy.exists() and copy.resolve() != path.resolve():
                text = f"{copy.name} exists already. Whatever it holds will be lost."
                ask(self._owner, "Replace that file?", text, "Replace it", save)
            else:
                save()

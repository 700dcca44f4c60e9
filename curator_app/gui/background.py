"""Runs short work beside the interface thread. The latest request wins."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from curator_app.gui.prompts.dialog import present

Result = TypeVar("Result")


class Background(QObject):
    _finished = Signal(object)
    _queued_work_finished = Signal(object)

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        self._thread = ThreadPoolExecutor(1, "curator-window")
        self._wanted: Future[Any] | None = None
        self._then: Callable[[Any], object] | None = None
        self._failed: Callable[[BaseException], object] | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._queued_work_finished.connect(self._check, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def run(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        failed: Callable[[BaseException], object] | None = None,
    ) -> None:
        """Call `then` on the interface thread, unless another request has come meanwhile."""
        self.forget()
        self._then, self._failed = then, failed
        self._wanted = self._thread.submit(work)
        self._wanted.add_done_callback(self._finished.emit)

    def queue(self, work: Callable[[], object]) -> None:
        """Work that no later request may displace. Only its failure is heard of."""
        self._thread.submit(work).add_done_callback(self._queued_work_finished.emit)

    def finish(self) -> None:
        """Wait for the request under way, and deliver it now."""
        if self._wanted is not None:
            self._deliver(self._wanted)

    def forget(self) -> None:
        wanted, self._wanted = self._wanted, None
        if wanted is not None:
            wanted.cancel()

    def stop(self) -> None:
        self.forget()
        self._thread.shutdown()

    def _deliver(self, future: Future[Any]) -> None:
        if future is not self._wanted or self._then is None:
            return
        self._wanted = None
        if (error := future.exception()) is None:
            self._then(future.result())
        elif self._failed is not None:
            self._failed(error)
        else:
            present(self._owner, error)

    def _check(self, future: Future[Any]) -> None:
        if (error := future.exception()) is not None:
            present(self._owner, error)

"""A second process that never makes its parent wait, and never outlives it."""

from __future__ import annotations

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from curator_app.errors import CuratorError, missing_windows_runtime
from curator_app.progress import Progress
from curator_app.review.redraw import Activity

SECONDS_BETWEEN_REPORTS = 0.1
NICENESS = 5


class Child:
    """Runs `main(parent, *arguments)` in a new process. All of them must be picklable."""

    def __init__(self, main: Callable[..., None], *arguments: object) -> None:
        # A forked copy of a process with Qt and SQLite open is unsafe to use.
        context = multiprocessing.get_context("spawn")
        self._connection, other_end = context.Pipe()
        # A killed child cleans nothing up, and an archive that it unpacked can be large.
        self._scratch = tempfile.TemporaryDirectory(prefix="curator-", ignore_cleanup_errors=True)
        self._process = context.Process(
            target=_start, args=(other_end, self._scratch.name), daemon=True
        )
        self._process.start()
        other_end.close()
        self.pid = self._process.pid
        self.ended = False
        self._outbox: SimpleQueue[object] = SimpleQueue()
        self._sender = threading.Thread(target=self._send_all, daemon=True)
        self._sender.start()
        self.send((main, arguments))

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, seconds: float) -> Iterator[Any]:
        """The messages that have arrived, or as many as can be read in `seconds`."""
        deadline = time.monotonic() + seconds
        try:
            while not self.ended and time.monotonic() < deadline and self._connection.poll():
                yield self._connection.recv()
        except (EOFError, OSError):
            self.stop()

    def stop(self) -> None:
        if not self.ended:
            self.ended = True
            self._process.kill()
            self._process.join()
            self._outbox.put(None)
            self._sender.join()
            self._connection.close()
            self._scratch.cleanup()

    def _send_all(self) -> None:
        # A pipe is small, so sending can block for as long as the child is not reading.
        with suppress(OSError):
            while (message := self._outbox.get()) is not None:
                self._connection.send(message)


class Parent:
    """The child's end of the line."""

    def __init__(self, connection: Connection, scratch: str) -> None:
        self.inbox: SimpleQueue[Any] = SimpleQueue()
        self._connection = connection
        self._scratch = scratch
        self._sending = threading.Lock()
        threading.Thread(target=self._receive_all, daemon=True).start()

    def send(self, message: object) -> None:
        """From any thread."""
        with self._sending:
            self._connection.send(message)

    def _receive_all(self) -> None:
        # However the parent dies, its end of the pipe closes.
        try:
            while True:
                self.inbox.put(self._connection.recv())
        except (EOFError, OSError):
            shutil.rmtree(self._scratch, ignore_errors=True)
            os._exit(0)
        except Exception:
            traceback.print_exc()
            os._exit(1)


def throttled(tell: Callable[[Activity], None]) -> Progress:
    """A progress callback that passes on a few reports a second."""
    told_at = 0.0

    def progress(task: str, done: int, total: int) -> None:
        nonlocal told_at
        if time.monotonic() - told_at >= SECONDS_BETWEEN_REPORTS:
            told_at = time.monotonic()
            tell(Activity(task, done, total))

    return progress


def readable(error: Exception) -> CuratorError:
    """`error` as something to show to the curator. A bug also leaves its traceback."""
    if isinstance(error, CuratorError):
        return error
    if isinstance(error, OSError):
        return CuratorError(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    if isinstance(error, MemoryError):
        return CuratorError("There was not enough memory. Close other programs and try again.")
    if isinstance(error, ImportError) and (remedy := missing_windows_runtime(error)):
        return CuratorError(remedy)
    traceback.print_exception(error)
    return CuratorError(f"Curator ran into a fault of its own: {type(error).__name__}: {error}")


def _start(connection: Connection, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the parent
    if sys.platform != "win32":
        os.nice(NICENESS)
    tempfile.tempdir = scratch
    parent = Parent(connection, scratch)
    main, arguments = parent.inbox.get()
    with suppress(ConnectionError):
        main(parent, *arguments)

"""The errors that a user is meant to read. Any other exception is a bug."""

from __future__ import annotations


class CuratorError(Exception):
    """A failure whose message names its cause and its remedy."""


class InputError(CuratorError):
    """A file that cannot be used as it is."""

    def __init__(self, file: object, problem: str, line: int | None = None) -> None:
        # The arguments stay in `args`, so that the error can cross to another process.
        super().__init__(str(file), problem, line)
        self.file = str(file)
        self.problem = problem
        self.line = line

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.problem}"


class Cancelled(CuratorError):
    """Raised by a progress callback to stop the work that called it."""


def missing_windows_runtime(loader_error: object) -> str | None:
    """What to do, if this is how Python on Windows fails to load a compiled library."""
    if "DLL load failed" not in str(loader_error):
        return None
    return (
        "A library could not be loaded, most likely because Windows lacks the Microsoft Visual "
        "C++ Redistributable. Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe and "
        f"start Curator again. ({loader_error})"
    )


def place(file: str, line: int | None) -> str:
    """Spell a position in a file the same way in every message."""
    return file if line is None else f"{file}, line {line}"

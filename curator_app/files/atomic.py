"""Writing a file or a folder so that it appears whole or not at all."""

from __future__ import annotations

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from curator_app.errors import CuratorError

_PART = re.compile(r"\..*\.[0-9a-f]{8}\.part(\.[^.]*)?", re.DOTALL)
_LOCK_ENDING = ".in.use"
_SECONDS_UNTIL_ABANDONED = 24 * 3600


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the same suffix; it replaces `path` if the block succeeds."""
    with _explained(path), ExitStack() as cleanup:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise CuratorError(f"{path} is a folder or a device. Give the name of a file.")
        temporary = cleanup.enter_context(_part_beside(target))
        yield temporary
        flush_file(temporary)
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
        _flush_folder(target.parent)


@contextmanager
def atomic_folder(path: str | os.PathLike[str], *, merge: bool = False) -> Iterator[Path]:
    """Yield an empty folder; it replaces `path`, and all in it, if the block succeeds.

    With `merge`, `path` stays and keeps its other files; each new file arrives whole.
    """
    with _explained(path), ExitStack() as cleanup:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_dir():
            raise CuratorError(f"{path} is a file. Give the name of a folder.")
        temporary = cleanup.enter_context(_part_beside(target / "files" if merge else target))
        temporary.mkdir()
        yield temporary
        for file in temporary.rglob("*"):
            if file.is_file():
                flush_file(file)
        if merge:
            for file in list(temporary.iterdir()):
                file.replace(target / file.name)
        else:
            _flush_folder(temporary)
            _swap_in(temporary, target)
        _flush_folder(temporary.parent)


def remove_abandoned_parts(folder: Path) -> None:
    """Remove the half-written files and folders that a killed Curator left in `folder`."""
    with suppress(OSError):
        names = {path.name.removesuffix(_LOCK_ENDING) for path in folder.glob(".*.part*")}
        for part in (folder / name for name in names if _PART.fullmatch(name)):
            with suppress(OSError, NotImplementedError):  # a held lock is a TimeoutError
                lock = Path(f"{part}{_LOCK_ENDING}")
                # With only one of the two, its writer is just starting, or took no lock.
                present = [path for path in (part, lock) if path.exists()]
                age = time.time() - max((path.stat().st_mtime for path in present), default=0)
                if len(present) == 2 or age > _SECONDS_UNTIL_ABANDONED:
                    with _holding(lock):
                        _remove(part)


def flush_file(file: Path) -> None:
    """Wait until the system has written the file to the disk."""
    with file.open("rb+") as stream:  # Windows flushes only what is open for writing
        os.fsync(stream.fileno())


@contextmanager
def _explained(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CuratorError(
            f"{path} could not be written: {error.strerror or error}. "
            "Make room, close any program that has it open, or choose another place."
        ) from error


@contextmanager
def _part_beside(target: Path) -> Iterator[Path]:
    """A free, hidden name. The lock on it ends with this process, which shows it abandoned."""
    target.parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned_parts(target.parent)
    part = target.parent / f".{target.stem[:40]}.{secrets.token_hex(4)}.part{target.suffix[:10]}"
    with ExitStack() as cleanup:
        with suppress(OSError, NotImplementedError):  # some network drives have no locks
            cleanup.enter_context(_holding(Path(f"{part}{_LOCK_ENDING}")))
        cleanup.callback(_remove, part)
        yield part


@contextmanager
def _holding(lock: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            with suppress(OSError):  # Windows refuses, and there the lock removes its own file
                lock.unlink()


def _remove(part: Path) -> None:
    shutil.rmtree(part, ignore_errors=True)
    with suppress(OSError):
        part.unlink()


def _swap_in(new: Path, target: Path) -> None:
    if not target.exists():
        new.rename(target)
        return
    # Not named as a part: after a kill between the two renames, it must stay for its owner.
    old = target.with_name(f"{target.name[:40]}-replaced-{secrets.token_hex(4)}")
    target.rename(old)
    try:
        new.rename(target)
    except OSError:
        old.rename(target)
        raise
    with suppress(OSError):
        old.rename(new)  # which is removed as the part that it now is


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot open or flush a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
            if sys.platform == "darwin":  # its fsync leaves the data in the drive's own cache
                import fcntl

                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        finally:
            os.close(descriptor)

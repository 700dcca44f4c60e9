"""Writing a file or a folder so that it appears whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from curator_app.errors import CuratorError


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the same suffix; it replaces `path` if the block succeeds."""
    with _explained(path):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise CuratorError(f"{path} is a folder or a device. Give the name of a file.")
        temporary = _beside(target)
        try:
            yield temporary
            _flush_file(temporary)
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
            _flush_folder(target.parent)
        finally:
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def atomic_folder(path: str | os.PathLike[str], *, merge: bool = False) -> Iterator[Path]:
    """Yield an empty folder; it replaces `path`, and all in it, if the block succeeds.

    With `merge`, `path` stays and keeps its other files; each new file arrives whole.
    """
    with _explained(path):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_dir():
            raise CuratorError(f"{path} is a file. Give the name of a folder.")
        temporary = _beside(target / "files" if merge else target)
        temporary.mkdir()
        try:
            yield temporary
            for file in temporary.rglob("*"):
                if file.is_file():
                    _flush_file(file)
            if merge:
                for file in list(temporary.iterdir()):
                    file.replace(target / file.name)
            else:
                _flush_folder(temporary)
                _swap_in(temporary, target)
            _flush_folder(temporary.parent)
        finally:
            shutil.rmtree(temporary, ignore_errors=True)


@contextmanager
def _explained(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CuratorError(
            f"{path} could not be written: {error.strerror or error}. "
            "Make room, close any program that has it open, or choose another place."
        ) from error


def _beside(target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.parent / f".{target.stem[:40]}.{secrets.token_hex(4)}.part{target.suffix[:10]}"


def _swap_in(new: Path, target: Path) -> None:
    if not target.exists():
        new.rename(target)
        return
    old = _beside(target)
    target.rename(old)
    try:
        new.rename(target)
    except OSError:
        old.rename(target)
        raise
    shutil.rmtree(old, ignore_errors=True)


def _flush_file(file: Path) -> None:
    with file.open("rb+") as stream:  # Windows flushes only what is open for writing
        os.fsync(stream.fileno())


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot open or flush a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

"""Where an export may be written without asking."""

from __future__ import annotations

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file, atomic_folder
from curator_app.locations import cache_folder, data_folder

STANDARD_OUTPUT = Path("-")

_STANDOFF_SUFFIXES = (".ann", ".a1", ".a2")


class WouldOverwrite(CuratorError):
    """The export would replace something; `overwrite=True` says that this is meant."""


@contextmanager
def exported_file(out: Path, sources: Iterable[str], overwrite: bool) -> Iterator[Path]:
    """Yield a temporary path, which becomes `out` or is copied to standard output.

    Without `overwrite`, only an earlier export that nobody has changed since is replaced.
    """
    if out == STANDARD_OUTPUT:
        with tempfile.TemporaryDirectory() as folder:
            yield (temporary := Path(folder, "export"))
            sys.stdout.flush()
            with temporary.open("rb") as stream:
                shutil.copyfileobj(stream, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        return
    check_file(out, sources, overwrite)
    with atomic_file(out) as temporary:
        yield temporary
        written = _digest(temporary)
        held = _digest(out) if out.is_file() and out.stat().st_size else written
        if not (overwrite or held == written or _file_receipt(out, held).exists()):
            raise WouldOverwrite(
                f"{out} was not written by Curator, or has been changed since. "
                "Choose another name, or say that it may be overwritten (--overwrite)."
            )
        _keep_receipt(out, written)  # first, or a kill would leave a file that seems a stranger's
    if held != written:
        with suppress(OSError):
            _file_receipt(out, held).unlink()


@contextmanager
def exported_folder(out: Path, sources: Iterable[str], overwrite: bool) -> Iterator[Path]:
    """The same for a format that is a folder."""
    merge = must_merge(out, sources, overwrite)
    is_all_ours = not merge or is_empty(out)
    with atomic_folder(out, merge=merge) as temporary:
        yield temporary
    if is_all_ours:
        remember_export(out)


def is_replaceable(file: Path) -> bool:
    """Whether it is an earlier export that nobody has changed since."""
    with suppress(OSError):
        return _file_receipt(file, _digest(file)).exists()
    return False


def mark_replaceable(file: Path) -> None:
    """For an export whose changes have all been read back."""
    with suppress(OSError):
        _keep_receipt(file, _digest(file))


def check_file(out: Path, sources: Iterable[str], overwrite: bool) -> None:
    """Refuse to replace a database or, without `overwrite`, one of the `sources`."""
    if not out.is_file():
        return
    with suppress(OSError), out.open("rb") as stream:
        if stream.read(15) == b"SQLite format 3":
            raise CuratorError(f"{out} is a project or another database. Choose another name.")
    if not overwrite and _holds_an_input(out, sources):
        raise WouldOverwrite(
            f"{out} is a file that these documents were read from. "
            "Choose another name, or say that it may be overwritten (--overwrite)."
        )


def must_merge(out: Path, sources: Iterable[str], overwrite: bool) -> bool:
    """Whether folder `out` must stay, with the export put among its files.

    Only an earlier export that nobody has touched since is replaced as a whole.
    """
    if out == STANDARD_OUTPUT:
        raise CuratorError("This export is several files, so it cannot be printed. Give a folder.")
    if not out.is_dir():
        return False
    contents = _fingerprint(out)
    if contents is None:
        return True
    is_input = _holds_an_input(out, sources)
    with suppress(OSError):
        if not is_input and _receipt(out).read_text(encoding="ascii") == contents:
            return Path.cwd().samefile(out)  # the working folder cannot be swapped
    if overwrite:
        return True
    holds = "the files that these documents were read from" if is_input else "other files"
    raise WouldOverwrite(
        f"{out} holds {holds}. Choose a new folder, or say that files of the same names "
        "may be overwritten (--overwrite)."
    )


def is_empty(out: Path) -> bool:
    """Whether folder `out` holds nothing, or does not exist."""
    return not out.is_dir() or _fingerprint(out) is None


def remember_export(out: Path) -> None:
    """The receipt lies in the cache, so the export holds only its own files."""
    with suppress(OSError):  # without a receipt the next export asks first, and no more
        receipt = _receipt(out)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.write_text(_fingerprint(out) or "", encoding="ascii")


def _receipt(out: Path) -> Path:
    return cache_folder() / "exports" / hashlib.sha256(os.fsencode(out.resolve())).hexdigest()


def _file_receipt(file: Path, digest: bytes) -> Path:
    """By name and content, so it holds when the folder is moved. No cache: it cannot be rebuilt."""
    return data_folder() / "exports" / hashlib.sha256(digest + os.fsencode(file.name)).hexdigest()


def _keep_receipt(file: Path, digest: bytes) -> None:
    with suppress(OSError):  # without a receipt the next export asks first, and no more
        receipt = _file_receipt(file, digest)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def _digest(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _fingerprint(folder: Path) -> str | None:
    """Changes when any entry does; None for an empty folder."""
    with os.scandir(folder) as entries:
        stats = {entry.name: entry.stat(follow_symlinks=False) for entry in entries}
    stats.pop(".DS_Store", None)  # Finder makes one on a mere look
    listing = sorted((name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items())
    return hashlib.sha256(ascii(listing).encode()).hexdigest() if listing else None


def _holds_an_input(out: Path, sources: Iterable[str]) -> bool:
    """A source goes on into its archive, lacks its `.gz`, and names the text of a pair."""
    target = out.resolve()
    names = {target}
    if target.suffix.lower() in (".gz", ".bz2", ".xz"):
        names.add(target.with_suffix(""))
    names |= {name.with_suffix(".txt") for name in names if name.suffix in _STANDOFF_SUFFIXES}
    # Compared without case, because Windows and macOS name files so.
    starts = tuple(f"{name.as_posix().casefold().rstrip('/')}/" for name in names)
    resolved = (Path(os.path.realpath(source)) for source in set(sources) if source)
    return any(f"{place.as_posix().casefold()}/".startswith(starts) for place in resolved)

"""A path as a list of files, whether it is a file, a folder or an archive.

Archives are unpacked when they are opened, under numbered names in a private folder. So every
fault of an archive shows at once, and no entry's name ever becomes a path.
"""

from __future__ import annotations

import bz2
import gzip
import io
import itertools
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO

from curator_app.errors import InputError
from curator_app.files import limits

_COMPRESSIONS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_COMPRESSED_SUFFIX = re.compile(r"(?<=[^/])\.(gz|bz2|xz)$", re.IGNORECASE)
_LITTER = re.compile(r"\.[^.].*|~\$.*|.*~|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError,
    EOFError, OSError, ValueError, NotImplementedError, OverflowError, RecursionError,
)  # fmt: skip
_ZIP_ENCRYPTED, _ZIP_UTF8_NAME = 0x1, 0x800
_CHUNK = limits.MIB
_UNPACKED_IN_MEMORY = 128 * limits.MIB


@dataclass(frozen=True, slots=True)
class Source:
    """One readable file, on disk or out of an archive."""

    name: str
    """For messages."""
    location: str
    """The absolute path, continued into archives, less any `.gz`. It tells who lies beside whom."""
    size: int
    content: Path | bytes
    peeks: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)
    """What was costly to find out about it, for the next reader that asks."""

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.location)

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return self.content.open("rb")
        except OSError as error:
            raise _unreadable(self.name, error) from error

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def head(self, size: int) -> bytes:
        """Its first `size` bytes."""
        with self.open() as stream:
            return stream.read(size)


@contextmanager
def open_sources(path: str | os.PathLike[str]) -> Iterator[list[Source]]:
    """Every file under `path`, less what Windows and macOS leave there. A workbook is one file."""
    with ExitStack() as stack:
        unpacker = _Unpacker(stack)
        sources: list[Source] = []
        try:
            for file in _files_under(Path(path)):
                sources += unpacker.sources_in(file)
        except OSError as error:
            raise _unreadable(error.filename or path, error) from error
        yield sources


def is_workbook(source: Source) -> bool:
    """Whether it is an .xlsx file, whatever its name."""
    if source.head(4) != b"PK\x03\x04":
        return False
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        return "xl/workbook.xml" in archive.namelist()


def _unreadable(name: object, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(name, "there is no such file or folder. Check the path.")
    return InputError(name, f"cannot be read ({error.strerror}). Check the path and its rights.")


def _files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]

    def fail(error: OSError) -> None:
        raise error

    files: list[Path] = []
    for folder, folders, names in os.walk(path, onerror=fail):
        folders[:] = sorted(name for name in folders if not _LITTER.fullmatch(name))
        found = (Path(folder, name) for name in sorted(names) if not _LITTER.fullmatch(name))
        files += filter(Path.is_file, found)
        if len(files) > limits.MAX_FILES:
            raise limits.past_limit(path, f"holds more than {limits.MAX_FILES:,} files")
    return files


def _printable(name: str) -> str:
    """A file name that is not UTF-8 comes with surrogates, which nothing can store or show."""
    return name.encode("utf-8", "replace").decode()


class _Unpacker:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._folder: Path | None = None
        self._numbers = itertools.count()
        self._entries = 0
        self._total = 0
        self._outer = ""
        self._outer_size = 0
        self._expanded = 0

    def sources_in(self, file: Path) -> list[Source]:
        name, location = _printable(str(file)), _printable(file.absolute().as_posix())
        self._outer, self._outer_size, self._expanded = name, file.stat().st_size, 0
        source = Source(name, location, self._outer_size, file)
        if not source.size and not file.is_file():  # a pipe can be read only once
            with source.open() as stream:
                source = self._copy(stream, source)
            self._outer_size = source.size
        limits.check_file_size(name, source.size)
        return self._unpack(source, depth=0)

    def _unpack(self, source: Source, depth: int) -> list[Source]:
        if depth > limits.MAX_ARCHIVE_DEPTH:
            raise InputError(
                self._outer,
                f"has archives nested more than {limits.MAX_ARCHIVE_DEPTH} deep, which is past "
                "Curator's limit. Unpack it yourself and give the result.",
            )
        head = source.head(tarfile.BLOCKSIZE)
        try:
            if head.startswith(tuple(_COMPRESSIONS)):
                inner = [self._decompress(source, head)]
            elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                entries = self._unzip(source)
                if entries is None:
                    return [source]
                inner = entries
            elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head:
                inner = self._untar(source)
            else:
                return [source]
        except _DAMAGE as error:
            raise InputError(
                source, f"is damaged or cut short ({error}). Download or pack it again."
            ) from error
        inner.sort(key=lambda each: each.location)
        return [found for member in inner for found in self._unpack(member, depth + 1)]

    def _decompress(self, source: Source, head: bytes) -> Source:
        opener = next(
            compression for magic, compression in _COMPRESSIONS.items() if head.startswith(magic)
        )
        inner = replace(source, location=_COMPRESSED_SUFFIX.sub("", source.location))
        with source.open() as packed, opener(packed) as stream:
            return self._copy(stream, inner, packed)

    def _unzip(self, source: Source) -> list[Source] | None:
        """The entries; None for an office document, which is a zip only in form."""
        with source.open() as packed, zipfile.ZipFile(packed) as archive:
            entries = archive.infolist()
            self._count(len(entries))
            # zipfile gives no more than an entry declares, so the sum can be trusted.
            self._expand(sum(entry.file_size for entry in entries))
            for entry in entries:
                _check_zip_entry(source, entry)
            if not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist()):
                return None
            sources = []
            for entry in entries:
                if not entry.is_dir() and (inner := _entry(source, _zip_entry_name(entry))):
                    with archive.open(entry) as stream:
                        sources.append(self._copy(stream, inner))
            return sources

    def _untar(self, source: Source) -> list[Source]:
        sources = []
        with source.open() as packed, tarfile.open(fileobj=packed, mode="r:") as archive:
            for entry in archive:
                self._count(1)
                if entry.issparse():
                    self._expand(entry.size)
                inner = _entry(source, entry.name) if entry.isfile() else None
                if inner and (stream := archive.extractfile(entry)):
                    sources.append(self._copy(stream, inner))
            # tarfile takes a missing or broken header for the end of the archive.
            packed.seek(archive.offset)
            if packed.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError("its end is missing")
        return sources

    def _copy(self, stream: IO[bytes], source: Source, packed: BinaryIO | None = None) -> Source:
        chunks = self._chunks(stream, source.name, packed)
        start = list(itertools.islice(chunks, 2))
        if len(start) < 2 and self._total < _UNPACKED_IN_MEMORY:
            data = b"".join(start)
            return replace(source, size=len(data), content=data)
        file = self._new_file()
        size = 0
        for chunk in itertools.chain(start, chunks):
            size += len(chunk)
            try:
                with file.open("ab") as copy:
                    copy.write(chunk)
            except OSError as error:
                raise InputError(
                    source, f"cannot be unpacked ({error.strerror}). Make room in {file.parent}."
                ) from error
        return replace(source, size=size, content=file if size else b"")

    def _chunks(self, stream: IO[bytes], name: str, packed: BinaryIO | None) -> Iterator[bytes]:
        size = 0
        while chunk := stream.read(_CHUNK):
            size += len(chunk)
            self._total += len(chunk)
            limits.check_file_size(name, size)
            if packed:  # judged by what was read so far, so that a large bomb stops early too
                limits.check_expansion(self._outer, packed.tell(), size)
                self._expand(len(chunk))
            if self._total > limits.MAX_UNPACKED_BYTES:
                most = limits.MAX_UNPACKED_BYTES // limits.GIB
                raise limits.past_limit(self._outer, f"unpacks to more than {most} GiB")
            yield chunk

    def _new_file(self) -> Path:
        if self._folder is None:
            folder = tempfile.TemporaryDirectory(prefix="curator-", ignore_cleanup_errors=True)
            self._folder = Path(self._stack.enter_context(folder))
        return self._folder / str(next(self._numbers))

    def _expand(self, size: int) -> None:
        self._expanded += size
        limits.check_expansion(self._outer, self._outer_size, self._expanded)

    def _count(self, entries: int) -> None:
        self._entries += entries
        if self._entries > limits.MAX_FILES:
            raise limits.past_limit(self._outer, f"holds more than {limits.MAX_FILES:,} files")


def _check_zip_entry(source: Source, entry: zipfile.ZipInfo) -> None:
    limits.check_file_size(f"{source}/{entry.filename}", entry.file_size)
    if entry.flag_bits & _ZIP_ENCRYPTED:
        raise InputError(source, "needs a password. Unpack it yourself and give the folder.")
    # zipfile cannot bound what its other methods unpack in one step.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            source, "uses an unusual compression. Unpack it yourself and give the folder."
        )


def _zip_entry_name(entry: zipfile.ZipInfo) -> str:
    if entry.flag_bits & _ZIP_UTF8_NAME:
        return entry.filename
    try:  # macOS writes UTF-8 names without saying so
        return entry.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return entry.filename


def _entry(archive: Source, name: str) -> Source | None:
    """An entry's names, with no content yet; None for litter."""
    parts = [part for part in re.split(r"[/\\]", _printable(name)) if part not in ("", ".", "..")]
    if not parts or name.endswith("\\") or any(map(_LITTER.fullmatch, parts)):
        return None
    inner = "/".join(parts)
    return Source(f"{archive.name}/{inner}", f"{archive.location}/{inner}", 0, b"")

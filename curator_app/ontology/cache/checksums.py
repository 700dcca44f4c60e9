"""The SHA-256 of an ontology's source, without reading a large file twice."""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file
from curator_app.files.limits import check_file_size
from curator_app.locations import cache_folder

REMEMBERED_FROM_BYTES = 1 << 20
"""Smaller files are hashed each time: it is quick, and they may be edited within a clock tick."""

# A project that is saved in the ontology's folder must not make it another ontology.
_IGNORED = re.compile(r"(?:^|/)(?:\.|~\$)|\.curator[^/]*$")


def checksum_of(path: Path) -> str:
    """That of a file's bytes, or of the names and checksums of a folder's files."""
    if not path.is_dir():
        return _file_checksum(path)
    files = sorted(file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
    listing = [(name, _file_checksum(path / name)) for name in files if not _IGNORED.search(name)]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()


def _file_checksum(path: Path) -> str:
    status = path.stat()
    if "gene_info" not in path.name:  # those are streamed, and may be of any size
        check_file_size(path, status.st_size)
    if status.st_size < REMEMBERED_FROM_BYTES:
        return _hash(path)
    identity = (str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    memo = cache_folder() / "checksums" / hashlib.sha256(ascii(identity).encode()).hexdigest()
    with suppress(OSError, ValueError):
        if re.fullmatch("[0-9a-f]{64}", known := memo.read_text("ascii")):
            return known
    checksum = _hash(path)
    with suppress(CuratorError), atomic_file(memo) as temporary:  # it only saves time
        temporary.write_text(checksum, "ascii")
    return checksum


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

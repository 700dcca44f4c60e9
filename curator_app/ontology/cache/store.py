"""Named arrays in one cache file: built once, written atomically, memory-mapped, checked."""

from __future__ import annotations

import json
import mmap
import os
import struct
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file
from curator_app.ontology.strings import Arrays
from curator_app.progress import Progress, silent

_ALIGNMENT = 64
_TRAILER = struct.Struct("<QI")  # length and CRC of the table of contents that precedes it
_CHUNK = 1 << 20


def cached_arrays(
    path: Path, build: Callable[[], Mapping[str, NDArray[Any]]], progress: Progress = silent
) -> Arrays:
    """The arrays in `path`. If it is absent or damaged, one process builds it as others wait."""
    arrays = load_arrays(path)
    if arrays is None:
        with _building(path, progress):
            arrays = load_arrays(path)
            if arrays is None:
                _save(path, build())
                arrays = _load(path)
    return arrays


def load_arrays(path: Path) -> Arrays | None:
    """The arrays in `path`; None if it is absent or damaged."""
    try:
        return _load(path)
    except (OSError, ValueError, struct.error):
        return None


def json_array(value: object) -> NDArray[np.uint8]:
    """A value as an array of JSON's bytes, to be stored among other arrays."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def array_json(array: NDArray[np.uint8]) -> Any:
    """The value that `json_array` stored."""
    return json.loads(array.tobytes())


@contextmanager
def _building(path: Path, progress: Progress) -> Iterator[None]:
    import filelock  # it imports asyncio, which a warm start should not pay for

    lock = filelock.FileLock(path.with_suffix(".lock"))
    while not lock.is_locked:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0.2)
        except filelock.Timeout:
            progress("Waiting for an index that is being built", 0, 0)
        except OSError as error:
            raise CuratorError(
                f"The cache folder {path.parent} cannot be written ({error.strerror}). "
                "Make room, or set CURATOR_CACHE to another folder."
            ) from error
    try:
        yield
    finally:
        lock.release()


def _save(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    # The file is dated a little in the past, so that any later write shows in its date.
    # FAT keeps only even seconds.
    sealed = int(time.time()) // 2 * 2 - 4
    with atomic_file(path) as temporary, temporary.open("wb") as file:
        entries, crc = {}, 0
        for name, array in arrays.items():
            if array.dtype.hasobject:
                raise TypeError(f"the array {name} holds Python objects")
            entries[name] = (array.dtype.str, array.shape, file.tell())
            data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
            for piece in (data, bytes(-len(data) % _ALIGNMENT)):
                file.write(piece)
                crc = zlib.crc32(piece, crc)
        contents = {"arrays": entries, "size": file.tell(), "crc": crc, "sealed": sealed}
        encoded = json.dumps(contents).encode()
        file.write(encoded + _TRAILER.pack(len(encoded), zlib.crc32(encoded)))
    _seal(path, sealed)


def _seal(path: Path, sealed: int) -> None:
    with suppress(OSError):  # an unsealed file is only slower to open
        os.utime(path, (sealed, sealed))


def _load(path: Path) -> Arrays:
    with path.open("rb") as file:
        contents = _table_of_contents(file)
        if os.fstat(file.fileno()).st_mtime != contents["sealed"]:
            if _crc(file, contents["size"]) != contents["crc"]:
                raise ValueError(f"{path} is damaged")
            _seal(path, contents["sealed"])
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return {
        name: np.frombuffer(mapped, dtype, int(np.prod(shape)), offset).reshape(shape)
        for name, (dtype, shape, offset) in contents["arrays"].items()
    }


def _table_of_contents(file: BinaryIO) -> Any:
    end = file.seek(-_TRAILER.size, os.SEEK_END)
    length, crc = _TRAILER.unpack(file.read())
    file.seek(max(end - length, 0))
    encoded = file.read(min(length, _CHUNK))
    if zlib.crc32(encoded) != crc or (contents := json.loads(encoded))["size"] != end - length:
        raise ValueError(f"{file.name} is damaged")
    return contents


def _crc(file: BinaryIO, size: int) -> int:
    file.seek(0)
    crc = 0
    for start in range(0, size, _CHUNK):
        crc = zlib.crc32(file.read(min(_CHUNK, size - start)), crc)
    return crc

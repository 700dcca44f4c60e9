"""The files of one import, and how a reader finds those that belong together."""

from __future__ import annotations

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from curator_app.corpus.padding import PaddingBudget
from curator_app.files.sources import Source, open_sources
from curator_app.notices import Notices

_TEXT_FOLDERS = ("", "txt", "text", "texts", "abstracts")


def name_parts(source: Source) -> tuple[str, str, str]:
    """Folder, stem and lower-case suffix. macOS decomposes accents in names; this undoes it."""
    folder, _, name = unicodedata.normalize("NFC", source.location).rpartition("/")
    stem, dot, suffix = name.rpartition(".")
    return (folder, stem, f".{suffix.lower()}") if dot else (folder, name, "")


class Inputs:
    """Every file under the paths of one import, and which of them have been read."""

    def __init__(
        self, paths: Sequence[str | os.PathLike[str]], stack: ExitStack, notices: Notices
    ) -> None:
        self.notices = notices
        self.padding = PaddingBudget()
        self.sources: list[Source] = []
        self.taken: set[str] = set()
        """The locations of files that were read as part of another."""
        self._stack = stack
        self._named: set[str] = set()
        self._by_stem: defaultdict[str, dict[tuple[str, str], Source]] = defaultdict(dict)
        self.by_path = {str(path): self._open(path) for path in paths}

    def was_named(self, source: Source) -> bool:
        """Whether the user gave this very file, not a folder or an archive that holds it."""
        return source.location in self._named

    def sibling(self, source: Source, suffix: str) -> Source | None:
        """The file of the same name with another suffix, even if only `source` was given."""
        folder, stem, _ = name_parts(source)
        found = self._by_stem[stem].get((folder, suffix))
        if found is None and self.was_named(source):
            found = self._from_disk(Path(folder), source.path.stem + suffix)
        return found

    def text_of(self, document: str, table: Source) -> Source | None:
        """The text file that a table of mentions means by `document`: the one nearest to it."""
        stem = unicodedata.normalize("NFC", document.removesuffix(".txt"))
        folder = name_parts(table)[0]
        texts = self._by_stem.get(stem, {})
        candidates = [
            text for (_, suffix), text in texts.items() if suffix == ".txt" and text is not table
        ]
        if candidates:
            return min(candidates, key=lambda text: _distance(folder, name_parts(text)[0]))
        if (
            not self.was_named(table)
            or not stem
            or any(character in stem for character in "/\\:\0")
        ):
            return None
        beside = (
            self._from_disk(Path(folder, subfolder), f"{stem}.txt") for subfolder in _TEXT_FOLDERS
        )
        return next((text for text in beside if text and text.location != table.location), None)

    def pending(self) -> Iterator[Source]:
        """Texts come last, so that whatever annotates them has taken them by then."""
        for source in sorted(self.sources, key=lambda each: name_parts(each)[2] == ".txt"):
            if source.location not in self.taken:
                yield source

    def _open(self, path: str | os.PathLike[str]) -> list[Source]:
        sources = self._stack.enter_context(open_sources(path))
        if len(sources) == 1 and sources[0].name == str(Path(path)):
            self._named.add(sources[0].location)
        for source in sources:
            folder, stem, suffix = name_parts(source)
            known = self._by_stem[stem].setdefault((folder, suffix), source)
            # A second file under one name is a file given twice, or both a.txt and a.txt.gz.
            if known is source or known.name.casefold() != source.name.casefold():
                self.sources.append(source)
        return sources

    def _from_disk(self, folder: Path, name: str) -> Source | None:
        for file in (folder / name, folder / f"{name}.gz"):
            if os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
                return next(iter(self._stack.enter_context(open_sources(file))), None)
        return None


def _distance(folder: str, other: str) -> tuple[int, int]:
    ours, theirs = folder.split("/"), other.split("/")
    shared = len(os.path.commonprefix([ours, theirs]))  # noqa: RUF071 (lists, so whole names)
    return len(ours) - shared, len(theirs) - shared

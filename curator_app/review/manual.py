"""The shipped manual: its pages as HTML, where its links lead, and a search of its sections."""

from __future__ import annotations

import html
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

CONTENTS = "README.md"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_WORDS_BEFORE_A_HIT = 2


class Place(NamedTuple):
    page: Path
    anchor: str = ""


class Entry(NamedTuple):
    """A page or a section, as a list offers it."""

    place: Place
    title: str
    within: str
    """A page's part of the manual, or a section's page."""
    excerpt: str = ""


@dataclass
class _Section:
    anchor: str
    title: str
    text: str = ""


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._tokens = _MARKDOWN.parse(path.read_text(encoding="utf-8"))
        self.sections = list(_sections(self._tokens))
        self.title = next((part.title for part in self.sections if part.title), path.name)

    @property
    def links(self) -> list[str]:
        return [str(t.attrs["href"]) for t in _inline(self._tokens) if t.type == "link_open"]

    def place_of(self, link: str) -> Place | None:
        """None for the web, and for the source code, which an installed Curator lacks."""
        address = urlsplit(link)
        if address.scheme or address.netloc:
            return None
        page = self.file_of(address.path) if address.path else self.path
        page = page / CONTENTS if page.is_dir() else page
        is_page = page.suffix == ".md" and page.is_file()
        return Place(page, unquote(address.fragment)) if is_page else None

    def file_of(self, link: str) -> Path:
        return Path(os.path.normpath(self.path.parent / unquote(link)))

    @cached_property
    def html(self) -> str:
        """Each heading has the anchor that GitHub would give it. A dead link is plain text."""
        anchors = (section.anchor for section in self.sections[1:])
        tokens = [token.copy() for token in self._tokens]
        for earlier, token in zip([None, *tokens], tokens, strict=False):
            if token.type == "fence":
                token.content = token.content.rstrip("\n")  # Qt would draw an empty last line
            if token.children:
                token.children = list(self._without_dead_links(token.children))
            if earlier is not None and earlier.type == "heading_open":
                opening = _raw(f'<a name="{html.escape(next(anchors))}">')
                token.children = [opening, *(token.children or ()), _raw("</a>")]
        return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))

    def _without_dead_links(self, tokens: Sequence[Token]) -> Iterator[Token]:
        is_dead = False
        for token in tokens:
            if token.type == "link_open":
                link = str(token.attrs["href"])
                is_dead = not is_on_the_web(link) and self.place_of(link) is None
            if not (is_dead and token.type in ("link_open", "link_close")):
                yield token


class Manual:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[Path, Page] = {}

    def page(self, path: Path) -> Page:
        if path not in self._read:
            self._read[path] = Page(path)
        return self._read[path]

    @cached_property
    def contents(self) -> list[Entry]:
        """The first page, those that it names in its order, and then any others."""
        first = self.page(self.folder / CONTENTS)
        named = (place.page for link in first.links if (place := first.place_of(link)))
        paths = dict.fromkeys([first.path, *named, *sorted(self.folder.rglob("*.md"))])
        return [Entry(Place(path), self.page(path).title, self._part(path)) for path in paths]

    def search(self, query: str) -> list[Entry]:
        """The sections that have every word, with those that have them in a heading first."""
        words = query.casefold().split()
        found: list[tuple[bool, Entry]] = []
        for page in (self.page(entry.place.page) for entry in self.contents if words):
            for section in page.sections:
                if all(word in f"{section.title} {section.text}".casefold() for word in words):
                    place, excerpt = (
                        Place(page.path, section.anchor),
                        _around(section.text, words[0]),
                    )
                    entry = Entry(place, section.title, page.title, excerpt)
                    found.append((not all(w in section.title.casefold() for w in words), entry))
        return [entry for _, entry in sorted(found, key=lambda pair: pair[0])]

    def _part(self, path: Path) -> str:
        return path.parent.name.capitalize() if path.parent.parent == self.folder else ""


def is_on_the_web(link: str) -> bool:
    return urlsplit(link).scheme in ("http", "https")


def _sections(tokens: Sequence[Token]) -> Iterator[_Section]:
    """The first holds whatever comes before any heading."""
    section, seen, in_heading = _Section("", ""), Counter[str](), False
    for token in tokens:
        words = "".join(t.content or " " * t.type.endswith("break") for t in token.children or ())
        if in_heading:
            yield section
            slug = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            section = _Section(f"{slug}-{seen[slug]}" if seen[slug] else slug, words)
            seen[slug] += 1
        elif token.content:
            section.text += f"{words or token.content} "
        in_heading = token.type == "heading_open"
    yield section


def _inline(tokens: Sequence[Token]) -> Iterator[Token]:
    return (child for token in tokens for child in token.children or ())


def _raw(markup: str) -> Token:
    return Token("html_inline", "", 0, content=markup)


def _around(text: str, word: str) -> str:
    words = text.split()
    hit = next((number for number, each in enumerate(words) if word in each.casefold()), 0)
    start = max(hit - _WORDS_BEFORE_A_HIT, 0)
    return "…" * bool(start) + " ".join(words[start : start + 30])

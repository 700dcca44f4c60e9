"""How a command gets at its project, and prints what the project answers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import curator_app
from curator_app.cli.console import reporting

if TYPE_CHECKING:
    from curator_app import Project


@contextmanager
def opened(path: Path, curator: str | None = None) -> Iterator[Project]:
    """For changing it."""
    with (
        reporting() as (progress, notices),
        curator_app.Project.open(path, curator, progress=progress, warn=notices.note) as project,
    ):
        yield project


@contextmanager
def read(path: Path) -> Iterator[Project]:
    """The window may have it open."""
    with (
        reporting() as (progress, notices),
        curator_app.Project.read(path, progress=progress, warn=notices.note) as project,
    ):
        yield project


def tell(result: Mapping[str, object]) -> None:
    """Say what was done."""
    print(result["summary"])


def place_cells(mention: Mapping[str, Any]) -> tuple[object, ...]:
    """The document, start, end and text, with which a line about a mention begins."""
    from curator_app.files.text import excerpt

    spans = mention["spans"]
    return mention["document"], spans[0][0], spans[-1][1], excerpt(mention["text"])


def tabbed(*cells: str) -> str:
    """One line, whatever the cells hold."""
    return "\t".join("".join(c if c.isprintable() else " " for c in cell) for cell in cells)

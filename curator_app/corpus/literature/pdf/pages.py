"""From a place in a document back to the PDF that it was read from."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path


def page_at(pages: Sequence[int], offset: int) -> int | None:
    """The page, counted from 1, of an offset in a document with these `pages`."""
    return bisect_right(pages, offset) if pages else None


def original_pdf(pages: Sequence[int], source: str) -> Path | None:
    """The file of a document with these `pages` and `source`, if it is a PDF and still there."""
    path = Path(source)
    # A project may come from someone else, and the system opens a file by its ending.
    return path if pages and path.suffix.lower() == ".pdf" and path.is_file() else None

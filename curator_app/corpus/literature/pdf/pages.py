"""From a place in a document back to the page of the PDF that it was read from."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence


def page_at(pages: Sequence[int], offset: int) -> int | None:
    """The page, counted from 1, of an offset in a document with these `pages`."""
    return bisect_right(pages, offset) if pages else None

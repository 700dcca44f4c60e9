"""One page of a PDF as a picture, with some words marked on it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator_app.corpus.literature.pdf.opening import opened_pdf
from curator_app.errors import InputError

if TYPE_CHECKING:
    import pypdfium2

HIGHLIGHTER = (1.0, 0.87, 0.45)
"""What it leaves of red, green and blue."""
TALLEST = 4
"""In widths. A taller page is drawn smaller."""


class PagePicture(NamedTuple):
    """Rows of red, green and blue bytes."""

    pixels: bytes
    width: int
    height: int
    first_mark: int
    """How far down the first marked words are, in pixels; 0 if there are none."""


def draw_page(path: Path, number: int, width: int, words: str) -> PagePicture:
    """The page with this number, counted from 1, at about `width` pixels."""
    import pypdfium2

    try:
        with opened_pdf(path) as pdf:
            page = pdf[number - 1]
            scale = min(width / page.get_width(), TALLEST * width / page.get_height())
            with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
                pixels, place = bitmap.to_numpy()[:, :, :3].copy(), bitmap.get_posconv(page)
            tops = []
            for left, bottom, right, top in _boxes_of(words, page):
                corners = place.to_bitmap(left, top), place.to_bitmap(right, bottom)
                (x0, x1), (y0, y1) = map(sorted, zip(*corners, strict=True))
                marked = pixels[max(y0 - 3, 0) : y1 + 3, max(x0 - 2, 0) : x1 + 2]
                marked[:] = marked * HIGHLIGHTER
                tops.append(y0)
    except (pypdfium2.PdfiumError, OSError) as error:
        problem = f"page {number} cannot be shown ({error}). The file may have changed."
        raise InputError(path, problem) from error
    return PagePicture(pixels.tobytes(), pixels.shape[1], pixels.shape[0], next(iter(tops), 0))


def _boxes_of(words: str, page: pypdfium2.PdfPage) -> Iterator[tuple[float, float, float, float]]:
    if words.strip():
        text = page.get_textpage()
        search = text.search(" ".join(words.split()), match_case=True, match_whole_word=True)
        while found := search.get_next():
            yield from map(text.get_rect, range(text.count_rects(*found)))

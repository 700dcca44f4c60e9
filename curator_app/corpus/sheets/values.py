"""The values in a cell, and the words by which a sheet says that it has none."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache

from curator_app.corpus.model import Span

MISSING_VALUE = "\N{EMPTY SET}"
"""The key of the one group that all missing-value words form."""

_INSDC_TERMS = ("missing", "not applicable", "not collected", "not provided", "restricted access")
_INSDC_REASONS = (
    "control sample", "sample group", "synthetic construct", "lab stock", "third party data",
    "data agreement established pre-2023", "endangered species", "human-identifiable",
)  # fmt: skip
_OTHER_TERMS = (
    "NA", "NaN", "null", "none", "unknown", "unspecified", "undetermined", "no data", "not known",
    "not available", "not determined", "not recorded", "not reported", "not specified",
    "not given", "not stated", "missing data", "missing value",
)  # fmt: skip
_SYMBOLS = ("Na", "Na+", "NA+")
_NOT_DETERMINED = re.compile(r"n ?[./] ?d\.?", re.IGNORECASE)
_ONLY_MARKS = re.compile(r"[-–—.?_/\s]+")
_WORD = re.compile(r"(?<![^\W_]|[@./-])[^\W\d_]{3,}(?![^\W_])(?![\w./:-]*[\d@]|://)")
_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d+", re.I)
_ANSWERS = frozenset(("yes", "true", "false", "pass", "fail", "passed", "failed"))
_LONGEST_USUAL_VALUE = 120
_IN_BRACKETS = re.compile(r"\[([^\[\]\s]+)\]\s*(?:$|[|;+,])")
_BETWEEN_IDS = re.compile(r"[|;]| \+ |,(?=\s*\w+:)")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def _letters(text: str) -> str:
    return re.sub(r"[\s_:./#()\[\]<>–-]", "", text.casefold())


_MISSING = frozenset(
    _letters(term)
    for term in (
        *_INSDC_TERMS,
        *(f"{term}: {reason}" for term in _INSDC_TERMS for reason in _INSDC_REASONS),
        *_OTHER_TERMS,
    )
)


@lru_cache(maxsize=1 << 16)
def is_missing_value(text: str) -> bool:
    """Whether it is one of INSDC's missing-value terms, or another usual way to say as much."""
    return text not in _SYMBOLS and bool(
        _letters(text) in _MISSING or _ONLY_MARKS.fullmatch(text) or _NOT_DETERMINED.fullmatch(text)
    )


def is_free_text(cells: Collection[str]) -> bool:
    """Whether most of a column's distinct cells are a few words: no codes, dates or prose."""
    wordy = sum(
        len(cell) <= _LONGEST_USUAL_VALUE
        and cell.casefold() not in _ANSWERS
        and _WORD.search(_MONTH.sub("", cell)) is not None
        for cell in cells
    )
    return wordy > 0.6 * len(cells)


def value_spans(cell: str, separator: str = "") -> list[Span]:
    """Where each value lies in a cell. Nothing is split inside brackets, and "N/A" never is."""
    parts = [cell]
    if separator and separator in cell and not is_missing_value(cell):
        parts = _BRACKETS.sub(lambda match: "\0" * len(match[0]), cell).split(separator)
    spans, start = [], 0
    for part in parts:
        if length := len(part.strip()):
            first = start + len(part) - len(part.lstrip())
            spans.append((first, first + length))
        start += len(part) + len(separator)
    return spans


@lru_cache(maxsize=1 << 16)
def ids_by_value(cell: str, values: int) -> tuple[tuple[str, ...], ...] | None:
    """The ids for each of a cell's `values`, or None if there is no telling whose they are.

    They may be bare, or written as "label [ID]".
    """
    places = [cell] if values == 1 else cell.split("|" if "|" in cell else ";")
    if is_missing_value(cell):
        return ((),) * values
    if len(places) != values:
        return None
    listed = (_IN_BRACKETS.findall(place) or _BETWEEN_IDS.split(place) for place in places)
    return tuple(tuple(filter(None, map(str.strip, ids))) for ids in listed)

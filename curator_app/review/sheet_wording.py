"""A project of sheets alone speaks of values and rows, where the log counts mentions."""

from __future__ import annotations

import re
from collections.abc import Iterable

from curator_app.corpus.sheets.model import place_of
from curator_app.files.text import counted
from curator_app.project import MentionState
from curator_app.project.value_keys import value_key
from curator_app.review.group import excerpt
from curator_app.review.queue_index import QueueIndex

_COUNTED_MENTIONS = re.compile(r"“[^”]*”|(\d )mention(?=s?\b)")


def in_rows(message: str) -> str:
    """What stands in quotes is the user's text, and stays as it is."""
    return _COUNTED_MENTIONS.sub(lambda found: f"{found[1]}row" if found[1] else found[0], message)


def counted_values(index: QueueIndex, states: Iterable[MentionState]) -> str:
    """As the table has them: "12 values", or "20 fields of 12 values" where a cell has several."""
    cells = {(value_key(state, index.sheets.fields_of(state)), state.type) for state in states}
    values = counted(len({value for value, _ in cells}), "value")
    if any(fields[1:] for (fields, _), _ in cells):
        return f"{counted(len(cells), 'field')} of {values}"
    return values


def times(index: QueueIndex, count: int) -> str:
    """How often a listed text occurs."""
    return counted(count, "row") if index.only_sheets else f"×{count:,}"


def in_context(index: QueueIndex, state: MentionState) -> str:
    """One line with the mention in its place. A row goes by its number, since its id is a code."""
    state = index.project.in_first_cell(state)
    before, text, after = excerpt(index.document(state.document), state)
    is_row = index.sheets.is_row(state.document)
    place = f"row {place_of(state.document)[1]}" if is_row else state.document
    return f"In {place}: {before}[{text}]{after}"

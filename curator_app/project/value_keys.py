"""Which of a sheet's cells count as one value, and share a line of its table."""

from __future__ import annotations

from collections.abc import Sequence

from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.project.storage.mentions import MentionState


def spelling(state: MentionState) -> str:
    return " ".join(state.text.casefold().split())


def value_key(state: MentionState, fields: Sequence[str]) -> tuple[tuple[str, ...], str]:
    """With several `fields` it follows from the text, since the words that each takes change."""
    by_text = fields[1:] and state.meaning != MISSING_VALUE
    return tuple(fields), spelling(state) if by_text else state.meaning

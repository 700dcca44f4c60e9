"""JSON Lines: one mention a line, as `curator link` prints them."""

from __future__ import annotations

from typing import Any

from curator_app.corpus.model import Document, Mention


def mention_line(document: Document, mention: Mention) -> dict[str, Any]:
    """The fields that say which mention a line is about."""
    return {
        "document": document.id,
        "spans": [list(span) for span in mention.spans],
        "text": mention.text,
        "type": mention.type,
    }

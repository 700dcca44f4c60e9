"""PubTator's relations: a name and two ids."""

from __future__ import annotations

from curator_app.corpus.formats.pubtator.reader import KEY
from curator_app.corpus.formats.relations import FileRelation
from curator_app.corpus.model import Document


def stated(document: Document) -> dict[int, FileRelation]:
    """By their places among the lines that the reader kept."""
    lines = document.extras.get(KEY, {}).get("relations", ())
    return {
        number: FileRelation(fields[0].strip(), fields[1].strip(), fields[2].strip())
        for number, fields in enumerate(lines)
        if len(fields) > 2
    }

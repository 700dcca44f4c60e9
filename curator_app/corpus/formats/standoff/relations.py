"""The relations of brat and BioNLP-ST: `R` lines, each between two mentions."""

from __future__ import annotations

import re

from curator_app.corpus.formats.relations import FileRelation, mentions_by_name
from curator_app.corpus.formats.standoff.reader import KEY
from curator_app.corpus.model import Document

_RELATION = re.compile(r"(R\S*)\s+(\S+) +([^\s:]+):(\S+) +([^\s:]+):(\S+) *(?:\t.*)?", re.S)
_NEGATION = re.compile(r"[AM]\S*\s+Negat(?:ion|ed) +(R\S*)\s*", re.IGNORECASE)


def stated(document: Document) -> dict[int, FileRelation]:
    """By their places among the lines that the reader kept."""
    lines = [line for _, line in document.extras.get(KEY, {}).get("lines", ())]
    mentions = mentions_by_name(document, KEY) if lines else {}
    negated = {match[1] for line in lines if (match := _NEGATION.fullmatch(line))}
    found = {}
    for number, line in enumerate(lines):
        if match := _RELATION.fullmatch(line):
            id, name, role, subject, _, object = match.groups()
            if role == "Arg2":
                subject, object = object, subject
            if subject in mentions and object in mentions:
                found[number] = FileRelation(
                    name, mentions[subject], mentions[object], id in negated
                )
    return found

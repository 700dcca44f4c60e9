"""Reading lists that Curator does not read, and which must not pass for one plain text."""

from __future__ import annotations

import re

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document
from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import decode_head

_FORMATS = {
    name: re.compile(pattern, re.MULTILINE)
    for name, pattern in {
        "BibTeX": r"^[ \t]*@\w+\s*[{(](?:[^,={}@]{0,200},)?\s*[\w-]+\s*=\s*[{\"\w]",
        "CSL JSON": r'\A\s*\[\s*\{[\s\S]*?"(?:container-title|date-parts)"\s*:',
        "EndNote's tagged format": r"^(?:%[0A-Z] \S.*\s+){2}%[0-9A-Z] ",
        "EndNote's text": r"^Reference Type: +\S.*\s+(?:Record Number|Author|Year): ",
        "EndNote's XML": r"<xml>\s*<records>\s*<record>",
        "RefWorks' tagged format": r"^RT \w.*\s+(?:[A-Z][A-Z0-9] .*\s+){3}",
        "Web of Science's tagged format": r"^(?:FN .*\s+VR 1\.0\s|PT [A-Z]\s+[A-Z]{2} )",
        "the Cochrane Library's text": r"^Record #\d+ of \d+\s+[A-Z]{2}: ",
        "Ovid's text": r"^<\d+>\s+(?:[A-Z]{2} +- |(?:Accession Number|Unique Identifier|Title)$)",
        "Embase's text": r"^RECORD \d+\s+TITLE\s*$",
        "Scopus's text": r"\A\s*Scopus\s+EXPORT DATE:",
        "ProQuest's text": r"^_{20,}\s+Document \d+ of \d+\s*$",
        "EBSCO's text": r"^Record: \d+\s+Title:",
    }.items()
}
_TAGGED = re.compile(r"^(TI|T1|AB|N2|AU|A1|PY|YR|SO|DO)(?:: | +- |\t)", re.MULTILINE)
_FEWEST_TAGS = 3
_SIGNS_OF_RECORDS = (
    re.compile(r"^[ \t]*(?:title|abstract)[ \t]*(?::|$)", re.MULTILINE | re.IGNORECASE),
    re.compile(r"(?:\bPMID:? ?[0-9]+|\b10\.[0-9]{4,9}/\S+)\W*$", re.MULTILINE),
)
_CHARACTERS_IN_A_RECORD = (3000, 500)
_OPENING = 8192


def seems_a_list(text: str) -> bool:
    """Whether a text of no known format has titles or papers' ids all the way through."""
    for sign, spacing in zip(_SIGNS_OF_RECORDS, _CHARACTERS_IN_A_RECORD, strict=True):
        places = [found.start() for found in sign.finditer(text)]
        if len(places) >= max(3, len(text) / spacing) and places[0] < len(text) / 2:
            return True
    return False


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return bool(_format_of(head))


def read(source: Source, inputs: Inputs) -> list[Document]:
    name = _format_of(decode_head(source.head(4 * _OPENING)))
    problem = f"is a reading list in {name}. Export it as RIS, and give that."
    if inputs.was_named(source):
        raise InputError(source, problem)
    inputs.notices.set_aside(f"set aside the file, which {problem}", source)
    return []


def _format_of(head: str) -> str:
    opening = head[:_OPENING].replace("\r\n", "\n").replace("\r", "\n")
    names = (name for name, pattern in _FORMATS.items() if pattern.search(opening))
    tags = set(_TAGGED.findall(opening))
    is_tagged = len(tags) >= _FEWEST_TAGS and not tags.isdisjoint(("TI", "T1"))
    return next(names, "a tagged format that is not read" if is_tagged else "")

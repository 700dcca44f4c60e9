"""Tidying OBO line by line, because pronto refuses a whole file for one bad line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from curator_app.ontology.draft import Draft
from curator_app.ontology.ids import obo_id
from curator_app.ontology.readers.vocabulary import ABBREVIATION_TYPE

Clause = tuple[int, str, str]
"""Line number, tag and value."""

SCOPES = ("EXACT", "RELATED", "BROAD", "NARROW")
ABBREVIATION = "abbreviation"

_ID_TAGS = ("is_a", "alt_id", "replaced_by", "consider")
_OLD_TAGS = {"use_term": "consider", "definition": "def"}
_OLD_SYNONYM_TAGS = {f"{scope.lower()}_synonym": scope for scope in SCOPES}

_HEADING = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
_CLAUSE = re.compile(r"([\w-]+)\s*:\s*(.*)")
_CONTROLS = re.compile(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f\ufeff]")
_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"(.*)')
_AFTER_QUOTED = re.compile(r"\s*(?:(?i:EXACT|RELATED|BROAD|NARROW)\b|[\[{!]|$)")
_TEXT_END = re.compile(r'"\s*(?:(?:EXACT|RELATED|BROAD|NARROW)\b|\[|$)')
_TRAILER = re.compile(r'\s(?:!|\{[\w:#/.-]+="[^{}]*\}\s*(?:!|$))')
_ID_END = re.compile(r"(?<!\\)[!{]")
_ID_THEN_NAME = re.compile(r"(\w+:[0-9]+)\s")  # the ! before the name was left out
_ESCAPE_OR_SPECIAL = re.compile(r'\\.|[\\"!{}]')
_STRUCTURE_TYPES = {"SMILES", "InChI", "InChIKey"}  # ChEBI files these as synonyms


@dataclass
class Stanza:
    kind: str
    """In lower case; the header's is empty."""
    line: int
    clauses: list[Clause] = field(default_factory=list)


@dataclass
class TidyTerm:
    id: str
    lines: list[str] = field(default_factory=list)
    """Valid OBO, with every id percent-encoded so that no spelling is illegal."""
    links: dict[str, int] = field(default_factory=dict)
    """The ids that the term refers to, each with its line."""
    other: list[Clause] = field(default_factory=list)
    named: bool = False


def stanzas(text: str, draft: Draft) -> Iterator[Stanza]:
    """The header, and then each stanza."""
    stanza, has_id = Stanza("", 1), False
    for number, line in _lines(text):
        if line[0] == "[" and (heading := _HEADING.fullmatch(line)):
            yield stanza
            stanza, has_id = Stanza(heading[1].lower(), number), False
        elif clause := _CLAUSE.fullmatch(line):
            tag = clause[1].lower()
            if tag == "id" and (has_id or not stanza.kind):
                draft.warn("repaired", "no heading", "a [Term] line is missing above", number)
                yield stanza
                stanza = Stanza(stanza.kind or "term", number)
            has_id = has_id or tag == "id"
            stanza.clauses.append((number, tag, clause[2]))
        else:
            message = f"{line[:60]!r} is not of the form 'tag: value'"
            draft.warn("set aside", "no tag", message, number)
    yield stanza


def tidy_term(stanza: Stanza, draft: Draft) -> TidyTerm | None:
    term = TidyTerm(next((_id(value) for _, tag, value in stanza.clauses if tag == "id"), ""))
    if not term.id:
        draft.warn("set aside", "no id", "this term has no id", stanza.line)
        return None
    for line, tag, value in stanza.clauses:
        tag = _OLD_TAGS.get(tag, tag)
        if tag == "name":
            _add_name(term, _escaped(without_trailer(value)), line, draft)
        elif tag == "def":
            term.lines.append(f'def: "{_quoted(value, line, draft)[0]}" []')
        elif tag == "synonym" or tag in _OLD_SYNONYM_TAGS:
            term.lines.append(_synonym(tag, value, line, draft))
        elif tag in _ID_TAGS and (target := _id(value)):
            term.lines.append(f"{tag}: {quote(target, safe='')}")
            if tag != "alt_id":
                term.links.setdefault(target, line)
        elif tag == "is_obsolete":
            _add_obsolete(term, without_trailer(value), line, draft)
        elif tag != "id":
            term.other.append((line, tag, value))
    return term


def without_trailer(value: str) -> str:
    """An unquoted value without its {qualifiers} and its ! comment."""
    return _TRAILER.split(value, maxsplit=1)[0].strip()


def _lines(text: str) -> Iterator[tuple[int, str]]:
    text = _CONTROLS.sub(" ", text).replace("\r\n", "\n").replace("\r", "\n")
    pieces: list[str] = []
    for number, line in enumerate(f"{text}\n".split("\n"), 1):
        line = line.strip()
        if pieces and (_CLAUSE.match(line) or _HEADING.match(line)):
            yield number - len(pieces), " ".join(pieces)  # the backslash was a stray one
            pieces = []
        if line.endswith("\\") and not line.endswith("\\\\"):
            pieces.append(line[:-1].strip() or "\\\\")
        elif pieces:
            yield number - len(pieces), " ".join([*pieces, line])
            pieces = []
        elif line and line[0] not in "!#":
            yield number, line


def _id(value: str) -> str:
    text = _ID_END.split(value, maxsplit=1)[0].replace("\\", "").strip().strip('"')
    text = re.sub(r":\s+", ":", text)
    return obo_id(numbered[1] if (numbered := _ID_THEN_NAME.match(text)) else text)


def _escaped(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        # fastobo does not know that \W is a space.
        return " " if match[0] == r"\W" else f"\\{match[0][-1]}"

    escaped = _ESCAPE_OR_SPECIAL.sub(escape, text).strip(" ")
    # It also takes an escaped backslash before the closing quote for an escaped quote.
    return f"{escaped} " if escaped.endswith("\\") else escaped


def _add_name(term: TidyTerm, name: str, line: int, draft: Draft) -> None:
    if name and term.named:
        draft.warn("repaired", "two names", f"{term.id}'s second name is read as a synonym", line)
        term.lines.append(f'synonym: "{name}" EXACT []')
    elif name:
        term.lines.append(f"name: {name}")
        term.named = True


def _add_obsolete(term: TidyTerm, value: str, line: int, draft: Draft) -> None:
    meaning = "true" if value.strip('"').lower() in ("true", "yes", "1") else "false"
    if value != meaning:
        draft.warn("repaired", "obsolete", f"is_obsolete: {value!r} is read as {meaning}", line)
    term.lines.append(f"is_obsolete: {meaning}")


def _quoted(value: str, line: int, draft: Draft) -> tuple[str, str]:
    """The quoted text, escaped for pronto, and what follows it."""
    match = _QUOTED.fullmatch(value)
    if match and _AFTER_QUOTED.match(match[2]):
        return _escaped(match[1]), match[2]
    draft.warn("repaired", "quotes", "the quotation marks are missing or not escaped", line)
    value = value.replace("\u201c", '"').replace("\u201d", '"')
    end = _TEXT_END.search(value, 1) or re.search(rf"\s(?:{'|'.join(SCOPES)})\b|\s\[|$", value)
    cut = end.start() if end else len(value)
    text = match[1] if match and not _TEXT_END.search(value, 1) else value[:cut].removeprefix('"')
    return _escaped(text), value[cut:].removeprefix('"')


def _synonym(tag: str, value: str, line: int, draft: Draft) -> str:
    text, rest = _quoted(value, line, draft)
    words = re.split(r"[\[{!]", rest, maxsplit=1)[0].split()
    stated = words[0].upper() if words and words[0].upper() in SCOPES else None
    scope = _OLD_SYNONYM_TAGS.get(tag) or stated or "RELATED"  # OBO 1.2's default
    if tag != "synonym" or words[:1] != [scope] or "[" not in rest:
        message = f'a synonym in an old or short form is read as "{text[:60]}" {scope} []'
        draft.warn("repaired", "synonym", message, line)
    if not _STRUCTURE_TYPES.isdisjoint(words):
        return ""
    is_short = any(map(ABBREVIATION_TYPE.search, words))
    return f'synonym: "{text}" {scope} {ABBREVIATION if is_short else ""} []'

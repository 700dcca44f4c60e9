"""Reading OBO line by line, for a file that pronto refuses whole because of a few bad lines."""

from __future__ import annotations

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import fastobo

from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.readers.obo_terms import OboTerm, id_in
from curator_app.ontology.readers.vocabulary import note_import
from curator_app.progress import Progress

Clause = tuple[int, str, str]
"""Line number, tag and value."""

SCOPES = ("EXACT", "RELATED", "BROAD", "NARROW")
TERMS_AT_ONCE = 1000

_OLD_TAGS = {"use_term": "consider", "definition": "def"}
_OLD_SYNONYM_TAGS = {f"{scope.lower()}_synonym": scope for scope in SCOPES}

_HEADING = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
_CLAUSE = re.compile(r"([\w-]+)\s*:\s*(.*)")
_CONTROLS = re.compile(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f\ufeff]")
_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"(.*)')
_AFTER_QUOTED = re.compile(r"\s*(?:(?i:EXACT|RELATED|BROAD|NARROW)\b|[\[{!]|$)")
_TEXT_END = re.compile(r'"\s*(?:(?:EXACT|RELATED|BROAD|NARROW)\b|\[|$)')
_TRAILER = re.compile(r'\s(?:!|\{[\w:#/.-]+="[^{}]*\}\s*(?:!|$))')
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"W": " ", "n": "\n", "t": "\t", "r": "\r", "f": "\f"}
_RANK = re.compile(r'(?:\S*[#:])?has_rank\s+"?([^\s"]+)')


@dataclass
class _Stanza:
    kind: str
    """In lower case; the header's is empty."""
    line: int
    clauses: list[Clause] = field(default_factory=list)


def read(text: str, draft: Draft, progress: Progress) -> None:
    """Add the terms, with a warning for each line that is repaired or left out."""
    line_count = text.count("\n") + text.count("\r") * ("\n" not in text)
    stanzas = _stanzas(text, draft)
    _read_header(next(stanzas), draft)
    seen: set[str] = set()
    faulty_tags: set[str] = set()
    while batch := list(islice(stanzas, TERMS_AT_ONCE)):
        progress("Reading the ontology", min(batch[0].line, line_count), line_count)
        unused: list[Clause] = []
        for stanza in batch:
            if stanza.kind == "term" and (term := _term(stanza, unused, draft)):
                if term.id in seen:
                    message = f"{term.id} is defined again; its stanzas are joined"
                    draft.warn("repaired", "duplicate", message, stanza.line)
                seen.add(term.id)
                term.add_to(draft)
            elif stanza.kind not in ("term", "typedef", "instance", "annotation"):
                message = f"[{stanza.kind}] is no kind of stanza that OBO has"
                draft.warn("set aside", "stanza", message, stanza.line)
        _report_malformed("[Term]\nid: x\n", unused, faulty_tags, draft)


def is_refusal(error: BaseException) -> bool:
    """pronto's parser, fastobo, panics on a few impossible values, and a panic is no Exception."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


def _read_header(header: _Stanza, draft: Draft) -> None:
    values = {tag: _without_trailer(value) for _, tag, value in header.clauses}
    draft.describe(values.get("ontology", ""), values.get("data-version") or values.get("date", ""))
    draft.identify(values.get("ontology", ""), values.get("default-namespace", ""))
    for line, tag, value in header.clauses:
        if tag == "import":
            note_import(value, draft, line)
    _report_malformed("", header.clauses, set(), draft)


def _stanzas(text: str, draft: Draft) -> Iterator[_Stanza]:
    """The header, and then each stanza."""
    stanza, has_id = _Stanza("", 1), False
    for number, line in _lines(text):
        if line[0] == "[" and (heading := _HEADING.fullmatch(line)):
            yield stanza
            stanza, has_id = _Stanza(heading[1].lower(), number), False
        elif clause := _CLAUSE.fullmatch(line):
            tag = clause[1].lower()
            if tag == "id" and (has_id or not stanza.kind):
                draft.warn("repaired", "no heading", "a [Term] line is missing above", number)
                yield stanza
                stanza = _Stanza(stanza.kind or "term", number)
            has_id = has_id or tag == "id"
            stanza.clauses.append((number, tag, clause[2]))
        else:
            message = f"{line[:60]!r} is not of the form 'tag: value'"
            draft.warn("set aside", "no tag", message, number)
    yield stanza


def _term(stanza: _Stanza, unused: list[Clause], draft: Draft) -> OboTerm | None:
    """The clauses that linking has no use for are added to `unused`."""
    term = OboTerm(next((id_in(value) for _, tag, value in stanza.clauses if tag == "id"), ""))
    if not term.id:
        draft.warn("set aside", "no id", "this term has no id", stanza.line)
        return None
    id_sets = {"alt_id": term.alt_id, "replaced_by": term.replaced_by, "consider": term.consider}
    for line, tag, value in stanza.clauses:
        tag = _OLD_TAGS.get(tag, tag)
        if tag == "name":
            _add_name(term, _unescaped(_without_trailer(value)), line, draft)
        elif tag == "def":
            term.definition = _quoted(value, line, draft)[0]
        elif tag == "synonym" or tag in _OLD_SYNONYM_TAGS:
            _add_synonym(term, tag, value, line, draft)
        elif tag == "is_a" and (target := id_in(value)):
            term.parents.setdefault(target, line)
        elif tag in id_sets and (target := id_in(value)):
            id_sets[tag].add(target)
        elif tag == "is_obsolete":
            term.obsolete = _is_true(_without_trailer(value), line, draft)
        elif tag != "id":
            unused.append((line, tag, value))
            if tag == "property_value" and (rank := _RANK.match(value)):
                term.ranks.append(rank[1])
    return term


def _without_trailer(value: str) -> str:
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


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text).strip(" ")


def _add_name(term: OboTerm, name: str, line: int, draft: Draft) -> None:
    if name and term.name:
        draft.warn("repaired", "two names", f"{term.id}'s second name is read as a synonym", line)
        term.synonyms.append((name, NameKind.SYNONYM))
    elif name:
        term.name = name


def _is_true(value: str, line: int, draft: Draft) -> bool:
    meaning = "true" if value.strip('"').lower() in ("true", "yes", "1") else "false"
    if value != meaning:
        draft.warn("repaired", "obsolete", f"is_obsolete: {value!r} is read as {meaning}", line)
    return meaning == "true"


def _quoted(value: str, line: int, draft: Draft) -> tuple[str, str]:
    """The quoted text, and what follows it."""
    match = _QUOTED.fullmatch(value)
    if match and _AFTER_QUOTED.match(match[2]):
        return _unescaped(match[1]), match[2]
    draft.warn("repaired", "quotes", "the quotation marks are missing or not escaped", line)
    value = value.replace("\u201c", '"').replace("\u201d", '"')
    end = _TEXT_END.search(value, 1) or re.search(rf"\s(?:{'|'.join(SCOPES)})\b|\s\[|$", value)
    cut = end.start() if end else len(value)
    text = match[1] if match and not _TEXT_END.search(value, 1) else value[:cut].removeprefix('"')
    return _unescaped(text), value[cut:].removeprefix('"')


def _add_synonym(term: OboTerm, tag: str, value: str, line: int, draft: Draft) -> None:
    text, rest = _quoted(value, line, draft)
    words = re.split(r"[\[{!]", rest, maxsplit=1)[0].split()
    stated = words[0].upper() if words and words[0].upper() in SCOPES else None
    scope = _OLD_SYNONYM_TAGS.get(tag) or stated or "RELATED"  # OBO 1.2's default
    if tag != "synonym" or words[:1] != [scope] or "[" not in rest:
        message = f'a synonym in an old or short form is read as "{text[:60]}" {scope} []'
        draft.warn("repaired", "synonym", message, line)
    term.add_synonym(text, scope, words)


def _report_malformed(opening: str, clauses: list[Clause], known: set[str], draft: Draft) -> None:
    """Name the first bad line of each tag that linking has no use for."""
    by_tag = defaultdict(list)
    for line, tag, value in clauses:
        if tag not in known:
            by_tag[tag].append((line, f"{tag}: {value}\n"))
    for tag, lines in by_tag.items():
        if _is_valid(opening + "".join(text for _, text in lines)):
            continue
        known.add(tag)
        for line, text in lines:
            if not _is_valid(opening + text):
                message = f"{text.strip()[:60]!r} is not valid OBO; lines like it are ignored"
                draft.warn("set aside", "unused line", message, line)
                break


def _is_valid(obo: str) -> bool:
    try:
        fastobo.load(io.BytesIO(obo.encode("utf-8", "replace")), threads=1)
    except BaseException as error:
        if not is_refusal(error):
            raise
        return False
    return True

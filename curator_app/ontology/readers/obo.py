"""OBO flat files. pronto reads a well-formed one; any other is repaired line by line."""

from __future__ import annotations

import io
import re
import warnings
from typing import Any

from pronto.ontology import Ontology
from pronto.parsers.obo import OboParser

from curator_app.files.sources import Source
from curator_app.files.text import decode
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.readers import obo_repair
from curator_app.ontology.readers.obo_terms import OboTerm, id_in
from curator_app.ontology.readers.vocabulary import note_import
from curator_app.progress import Progress, tracked

MOST_CHARACTERS_FOR_PRONTO = 20_000_000
"""pronto holds a whole file at many times its size, and cannot be cancelled meanwhile."""

_PLACED = re.compile(r"^[ \t]*(id|name|is_a):(.*)", re.MULTILINE)
# pronto takes these without complaint and gets them wrong: \W is a space, an escaped backslash
# does not escape the quote after it, and a ! or { that touches a word is part of the name.
_MISREAD = re.compile(r'\\(?:W|\\"|[ \t\r]*$)|^name:.*(?:[^\s\\][!{]|\s\{)', re.MULTILINE)


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Add the terms of an OBO file to the draft."""
    progress("Reading the ontology", 0, 0)
    text = decode(source.read_bytes())
    if (well_formed := _read_with_pronto(text)) is None:
        obo_repair.read(text, draft, progress)
        return
    header, terms = well_formed
    date = f"{header.date:%d:%m:%Y %H:%M}" if header.date else ""
    draft.describe(header.ontology or "", header.data_version or date)
    draft.identify(header.ontology or "", header.default_namespace or "")
    for address in sorted(header.imports):
        note_import(address, draft)
    for term in tracked(terms, "Reading the ontology", progress):
        term.add_to(draft)


def _read_with_pronto(text: str) -> tuple[Any, list[OboTerm]] | None:
    """The header and the terms; None if pronto refuses the file or would lose part of it."""
    if len(text) > MOST_CHARACTERS_FOR_PRONTO or _MISREAD.search(text):
        return None
    if (parents := _parent_lines(text)) is None:
        return None
    # Given the file itself, Ontology would guess its encoding afresh.
    parsed = Ontology(import_depth=0)
    try:
        with warnings.catch_warnings(action="ignore"):
            handle = io.BytesIO(text.encode("utf-8", "replace"))
            OboParser(parsed).parse_from(handle, threads=1)  # type: ignore[no-untyped-call]
            terms = [_term(term, parents) for term in parsed.terms()]
    except BaseException as error:
        if not obo_repair.is_refusal(error):
            raise
        return None
    # Without [Term] lines, or with old Macs' line ends, it takes all for a header.
    is_whole = terms and len(terms) + len(parsed.relationships()) == len(parents)
    return (parsed.metadata, terms) if is_whole else None


def _parent_lines(text: str) -> dict[str, dict[str, int]] | None:
    """The lines of each id's parents, which pronto does not keep.

    None if an id or its name is given twice, as pronto would silently keep the last.
    """
    lines: dict[str, dict[str, int]] = {}
    seen = set()
    current, line, counted = "", 1, 0
    for clause in _PLACED.finditer(text):
        tag, value = clause.groups()
        if tag == "is_a":
            line += text.count("\n", counted, counted := clause.start())
            lines.setdefault(current, {}).setdefault(id_in(value), line)
            continue
        current = id_in(value) if tag == "id" else current
        if (tag, current) in seen:
            return None
        seen.add((tag, current))
        lines.setdefault(current, {})
    return lines


def _term(parsed: Any, parent_lines: dict[str, dict[str, int]]) -> OboTerm:
    term = OboTerm(id_in(parsed.id), parsed.name or "", str(parsed.definition or ""))
    term.obsolete = parsed.obsolete
    term.parents = parent_lines[term.id]
    term.alt_id = set(map(id_in, parsed.alternate_ids))
    term.replaced_by = set(map(id_in, parsed.replaced_by.ids))
    term.consider = set(map(id_in, parsed.consider.ids))
    for synonym in parsed.synonyms:
        types = [synonym.type.id] if synonym.type else []
        term.add_synonym(synonym.description, synonym.scope, types)
    ranks = (
        annotation for annotation in parsed.annotations if annotation.property.endswith("has_rank")
    )
    term.ranks = sorted(
        getattr(annotation, "resource", None) or annotation.literal for annotation in ranks
    )
    return term

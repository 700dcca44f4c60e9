"""OBO flat files: tidied line by line, then read by pronto."""

from __future__ import annotations

import io
import re
from collections import defaultdict
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote

import fastobo
from pronto.ontology import Ontology
from pronto.parsers.obo import OboParser

from curator_app.files.sources import Source
from curator_app.files.text import decode
from curator_app.ontology.concept import NameKind
from curator_app.ontology.draft import Draft
from curator_app.ontology.readers import obo_stanzas
from curator_app.ontology.readers.obo_stanzas import ABBREVIATION, Clause, Stanza, TidyTerm
from curator_app.ontology.readers.vocabulary import SYNONYM_KINDS, note_import, rank_name
from curator_app.progress import Progress

TERMS_AT_ONCE = 1000  # pronto needs kilobytes for a term, and cannot report progress

_HEADER = f'format-version: 1.4\nsynonymtypedef: {ABBREVIATION} ""\n'
_RANK = re.compile(r"(?:\S*[#:])?has_rank\s+(\S+)")


def read(source: Source, draft: Draft, progress: Progress) -> None:
    text = decode(source.read_bytes())
    line_count = text.count("\n") + text.count("\r") * ("\n" not in text)
    stanzas = obo_stanzas.stanzas(text, draft)
    _read_header(next(stanzas), draft)
    seen: set[str] = set()
    faulty_tags: set[str] = set()
    while batch := list(islice(stanzas, TERMS_AT_ONCE)):
        progress("Reading the ontology", min(batch[0].line, line_count), line_count)
        terms = []
        for stanza in batch:
            if stanza.kind == "term" and (term := obo_stanzas.tidy_term(stanza, draft)):
                if term.id in seen:
                    message = f"{term.id} is defined again; its stanzas are joined"
                    draft.warn("repaired", "duplicate", message, stanza.line)
                seen.add(term.id)
                terms.append(term)
            elif stanza.kind not in ("term", "typedef", "instance", "annotation"):
                message = f"[{stanza.kind}] is no kind of stanza that OBO has"
                draft.warn("set aside", "stanza", message, stanza.line)
        _read_terms(terms, draft)
        unused = [clause for term in terms for clause in term.other]
        _report_malformed("[Term]\nid: x\n", unused, faulty_tags, draft)


def _read_header(header: Stanza, draft: Draft) -> None:
    values = {tag: obo_stanzas.without_trailer(value) for _, tag, value in header.clauses}
    draft.describe(values.get("ontology", ""), values.get("data-version") or values.get("date", ""))
    for line, tag, value in header.clauses:
        if tag == "import":
            note_import(value, draft, line)
    _report_malformed("", header.clauses, set(), draft)


def _read_terms(terms: list[TidyTerm], draft: Draft) -> None:
    # Terms go by their position, so that a repeated id loses nothing. pronto insists that
    # every id referred to be defined, so each gets an empty stanza.
    frames = [f"[Term]\nid: term:{n}\n" + "\n".join(term.lines) for n, term in enumerate(terms)]
    targets = {target for term in terms for target in term.links}
    frames += [f"[Term]\nid: {quote(target, safe='')}" for target in targets]
    tidy = io.BytesIO("\n\n".join([_HEADER, *frames, ""]).encode("utf-8", "replace"))
    # Given the file itself, Ontology would guess its encoding afresh.
    parsed = Ontology(import_depth=0)
    OboParser(parsed).parse_from(tidy, threads=1)  # type: ignore[no-untyped-call]
    for position, term in enumerate(terms):
        _add_term(term, parsed.get_term(f"term:{position}"), draft)


def _add_term(tidy: TidyTerm, term: Any, draft: Draft) -> None:
    for alias in sorted(term.alternate_ids):
        draft.add_alias(unquote(alias), tidy.id)
    if term.obsolete:
        successors = [*sorted(term.replaced_by.ids), *sorted(term.consider.ids)]
        draft.add_obsolete(tidy.id, [unquote(successor) for successor in successors])
        return
    concept = draft.add_concept(tidy.id)
    draft.add_name(concept, term.name or "", NameKind.LABEL)
    draft.add_definition(concept, str(term.definition or ""))
    synonyms = [
        (synonym.description, NameKind.ACRONYM if synonym.type else SYNONYM_KINDS[synonym.scope])
        for synonym in term.synonyms
    ]
    for text, kind in sorted(synonyms):
        draft.add_name(concept, text, kind)
    parents = {unquote(parent.id) for parent in term.superclasses(distance=1, with_self=False)}
    for target, line in tidy.links.items():
        if target in parents:
            draft.add_parent(concept, target, line)
    for _, tag, value in tidy.other:
        if tag == "property_value" and (rank := _RANK.match(value)):
            draft.add_rank(concept, rank_name(rank[1]))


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
        # fastobo's parser panics on a few impossible values, and a panic is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        return False
    return True

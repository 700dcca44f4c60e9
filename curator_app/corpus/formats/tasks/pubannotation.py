"""PubAnnotation: a text with its denotations, and their attributes and relations."""

from __future__ import annotations

import re
from collections import defaultdict

from curator_app.corpus.formats.tasks.task import LabelledText, Record, TaskFile, objects
from curator_app.corpus.identifiers import looks_like_an_id, split_ids
from curator_app.corpus.model import Span
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.files.json_values import as_text

_FRAGMENT, _CHAIN = "_FRAGMENT", "_lexicallyChainedTo"
_NAMES_A_CONCEPT = re.compile(r"(.*[\W_])?(id|identifier|cui|concept|curie)", re.IGNORECASE)


def is_task(record: Record) -> bool:
    """Whether the record has a field that only PubAnnotation writes."""
    return not record.keys().isdisjoint(("denotations", "tracks", "sourcedb"))


def read_record(record: Record, file: TaskFile) -> list[LabelledText]:
    """The text, with the denotations of all its projects, or tracks."""
    text = record.get("text")
    if not isinstance(text, str) or not text.strip():
        file.set_aside("a record", 'it has no "text"')
        return []
    tracks = [record, *objects(record.get("tracks"))]
    mentions = [mention for track in tracks for mention in _mentions(track, file)]
    name, division = as_text(record.get("sourceid")), as_text(record.get("divid"))
    database = as_text(record.get("sourcedb")).lower()
    if database == "pmc" and name.isdigit():
        name = f"PMC{name}"
    if name and division:
        return [LabelledText(text, mentions, f"{name}-{division}")]
    return [LabelledText(text, mentions, name, name if database in ("pubmed", "pmc") else "")]


def _mentions(track: Record, file: TaskFile) -> list[RawMention]:
    denotations = objects(track.get("denotations"))
    fragments = {
        as_text(denotation.get("id")): denotation
        for denotation in denotations
        if denotation.get("obj") == _FRAGMENT
    }
    chains, ids = _chains(track, file), _concepts(track, file)
    mentions = []
    chained: set[str] = set()
    for denotation in (
        denotation for denotation in denotations if denotation.get("obj") != _FRAGMENT
    ):
        name = as_text(denotation.get("id"))
        pieces, pending = {name: denotation}, [name]
        while pending:
            for other in chains[pending.pop()]:
                if other in fragments and other not in pieces:
                    pieces[other] = fragments[other]
                    pending.append(other)
        chained |= pieces.keys()
        spans = [span for piece in pieces.values() for span in _spans(piece, file)]
        if all(spans):
            labels = [as_text(denotation.get("obj"))]
            mentions += file.mentions(sorted(filter(None, spans)), "", labels, ids[name])
    file.count("left out fragments that belong to no denotation", len(fragments.keys() - chained))
    return mentions


def _spans(denotation: Record, file: TaskFile) -> list[Span | None]:
    """A discontinuous one has a list of spans."""
    span = denotation.get("span")
    pieces = objects(span if isinstance(span, list) else [span]) or [{}]
    return [file.span(denotation.get("begin"), denotation.get("end")) for denotation in pieces]


def _chains(track: Record, file: TaskFile) -> defaultdict[str, list[str]]:
    """For each denotation, the fragments that it is chained to."""
    chains = defaultdict(list)
    for relation in objects(track.get("relations")):
        if relation.get("pred") == _CHAIN:
            chains[as_text(relation.get("subj"))].append(as_text(relation.get("obj")))
        else:
            file.count("left out relations")
    return chains


def _concepts(track: Record, file: TaskFile) -> defaultdict[str, list[str]]:
    ids: defaultdict[str, list[str]] = defaultdict(list)
    for attribute in objects(track.get("attributes")):
        value = as_text(attribute.get("obj"))
        if looks_like_an_id(value) or _NAMES_A_CONCEPT.fullmatch(as_text(attribute.get("pred"))):
            ids[as_text(attribute.get("subj"))] += split_ids(value)
        else:
            file.count("left out attributes that are not concept ids")
    return ids

"""Writing PubTator."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from curator_app.corpus.formats.pubtator.reader import KEY
from curator_app.corpus.formats.pubtator.relations import stated
from curator_app.corpus.formats.relations import IdChanges, Outgoing, mentions_of, written_name
from curator_app.corpus.formats.spellings import IdSpellings
from curator_app.corpus.identifiers import NO_CONCEPT, says_the_same, split_ids
from curator_app.corpus.losses import Losses, UniqueNames
from curator_app.corpus.model import Document, Mention

_LINE_ENDS = re.compile(r"[\r\n]")
_NOT_IN_FIELD = re.compile(r"[\t\r\n]")
_NOT_IN_ID = re.compile(r"[|\t\r\n\ufeff]|^\s|\s\Z")


def write(documents: Sequence[Document], path: Path, losses: Losses) -> None:
    names, spellings = UniqueNames(), IdSpellings(documents, _read_ids)
    written: dict[tuple[str, str], str] = {}
    with path.open("w", encoding="utf-8", newline="") as stream:
        for document in documents:
            key = (document.id, document.text)
            if key not in written:
                name = losses.replace(_NOT_IN_ID, "_", document.id, "document ids", document)
                written[key] = names.take(name or "_")
            lines = _lines(document, written[key], spellings, losses)
            stream.writelines(f"{line}\n" for line in lines)
            stream.write("\n")


def _lines(document: Document, name: str, spellings: IdSpellings, losses: Losses) -> Iterator[str]:
    kept = document.extras.get(KEY, {})
    labels = kept.get("sections", ["t", "a"])
    sections = document.text.split("\n", len(labels) - 1)
    if "sections" not in kept and not any(sections[1:]):
        sections = [document.text, ""]
    for label, section in zip(labels, sections, strict=False):
        yield f"{name}|{label}|{losses.replace(_LINE_ENDS, ' ', section, 'texts', document)}"
    for mention in document.mentions:
        yield "\t".join([name, *_fields(mention, document, spellings, losses)])
    if kept.get("relations") or document.statements:
        for fields in _relations(document, spellings, losses):
            yield "\t".join([name, *(_NOT_IN_FIELD.sub(" ", field) for field in fields)])


def _relations(document: Document, spellings: IdSpellings, losses: Losses) -> Iterator[list[str]]:
    """The file's own lines that still hold, and then a line for each other statement."""
    kept, mentions = document.extras.get(KEY, {}), (*document.mentions, *document.withheld)
    changes, outgoing, read = IdChanges(document, losses), Outgoing(document), stated(document)
    for mention in mentions:
        changes.add(mention, _read_ids(mention), _spelt(mention, document, spellings))
    for number, (kind, *arguments) in enumerate(kept.get("relations", ())):
        ids, old = list(map(changes.peek, arguments)), read.get(number)
        new = old and old._replace(subject=ids[0], object=ids[1])
        if not outgoing.refuses(new):
            outgoing.note_written(old)
            outgoing.note_written(new)
            yield [kind, *map(changes.follow, arguments)]

    def spelt(concept: str, type: str) -> str:
        for mention in mentions_of(concept, type, mentions):
            return _spelt(mention, document, spellings)[mention.concepts.index(concept)]
        return _usual_spelling(concept, kept.get("prefixed", False))

    for statement in outgoing.unwritten():
        subject = spelt(statement.subject, statement.subject_type)
        yield [written_name(statement), subject, spelt(statement.object, statement.object_type)]


def _fields(
    mention: Mention, document: Document, spellings: IdSpellings, losses: Losses
) -> list[str]:
    if len(mention.spans) > 1:
        losses.add("wrote discontinuous mentions as one span from start to end", document)
    quote = _NOT_IN_FIELD.sub(" ", document.text[mention.start : mention.end])
    kept = mention.extras.get(KEY, {})
    ids, columns = kept.get("ids", "").strip(), kept.get("columns", [])
    unchanged = says_the_same(_read_ids(mention), mention.concepts, mention.no_concept)
    if not unchanged:
        spelt = _spelt(mention, document, spellings)
        ids = "|".join(spelt) or (NO_CONCEPT if mention.no_concept else "")
        ids = losses.replace(_NOT_IN_FIELD, " ", ids, "concept ids", document)
        if spelt and split_ids(ids) != spelt:
            losses.add("wrote concept ids that hold a separator and will read as several", document)
    # A composite's parts stand in the order of its ids, so they hold only for those ids.
    if columns and "|" in columns[0] and not (unchanged and kept["quote"] == quote):
        losses.add("left out the parts of composite mentions that were changed", document)
        columns = []
    if mention.curation and mention.curation.unsettled:
        columns = [*columns, f"Unsettled: {mention.curation.unsettled}"]
    kind = losses.replace(_NOT_IN_FIELD, " ", mention.type, "types", document)
    return [str(mention.start), str(mention.end), quote, kind, ids, *columns]


def _read_ids(mention: Mention) -> list[str]:
    return split_ids(mention.extras[KEY]["ids"]) if KEY in mention.extras else []


def _spelt(mention: Mention, document: Document, spellings: IdSpellings) -> list[str]:
    prefixed = document.extras.get(KEY, {}).get("prefixed", False)
    return [
        spellings.spell(id, mention, document) or _usual_spelling(id, prefixed)
        for id in mention.concepts
    ]


def _usual_spelling(concept: str, prefixed: bool) -> str:
    concept = concept.removeprefix("NCBITaxon:").removeprefix("NCBIGene:")
    return concept if prefixed else concept.removeprefix("MESH:")

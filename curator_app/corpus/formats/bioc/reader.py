"""Reading BioC's data model. XML and JSON both arrive here as the objects of BioC JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from curator_app.corpus.formats.bioc.infons import concept_ids, id_and_type_keys
from curator_app.corpus.formats.bioc.papers import read_citation, read_sections
from curator_app.corpus.formats.passages import title_of
from curator_app.corpus.identifiers import parse_match
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document, Mention
from curator_app.corpus.spans.anchoring import (
    AFTER_LEADING_SPACE,
    AnchoredText,
    TextLayout,
    anchor,
    leading_space,
)
from curator_app.corpus.spans.offsets import OffsetConvention
from curator_app.corpus.spans.raw_mentions import RawMention, offset
from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.json_values import as_text
from curator_app.files.sources import Source
from curator_app.files.text import excerpt

KEY = "bioc"
LINE = "#line"
"""Where the XML reader notes an object's line."""

Json = dict[str, Any]

_DOCUMENT_FIELDS = ("id", "infons", "passages", "annotations", "relations", LINE)


@dataclass
class _Piece:
    """A passage or a sentence that has text of its own."""

    offset: int | None
    text: str
    separator: str
    kept: Json


class DocumentReader:
    """One BioC document: its pieces are laid out at their offsets to make one text."""

    def __init__(self, source: Source, inputs: Inputs, document: Json, fallback_id: str) -> None:
        self._source = source
        self._inputs = inputs
        self._document = document
        ids = (as_text(document.get(field)).strip() for field in ("id", "pmid"))
        self._id = next(filter(None, ids), fallback_id)
        # JSON has no lines to speak of, so its messages name the document.
        self._file = source.name if LINE in document else f"{source}, document {self._id}"
        self._pieces: list[_Piece] = []
        self._claims: list[RawMention] = []
        self._relations: list[Json] = []
        self._annotation_ids: set[str] = set()
        self._infons = 0

    def read(self, collection: Json) -> Document:
        """The document, which keeps its `collection`'s header for export."""
        passages = [self._passage(passage) for passage in self._objects(self._document, "passages")]
        kept = self._level(self._document, passages=passages, collection=collection)
        kept["fields"] = {k: v for k, v in self._document.items() if k not in _DOCUMENT_FIELDS}
        _mark_parts(self._claims)
        anchored = anchor(self._id, self._layouts, self._claims, self._inputs.notices)
        text = anchored.layout.text
        self._place_pieces(anchored)
        self._inputs.padding.spend(len(text) - sum(len(p.text) for p in self._pieces), self._source)
        _attach_parts(anchored.mentions, anchored.carried)
        known = self._annotation_ids | {relation["id"] for relation in self._relations}
        known.discard("")
        for relation in self._relations:
            # PubTator3 relates concepts in infons, and its nodes name no annotation.
            nodes = () if "role1" in relation["infons"] else relation["nodes"]
            relation["needs"] = [node["refid"] for node in nodes if node["refid"] in known]
        kept["holds"] = {
            "relations": len(self._relations),
            "passages": len(passages) if len(passages) > 2 else 0,
            "infons": self._infons,
            "parts of composite mentions": len(anchored.carried),
        }
        sections = read_sections(kept, text)
        citation = read_citation(self._id, kept, title_of(text, sections))
        return Document(
            self._id,
            text,
            anchored.mentions,
            self._source.location,
            {KEY: kept},
            citation=citation,
            sections=sections,
        )

    def _passage(self, passage: Json) -> Json:
        sentences = self._objects(passage, "sentences")
        if sentences and not as_text(passage.get("text")):
            start = offset(passage.get("offset"))
            # An empty piece marks where the passage starts, and brings the line break.
            place = self._piece({"offset": start}, "\n")
            place |= self._level(passage)
            place["sentences"] = [self._piece(sentence, " ") for sentence in sentences]
            return place
        place = self._piece(passage, "\n")
        for sentence in sentences:  # JSON may give the text twice; the passage's counts
            level = self._level(sentence)
            place["relations"] += level["relations"]
            place["unplaced"] += level["unplaced"]
        return place

    def _piece(self, holder: Json, separator: str) -> Json:
        kept: Json = {}
        start = offset(holder.get("offset"))
        self._pieces.append(_Piece(start, as_text(holder.get("text")), separator, kept))
        kept |= self._level(holder)
        return kept

    def _level(self, holder: Json, **more: object) -> Json:
        """Take in the annotations of a document, passage or sentence; give what else it has."""
        infons = self._infons_of(holder)
        self._infons += len(infons.keys() - {"type"})
        relations = [self._relation(relation) for relation in self._objects(holder, "relations")]
        self._relations += relations
        piece = 0 if holder is self._document else len(self._pieces) - 1
        unplaced = []
        for annotation in self._objects(holder, "annotations"):
            name = as_text(annotation.get("id"))
            self._annotation_ids.add(name)
            if self._objects(annotation, "locations"):
                self._annotation(annotation, name, piece)
                continue
            quote = as_text(annotation.get("text"))
            unplaced.append({"id": name, "infons": self._infons_of(annotation), "text": quote})
            message = f"{excerpt(quote)} has no location, so it is kept for export but not curated"
            self._inputs.notices.note(message, self._file, annotation.get(LINE))
        return {"infons": infons, "relations": relations, "unplaced": unplaced, **more}

    def _annotation(self, annotation: Json, name: str, piece: int) -> None:
        quote, line = as_text(annotation.get("text")), annotation.get(LINE)
        spans = []
        for location in self._objects(annotation, "locations"):
            start, length = offset(location.get("offset")), offset(location.get("length"))
            if start is None or length is None:
                problem = f"set aside {excerpt(quote)}: its offset and length are not whole numbers"
                self._inputs.notices.set_aside(problem, self._file, line)
                return
            spans.append((start, start + length))
        infons = self._infons_of(annotation)
        id_key, type_key = id_and_type_keys(infons)
        match = parse_match(infons.get("match"))
        self._infons += len(infons.keys() - {id_key, type_key}) - bool(match)
        kept = {"id": name, "infons": infons, "id_key": id_key, "type_key": type_key}
        ids = concept_ids(infons, id_key)
        kind = as_text(infons[type_key]) if type_key else ""
        self._claims.append(
            RawMention(
                spans, quote, kind, self._file, line, ids, {KEY: kept}, match=match, piece=piece
            )
        )

    def _relation(self, relation: Json) -> Json:
        nodes = [
            {"refid": as_text(node.get("refid")), "role": as_text(node.get("role"))}
            for node in self._objects(relation, "nodes")
        ]
        return {
            "id": as_text(relation.get("id")),
            "infons": self._infons_of(relation),
            "nodes": nodes,
        }

    def _objects(self, holder: Json, field: str) -> list[Json]:
        found = holder.get(field) or []
        if not isinstance(found, list) or not all(isinstance(member, dict) for member in found):
            raise InputError(self._file, f'is not BioC: "{field}" must be a list of objects.')
        return found

    def _infons_of(self, holder: Json) -> Json:
        infons = holder.get("infons") or {}
        if not isinstance(infons, dict):
            raise InputError(self._file, 'is not BioC: "infons" must be an object.')
        return infons

    def _layouts(self, convention: OffsetConvention) -> list[TextLayout]:
        text, starts, _ = _lay_out(self._pieces, convention)
        declared = (piece.offset for piece in self._pieces)
        shifts = [
            0 if at is None else start - at for start, at in zip(starts, declared, strict=True)
        ]
        indents = [leading_space(piece.text) for piece in self._pieces]  # as an XML formatter adds
        indented = [shift + indent for shift, indent in zip(shifts, indents, strict=True)]
        return [
            TextLayout(text, shifts or [0]),
            *([TextLayout(text, indented, AFTER_LEADING_SPACE)] if any(indents) else []),
            TextLayout(text, starts or [0], "count from the start of their passage"),
            TextLayout(text, [0] * (len(starts) or 1), "do not follow those of their passages"),
        ]

    def _place_pieces(self, anchored: AnchoredText) -> None:
        _, counted_starts, starts = _lay_out(self._pieces, anchored.convention)
        for piece, start in zip(self._pieces, starts, strict=True):
            piece.kept["span"] = [start, start + len(piece.text)]
        pieces = zip(self._pieces, counted_starts, strict=True)
        if any(piece.text and piece.offset != start for piece, start in pieces):
            self._inputs.notices.repaired(
                f"the passages of document {self._id} overlap, lie far apart or have no offset; "
                "put them one after another",
                self._file,
                self._document.get(LINE),
            )


def _lay_out(
    pieces: Sequence[_Piece], convention: OffsetConvention
) -> tuple[str, list[int], list[int]]:
    """The text, and where each piece starts: in `convention`, and in code points."""
    parts: list[str] = []
    counted_starts, starts = [], []
    counted = length = declared_end = skipped = 0
    for number, piece in enumerate(pieces):
        gap = -1 if piece.offset is None else piece.offset - declared_end
        if gap < 0 or skipped + gap > limits.MAX_SKIPPED_IN_DOCUMENT:
            gap = 1 if length and (piece.separator == "\n" or pieces[number - 1].text) else 0
        skipped += gap
        filler = piece.separator.rjust(gap) if gap else ""
        counted_starts.append(counted + convention.length(filler))
        starts.append(length + gap)
        own = convention.length(piece.text)
        counted, length = counted_starts[-1] + own, starts[-1] + len(piece.text)
        declared_end = counted if piece.offset is None else piece.offset + own
        parts += (filler, piece.text)
    return "".join(parts), counted_starts, starts


def _mark_parts(raw_mentions: Sequence[RawMention]) -> None:
    """BC5CDR repeats a composite's parts right after it; they are not further mentions."""
    whole = None
    for raw in raw_mentions:
        role = raw.extras[KEY]["infons"].get("CompositeRole")
        if role == "CompositeMention":
            whole = raw
        elif role == "IndividualMention" and whole and _lies_within(raw, whole):
            # Parts are given back as they came, so their quotes need not match.
            raw.extras[KEY]["text"], raw.quote, raw.is_mention = raw.quote, "", False
            whole.extras[KEY].setdefault("parts", []).append(raw.extras[KEY])


def _lies_within(part: RawMention, whole: RawMention) -> bool:
    return min(whole.spans)[0] <= min(part.spans)[0] < max(whole.spans)[1]


def _attach_parts(mentions: Sequence[Mention], parts: Sequence[Mention]) -> None:
    for part in parts:
        part.extras[KEY]["spans"] = [list(span) for span in part.spans]
    for mention in mentions:
        kept = mention.extras[KEY]
        if "parts" in kept:
            kept["parts"] = [part for part in kept["parts"] if "spans" in part]
            kept["text"] = mention.text

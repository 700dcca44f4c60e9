"""Documents as the objects of BioC JSON, from which the XML is written too."""

from __future__ import annotations

import itertools
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from curator_app.corpus.formats.bioc.infons import GENERAL_ID_KEYS, VOCABULARY_KEYS, plain_key
from curator_app.corpus.formats.bioc.papers import citation_infons, passages_for
from curator_app.corpus.formats.bioc.reader import KEY, Json
from curator_app.corpus.formats.bioc.relations import NO_ID_KEYS, id_in, stated
from curator_app.corpus.formats.pubtator import reader as pubtator
from curator_app.corpus.formats.relations import (
    FileRelation,
    IdChanges,
    Outgoing,
    mention_pairs,
    written_name,
)
from curator_app.corpus.formats.spellings import IdSpellings
from curator_app.corpus.identifiers import NO_CONCEPT, parse_match, says_the_same, split_ids
from curator_app.corpus.losses import Losses, dangling
from curator_app.corpus.model import Document, Mention, Span
from curator_app.files.json_values import as_text

# PubTator3's infons that describe the concept, and so are false once it is another.
_ABOUT_THE_CONCEPT = (
    "valid", "normalized", "normalized_id", "database", "name", "accession", "ncbi_homologene",
)  # fmt: skip
_NOWHERE = "\0"


def collection_fields(documents: Sequence[Document], losses: Losses) -> Json:
    """A file has one collection: that of the first document that came from one."""
    read = [document for document in documents if KEY in document.extras]
    first: Json = read[0].extras[KEY]["collection"] if read else {"source": "Curator"}
    for document in read:
        if document.extras[KEY]["collection"] != first:
            losses.add("left out the source, date, key and infons of further collections", document)
    return {"source": "", "date": "", "key": "", "infons": {}} | first


def document_objects(documents: Sequence[Document], losses: Losses) -> Iterator[Json]:
    """Each document as an object of BioC JSON."""
    spellings = IdSpellings(documents, _read_ids)
    # A new mention's ids go under the key that its file uses for that type.
    id_keys = {
        (document.source, mention.type): key
        for document in documents
        for mention in (*document.withheld, *document.mentions)
        if (key := mention.extras.get(KEY, {}).get("id_key"))
    }
    return (_Writer(document, spellings, id_keys, losses).document() for document in documents)


class _Writer:
    def __init__(
        self,
        document: Document,
        spellings: IdSpellings,
        id_keys: dict[tuple[str, str], str],
        losses: Losses,
    ) -> None:
        self._spellings = spellings
        self._id_keys = id_keys
        self._changes = IdChanges(document, losses)
        self._document = document
        self._losses = losses
        self._kept = document.extras.get(KEY, {})
        self._leaves: list[Json] = []
        self._levels: list[tuple[Json, Json]] = []
        self._written: dict[str, str] = {}
        self._names: dict[tuple[tuple[Span, ...], str], str] = {}
        self._outgoing = Outgoing(document)

    def document(self) -> Json:
        passages = self._kept.get("passages") or _default_passages(self._document)
        result = {"id": self._document.id, **self._level(self._kept)}
        result["passages"] = [self._piece(passage) for passage in passages]
        front = result["passages"][0]
        front["infons"] = front["infons"] | citation_infons(self._document, self._kept)
        self._add_annotations()
        fields = dict(self._kept.get("fields", {}))
        if self._add_relations():
            fields.pop("relations_display", None)  # PubTator3's summary, by the old concepts' names
        result["relations"] += self._statements()
        return result | fields

    def _level(self, kept: Json) -> Json:
        unplaced = [{**annotation, "locations": []} for annotation in kept.get("unplaced", ())]
        self._written |= {annotation["id"]: annotation["id"] for annotation in unplaced}
        level = {"infons": kept.get("infons", {}), "annotations": unplaced, "relations": []}
        self._levels.append((level, kept))
        return level

    def _piece(self, kept: Json) -> Json:
        start, end = kept["span"]
        piece = self._level(kept)
        piece |= {"offset": start, "text": self._document.text[start:end]}
        piece["sentences"] = [self._piece(sentence) for sentence in kept.get("sentences", ())]
        if not piece["sentences"]:
            self._leaves.append(piece)
        return piece

    def _add_annotations(self) -> None:
        mentions = self._document.mentions
        read = [mention.extras[KEY] for mention in mentions if KEY in mention.extras]
        used = {annotation["id"] for kept in read for annotation in (kept, *kept.get("parts", ()))}
        for _, kept in self._levels:
            for relation in kept.get("relations", ()):
                used |= {relation["id"], *(node["refid"] for node in relation["nodes"])}
        used |= self._written.keys()
        fresh = (name for name in map(str, itertools.count()) if name not in used)
        starts = [leaf["offset"] for leaf in self._leaves]
        for mention in mentions:
            kept = mention.extras.get(KEY, {})
            name = kept.get("id") or next(fresh)
            self._written |= dict.fromkeys([name, *kept.get("twins", ())], name)
            self._names[mention.spans, mention.type] = name
            leaf = self._leaves[max(bisect_right(starts, mention.start) - 1, 0)]
            leaf["annotations"] += self._annotations(mention, name, kept)

    def _annotations(self, mention: Mention, name: str, kept: Json) -> list[Json]:
        infons = dict(kept.get("infons", {}))
        infons[kept.get("type_key") or "type"] = mention.type
        unchanged = self._set_ids(infons, mention, kept.get("id_key", ""))
        is_suggestion = unchanged and mention.curation and mention.curation.status == "open"
        if mention.match != "exact":
            infons["match"] = mention.match
        elif parse_match(infons.get("match")) not in (None, "exact") and not is_suggestion:
            del infons["match"]
        if mention.curation and mention.curation.comment:
            earlier = as_text(infons.get("comment"))
            infons["comment"] = "\n".join(
                filter(None, dict.fromkeys([earlier, mention.curation.comment]))
            )
        parts = kept.get("parts", ())
        if parts and not (unchanged and kept["text"] == mention.text):
            self._losses.add(
                "left out the parts of composite mentions that were changed", self._document
            )
            parts = ()
            del infons["CompositeRole"]
        self._written |= {part["id"]: part["id"] for part in parts}
        return [
            _annotation(name, infons, mention.spans, mention.text),
            *(
                _annotation(part["id"], part["infons"], part["spans"], part["text"])
                for part in parts
            ),
        ]

    def _set_ids(self, infons: Json, mention: Mention, key: str) -> bool:
        """Put the mention's concepts among its infons; True if they were there already."""
        if says_the_same(_read_ids(mention), mention.concepts, mention.no_concept):
            return True
        stale = [name for name in _ABOUT_THE_CONCEPT if name in infons and name != key]
        if "normalized_id" in infons and stale:
            self._losses.add(
                "left out infons that describe a concept that was changed", self._document
            )
            for name in stale:
                del infons[name]
        infons.pop(key, None)
        key, spelt = self._key_and_ids(mention)
        infons[key] = "|".join(spelt) or (NO_CONCEPT if mention.no_concept else "")
        if spelt and split_ids(infons[key]) != spelt:
            self._losses.add(
                "wrote concept ids that hold a separator and will read as several", self._document
            )
        return False

    def _key_and_ids(self, mention: Mention) -> tuple[str, list[str]]:
        """The infon for a mention's concepts, and their ids as its file would spell them."""
        key = mention.extras.get(KEY, {}).get("id_key")
        key = key or self._id_keys.get((self._document.source, mention.type), "identifier")
        spelt = [self._spellings.spell(id, mention, self._document) for id in mention.concepts]
        pairs = list(zip(spelt, mention.concepts, strict=True))
        if plain_key(key) in GENERAL_ID_KEYS:
            return key, [own or concept for own, concept in pairs]
        prefix = f"{VOCABULARY_KEYS[plain_key(key)]}:"
        if all(id.startswith(prefix) or ":" not in id for id in mention.concepts):
            return key, [own or concept.removeprefix(prefix) for own, concept in pairs]
        return "identifier", list(mention.concepts)

    def _add_relations(self) -> bool:
        """True if the ids in any of them changed."""
        relations = [
            (level, relation)
            for level, kept in self._levels
            for relation in kept.get("relations", ())
        ]
        for mention in (*self._document.mentions, *self._document.withheld) if relations else ():
            self._changes.add(mention, _read_ids(mention), self._key_and_ids(mention)[1])
        needs = [(relation["id"], relation["needs"]) for _, relation in relations]
        dropped = dangling(needs, self._written)
        self._losses.add(
            "left out relations whose mentions are not exported", self._document, len(dropped)
        )
        read = stated(self._document)
        now = {number: self._as_it_is_now(relation) for number, relation in read.items()}
        refused = {number for number in now if self._outgoing.refuses(now[number])}
        others = [
            (name, [_NOWHERE] if n in refused else ids) for n, (name, ids) in enumerate(needs)
        ]
        dropped, changed = dangling(others, self._written), bool(refused)
        for number, (level, relation) in enumerate(relations):
            if number not in dropped:
                self._outgoing.note_written(read.get(number))
                self._outgoing.note_written(now.get(number))
                renamed = {id: self._written.get(id, id) for id in relation["needs"]}
                nodes = [
                    node | {"refid": renamed.get(node["refid"], node["refid"])}
                    for node in relation["nodes"]
                ]
                infons = {
                    key: value if plain_key(key) in NO_ID_KEYS else self._followed(value)
                    for key, value in relation["infons"].items()
                }
                changed |= infons != relation["infons"]
                level["relations"].append({"id": relation["id"], "infons": infons, "nodes": nodes})
        return changed

    def _as_it_is_now(self, relation: FileRelation) -> FileRelation:
        if isinstance(relation.subject, str) and isinstance(relation.object, str):
            subject, object = map(self._changes.peek, (relation.subject, relation.object))
            return relation._replace(subject=subject, object=object)
        return relation

    def _statements(self) -> Iterator[Json]:
        """Each names its concepts in infons, and as nodes the annotations that are its evidence."""
        taken = {r["id"] for _, kept in self._levels for r in kept.get("relations", ())}
        names = (f"R{number}" for number in itertools.count(1))
        fresh = (name for name in names if name not in taken and name not in self._written)
        for statement in self._outgoing.unwritten():
            ends = {"subject": statement.subject, "object": statement.object}
            pairs = mention_pairs(statement, self._document) if statement.evidence else []
            for pair in [*map(list, pairs)] or [[]]:
                nodes = [
                    {"refid": self._names[mention.spans, mention.type], "role": role}
                    for mention, role in zip(pair, ends, strict=False)
                ]
                infons = {"type": written_name(statement), **ends}
                yield {"id": next(fresh), "infons": infons, "nodes": nodes}

    def _followed(self, value: object) -> object:
        """A relation's infon: an id, or PubTator3's `Type|id` or object with an `identifier`."""
        if isinstance(value, str):
            kind, old = id_in(value)
            return kind + self._changes.follow(old)
        if isinstance(value, dict) and (old := as_text(value.get("identifier"))):
            new = self._changes.follow(old)
            if new != old:
                lasting = {k: v for k, v in value.items() if k not in _ABOUT_THE_CONCEPT}
                return lasting | {"identifier": new}
        return value


def _read_ids(mention: Mention) -> list[str]:
    kept = mention.extras.get(KEY, {})
    return split_ids(as_text(kept["infons"][kept["id_key"]])) if kept.get("id_key") else []


def _annotation(name: str, infons: Json, spans: Sequence[Span], text: str) -> Json:
    return {
        "id": name,
        "infons": infons,
        "text": text,
        "locations": [{"offset": start, "length": end - start} for start, end in spans],
    }


def _default_passages(document: Document) -> list[Json]:
    if document.sections:
        return list(passages_for(document))
    length, title = len(document.text), document.text.find("\n")
    if pubtator.KEY not in document.extras or title < 0:
        return [{"span": [0, length]}]
    return [
        {"span": [0, title], "infons": {"type": "title"}},
        {"span": [title + 1, length], "infons": {"type": "abstract"}},
    ]

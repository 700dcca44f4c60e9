"""BioC's relations: between two annotations, or between two ids in their infons."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from curator_app.corpus.formats.bioc.reader import KEY, Json
from curator_app.corpus.formats.relations import FileRelation, mentions_by_name
from curator_app.corpus.identifiers import spells
from curator_app.corpus.model import Document, Mention
from curator_app.files.json_values import as_text

_NAME_KEYS = ("type", "relation", "relationtype")
NO_ID_KEYS = (*_NAME_KEYS, "score", "confidence", "novel", "negated")
# Those of PubTator3, of BioRED and of Curator. BC5CDR names the two types instead.
_END_KEYS = (("role1", "role2"), ("entity1", "entity2"), ("subject", "object"))
_SECOND_ROLES = ("arg2", "object")


def stated(document: Document) -> dict[int, FileRelation]:
    """By their places among those that the reader kept, in the order of `kept_relations`."""
    relations = list(kept_relations(document.extras.get(KEY, {})))
    mentions = mentions_by_name(document, KEY) if relations else {}
    found = {}
    for number, relation in enumerate(relations):
        infons = {
            re.sub(r"[\W_]", "", key.lower()): value for key, value in relation["infons"].items()
        }
        name = next(filter(None, (as_text(infons.get(key)).strip() for key in _NAME_KEYS)), "")
        ends = _annotations(relation, mentions) or _ids(infons)
        if len(ends) == 2 and infons.keys() >= {"subject", "object"}:
            ends = list(map(_narrowed, ends, _ids(infons)))
        if name and len(ends) == 2:
            negated = str(infons.get("negated")).lower() == "true"
            found[number] = FileRelation(name, ends[0], ends[1], negated)
    return found


def kept_relations(level: Json) -> Iterator[Json]:
    """Those of a document, then of each of its passages and their sentences."""
    yield from level.get("relations", ())
    for part in (*level.get("passages", ()), *level.get("sentences", ())):
        yield from kept_relations(part)


def _annotations(relation: Json, mentions: Mapping[str, Mention]) -> list[Mention | str]:
    if not relation["needs"] or not all(name in mentions for name in relation["needs"]):
        return []
    nodes = sorted(relation["nodes"], key=lambda node: node["role"].lower() in _SECOND_ROLES)
    return [mentions[node["refid"]] for node in nodes if node["refid"] in mentions]


def _narrowed(end: Mention | str, id: Mention | str) -> Mention | str:
    """Of an annotation with several concepts, the relation's infons say which one is meant."""
    if isinstance(end, Mention) and isinstance(id, str):
        meant = tuple(concept for concept in end.concepts if spells(id, concept))
        return replace(end, concepts=meant or end.concepts)
    return end


def _ids(infons: Json) -> list[Mention | str]:
    others = [key for key in infons if key not in NO_ID_KEYS]
    keys = next((pair for pair in _END_KEYS if infons.keys() >= {*pair}), others)
    return [id_in(infons[key])[1] for key in keys]


def id_in(value: object) -> tuple[str, str]:
    """What stands before the id, and the id: PubTator3 writes `Type|id`, or an object."""
    text = as_text(value.get("identifier") if isinstance(value, dict) else value)
    kind, bar, id = text.partition("|")
    return (kind + bar, id) if bar and kind.isalpha() and len(kind) > 1 else ("", text)

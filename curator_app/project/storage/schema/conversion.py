"""Filling the second format's tables from the first's, whose names now begin with `old_`."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from sqlite_utils import Database

from curator_app.project.storage.values import compressed, digest_of, to_json, unused_name

_DERIVED_FIELDS = ("meaning", "meaning_text", "doubtful")


def convert_first_format(db: Database) -> None:
    """Mentions, documents and events keep their ids and numbers."""
    keys = _OntologyKeys(db)
    db.execute(
        "INSERT INTO documents (number, id, present, source, extras, text) "
        "SELECT number, id, 1, source, extras, text FROM old_documents"
    )
    _convert_mentions(db, keys)
    _convert_log(db, keys)
    _convert_rankings(db)
    _convert_concepts(db, keys)


class _OntologyKeys:
    """Converts the ontologies. The first format gave each type one, so a link takes its type's."""

    def __init__(self, db: Database) -> None:
        self.names: dict[str, str] = {}
        self.versions: dict[str, str] = {}
        self.users: dict[tuple[str, str], str] = {}
        """For each (key, concept) that was met, a mention that refers to it."""
        self._by_type: dict[str, str] = {}
        by_checksum: dict[str, str] = {}
        for row in list(db["old_ontologies"].rows_where(order_by="id")):
            key = by_checksum.setdefault(row["checksum"], unused_name(row["name"], self.names))
            self.names[key], self.versions[key] = row["name"], row["version"]
            places = dict.fromkeys(json.loads(row.pop("types")) or [""], 0)
            self._by_type.update((type.casefold(), key) for type in places)
            db.table("ontologies").insert(
                {**row, "key": key, "own_terms": False, "places": to_json(places)}
            )

    def of(self, type: str) -> str:
        return self._by_type.get(type.casefold(), self._by_type.get("", ""))

    def links(self, ids: list[str], type: str, mention: str) -> list[list[str]]:
        key = self.of(type)
        for id in ids:
            self.users.setdefault((key, id), mention)
        return [[key, id, "exact"] for id in ids]

    def converted(self, columns: dict[str, Any], type: str, mention: str) -> dict[str, Any]:
        """A mention's columns, or those of them that a change holds."""
        for name in ("given", "rejected", "reference"):
            self.links(_parsed(columns.get(name) or "[]"), type, mention)
        if "concepts" in columns:
            ids = _parsed(columns.pop("concepts"))
            columns["links"] = to_json(self.links(ids, type, mention)) if ids else "[]"
        if "dispute" in columns:
            opinions = [_parsed(dispute)] if (dispute := columns.pop("dispute")) else []
            disputes = [
                [who, status, self.links(ids, type, mention)] for who, status, ids in opinions
            ]
            columns["disputes"] = to_json(disputes) if disputes else "[]"
        return columns


def _parsed(text: str) -> Any:
    return [] if text == "[]" else json.loads(text)


def _convert_mentions(db: Database, keys: _OntologyKeys) -> None:
    # The origin was not recorded, but only finding added several mentions in one step.
    origins = dict(
        db.execute(
            "SELECT mention, iif(count(*) OVER (PARTITION BY event) > 1, 'finder', 'curator') "
            "FROM old_changes JOIN old_events ON number = event WHERE action = 'add'"
        )
    )

    def rows() -> Iterator[dict[str, Any]]:
        for row in db["old_mentions"].rows:
            added = {"origin": origins.get(row["id"], "file"), "score": None}
            yield keys.converted(row, row["type"], row["id"]) | added

    names = [column.name for column in db["mentions"].columns]
    db.conn.executemany(f"INSERT INTO mentions VALUES (:{', :'.join(names)})", rows())


def _convert_log(db: Database, keys: _OntologyKeys) -> None:
    db.execute(
        "INSERT INTO events SELECT number, id, time, curator_id, curator, action, summary, "
        "decided, merged, action NOT IN ('undo', 'redo') "
        "AND EXISTS (SELECT 1 FROM old_changes WHERE event = number), details FROM old_events"
    )
    db.execute("INSERT INTO steps SELECT event, undone FROM old_steps")
    edits: dict[tuple[str, str, str], int] = {}

    def changes() -> Iterator[tuple[int, int, int]]:
        for event, number, id, type, before, after in db.execute(
            "SELECT old_changes.event, number, id, type, before, after "
            "FROM old_changes JOIN old_mentions ON id = mention"
        ):
            if (before, after, type) not in edits:
                sides = (keys.converted(json.loads(side), type, id) for side in (before, after))
                logged = (
                    to_json({name: side[name] for name in side if name not in _DERIVED_FIELDS})
                    for side in sides
                )
                inserted = db.execute("INSERT INTO edits VALUES (NULL, ?, ?)", list(logged))
                edits[before, after, type] = inserted.lastrowid or 0
            yield event, number, edits[before, after, type]

    db.conn.executemany("INSERT INTO changes VALUES (?, ?, ?)", changes())


def _convert_rankings(db: Database) -> None:
    """Proposals are not parsed here, so a damaged list keeps nobody from their decisions."""
    numbers: dict[bytes, int] = {}

    def pointing(query: str) -> Iterator[tuple[Any, ...]]:
        for *columns, confidence, predicted, proposals in db.execute(query):
            if proposals is None:
                yield (*columns, None)
                continue
            answer = (confidence, None if confidence is None else "project", predicted)
            if (digest := digest_of(answer, proposals)) not in numbers:
                numbers[digest] = len(numbers) + 1
                db.execute(
                    "INSERT INTO rankings VALUES (?, ?, ?, ?, ?, ?)",
                    (numbers[digest], digest, *answer, compressed(proposals)),
                )
            yield (*columns, numbers[digest])

    body = "confidence, ifnull(predicted, ''), CAST(proposals AS BLOB)"
    for table, old, columns in (
        ("latest_rankings", "old_rankings", "method, version, made, after_verdict"),
        ("frozen_rankings", "old_frozen_rankings", "frozen, method, version, made"),
    ):
        query = f"SELECT number, {columns}, {body} FROM {old} JOIN old_mentions ON id = mention"
        db.conn.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?)", pointing(query))


def _convert_concepts(db: Database, keys: _OntologyKeys) -> None:
    """The first format kept one label an id, which may be that of another ontology's concept."""
    old = {row["id"]: row for row in db["old_concepts"].rows}
    keys_using = defaultdict(set)
    for key, id in keys.users:
        keys_using[id].add(key)

    @cache
    def keys_named(name: str) -> set[str]:
        return {key for key, each in keys.names.items() if each == name}

    concepts = {}
    for (key, id), mention in keys.users.items():
        if (row := old.get(id)) is None:
            continue
        owners = keys_named(row["ontology"]) & keys_using[id] or keys_named(row["ontology"])
        # An id with a prefix names one concept, whichever file it was read from.
        if ":" not in id and key and owners - {key}:
            label = _proposed_label(db, mention, id)
            described = {"ontology": keys.names[key], "version": keys.versions[key]}
            row = {**row, **described, "label": label, "fate": "live", "successors": "[]"}
        concepts[key, id] = row
        for successor in json.loads(row["successors"]):
            if successor in old:
                concepts.setdefault((key, successor), old[successor])
    for id in old.keys() - {id for _, id in concepts}:
        concepts[min(keys_named(old[id]["ontology"]), default=""), id] = old[id]
    db.table("concepts").insert_all(
        {**row, "ontology": key, "ontology_name": row["ontology"]}
        for (key, _), row in concepts.items()
    )


def _proposed_label(db: Database, mention: str, concept: str) -> str:
    """Empty if it was not proposed. An export then asks the ontology's file."""
    for table in ("old_frozen_rankings", "old_rankings"):
        for row in db[table].rows_where("mention = ? AND proposals NOT NULL", [mention]):
            with suppress(ValueError, TypeError):
                for id, label, *_ in json.loads(row["proposals"]):
                    if id == concept:
                        return str(label)
    return ""

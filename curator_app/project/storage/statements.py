"""The table of statements: that a document says how two concepts are related."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, get_args

from curator_app.corpus.model import Span
from curator_app.project.storage.file.tables import AMONG, Tables
from curator_app.project.storage.mentions import UNSEEN, How, Opinion, Origin, decoded, encoded
from curator_app.project.storage.values import to_json

StatementStatus = Literal["open", "accepted", "rejected"]


class StatementState(NamedTuple):
    """Its document, relation and two concepts are what it is, and never change."""

    id: str
    document: str
    relation: str
    subject_ontology: str
    subject: str
    object_ontology: str
    object: str
    present: bool = True
    origin: Origin = "file"
    score: float | None = None
    evidence: tuple[Span, ...] = ()
    status: StatementStatus = "open"
    negated: bool = False
    how: How = ""
    curator: str = ""
    time: str = ""
    event: str = ""
    flagged: bool = False
    comment: str = ""
    disputes: tuple[Opinion, ...] = ()

    @property
    def decided(self) -> bool:
        return self.status != "open"

    @property
    def unchecked(self) -> bool:
        """A rule decided it, and nobody has looked."""
        return self.how in UNSEEN

    @property
    def opinion(self) -> Opinion:
        """Its decision, as one side of a disagreement."""
        negated = (("negated", True),) if self.negated else ()
        return Opinion(self.curator, self.status, (), self.time, self.event, negated)


def statement_id(document: str, relation: str, subject: str, object: str) -> str:
    """The same in every copy of a project."""
    return hashlib.sha256(to_json([document, relation, subject, object]).encode()).hexdigest()[:20]


def statement_states(
    project: Tables, ids: Iterable[str] | None = None
) -> dict[str, StatementState]:
    """Of all statements or of those named, absent ones included."""
    where, parameters = ("1", []) if ids is None else (f"id {AMONG}", [to_json(list(ids))])
    columns = ", ".join(StatementState._fields)
    with project.reading() as db, project.decoding("a statement"):
        rows = db.table("statements").rows_where(where, parameters, "number", columns)
        return {row["id"]: StatementState(**decoded_statement(row)) for row in rows}


def insert_statements(project: Tables, states: Iterable[StatementState]) -> None:
    """As they are before any event."""
    with project.writing() as db:
        db.table("statements").insert_all(encoded(state._asdict()) for state in states)


def decoded_statement(columns: Mapping[str, Any]) -> dict[str, Any]:
    """`decoded`, where a status is a statement's and not a mention's."""
    status = {name: value for name, value in columns.items() if name == "status"}
    if status.get("status", "open") not in get_args(StatementStatus):
        raise ValueError("it is no status")
    return decoded({name: columns[name] for name in columns if name != "status"}) | status

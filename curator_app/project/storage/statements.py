"""The table of statements: that a document says how two concepts are related.

It has those that a file gave or a curator touched. A model's candidates are kept beside it.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from curator_app.corpus.model import Span
from curator_app.project.storage.file.tables import AMONG_TEXTS, Tables, text_list
from curator_app.project.storage.mentions import UNSEEN, How, Opinion, Origin, decoded, encoded
from curator_app.project.storage.values import to_json

StatementStatus = Literal["open", "accepted", "rejected"]


class StatementState(NamedTuple):
    """Its document, relation and two concepts are what it is, and never change."""

    id: str
    document: str
    relation: str
    """The relation's `plain_name`."""
    subject_type: str
    subject: str
    object_type: str
    object: str
    present: bool = False
    """Every statement comes into the project by an event."""
    origin: Origin = "file"
    seems_negated: bool = False
    """What its file or the model suggests, until a curator says."""
    score: float | None = None
    rank: int | None = None
    predicted: bool = False
    """These three are what the model said of it at the first verdict. A rank counts from 1."""
    evidence: tuple[Span, ...] = ()
    subject_mentions: tuple[str, ...] = ()
    object_mentions: tuple[str, ...] = ()
    """The ids of the mentions that each end rests on, and follows."""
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
    def is_worked_on(self) -> bool:
        """It is more than a file's suggestion."""
        return self.present and bool(
            self.origin != "file" or self.event or self.flagged or self.comment
        )

    @property
    def unchecked(self) -> bool:
        """A rule decided it, and nobody has looked."""
        return self.how in UNSEEN

    @property
    def opinion(self) -> Opinion:
        """Its decision, as one side of a disagreement."""
        negated = (("negated", True),) if self.negated else ()
        return Opinion(self.curator, self.status, (), self.time, self.event, negated)

    @property
    def typed_ids(self) -> tuple[tuple[str, str], tuple[str, str]]:
        """The subject and the object, each after its type."""
        return (self.subject_type, self.subject), (self.object_type, self.object)

    @property
    def ends(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """The subject and the object, each with the ids of its mentions."""
        return (self.subject, self.subject_mentions), (self.object, self.object_mentions)


class Candidate(NamedTuple):
    """A statement that a model puts forward."""

    relation: str
    subject_type: str
    subject: str
    object_type: str
    object: str
    score: float
    predicted: bool
    negated: bool = False
    sentences: Sequence[Span] = ()
    """Those that could be its evidence, best first."""


def statement_id(document: str, relation: str, subject: str, object: str) -> str:
    """The same in every copy of a project."""
    return hashlib.sha256(to_json([document, relation, subject, object]).encode()).hexdigest()[:20]


def statement_states(
    project: Tables, ids: Iterable[str] | None = None
) -> dict[str, StatementState]:
    """Of all statements or of those named, absent ones included."""
    return _states(project, "id", ids)


def statements_of_documents(project: Tables, documents: Iterable[str]) -> dict[str, StatementState]:
    """By id, absent ones included."""
    return _states(project, "document", documents)


def has_statements(project: Tables) -> bool:
    return bool(project.rows("SELECT 1 FROM statements LIMIT 1"))


def insert_statements(project: Tables, states: Iterable[StatementState]) -> None:
    """As they are before any event."""
    names = StatementState._fields
    project.write(
        f"INSERT INTO statements ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})",
        (tuple(encoded(state._asdict()).values()) for state in states),
    )


def freeze_proposals(project: Tables, states: Iterable[StatementState]) -> None:
    """Keep what the model said of these, unless one has had a verdict, even an undone one."""
    project.write(
        "UPDATE statements SET score = ?, rank = ?, predicted = ? WHERE id = ? AND NOT EXISTS ("
        "SELECT 1 FROM changes JOIN edits ON edits.number = edit WHERE kind = 'statement' "
        "AND changes.subject = statements.number AND json_extract(after, '$.status') != 'open')",
        ((state.score, state.rank, state.predicted, state.id) for state in states),
    )


def store_candidates(project: Tables, by_document: Mapping[str, Sequence[Candidate]]) -> None:
    """Replace those of these documents, best first. They are no deeds, so nothing is logged."""
    project.write(
        "INSERT OR REPLACE INTO candidates SELECT number, ? FROM documents WHERE id = ?",
        ((to_json(candidates), id) for id, candidates in by_document.items()),
    )


def stored_candidates(project: Tables, documents: Iterable[str]) -> dict[str, list[Candidate]]:
    """For those of the documents that have had any stored."""
    rows = project.rows(
        f"SELECT id, listed FROM candidates JOIN documents ON number = document "
        f"WHERE id {AMONG_TEXTS}",
        text_list(documents),
    )
    with project.decoding("a list of proposed statements"):
        return {id: list(map(Candidate._make, json.loads(listed))) for id, listed in rows}


def forget_candidates(project: Tables) -> None:
    project.write("DELETE FROM candidates", [()])


def decoded_statement(columns: Mapping[str, Any]) -> dict[str, Any]:
    """`decoded`, where a status is a statement's and not a mention's."""
    status = {name: value for name, value in columns.items() if name == "status"}
    if status.get("status", "open") not in get_args(StatementStatus):
        raise ValueError("it is no status")
    return decoded({name: columns[name] for name in columns if name != "status"}) | status


def _states(project: Tables, column: str, among: Iterable[str] | None) -> dict[str, StatementState]:
    where, wanted = ("1", []) if among is None else (f"{column} {AMONG_TEXTS}", [text_list(among)])
    columns = ", ".join(StatementState._fields)
    with project.reading() as db, project.decoding("a statement"):
        rows = db.query(f"SELECT {columns} FROM statements WHERE {where} ORDER BY number", wanted)
        return {row["id"]: StatementState(**decoded_statement(row)) for row in rows}

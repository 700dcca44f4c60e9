"""Statements imported as reference answers. Only the report reads them."""

from __future__ import annotations

import uuid
from collections.abc import Mapping, Sequence

from curator_app.corpus.model import Statement
from curator_app.corpus.statements import plain_name
from curator_app.files.text import counted
from curator_app.project.decisions.revising import revise
from curator_app.project.storage.revisions import revisions_of
from curator_app.project.storage.store import Store

_ACTION = "reference-statements"


def reference_statements(project: Store) -> dict[str, list[Statement]]:
    """By document, as last imported."""
    return {
        document: [Statement(*fields) for fields in listed]
        for revisions in revisions_of(project, _ACTION).values()
        for document, listed in revisions.standing[-1].value.items()
    }


def keep_references(
    project: Store,
    by_document: Mapping[str, Sequence[Statement]],
    *,
    with_last: bool,
    undoable: bool,
) -> int:
    """Returns how many there are in the documents for which they are news."""
    held, news = reference_statements(project), {}
    for document, statements in by_document.items():
        listed = [
            (plain_name(s.relation), s.subject, s.object, s.subject_type, s.object_type, s.negated)
            for s in statements
        ]
        if [Statement(*fields) for fields in listed] != held.get(document):
            news[document] = listed
    if count := sum(map(len, news.values())):
        summary = f"Imported {counted(count, 'reference statement')}"
        name = str(uuid.uuid4())
        revise(project, _ACTION, name, news, summary, with_last=with_last, undoable=undoable)
    return count

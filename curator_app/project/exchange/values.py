"""The distinct values of a project's sheets, each with what is decided and proposed for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from curator_app.linking.method import Ranking
from curator_app.project.exchange.exporting.documents import ConceptLookup
from curator_app.project.ontologies.id_checks import id_problems
from curator_app.project.storage.mentions import MentionState, count_mentions
from curator_app.project.storage.rankings import frozen_rankings, stored_rankings
from curator_app.project.storage.sheet_rows import sheet_documents
from curator_app.project.storage.store import Store


def sheet_values(project: Store) -> dict[tuple[str, str], list[MentionState]]:
    """By text and type: its value in each column and sheet, and the cells that were set apart."""
    in_sheets = sheet_documents(project)
    values: dict[tuple[str, str], list[MentionState]] = {}
    for state in project.mentions() if in_sheets else ():
        if state.document in in_sheets:
            values.setdefault((state.text, state.type), []).append(state)
    return values


def usual_state(states: Sequence[MentionState]) -> MentionState:
    """One that stands for a value: open while any of its rows is, or else as most are decided."""
    rows: Counter[object] = Counter()
    for state in states:
        rows[state.verdict] += state.rows
    return max(states, key=lambda state: (not state.decided, rows[state.verdict], state.rows))


def value_records(project: Store) -> list[dict[str, Any]]:
    """One for each text and type, in the order in which the sheets first have them."""
    values = [(usual_state(states), states) for states in sheet_values(project).values()]
    shown = stored_rankings(project, (usual.id for usual, _ in values))
    shown |= frozen_rankings(project, (usual.id for usual, _ in values if usual.decided))
    concepts, problems = ConceptLookup(project), id_problems(project)
    return [
        {
            "value": usual.text,
            "type": usual.type,
            "words": usual.text if usual.words is None else usual.words,
            "leftover": usual.leftover,
            "rows": count_mentions(states),
            "open": count_mentions(state for state in states if not state.decided),
            "apart": count_mentions(s for s in states if s.decided and s.verdict != usual.verdict),
            "status": usual.status,
            "concepts": list(usual.concepts),
            "labels": [concepts.of(link).label for link in usual.links],
            "match": usual.links[0].match if usual.links else None,
            "how": usual.how or None,
            "curator": usual.curator if usual.decided else None,
            "disputed": any(state.disputes for state in states),
            "flagged": any(state.flagged for state in states),
            "comment": usual.comment,
            "given": list(usual.given),
            "problems": [
                p._asdict()
                for p in dict.fromkeys(p for s in states for p in problems.get(s.id, ()))
            ],
            **(shown[usual.id].ranking if usual.id in shown else Ranking()).as_json(),
        }
        for usual, states in values
    ]

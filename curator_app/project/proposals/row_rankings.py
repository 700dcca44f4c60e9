"""Ranking a sheet's values in their rows, whose other cells may change the answer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from curator_app.corpus.model import Mention
from curator_app.corpus.sheets.model import Cell, place_of, spans_in
from curator_app.linking.method import Method, Ranking
from curator_app.linking.sheet_values import value_document
from curator_app.progress import Progress
from curator_app.project.storage.apart import set_apart
from curator_app.project.storage.cells import values_by_row
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.sheet_rows import table_rows
from curator_app.project.storage.store import Store

ROWS_IN_A_BATCH = 20_000


def ranked_values(
    project: Store, method: Method, values: Sequence[MentionState], k: int, progress: Progress
) -> Iterator[tuple[MentionState, Ranking]]:
    """A value gets the answer of most of its rows. Those with another answer are set apart."""
    alone = method.rank_all((value_document(v.type, v.text) for v in values), k, progress)
    answers: dict[str, dict[tuple[str, ...], list[tuple[Cell, Ranking]]]] = defaultdict(dict)
    for value, cell, ranking in _in_rows(project, method, values, k, progress):
        answers[value.id].setdefault(ranking.predicted, []).append((cell, ranking))
    own, differing = {}, {}
    for value, (plain,) in zip(values, alone, strict=True):
        usual, *others = sorted(answers[value.id].values(), key=len, reverse=True)
        is_plain = any(ranking == plain for _, ranking in usual)
        own[value.id] = plain if is_plain else usual[0][1]
        if others:
            differing[value.id] = {cell: ranking for cells in others for cell, ranking in cells}
    for (id, cell), mention in set_apart(project, differing).items():
        own[mention] = differing[id][cell]
    return ((state, own[state.id]) for state in project.mentions(own))


def _in_rows(
    project: Store, method: Method, values: Sequence[MentionState], k: int, progress: Progress
) -> Iterator[tuple[MentionState, Cell, Ranking]]:
    by_row = values_by_row(project, values)
    tables = dict.fromkeys(value.document for value in values)
    rows = (row for table in tables for row in table_rows(project, table) if row.id in by_row)
    while batch := [
        replace(
            row,
            mentions=tuple(
                Mention(spans_in(row.text, v.column_number, offset, v.text), v.text, v.type)
                for v, offset in by_row[row.id]
            ),
        )
        for row in islice(rows, ROWS_IN_A_BATCH)
    ]:
        for row, rankings in zip(batch, method.rank_all(batch, k, progress), strict=True):
            number = place_of(row.id)[1]
            for (value, offset), ranking in zip(by_row[row.id], rankings, strict=True):
                yield value, (number, offset), ranking

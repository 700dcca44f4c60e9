"""Deciding some of a value's cells otherwise than the rest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from curator_app.corpus.sheets.model import Cell
from curator_app.project.decisions.differences import Edit
from curator_app.project.decisions.log import ActionResult
from curator_app.project.storage.apart import set_apart
from curator_app.project.storage.cells import cells_of
from curator_app.project.storage.mentions import MentionState, Standing, standing_of, with_standing
from curator_app.project.storage.store import Store


def set_cell_apart(project: Store, value: MentionState, cell: Cell) -> ActionResult:
    """No step of undo, since it decides nothing. The new mention is listed first."""
    (id,) = set_apart(project, {value.id: [cell]}).values()
    mention, rest = project.mentions([id, value.id])
    before = {id: mention._replace(present=False), value.id: value}
    return ActionResult("", before, {id: mention, value.id: rest._replace(present=rest.rows > 0)})


def cell_edits(
    project: Store,
    of_values: Mapping[str, Standing],
    of_cells: Mapping[str, Mapping[Cell, Standing]],
) -> Iterator[Edit]:
    """The edits that give these values, and these of their cells, a standing.

    A value takes that of most of its cells, and the others are set apart.
    """
    standings = dict(of_values)
    apart: dict[str, dict[Cell, Standing]] = {}
    held = cells_of(project, of_cells)
    for value in project.mentions(of_cells):
        otherwise, wanted = of_values.get(value.id, standing_of(value)), of_cells[value.id]
        alike: dict[Standing, list[Cell]] = {otherwise: []}
        for cell in held[value.id]:
            alike.setdefault(wanted.get(cell, otherwise), []).append(cell)
        standings[value.id] = usual = max(alike, key=lambda standing: len(alike[standing]))
        del alike[usual]
        apart[value.id] = {cell: standing for standing, cells in alike.items() for cell in cells}
    for (id, cell), mention in set_apart(project, apart).items():
        standings[mention] = apart[id][cell]
    for state in project.mentions(standings):
        yield state, with_standing([state], standings[state.id])[0]

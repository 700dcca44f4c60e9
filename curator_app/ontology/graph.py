"""Rows grouped by a key (compressed sparse rows), and walks over a hierarchy held that way."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[Any]


def group_starts(keys: Integers, groups: int) -> Integers:
    """Where each group begins once `keys` are sorted, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=groups))]).astype(np.int32)


def grouped(keys: Integers, values: Integers, groups: int) -> tuple[Integers, Integers]:
    """Where each group begins, and `values` in the order of their keys."""
    return group_starts(keys, groups), values[np.argsort(keys, kind="stable")].astype(np.int32)


def group_of_each(starts: Integers) -> Integers:
    """The group of each position: the reverse of `group_starts`."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def members(starts: Integers, groups: Integers) -> Integers:
    """The positions of all members of `groups`, group after group."""
    first = starts[groups].astype(np.int64)
    sizes = starts[groups + 1] - first
    shifts: Integers = np.repeat(first - (np.cumsum(sizes) - sizes), sizes)
    return shifts + np.arange(len(shifts))


def steps_from(origins: Integers, starts: Integers, targets: Integers) -> Integers:
    """The fewest steps from any of `origins` to each row, or -1."""
    steps = np.full(len(starts) - 1, -1, np.int32)
    frontier, step = origins, 0
    while len(frontier):
        steps[frontier] = step
        reached = targets[members(starts, frontier)]
        frontier, step = np.unique(reached[steps[reached] < 0]), step + 1
    return steps


def bridged_edges(
    starts: Integers, targets: Integers, kept: NDArray[np.bool_]
) -> tuple[Integers, Integers]:
    """(child, parent) from each kept row to its nearest kept ancestors, past any other rows."""
    children = parents = np.flatnonzero(kept)
    found = [np.empty((0, 2), np.intp)]
    while len(children):
        children = np.repeat(children, starts[parents + 1] - starts[parents])
        edges = _distinct(np.column_stack([children, targets[members(starts, parents)]]))
        found.append(edges[kept[edges[:, 1]]])
        children, parents = edges[~kept[edges[:, 1]]].T
    edges = _distinct(np.concatenate(found))
    return edges[:, 0], edges[:, 1]


def _distinct(edges: Integers) -> Integers:
    return edges[np.sort(np.unique(edges, axis=0, return_index=True)[1])]


def cycle_closing_edges(children: Integers, parents: Integers, rows: int) -> list[int]:
    """Edges without which the hierarchy has no cycle."""
    starts, edges = grouped(children, np.arange(len(children)), rows)
    tangled = _in_or_below_cycles(children, parents, rows)
    unvisited = set(tangled)
    closing = []
    for origin in tangled:
        if origin not in unvisited:
            continue
        unvisited.remove(origin)
        path = {origin: iter(edges[starts[origin] : starts[origin + 1]].tolist())}
        while path:
            edge = next(path[next(reversed(path))], None)
            if edge is None:
                path.popitem()
            elif (parent := int(parents[edge])) in path:
                closing.append(edge)
            elif parent in unvisited:
                unvisited.remove(parent)
                path[parent] = iter(edges[starts[parent] : starts[parent + 1]].tolist())
    return closing


def _in_or_below_cycles(children: Integers, parents: Integers, rows: int) -> list[int]:
    starts, targets = grouped(parents, children, rows)
    waiting = np.bincount(children, minlength=rows)
    frontier = np.flatnonzero(waiting == 0)
    while len(frontier):
        reached, times = np.unique(targets[members(starts, frontier)], return_counts=True)
        waiting[reached] -= times
        frontier = reached[waiting[reached] == 0]
    return [int(row) for row in np.flatnonzero(waiting)]

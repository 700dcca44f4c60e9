"""Turning a reader's draft into the arrays of an index, and cutting a part out of an index."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curator_app.ontology import graph
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.building.imported import imported_terms
from curator_app.ontology.concept import NameKind
from curator_app.ontology.graph import Integers
from curator_app.ontology.ids import TAXON
from curator_app.ontology.strings import Arrays, StringLookup, StringTable
from curator_app.progress import Progress

MOST_PREFIXES = 50
MOST_SUCCESSOR_STEPS = 200  # or a long chain of replacements would take quadratic time


def index_arrays(draft: Draft, progress: Progress) -> tuple[Arrays, dict[str, Any]]:
    """The arrays and the description of the live concepts, in the order of the file."""
    task = "Indexing the ontology"
    progress(task, 0, 4)
    all_ids = list(draft.numbers)
    _retire_by_label(draft, all_ids)
    live = _live_numbers(draft)
    row_of = np.full(len(all_ids), -1, np.int32)
    row_of[live] = np.arange(len(live))
    ids = [all_ids[number] for number in live.tolist()]
    arrays = _id_arrays(ids)
    progress(task, 1, 4)
    arrays |= _name_arrays(draft, row_of, ids)
    progress(task, 2, 4)
    arrays |= _hierarchy_arrays(*_sound_edges(draft, row_of, all_ids), len(ids))
    progress(task, 3, 4)
    arrays |= _former_id_arrays(draft, row_of)
    for table, texts in (("definitions", draft.definitions), ("authorities", draft.authorities)):
        by_row = (texts.get(number, "") for number in live.tolist())
        arrays |= StringTable.from_strings(by_row).to_arrays(table)
    rank_codes = np.zeros(len(all_ids), np.uint8)
    rank_codes[np.asarray(draft.ranked)] = draft.rank_codes
    arrays["rank_codes"] = rank_codes[live]
    gene_taxa = np.zeros(len(all_ids), np.int32)
    gene_taxa[np.asarray(draft.genes)] = draft.gene_taxa
    arrays["gene_taxa"] = gene_taxa[live]
    arrays["imported"] = imported_terms(draft)[live]
    arrays["taxa"] = np.fromiter((id.startswith(f"{TAXON}:") for id in ids), bool, len(ids))
    if "species" in draft.rank_names:
        arrays["taxa"] |= arrays["rank_codes"] > 0
    description = {
        "name": draft.name,
        "version": draft.version,
        "id column": draft.id_column,
        "ranks": list(draft.rank_names),
        "organisms": list(draft.organisms.items()),
        "prefixes": _commonest_prefixes(chain(ids, draft.aliases)),
    }
    progress(task, 4, 4)
    return arrays, description


def part_arrays(whole: Arrays, kept: NDArray[np.bool_], *, bridge: bool = False) -> Arrays:
    """The index of the `kept` rows.

    A link to another row is dropped or, with `bridge`, leads on to the nearest kept ancestors.
    """
    rows = np.flatnonzero(kept)
    new_row = (np.cumsum(kept) - 1).astype(np.int32)
    part = whole | _id_arrays(StringTable.from_arrays(whole, "ids").take(rows))
    names = graph.members(whole["name_starts"], rows)
    for table, positions in (("names", names), ("definitions", rows), ("authorities", rows)):
        texts = StringTable.from_arrays(whole, table).take(positions)
        part |= StringTable.from_strings(texts).to_arrays(table)
    part["name_rows"] = new_row[whole["name_rows"][names]]
    part["name_starts"] = graph.group_starts(part["name_rows"], len(rows))
    part["name_kinds"] = whole["name_kinds"][names]
    part |= {name: whole[name][rows] for name in ("rank_codes", "gene_taxa", "imported", "taxa")}

    children, parents = graph.group_of_each(whole["parent_starts"]), whole["parent_targets"]
    if bridge:
        children, parents = graph.bridged_edges(whole["parent_starts"], parents, kept)
    inside = kept[children] & kept[parents]
    part |= _hierarchy_arrays(new_row[children[inside]], new_row[parents[inside]], len(rows))

    former, successors = graph.group_of_each(whole["successor_starts"]), whole["successor_rows"]
    inside = kept[successors]
    part["successor_starts"] = graph.group_starts(former[inside], len(whole["former_obsolete"]))
    part["successor_rows"] = new_row[successors[inside]]
    part["successor_replaces"] = whole["successor_replaces"][inside]
    return part


def _retire_by_label(draft: Draft, all_ids: list[str]) -> None:
    """An obsolete term is cut from the hierarchy, so "obsolete pesticide" under a parent stays."""
    suspects = [draft.numbers[id] for id in draft.labelled_obsolete]
    placed = set()
    for edge in np.flatnonzero(np.isin(draft.edge_children, suspects)).tolist():
        parent = all_ids[draft.edge_parents[edge]]
        if parent not in draft.labelled_obsolete and "ObsoleteClass" not in parent:
            placed.add(all_ids[draft.edge_children[edge]])
    current = draft.file
    for concept_id, (file, line) in draft.labelled_obsolete.items():
        if concept_id not in placed:
            draft.file = file
            message = f"{concept_id} is read as obsolete, because its name says so"
            draft.warn("repaired", "obsolete by label", message, line)
            draft.add_obsolete(concept_id, [])
    draft.file = current


def _live_numbers(draft: Draft) -> Integers:
    defined = np.asarray(draft.defined)
    defined = defined[np.sort(np.unique(defined, return_index=True)[1])]
    obsolete = [draft.numbers[old] for old in draft.obsolete if old in draft.numbers]
    return defined[~np.isin(defined, obsolete)]


def _id_arrays(ids: list[str]) -> Arrays:
    table, lookup = StringTable.from_strings(ids), StringLookup.from_strings(ids)
    return table.to_arrays("ids") | lookup.to_arrays("ids")


def _commonest_prefixes(ids: Iterable[str]) -> list[str]:
    counts = Counter(text.partition(":")[0] for text in ids if ":" in text and "//" not in text)
    return [prefix for prefix, _ in counts.most_common(MOST_PREFIXES)]


def _name_arrays(draft: Draft, row_of: Integers, ids: list[str]) -> Arrays:
    rows = row_of[np.asarray(draft.name_owners)]
    nameless = np.flatnonzero(np.bincount(rows[rows >= 0], minlength=len(ids)) == 0)
    texts = draft.name_texts + [ids[row] for row in nameless]
    for row in nameless:
        draft.warn("repaired", "no name", f"{ids[row]} has no name, so its id stands for one")
    rows = np.concatenate([rows, nameless]).astype(np.int32)
    kinds = np.concatenate([draft.name_kinds, np.zeros(len(nameless))]).astype(np.uint8)

    order = np.lexsort((kinds, rows))
    order = order[rows[order] >= 0]
    order = order[_first_of_each(rows[order], np.fromiter(map(hash, texts), np.int64)[order])]
    starts = graph.group_starts(rows[order], len(ids))
    kinds = np.maximum(kinds[order], np.uint8(NameKind.SYNONYM))
    kinds[starts[:-1]] = NameKind.LABEL
    names = StringTable.from_strings(map(texts.__getitem__, order.data)).to_arrays("names")
    return names | {"name_rows": rows[order], "name_starts": starts, "name_kinds": kinds}


def _first_of_each(left: Integers, right: Integers) -> Integers:
    """The position at which each distinct pair first occurs, in rising order."""
    order = np.lexsort((right, left))
    is_first = np.ones(len(order), bool)
    is_first[1:] = (np.diff(left[order]) != 0) | (np.diff(right[order]) != 0)
    return np.sort(order[is_first])


def _sound_edges(draft: Draft, row_of: Integers, all_ids: list[str]) -> tuple[Integers, Integers]:
    """(children, parents) with no repeats, no cycles and no parent that is not there."""
    child_numbers, parent_numbers = np.asarray(draft.edge_children), np.asarray(draft.edge_parents)
    children, parents = row_of[child_numbers], row_of[parent_numbers]

    def drop(edge: int, fault: str) -> None:
        child, parent = all_ids[child_numbers[edge]], all_ids[parent_numbers[edge]]
        message = f"{child} has the parent {parent}, which {fault}; the link is left out"
        draft.file, line = draft.place_of_edge(edge)
        draft.warn("set aside", fault, message, line)

    for edge in np.flatnonzero((children >= 0) & (parents < 0)).tolist():
        parent_id = all_ids[parent_numbers[edge]]
        rows = _successor_rows(draft, row_of, draft.aliases.get(parent_id, []))
        if rows:
            parents[edge] = rows[0]
        else:
            drop(edge, "is obsolete" if parent_id in draft.obsolete else "is not in the file")
    edges = _first_of_each(children, parents)
    edges = edges[(children[edges] >= 0) & (parents[edges] >= 0)]
    closing = graph.cycle_closing_edges(children[edges], parents[edges], len(row_of))
    for position in closing:
        drop(edges[position], "closes a cycle")
    edges = np.delete(edges, closing)
    return children[edges], parents[edges]


def _hierarchy_arrays(children: Integers, parents: Integers, rows: int) -> Arrays:
    parent_starts, parent_targets = graph.grouped(children, parents, rows)
    child_starts, child_targets = graph.grouped(parents, children, rows)
    roots = np.flatnonzero(np.diff(parent_starts) == 0)
    return {
        "parent_starts": parent_starts,
        "parent_targets": parent_targets,
        "child_starts": child_starts,
        "child_targets": child_targets,
        "depths": graph.steps_from(roots, child_starts, child_targets),
    }


def _former_id_arrays(draft: Draft, row_of: Integers) -> Arrays:
    """Alternative, merged and obsolete ids. A live id is never one, whoever else claims it."""
    former_ids, is_obsolete, successors = [], [], []
    replaces: list[bool] = []
    for former in dict.fromkeys(chain(draft.aliases, draft.obsolete)):
        if former in draft.numbers and row_of[draft.numbers[former]] >= 0:
            continue
        claimants = draft.aliases.get(former, [])
        merged = _successor_rows(draft, row_of, claimants)
        obsolete = not merged and not draft.obsolete.keys().isdisjoint([former, *claimants])
        former_ids.append(former)
        is_obsolete.append(obsolete)
        successors.append(merged or _successor_rows(draft, row_of, [former], draft.obsolete))
        replacing = merged or _successor_rows(draft, row_of, [former], draft.replaced_by)
        replaces += (replacing == [row] for row in successors[-1])
    return StringLookup.from_strings(former_ids).to_arrays("former") | {
        "former_obsolete": np.array(is_obsolete, bool),
        "successor_starts": np.cumsum([0, *map(len, successors)], dtype=np.int32),
        "successor_rows": np.fromiter(chain.from_iterable(successors), np.int32),
        "successor_replaces": np.array(replaces, bool),
    }


def _successor_rows(
    draft: Draft, row_of: Integers, ids: list[str], obsolete: Mapping[str, list[str]] = {}
) -> list[int]:
    """The live rows that `ids` lead to, through any chain of merges and `obsolete` terms."""
    seen: set[str] = set()
    waiting, rows = ids[::-1], []
    while waiting and len(seen) < MOST_SUCCESSOR_STEPS:
        if (current := waiting.pop()) in seen:
            continue
        seen.add(current)
        if current in draft.numbers and (row := int(row_of[draft.numbers[current]])) >= 0:
            rows.append(row)
        else:
            waiting += reversed([*draft.aliases.get(current, ()), *obsolete.get(current, ())])
    return rows

"""What is done and what is left: by type, curator and document, and the concepts in use."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import get_args

from curator_app.corpus.model import Status
from curator_app.corpus.sheets.model import place_of
from curator_app.project.decisions.shares import read_shares, value_of
from curator_app.project.storage.bindings import binding_for, bindings_for, list_bindings
from curator_app.project.storage.cells import Holders
from curator_app.project.storage.concepts import concepts_by_key
from curator_app.project.storage.documents import document_entries, excluded_papers
from curator_app.project.storage.events import events_in_force
from curator_app.project.storage.mentions import MentionState, count_mentions, tally
from curator_app.project.storage.sheet_rows import row_counts, table_ids
from curator_app.project.storage.sheets import present_sheets
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import to_json


@dataclass(frozen=True)
class TypeProgress:
    """How far the mentions of one type have come."""

    type: str
    ontologies: list[str]
    in_queue: bool
    """False for a type with no ontology, in a project that has one for another type."""
    mentions: int
    decided: int
    open: int
    statuses: dict[str, int]


@dataclass(frozen=True)
class CuratorProgress:
    """What one person has decided, and what is left of the share that they were given."""

    curator: str
    decided: int
    share: int
    open: int
    """Of the share. A mention of the overlap stays open for each until they have answered."""
    minutes: float
    last_active: str | None


@dataclass(frozen=True)
class DocumentProgress:
    """How far one document has come. All the rows of a sheet count as one."""

    document: str
    title: str
    rows: int | None
    """None unless it is a sheet, which `document` then names by its file."""
    assigned: list[str]
    finished: bool
    mentions: int
    decided: int
    open: int


@dataclass(frozen=True)
class ConceptUse:
    """How often a concept was accepted."""

    concept: str
    label: str
    ontology: str
    types: list[str]
    mentions: int
    documents: int


def progress_by_type(project: Store, states: Sequence[MentionState]) -> list[TypeProgress]:
    """The largest first, and last those that wait for an ontology."""
    bindings = list_bindings(project)
    by_type = defaultdict(list)
    for state in states:
        by_type[state.type].append(state)
    found = []
    for type, members in by_type.items():
        ontologies = [binding.name for binding in bindings_for(bindings, type)]
        statuses = tally((state.status, state) for state in members)
        found.append(
            TypeProgress(
                type,
                ontologies,
                in_queue=bool(ontologies or not bindings),
                mentions=statuses.total(),
                decided=statuses.total() - statuses["open"],
                open=statuses["open"],
                statuses={status: statuses[status] for status in get_args(Status)},
            )
        )
    return sorted(found, key=lambda each: (not each.in_queue, -each.mentions, each.type))


def count_open_groups(project: Store, states: Sequence[MentionState]) -> int:
    """The decisions still to make. Types that prefer the same ontology share their groups."""
    bindings = list_bindings(project)
    scope = cache(lambda type: each.id if (each := binding_for(bindings, type)) else type)
    return len({(scope(state.type), state.meaning) for state in states if not state.decided})


def progress_by_curator(
    project: Store, states: Sequence[MentionState], times: Mapping[str, tuple[float, str]]
) -> list[CuratorProgress]:
    """In order of name. `times` has each one's minutes at work, and when they last worked."""
    shares, kept_answers = read_shares(project), _curators_who_answered(project)
    decided: Counter[str] = Counter()
    share: Counter[str] = Counter()
    left: Counter[str] = Counter()
    for state in states:
        given_to = shares.of(state)
        answered = {opinion.curator for opinion in state.disputes if opinion.status != "open"}
        if state.decided and state.how != "imported":
            answered.add(state.curator)
        if kept_answers:
            unit = to_json(value_of(state)) if state.document in shares.rows else state.id
            answered.update(kept_answers.get(unit, ()))
        for name in answered:
            decided[name] += state.rows
        for name in given_to:
            share[name] += state.rows
            left[name] += state.rows * (name not in answered if given_to[1:] else not state.decided)
    return [
        CuratorProgress(name, decided[name], share[name], left[name], *times.get(name, (0, None)))
        for name in sorted({*decided, *shares.names}, key=lambda name: (name.casefold(), name))
    ]


def progress_by_document(project: Store, states: Sequence[MentionState]) -> list[DocumentProgress]:
    """In the order of import."""
    rows = row_counts(project)
    files = {table.id: name for name, tables in present_sheets(project) for table in tables}
    total = tally((state.document, state) for state in states)
    decided = tally((state.document, state) for state in states if state.decided)
    listed, tables = defaultdict(list), table_ids(project)
    excluded = excluded_papers(project)
    for entry in (entry for entry in document_entries(project) if entry.id not in excluded):
        file = files.get(entry.id) or files.get(place_of(entry.id)[0])
        if file or entry.id not in tables:
            listed[file or entry.id, file is not None].append(entry)
    found = []
    for (name, is_sheet), entries in listed.items():
        mentions, done = (sum(count[entry.id] for entry in entries) for count in (total, decided))
        found.append(
            DocumentProgress(
                name,
                "" if is_sheet else entries[0].citation.title,
                sum(n for table, n in rows.items() if files[table] == name) if is_sheet else None,
                sorted({curator for entry in entries for curator in entry.assigned}),
                mentions == done if is_sheet else entries[0].finished,
                mentions,
                done,
                mentions - done,
            )
        )
    return found


def commonest_concepts(project: Store, states: Sequence[MentionState]) -> list[ConceptUse]:
    """Every accepted concept, that with the most mentions first."""
    users = defaultdict(list)
    for state in states:
        for link in state.links:
            users[link.ontology, link.id].append(state)
    known, holders = concepts_by_key(project), Holders(project, (s for s in states if s.links))
    found = [
        ConceptUse(
            id,
            known[ontology, id].label if (ontology, id) in known else "",
            ontology,
            sorted({state.type for state in members}),
            count_mentions(members),
            len(holders.of(members)),
        )
        for (ontology, id), members in users.items()
    ]
    return sorted(found, key=lambda each: (-each.mentions, -each.documents, each.concept))


def _curators_who_answered(project: Store) -> dict[str, set[str]]:
    """By mention or sheet value. A mention names one curator, but a merge keeps all who agreed."""
    found = defaultdict(set)
    for merge in events_in_force(project, "merge"):
        for unit, curator, _ in merge.details.get("answers", ()):
            found[unit].add(curator)
    return found

"""What a curator does to whole documents. Each function is one transaction and one undo step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from curator_app.corpus.literature.paper_ids import PaperId, ids_of, parse_paper_ids
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.ontology.organisms import required_organism
from curator_app.project.decisions.log import (
    ActionResult,
    new_provenance,
    record,
    with_their_mentions,
)
from curator_app.project.storage.apart import take_rows_apart
from curator_app.project.storage.documents import DocumentState, citations, document_states
from curator_app.project.storage.sheet_rows import documents_or_rows, with_stored_rows
from curator_app.project.storage.store import Store


def remove_documents(project: Store, documents: Sequence[str]) -> ActionResult:
    """Their mentions and decisions go with them, and come back with an undo or a new import."""
    with project.transaction():
        summary = f"Removed {_named(present_documents(project, documents))}"
        states = present_documents(project, with_stored_rows(project, documents))
        edits = [(state, state._replace(present=False)) for state in states]
        result = record(project, new_provenance(project), "remove", summary, edits)
        return with_their_mentions(project, result, edits)


def finish_documents(
    project: Store, documents: Sequence[str], finished: bool = True
) -> ActionResult:
    """Say that they have been read through, so that what is not marked in them is no mention."""
    with project.transaction():
        states = [s for s in present_documents(project, documents) if s.finished != finished]
        edits = [(state, state._replace(finished=finished)) for state in states]
        named = _named(states)
        summary = f"Finished {named}" if finished else f"Marked {named} as unfinished"
        return record(project, new_provenance(project), "finish", summary, edits)


def set_organism(project: Store, documents: Sequence[str], species: str) -> ActionResult:
    """Say whose genes they are about, by a name or a taxon's id. An empty text takes that back."""
    organism = required_organism(species) if species.strip() else None
    taxon = organism.taxon if organism else 0
    with project.transaction():
        states = present_documents(project, documents)
        edits = [(s, s._replace(organism=taxon)) for s in states if s.organism != taxon]
        named = _named(states)
        summary = f"Set the organism of {named} to {organism.title}" if organism else ""
        summary = summary or f"Left the organism of {named} to Curator"
        return record(project, new_provenance(project), "organism", summary, edits)


def assign_documents(project: Store, curators: Mapping[str, Sequence[str]]) -> ActionResult:
    """Give each document to the curators named for it, in place of those who had it."""
    with project.transaction():
        states = present_documents(project, curators)
        edits = [(s, s._replace(assigned=tuple(dict.fromkeys(curators[s.id])))) for s in states]
        summary = f"Assigned {_named(states)}"
        return record(project, new_provenance(project), "assign", summary, edits)


def documents_named(project: Store, names: Iterable[str]) -> list[str]:
    """The ids of the documents that a user names by id, PMID, PMCID or DOI, in any spelling."""
    cited = citations(project)
    names = list(names)
    cited.update((row.id, row.citation) for row in documents_or_rows(project, names) if row.cells)
    if all(name in cited for name in names):
        return list(dict.fromkeys(names))
    known: dict[PaperId | str, list[str]] = {}
    for id, citation in cited.items():
        known.setdefault(id.casefold(), []).append(id)
        for key in ids_of(citation):
            known.setdefault(key, []).append(id)
    found = []
    for name in names:
        keys: list[PaperId | str] = [name.strip().casefold(), *parse_paper_ids(name)[0]]
        fitting = [name] if name in cited else next(filter(None, map(known.get, keys)), [])
        if len(fitting) > 1:
            raise CuratorError(f"{name} may be {' or '.join(fitting)}. Give one of these ids.")
        if not fitting:
            raise CuratorError(
                f"The project has no document {name}. `curator documents` lists them."
            )
        found += fitting
    return list(dict.fromkeys(found))


def present_documents(project: Store, ids: Iterable[str]) -> list[DocumentState]:
    """Raises `CuratorError` for an id that is unknown or removed. A sheet's row is stored now."""
    wanted = list(dict.fromkeys(ids))
    take_rows_apart(project, wanted)
    states = document_states(project, wanted)
    for id in wanted:
        if id not in states or not states[id].present:
            raise CuratorError(f"The project has no document {id}.")
    return [states[id] for id in wanted]


def _named(states: Sequence[DocumentState]) -> str:
    return f"the document {states[0].id}" if len(states) == 1 else counted(len(states), "document")

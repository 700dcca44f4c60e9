"""What a project holds, as the plain records that a script gets and `--json` prints."""

from __future__ import annotations

import json
from dataclasses import asdict
from operator import itemgetter
from typing import Any

from curator_app.collector import collector_paused
from curator_app.corpus.formats.jsonl import curated_line
from curator_app.project.decisions.documents import documents_named
from curator_app.project.decisions.history import whole_history
from curator_app.project.decisions.screening import screening_disagreements
from curator_app.project.exchange import merging
from curator_app.project.exchange.exporting import exported_documents
from curator_app.project.exchange.statement_records import disagreement_records, statement_steps
from curator_app.project.ontologies import releases
from curator_app.project.ontologies.bindings import bindings_for, list_bindings
from curator_app.project.ontologies.guidelines import Notes, guidelines
from curator_app.project.ontologies.term_requests import pending_terms
from curator_app.project.storage.cells import cell_mentions
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.store import Store

Record = dict[str, Any]

_PLACE = ("document", "spans", "text", "type")
ANSWER = ("curator", "status", "concepts")
_STATE = ("spans", "text", "type", "status", "concepts", "how", "rejected", "flagged", "comment")


def plain(record: Record) -> Record:
    """As it would come back from JSON: with lists for tuples, and text for keys."""
    return dict(json.loads(json.dumps(record)))


def fields(source: object, *names: str) -> Record:
    """Those attributes, as a record."""
    return plain({name: getattr(source, name) for name in names})


@collector_paused()
def mention_records(project: Store) -> list[Record]:
    """The lines of an export of everything as `jsonl`."""
    documents = exported_documents(project, project.mentions(), "jsonl", everything=True)
    return [
        curated_line(document, mention) for document in documents for mention in document.mentions
    ]


def history_records(project: Store, name: str) -> list[Record]:
    """Oldest first. What happened to the document itself has None as its `mention`."""
    # A removed document has a history too.
    (document,) = document_states(project, [name]) or documents_named(project, [name])
    records = []
    for event, description, state in whole_history(project, document):
        record = fields(event, "time", "curator", "action", "merged")
        record |= {"description": description, "document": document, "mention": state and state.id}
        if state is not None:
            record |= fields(state, *_STATE) | {"matches": [link.match for link in state.links]}
        records.append(record)
    return sorted(records + statement_steps(project, document), key=itemgetter("time"))


def ontology_records(project: Store) -> list[Record]:
    """`types` gives its place in each type's list, from 0; the type "" stands for all others."""
    bindings = list_bindings(project)
    return [
        {
            **fields(binding, "name", "version", "root", "own_terms", "ranks"),
            "types": {
                type: bindings_for(bindings, type).index(binding) for type, _ in binding.places
            },
            "file": str(binding.path),
        }
        for binding in bindings
    ]


def outdated_records(project: Store) -> list[Record]:
    """One for each mention and each concept of it that is gone or has a new id."""
    outdated = releases.outdated(project)
    concepts = {state.id: gone for state, gone in outdated}
    return [
        fields(state, *_PLACE) | fields(concept, "id", "fate", "successors")
        for state in cell_mentions(project, [state for state, _ in outdated])
        for concept in concepts[state.id]
    ]


def term_records(project: Store) -> list[Record]:
    """The requests that are open."""
    names = ("id", "label", "parent", "ontology", "curator", "definition")
    return [fields(term, *names) for term in pending_terms(project).values()]


def guidelines_record(project: Store) -> Record:
    """The page, and the notes on concepts."""
    notes = [
        {"id": concept.id, "label": concept.label, "text": said.text}
        for concept, said, _ in Notes(project).all
    ]
    return {"text": guidelines(project).text, "notes": notes}


def merge_record(project: Store, merged: merging.Merged) -> Record:
    """What a merge brought, the agreement, and each disagreement that now waits."""
    disagreements = [
        fields(state, *_PLACE)
        | {
            "ours": fields(state, *ANSWER),
            "theirs": fields(theirs, *ANSWER) | plain(dict(theirs.fields)),
        }
        for state in cell_mentions(project, merging.disagreements(project))
        for theirs in state.disputes
    ]
    return {
        **fields(merged, "documents", "mentions", "decisions", "statements"),
        **plain({**asdict(merged.agreement), "team": merged.team and asdict(merged.team)}),
        "disagreements": disagreements + disagreement_records(project),
        "screened": merged.screened,
        "screening_disagreements": [
            {
                "document": paper.id,
                "ours": fields(paper, "curator", "screening"),
                "theirs": {"curator": theirs.curator, "screening": theirs.status},
            }
            for paper in screening_disagreements(project)
            for theirs in paper.disputes
        ],
        "kept": [
            {kept.kind: kept.name, "removed_by": kept.event.curator, "time": kept.event.time}
            for kept in merged.kept
        ],
    }

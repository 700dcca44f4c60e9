"""A project's documents as a method sees them: with decisions, and nothing else, as answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from curator_app.corpus.model import Document, Mention
from curator_app.linking.sheet_values import field_document, value_document
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.ontologies.bindings import Binding, binding_for, list_bindings
from curator_app.project.storage.cells import cells_apart, shared_cells
from curator_app.project.storage.documents import stored_documents
from curator_app.project.storage.file.database import is_project
from curator_app.project.storage.mention_rows import present_mentions, present_values, value_ids
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.sheet_rows import table_ids
from curator_app.project.storage.store import Store


class ProjectDocument(NamedTuple):
    """A document as a method sees it, with the states that its mentions were made from."""

    document: Document
    states: tuple[MentionState, ...]
    """One for each of the document's mentions."""


def example_ids(project: Store) -> list[str]:
    """What `examples` can be asked for: the papers and stored rows, and then the values."""
    tables = table_ids(project)
    return [*(id for id in project.document_ids() if id not in tables), *value_ids(project)]


def open_mentions_of(project: Store, example: str) -> list[MentionState]:
    """Those of a document, or the value itself."""
    states = project.mentions_in(example) or present_values(project, [example])
    return [state for state in states if not state.decided and state.example == example]


def examples(
    project: Store,
    binding: Binding | None = None,
    ids: Iterable[str] | None = None,
    *,
    in_context: bool = False,
) -> list[ProjectDocument]:
    """All documents and values or those named, with the mentions that `binding` serves, or all.

    What was marked as not an entity stays for a binding's method to rank, but has no answer. With
    no binding the documents are a corpus, and it is left out. A value comes alone, or `in_context`
    with the cells that its rows have in common.
    """
    named, tables = None if ids is None else list(ids), table_ids(project)
    texts = [text for text in stored_documents(project, named) if text.id not in tables]
    if named is None:
        states = present_mentions(project)
    else:
        states = [state for text in texts for state in project.mentions_in(text.id)]
        alone = present_values(project, named) if tables else ()
        states = list({state.id: state for state in (*states, *alone)}.values())
    types = {state.type for state in states}
    if binding is not None:
        bindings = list_bindings(project)
        served = {type: binding_for(bindings, type) for type in types}
        types = {type for type, server in served.items() if server and server.id == binding.id}
    by_example = defaultdict(list)
    for state in sorted(states, key=lambda state: state.spans):
        if state.type in types and (binding or state.status != "not-an-entity"):
            by_example[state.example].append(state)
    apart = cells_apart(project) if tables else {}
    for value in (state for state in states if state.example == state.id in by_example):
        if value.words is None:
            context = shared_cells(project, value) if in_context else ""
            document = value_document(value.type, value.text, context)
        else:
            document = field_document(value.type, value.words, value.meaning_text)
        texts.append(replace(document, id=value.id))
        if value.decided and value.rows > len(apart.get(value.id, ())) > 0:
            by_example[value.id].append(value)  # or the few rows that differ would weigh as much
    return [
        ProjectDocument(
            replace(text, mentions=tuple(map(as_example, by_example[text.id]))),
            tuple(by_example[text.id]),
        )
        for text in texts
    ]


def as_example(state: MentionState) -> Mention:
    """An unchecked bulk accept is the method's own guess; learning it would inflate confidence.

    That a span is no mention says nothing about which concepts the ontology has.
    """
    if state.words is not None:
        state = state._replace(text=state.meaning_text, spans=((0, len(state.meaning_text)),))
    if state.status == "not-an-entity" or state.words == "":
        return Mention(state.spans, state.text, state.type)
    concepts = () if state.unchecked else state.concepts
    nothing_fits = state.status == "no-concept"
    return Mention(state.spans, state.text, state.type, concepts, nothing_fits, state.rejected)


def read_labelled(
    paths: Sequence[Path], *, notices: Notices | None = None, progress: Progress = silent
) -> list[Document]:
    """`read_documents`, but a path may also be a project or a table of mappings."""
    from curator_app.corpus import read_documents
    from curator_app.corpus.formats.mappings import mapping_documents, read_mappings

    projects = [path for path in paths if is_project(path)]
    tables = {
        path: read_mappings(path, notices or Notices()) for path in paths if path not in projects
    }
    corpora = [path for path, mappings in tables.items() if mappings is None]
    documents = []
    if corpora:
        documents = read_documents(corpora, notices=notices, progress=progress, keep_repeats=True)
    for path, mappings in tables.items():
        documents += mapping_documents(mappings, path) if mappings else ()
    for path in projects:
        with Store.read(path) as project:
            documents += [example.document for example in examples(project)]
    return documents

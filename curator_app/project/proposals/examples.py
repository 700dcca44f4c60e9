"""A project's documents as a method sees them: with decisions, and nothing else, as answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from curator_app.corpus.model import Document, Mention
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.ontologies.bindings import Binding, binding_for, list_bindings
from curator_app.project.storage.documents import stored_documents
from curator_app.project.storage.file.database import is_project
from curator_app.project.storage.mention_rows import present_mentions
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store


class ProjectDocument(NamedTuple):
    """A document as a method sees it, with the states that its mentions were made from."""

    document: Document
    states: tuple[MentionState, ...]
    """One for each of the document's mentions."""


def examples(
    project: Store, binding: Binding | None = None, documents: Iterable[str] | None = None
) -> list[ProjectDocument]:
    """All documents or those named, with the mentions that `binding` serves, or all mentions.

    What was marked as not an entity stays for a binding's method to rank, but has no answer. With
    no binding the documents are a corpus, and it is left out.
    """
    texts = stored_documents(project, documents)
    if documents is None:
        states = present_mentions(project)
    else:
        states = [state for each in texts for state in project.mentions_in(each.id)]
    types = {state.type for state in states}
    if binding is not None:
        bindings = list_bindings(project)
        served = {type: binding_for(bindings, type) for type in types}
        types = {type for type, server in served.items() if server and server.id == binding.id}
    by_document = defaultdict(list)
    for state in sorted(states, key=lambda state: state.spans):
        if state.type in types and (binding or state.status != "not-an-entity"):
            by_document[state.document].append(state)
    return [
        ProjectDocument(
            replace(each, mentions=tuple(map(as_example, by_document[each.id]))),
            tuple(by_document[each.id]),
        )
        for each in texts
    ]


def as_example(state: MentionState) -> Mention:
    """An unchecked bulk accept is the method's own guess; learning it would inflate confidence.

    That a span is no mention says nothing about which concepts the ontology has.
    """
    if state.status == "not-an-entity":
        return Mention(state.spans, state.text, state.type)
    concepts = () if state.unchecked else state.concepts
    nothing_fits = state.status == "no-concept"
    return Mention(state.spans, state.text, state.type, concepts, nothing_fits, state.rejected)


def read_labelled(
    paths: Sequence[Path], *, notices: Notices | None = None, progress: Progress = silent
) -> list[Document]:
    """`read_documents`, but a path may also be a project, whose decisions are its labels."""
    from curator_app.corpus import read_documents

    projects = [path for path in paths if is_project(path)]
    corpora = [path for path in paths if path not in projects]
    documents = []
    if corpora:
        documents = read_documents(corpora, notices=notices, progress=progress, keep_repeats=True)
    for path in projects:
        with Store.read(path) as project:
            documents += [example.document for example in examples(project)]
    return documents

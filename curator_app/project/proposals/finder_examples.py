"""What a finder learns from: a project's decisions and finished documents, and other corpora."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from curator_app.corpus.model import Curation, Document, Mention, Span, text_under
from curator_app.finding.finder import is_confirmed, is_refusal
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.storage.documents import excluded_papers, stored_documents
from curator_app.project.storage.file.database import is_project
from curator_app.project.storage.finds import first_spans
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store

_REFUSED, _CONFIRMED, _OPEN = Curation("not-an-entity"), Curation("accepted"), Curation("open")


def finder_examples(
    project: Store, wanted: Callable[[str], bool], documents: Iterable[str] | None = None
) -> list[Document]:
    """All documents or those named, with what a curator has shown of the `wanted` types."""
    stored = stored_documents(project, documents)
    ids = [document.id for document in stored]
    states, fixed = mentions_of_documents(project, ids), first_spans(project, ids)
    examples, excluded = [], excluded_papers(project)
    for document in stored:
        held = () if document.id in excluded else states[document.id]
        own = [state for state in held if state.present and wanted(state.type)]
        mentions = tuple(_shown(document, own, fixed))
        # A paper in which nothing was kept may be off the subject, and shows nothing of others.
        finished = _is_complete(document) and any(map(is_confirmed, mentions))
        examples.append(replace(document, mentions=mentions, finished=finished))
    return examples


def read_finder_examples(
    paths: Sequence[Path],
    wanted: Callable[[str], bool],
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[Document]:
    """From projects, and from corpora, in which every mention is taken to be marked.

    A path with no mention of the `wanted` types says nothing about them, and is left out.
    """
    from curator_app.corpus import read_documents

    examples = []
    for path in paths:
        if is_project(path):
            with Store.read(path) as project:
                read = finder_examples(project, wanted)
        else:
            corpus = read_documents([path], notices=notices, progress=progress)
            read = [corpus_example(document, wanted) for document in corpus]
        examples += read if any(document.mentions for document in read) else []
    return examples


def among(types: Sequence[str]) -> Callable[[str], bool]:
    """Wants these types, in any letter case; all, when there are none."""
    wanted = {type.casefold() for type in types}
    return lambda type: not wanted or type.casefold() in wanted


def corpus_example(document: Document, wanted: Callable[[str], bool]) -> Document:
    """An annotated document, as a finder learns from it."""
    mentions = tuple(
        replace(mention, curation=_REFUSED if is_refusal(mention) else None)
        for mention in document.mentions
        if wanted(mention.type)
    )
    annotated = replace(document, mentions=mentions, finished=True)
    return replace(annotated, finished=_is_complete(annotated))


def _is_complete(document: Document) -> bool:
    """A sheet's row, or a text that is only partly known, shows nothing of running text."""
    bare = any(mention.text == document.text.strip() for mention in document.mentions)
    return document.finished and not (document.cells or document.pieced or bare)


def _shown(
    document: Document, states: Iterable[MentionState], fixed: Mapping[str, tuple[Span, ...]]
) -> Iterator[Mention]:
    for state in states:
        if state.status == "not-an-entity":
            yield Mention(state.spans, state.text, state.type, curation=_REFUSED)
            continue
        first = fixed.get(state.id)
        looked_at = state.decided and not state.unchecked
        stands = document.finished and (state.decided or state.origin == "file")
        if stands or looked_at or first or state.origin == "curator":
            yield Mention(state.spans, state.text, state.type, curation=_CONFIRMED)
        elif document.finished:
            yield Mention(state.spans, state.text, state.type, curation=_OPEN)
        # A text that was too long is refused. One that was cut short may be right elsewhere.
        if first and not (state.start <= first[0][0] and first[-1][1] <= state.end):
            yield Mention(first, text_under(document.text, first), state.type, curation=_REFUSED)

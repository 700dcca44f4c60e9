"""Getting documents ready for a method: one ontology's types, its ids, or no answers at all."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from curator_app.corpus.model import Document, Mention
from curator_app.errors import CuratorError
from curator_app.ontology import Ontology


def select_types(documents: Sequence[Document], types: Sequence[str] | None) -> list[Document]:
    """Keep the mentions of `types`, in any letter case; keep all when there are no types."""
    if not types:
        return list(documents)
    wanted = {name.casefold() for name in types}
    present = {mention.type for document in documents for mention in document.mentions}
    if present and wanted.isdisjoint(name.casefold() for name in present):
        raise CuratorError(
            f"No mention has the type {' or '.join(types)}. "
            f"The documents have {', '.join(sorted(present))}."
        )
    return [
        _with(
            document,
            (mention for mention in document.mentions if mention.type.casefold() in wanted),
        )
        for document in documents
    ]


def resolve_concepts(documents: Iterable[Document], ontology: Ontology) -> list[Document]:
    """Turn bare, alternative and merged ids into primary ones. Unknown ids are kept."""

    def resolved(mention: Mention) -> Mention:
        return replace(
            mention, concepts=tuple(dict.fromkeys(map(ontology.curie, mention.concepts)))
        )

    return [_with(document, map(resolved, document.mentions)) for document in documents]


def without_answers(documents: Iterable[Document]) -> list[Document]:
    """Copies that cannot leak what the files said into a method's proposals."""
    return [
        _with(
            document,
            (Mention(mention.spans, mention.text, mention.type) for mention in document.mentions),
        )
        for document in documents
    ]


def _with(document: Document, mentions: Iterable[Mention]) -> Document:
    return replace(document, mentions=tuple(mentions))

"""Documents that come more than once under the same id."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from curator_app.corpus.losses import UniqueNames
from curator_app.corpus.model import Document
from curator_app.corpus.spans.anchoring import joined
from curator_app.corpus.statements import distinct
from curator_app.files.sources import Source
from curator_app.files.text import counted
from curator_app.notices import Notices


def without_repeats(
    found: Iterable[tuple[Source, Document]], notices: Notices, keep_repeats: bool
) -> list[Document]:
    """Join the copies of one text, and give another text under a used id a new one."""
    documents: list[Document] = []
    places: dict[tuple[str, str], int] = {}
    copies: dict[str, list[Document]] = {}
    names = UniqueNames()
    for source, document in found:
        place = places.setdefault((document.id, document.text), len(documents))
        if place == len(documents):
            name = names.take(document.id)
            if name != document.id:
                message = (
                    f"document {document.id} came before with another text; named this one {name}"
                )
                notices.repaired(message, source)
                document = replace(document, id=name)
            documents.append(document)
            continue
        first = documents[place]
        if keep_repeats and first.source == document.source:
            mentions = counted(len(document.mentions), "mention")
            notices.note(f"document {first.id} came before; counted its {mentions} again", source)
            documents.append(replace(document, id=first.id))
        elif first.mentions == document.mentions:
            copies.setdefault(source.name, []).append(document)
        else:
            documents[place] = _merged(first, document)
            message = (
                f"document {first.id} comes twice with different annotations; kept those of both"
            )
            if lost := _not_carried_over(first, document):
                message += f", but only the first copy's {lost}"
            notices.repaired(message, source)
    for file, copied in copies.items():
        mentions = counted(sum(len(document.mentions) for document in copied), "mention")
        more = f" and {counted(len(copied) - 1, 'other')}" if len(copied) > 1 else ""
        message = f"document {copied[0].id}{more} came before; counted the {mentions} once"
        notices.repaired(message, file)
    return documents


def _not_carried_over(first: Document, second: Document) -> str:
    shared = (kept for key, kept in second.extras.items() if key in first.extras)
    return ", ".join(what for kept in shared for what, count in kept["holds"].items() if count)


def _merged(first: Document, second: Document) -> Document:
    mentions = {(mention.spans, mention.type): mention for mention in first.mentions}
    for mention in second.mentions:
        # Ids within a format, such as T1, mean something else in the first copy.
        shared = first.extras.keys() & second.extras.keys()
        extras = {key: kept for key, kept in mention.extras.items() if key not in shared}
        mention, key = replace(mention, extras=extras), (mention.spans, mention.type)
        mentions[key] = joined(mentions[key], mention) if key in mentions else mention
    return replace(
        first,
        mentions=tuple(sorted(mentions.values(), key=lambda mention: mention.spans)),
        extras=second.extras | first.extras,
        statements=distinct([*first.statements, *second.statements]),
    )

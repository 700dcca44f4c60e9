"""Documents that come more than once under the same id."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from curator_app.corpus.claims import joined
from curator_app.corpus.losses import UniqueNames
from curator_app.corpus.model import Document
from curator_app.files.sources import Source
from curator_app.files.text import counted
from curator_app.notices import Notices


def without_repeats(
    found: Iterable[tuple[Source, Document]], notices: Notices, keep_repeats: bool
) -> list[Document]:
    """Join the copies of one text, and give another text under a used id a new one."""
    documents: list[Document] = []
    places: dict[tuple[str, str], int] = {}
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
        mentions = counted(len(document.mentions), "mention")
        if keep_repeats and first.source == document.source:
            notices.note(f"document {first.id} comes twice; its {mentions} count twice", source)
            documents.append(replace(document, id=first.id))
        elif first.mentions == document.mentions:
            notices.repaired(f"document {first.id} comes twice; its {mentions} count once", source)
        else:
            documents[place] = _merged(first, document)
            message = (
                f"document {first.id} comes twice with different annotations; kept those of both"
            )
            notices.repaired(message, source)
    return documents


def _merged(first: Document, second: Document) -> Document:
    mentions = {(each.spans, each.type): each for each in first.mentions}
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
    )

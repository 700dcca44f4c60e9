"""Writing a new concept id the way that its file spells the others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from curator_app.corpus.identifiers import GENE, MESH, TAXON, local_part, spells, vocabulary_of
from curator_app.corpus.model import Document, Mention

_NUMBERED = (TAXON.casefold(), GENE.casefold())
_BARE_NUMBER = "#"

Prefixes = dict[tuple[str, str], str]
"""For a mention type and a vocabulary, what a file puts before an id's local part."""


class IdSpellings:
    """Learns from the mention's own ids first, then from its document, then from all others."""

    def __init__(
        self, documents: Iterable[Document], read_ids: Callable[[Mention], Sequence[str]]
    ) -> None:
        self._read_ids = read_ids
        self._in_document: dict[str, Prefixes] = {}
        self._overall: Prefixes = {}
        for document in documents:
            prefixes = self._prefixes([*document.withheld, *document.mentions])
            self._in_document[document.id] = prefixes
            self._overall |= prefixes

    def spell(self, concept: str, mention: Mention, document: Document) -> str | None:
        """None where the file has no id of that vocabulary to go by."""
        if own := next(
            (spelling for spelling in self._read_ids(mention) if spells(spelling, concept)), None
        ):
            return own
        vocabulary = _vocabulary(concept)
        keys = [(mention.type, vocabulary)]
        keys += [(mention.type, _BARE_NUMBER)] if vocabulary in _NUMBERED else []
        scopes = (
            self._prefixes([mention]),
            self._in_document[document.id],
            self._overall,
        )
        found = (scope[key] for scope in scopes for key in keys if key in scope)
        prefix = next(found, None) if vocabulary_of(concept) else None
        return None if prefix is None else prefix + local_part(concept)

    def _prefixes(self, mentions: Iterable[Mention]) -> Prefixes:
        ids = dict.fromkeys(
            (mention.type, id) for mention in mentions for id in self._read_ids(mention)
        )
        return {(kind, _vocabulary(id)): id.removesuffix(local_part(id)) for kind, id in ids}


def _vocabulary(identifier: str) -> str:
    """The vocabulary that an id names, or else the one that its shape suggests."""
    if named := vocabulary_of(identifier):
        return named
    if identifier.isdigit():
        return _BARE_NUMBER
    return MESH.casefold() if identifier[:1] in ("C", "D") and identifier[1:].isdigit() else ""

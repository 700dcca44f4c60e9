"""Linking the fields of a sheet's columns without a project, each type by its own method."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from curator_app.corpus.model import Document, Mention
from curator_app.corpus.sheets.values import is_missing_value
from curator_app.linking.fields.division import Division, divide
from curator_app.linking.fields.field import Field
from curator_app.linking.method import MentionsToRank, Method, Ranking
from curator_app.linking.sheet_values import field_document
from curator_app.linking.text.spelling import singular_key
from curator_app.progress import Progress, silent


class FieldMethods(Method):
    """A cell that is a mention of several types is divided among them first."""

    def __init__(self, methods: Mapping[str, Method], fields: Mapping[str, Field]) -> None:
        first = next(iter(methods.values()))
        super().__init__(first.ontology, first.settings, first.context)
        self._methods, self._fields = methods, dict(fields)
        self._divided = cache(lambda text, types: divide(text, {t: self._fields[t] for t in types}))

    def remember(self, documents: Iterable[Document]) -> None:
        """Each method learns the answers that its own ontologies have."""
        labelled = [d for d in documents if any(mention.labelled for mention in d.mentions)]
        for type, field in self._fields.items():
            own = [_within(document, type, field) for document in labelled]
            self._methods[type].remember(own)
            mentions = (mention for document in own for mention in document.mentions)
            taught = {singular_key(m.text): m.concepts[0] for m in mentions if len(m.concepts) == 1}
            self._fields[type] = field.taught_with(taught)

    def refit(self, progress: Progress = silent) -> None:
        for method in self._methods.values():
            method.refit(progress)

    def words(self, row: Document, mention: Mention) -> str:
        """Those of a cell that belong to the mention's type."""
        division = self._division(row, mention)
        return division.parts[mention.type].words if division else mention.text

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_all([document], k)[0]

    def rank_batch(
        self, batch: Sequence[MentionsToRank], k: int = 10, progress: Progress = silent
    ) -> list[list[Ranking]]:
        asked: dict[str, list[MentionsToRank]] = {type: [] for type in self._methods}
        for row, numbers in batch:
            for number in numbers:
                asked[row.mentions[number].type].append(self._to_rank(row, number))
        ranked = {t: iter(self._methods[t].rank_batch(asked[t], k, progress)) for t in asked}
        return [[next(ranked[row.mentions[n].type])[0] for n in numbers] for row, numbers in batch]

    def _to_rank(self, row: Document, number: int) -> MentionsToRank:
        mention = row.mentions[number]
        if (division := self._division(row, mention)) is None:
            return row, [number]
        words = division.parts[mention.type].words
        return field_document(mention.type, words, division.ranked_for(mention.type)), [0]

    def _division(self, row: Document, mention: Mention) -> Division | None:
        types = tuple(other.type for other in row.mentions if other.spans == mention.spans)
        return (
            self._divided(mention.text, types)
            if types[1:] and not is_missing_value(mention.text)
            else None
        )


def _within(document: Document, type: str, field: Field) -> Document:
    def is_own(mention: Mention) -> bool:
        known = (id in ontology for id in mention.concepts for ontology in field.ontologies)
        return any(known) if mention.concepts else mention.type == type

    return replace(document, mentions=tuple(filter(is_own, document.mentions)))

"""What the systems that read only a mention's own words have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, ClassVar

from curator_app.linking.method import Context, Method, Proposal, Ranking, Settings
from curator_app.linking.text.preprocessing import NO_PREPROCESSING, Preprocessing

if TYPE_CHECKING:
    from curator_app.corpus.model import Document
    from curator_app.ontology import Ontology

TEXTS_PER_BATCH = 64  # each is scored against every name at once

LabelledText = tuple[str, tuple[str, ...]]


class TextLookup(Method):
    """Turns each mention into texts, looks each up, and answers once for each part."""

    published_preprocessing: ClassVar[Preprocessing] = NO_PREPROCESSING

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        self.preprocessing = settings.preprocessing or self.published_preprocessing
        self.allowed = ontology.rank_mask(settings.ranks)

    @abstractmethod
    def look_up(self, texts: Sequence[str], k: int) -> list[Ranking]:
        """One ranking for each text."""

    @abstractmethod
    def is_name(self, text: str) -> bool:
        """Whether the text is known as it stands, and so must not be split."""

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_some(document, range(len(document.mentions)), k)

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        wholes = whole_texts(document, self.preprocessing)
        split = self.preprocessing.queries(document)
        queries = [
            (wholes[at],) if len(split[at]) > 1 and self.is_name(wholes[at]) else split[at]
            for at in numbers
        ]
        texts = list(dict.fromkeys(chain.from_iterable(queries)))
        rankings: dict[str, Ranking] = {}
        for first in range(0, len(texts), TEXTS_PER_BATCH):
            batch = texts[first : first + TEXTS_PER_BATCH]
            rankings.update(zip(batch, self.look_up(batch, k), strict=True))
        return [_joined([rankings[text] for text in parts], k) for parts in queries]

    def may_propose(self, concept: str) -> bool:
        row = self.ontology.row(concept)
        return row is not None and (self.allowed is None or bool(self.allowed[row]))


def whole_texts(document: Document, preprocessing: Preprocessing) -> list[str]:
    """Each mention after every step but the splitting of composites."""
    return [preprocessing.clean(text) for text in preprocessing.spelt_out(document)]


def labelled_texts(
    document: Document, preprocessing: Preprocessing, ontology: Ontology
) -> list[LabelledText]:
    """The examples in a document, with those of their concepts that the ontology has."""
    if not any(mention.concepts for mention in document.mentions):
        return []
    return [
        (text, concepts)
        for text, mention in zip(
            whole_texts(document, preprocessing), document.mentions, strict=True
        )
        if (concepts := tuple(sorted(set(filter(None, map(ontology.resolve, mention.concepts))))))
    ]


def first_for_each_concept(proposals: Iterable[Proposal], k: int) -> tuple[Proposal, ...]:
    """Keep only the first proposal of each concept."""
    firsts: dict[str, Proposal] = {}
    for proposal in proposals:
        firsts.setdefault(proposal.id, proposal)
    return tuple(firsts.values())[:k]


def _joined(parts: Sequence[Ranking], k: int) -> Ranking:
    predicted = tuple(dict.fromkeys(chain.from_iterable(part.predicted for part in parts)))
    in_turn = chain.from_iterable(zip_longest(*(part.proposals for part in parts)))
    ordered = sorted(filter(None, in_turn), key=lambda proposal: proposal.id not in predicted)
    return Ranking(first_for_each_concept(ordered, k), predicted)

"""A mention with its answer and a method's, which is all that the measures read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from curator_app.corpus.model import Document
    from curator_app.ontology import Ontology

TrainingMention = tuple[str, frozenset[str]]
"""A labelled mention's text and its concepts."""


@dataclass(frozen=True)
class ScoredMention:
    """A mention's right concepts (`gold`) beside those that a method predicted and proposed."""

    document: str
    text: str
    gold: tuple[str, ...]
    predicted: tuple[str, ...]
    proposed: tuple[str, ...]
    confidence: float | None = None
    parts: tuple[tuple[str, ...], ...] = ()
    """The gold concepts of each part, where the mention is a composite."""
    seen_text: bool | None = None
    """Whether the method had an example with this text; None where that is unknown."""
    seen_concept: bool | None = None
    """Whether it had an example of each gold concept."""
    ontology: Ontology | None = field(default=None, compare=False)
    """The one searched. Without it there are no hierarchy scores and no BM25 protocol."""


def examples_in(documents: Iterable[Document]) -> list[TrainingMention]:
    """The text and concepts of each labelled mention."""
    return [
        (mention.text, frozenset(mention.concepts))
        for document in documents
        for mention in document.mentions
        if mention.labelled
    ]


def surface_form(text: str) -> str:
    """Texts that differ only in letter case or white space count as one."""
    return " ".join(text.casefold().split())


def ambiguous_texts(examples: Iterable[TrainingMention]) -> set[str]:
    """The texts that are labelled in more than one way."""
    first_answer: dict[str, frozenset[str]] = {}
    return {text for text, answer in examples if first_answer.setdefault(text, answer) != answer}


def mark_seen(
    mentions: Iterable[ScoredMention], training: Sequence[TrainingMention]
) -> list[ScoredMention]:
    """Say of each mention whether its text, and its concepts, occur in `training`."""
    forms = {surface_form(text) for text, _ in training}
    concepts = {concept for _, labelled in training for concept in labelled}
    return [
        replace(
            mention,
            seen_text=surface_form(mention.text) in forms,
            seen_concept=concepts.issuperset(mention.gold),
        )
        for mention in mentions
    ]

"""The interface that every finder has, and what goes in and out of it."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from curator_app.corpus.model import CONTENT, Document, Mention, SectionKind, Span
from curator_app.progress import Progress, silent, tracked

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

FinderName = Literal["learning", "dictionary"]
Lean = Literal["miss-less", "balanced", "fewer-false"]

LOWEST_SCORES: dict[Lean, float] = {"miss-less": 0.15, "balanced": 0.4, "fewer-false": 0.7}
LEAN_TITLES: dict[Lean, str] = {
    "miss-less": "Miss less",
    "balanced": "Balanced",
    "fewer-false": "Fewer false finds",
}
AUTOMATIC, NO_CLASS = "auto", "none"
UNNAMED_TYPE = "Entity"
SEVERAL_PAPERS = 3
"""How many papers it takes to show more than what holds for one text in one context."""

_TYPE_NAMES = {
    "disease": r"diseases?|disorders?|illness(es)?|diagnos[ei]s|syndromes?|mondo|doid",
    "species": r"species|organisms?|microorganisms?|tax(on|a|onomy)|bacteria|pathogens?",
    "chemical": r"chemicals?|drugs?|compounds?|metabolites?|medications?|chebi",
    "cell": r"cells?( types?)?$|cl",
    "anatomy": r"anatomy|anatomical|tissues?|organs?|body (site|part)s?|uberon",
    "gene": r"genes?|proteins?|hgnc|uniprot",
}
CLASS_NAMES = tuple(_TYPE_NAMES)
"""The shipped tagger's classes that a type can be. It learned its others only in passing."""
CLASS_TITLES = {
    AUTOMATIC: "Automatic",
    "disease": "Diseases",
    "species": "Species",
    "chemical": "Chemicals",
    "cell": "Cell types",
    "anatomy": "Anatomy",
    "gene": "Genes and proteins",
    NO_CLASS: "The ontology’s names",
}


@dataclass(frozen=True)
class FinderSettings:
    """A user's choices for finding one type."""

    method: FinderName = "learning"
    lean: Lean = "balanced"
    tagger_class: str = AUTOMATIC
    """One of the tagger's classes, `NO_CLASS`, or `AUTOMATIC` to have it worked out."""
    model: Path | None = None
    """A folder made by `curator train --method finder`, in place of the shipped tagger."""
    everywhere: bool = False
    """In a project, also search the documents that came with such mentions."""
    sections: tuple[SectionKind, ...] = CONTENT
    """The kinds of section that are searched."""


class ScoredSpan(NamedTuple):
    """A stretch of text that is found as a mention."""

    span: Span
    score: float | None
    """The chance that a curator would mark just this stretch; None from the dictionary."""


class Finder(ABC):
    """Learns from examples, and finds the mentions of one type in unmarked text.

    An example's mentions are all taken to be of that type. Only a `finished` example shows where
    there is no mention. Mentions that have a curation are a curator's work: `not-an-entity`
    refuses one, and `open` says nothing either way. Examples without any are an annotated corpus.
    """

    def __init__(
        self, ontology: Ontology, type: str, settings: FinderSettings, ranks: Iterable[str] = ()
    ) -> None:
        self.ontology = ontology
        self.type = type
        self.settings = settings
        self.ranks = tuple(ranks)
        self.tagger_class = NO_CLASS
        """The class of the tagger that it listens to."""

    def learn(self, examples: Iterable[Document], progress: Progress = silent) -> None:
        """Both the quick and the slow part of learning."""
        self.remember(examples)
        self.refit(progress)

    @abstractmethod
    def remember(self, examples: Iterable[Document]) -> None:
        """Take these examples in place of all earlier ones. Their texts count at once."""

    def refit(self, progress: Progress = silent) -> None:  # noqa: B027
        """Do the slow part of learning, if the finished examples have changed."""

    @abstractmethod
    def find(self, documents: Iterable[Document]) -> Iterator[list[ScoredSpan]]:
        """Each document's new mentions in reading order, as soon as that document is read.

        None overlaps another, or a mention that the document has already, unless the examples
        have shown that one mention may lie within another.
        """

    def marked(self, documents: Sequence[Document], progress: Progress = silent) -> list[Document]:
        """Copies with found mentions in place of their own. `finder_score` reads their scores."""
        bare = [replace(document, mentions=()) for document in documents]
        finds = self.find(tracked(bare, "Finding mentions", progress))
        return [
            replace(document, mentions=tuple(self._mention(document, scored) for scored in found))
            for document, found in zip(bare, finds, strict=True)
        ]

    def was_trained_on(self, document: Document) -> bool:
        """Whether its tagger learned from this text, so that a score on it would flatter."""
        return False

    def _mention(self, document: Document, found: ScoredSpan) -> Mention:
        text = document.text[slice(*found.span)]
        return Mention((found.span,), text, self.type, extras={"finder": found.score})


def finder_score(mention: Mention) -> float | None:
    """The score of a mention that `Finder.marked` made."""
    score: float | None = mention.extras["finder"]
    return score


def class_named(type: str) -> str | None:
    """The class that a type's name suggests: `disease` for "SpecificDisease"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", type).strip().lower()
    named = (name for name, known in _TYPE_NAMES.items() if re.search(rf"\b({known})\b", words))
    return next(named, None)


def is_refusal(mention: Mention) -> bool:
    """Whether a curator said that this is no entity."""
    return mention.curation is not None and mention.curation.status == "not-an-entity"


def is_confirmed(mention: Mention) -> bool:
    """Whether a curator, or a corpus, said that this is a mention."""
    return mention.curation is None or mention.curation.status in ("accepted", "no-concept")


def without_overlaps(spans: Iterable[Span], taken: Iterable[Span], length: int) -> list[Span]:
    """Of spans that overlap, the first given; and none that overlaps one already `taken`."""
    covered = bytearray(length)
    for start, end in taken:
        covered[start:end] = b"\1" * (end - start)
    kept = []
    for start, end in spans:
        if not any(covered[start:end]):
            covered[start:end] = b"\1" * (end - start)
            kept.append((start, end))
    return sorted(kept)

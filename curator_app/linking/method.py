"""The interface that every method has, and what goes in and out of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.notices import Notices
from curator_app.progress import Progress, silent, tracked

if TYPE_CHECKING:
    from curator_app.corpus.model import Document
    from curator_app.ontology import Ontology

BROADER = "broader concept"
"""The source of a proposal that is an ancestor of what the mention names: a broad match."""

Calibration = Literal["general", "project"]
MentionsToRank = tuple["Document", Sequence[int]]
"""A document, and the positions of those of its mentions that are wanted."""


@dataclass(frozen=True)
class Proposal:
    """A concept that a method puts forward for a mention."""

    id: str
    label: str
    matched: str
    """The concept's name, or the decided text, that came nearest to the mention."""
    score: float
    source: str = ""
    """The stage that put it forward, in a word or two."""
    reason: str = ""
    """Why it is proposed, in words for the curator."""


@dataclass(frozen=True)
class Ranking:
    """A method's proposals for one mention, best first, and its answer."""

    proposals: tuple[Proposal, ...] = ()
    predicted: tuple[str, ...] = ()
    """The method's answer: none, one or several ids, which lead the proposals."""
    confidence: float | None = None
    """The chance that `predicted` is exactly right; None where the method is not calibrated."""
    calibration: Calibration | None = None
    """What the confidence was calibrated on: other corpora, or the project's own decisions."""

    @classmethod
    def first_of(cls, proposals: Iterable[Proposal]) -> Ranking:
        """The ranking of a method that answers with its first proposal."""
        listed = tuple(proposals)
        return cls(listed, tuple(proposal.id for proposal in listed[:1]))

    def as_json(self) -> dict[str, Any]:
        return {
            "predicted": list(self.predicted),
            "confidence": self.confidence,
            "calibration": self.calibration,
            "proposals": [vars(proposal).copy() for proposal in self.proposals],
        }


@dataclass(frozen=True)
class Settings:
    """A user's choices for a method. Each method reads those that concern it."""

    model: Path | None = None
    """A folder made by `curator train`."""
    vectors: Path | None = None
    """A word2vec file."""
    encoder: Path | None = None
    """A sentence encoder's folder, in place of the shipped one."""
    preprocessing: Preprocessing | None = None
    """None leaves each method its own published steps."""
    ranks: tuple[str, ...] = ()
    """Propose only concepts of these ranks (species, genus); empty for all."""
    seed: int = 0
    rerank: bool = True
    """False keeps `combined` from asking the cross-encoder about close races."""


@dataclass
class Context:
    """Where a method reports to while it prepares its indexes and models."""

    progress: Progress = silent
    notices: Notices = field(default_factory=Notices)
    wait_for_embeddings: bool = True
    """False starts on the shipped encoder, and leaves a slower one's embeddings to `refit`."""
    cores: int = 1
    """How many cores a large batch may use."""


class Method(ABC):
    """Learns from examples and ranks the mentions of a document.

    Examples are documents whose labelled mentions hold the ontology's primary ids. Unlabelled
    mentions, and documents without labels, are the texts at hand.
    """

    name: ClassVar[str]

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        self.ontology = ontology
        self.settings = settings
        self.context = context
        self.examples: dict[tuple[str, str], Document] = {}

    @property
    def version(self) -> str:
        """Names the models in use; stored beside each frozen ranking."""
        return "1"

    def learn(self, documents: Iterable[Document], progress: Progress = silent) -> None:
        self.remember(documents)
        self.refit(progress)

    def remember(self, documents: Iterable[Document]) -> None:
        """Take these documents' answers in place of their earlier ones, at once.

        Passing a document again without an answer unlearns that answer.
        """
        for document in documents:
            self.examples[document_key(document)] = document

    def refit(self, progress: Progress = silent) -> None:  # noqa: B027
        """Do the slow part of learning, from everything remembered.

        `progress` is called often, and may itself call `remember` and `rank`.
        """

    @abstractmethod
    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        """One ranking for each of the document's mentions, never reading their concepts."""

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        """The rankings of the mentions at these positions, which a method may do more cheaply."""
        rankings = self.rank(document, k)
        return [rankings[number] for number in numbers]

    def rank_batch(
        self, batch: Sequence[MentionsToRank], k: int = 10, progress: Progress = silent
    ) -> list[list[Ranking]]:
        """`rank_some` for many documents, which a method may do together or on several cores."""
        return [self.rank_some(*asked, k) for asked in tracked(batch, "Ranking", progress)]

    def rank_all(
        self, documents: Iterable[Document], k: int = 10, progress: Progress = silent
    ) -> list[list[Ranking]]:
        """`rank` for each document, as one batch."""
        batch = [(document, range(len(document.mentions))) for document in documents]
        return self.rank_batch(batch, k, progress)


def document_key(document: Document) -> tuple[str, str]:
    """Two corpora may give one id to different texts."""
    return document.id, document.text

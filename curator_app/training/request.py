"""What `curator train` asks of a method's trainer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curator_app.corpus.model import Document
from curator_app.linking.method import Context, Settings
from curator_app.ontology import Ontology


@dataclass(frozen=True)
class TrainingSource:
    """An ontology, with the labelled documents and the number of its synonyms to learn from."""

    ontology: Ontology
    documents: Sequence[Document] = ()
    synonyms: int = 0
    field: str = ""
    values: Sequence[Document] = ()
    """A document for each labelled value. Any one of its concepts is a right answer."""


@dataclass(frozen=True)
class TrainingRequest:
    """A value of None leaves the choice to the trainer."""

    sources: Sequence[TrainingSource]
    out: Path
    base: str | None = None
    """A Hugging Face model, by name or folder."""
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    settings: Settings = field(default_factory=Settings)
    context: Context = field(default_factory=Context)
    layers: int | None = None
    """A cross-encoder keeps only the first so many of its base's layers."""
    hold_out: bool = False
    """A cross-encoder leaves out the texts on which the ranker is to weigh it."""

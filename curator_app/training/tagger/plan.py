"""What a tagger learns from, and the TOML file that lists it."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curator_app.corpus import Document, read_documents
from curator_app.errors import InputError
from curator_app.files.text import decode
from curator_app.finding.tagging.pieces import text_fingerprint
from curator_app.ontology import Ontology, open_ontology
from curator_app.progress import Progress, silent


@dataclass(frozen=True)
class TaggedCorpus:
    """Documents in which every mention of some types is marked."""

    documents: Sequence[Document]
    classes: Mapping[str, str]
    """The tagger's class for each type. The corpus says nothing about other classes."""
    side_classes: Mapping[str, str] = field(default_factory=dict)
    """The same, for types that are learned in passing: no sentence is chosen for their sake."""
    covers: Mapping[str, str] = field(default_factory=dict)
    """For a type with wider guidelines, the class that may or may not apply to its mentions."""
    excludes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a type, the classes that the corpus does not mark but that its mentions cannot be."""
    passes: float = 4
    """How often the sentences with the rarest mentions are read."""
    held_out: float = 0
    """The share of documents that the tagger never reads, to weigh its opinion on."""
    held_out_ids: Sequence[str] = ()
    """How the ids of further such documents begin, where an article comes as many passages."""

    def is_held_out(self, document: Document) -> bool:
        """Decided by the document alone, so that it is the same in every run."""
        if document.id.startswith(tuple(self.held_out_ids)):
            return True
        return int(text_fingerprint(document.text), 16) % 1000 < 1000 * self.held_out


@dataclass(frozen=True)
class StandIns:
    """An ontology whose names now and then take the place of a class's mentions."""

    ontology: Ontology
    tagger_class: str
    share: float
    prefix: str = ""
    ranks: Sequence[str] = ()
    common_names: bool = False
    lower_case: bool = False


@dataclass(frozen=True)
class TaggerPlan:
    """Everything that one tagger learns from."""

    corpora: Sequence[TaggedCorpus]
    stand_ins: Sequence[StandIns] = ()
    unlabelled: Sequence[Path] = ()
    """Articles that a run labels and learns from, if it goes on from an earlier tagger."""

    @property
    def classes(self) -> list[str]:
        """In the order of the tagger's outputs."""
        main = [name for corpus in self.corpora for name in corpus.classes.values()]
        side = [name for corpus in self.corpora for name in corpus.side_classes.values()]
        return list(dict.fromkeys(main + side))


def read_tagger_plan(path: Path, progress: Progress = silent) -> TaggerPlan:
    """Paths are relative to the plan, and may hold environment variables."""

    def located(name: str) -> Path:
        return path.parent / os.path.expandvars(name)

    def corpus(train: list[str], **rest: Any) -> TaggedCorpus:
        return TaggedCorpus(read_documents(list(map(located, train)), progress=progress), **rest)

    def stand_ins(ontology: str, root: str | None = None, **rest: Any) -> StandIns:
        return StandIns(open_ontology(located(ontology), root, progress=progress), **rest)

    try:
        tables = tomllib.loads(decode(path.read_bytes()))
        corpora = [corpus(**table) for table in tables.get("corpus", ())]
        names = [stand_ins(**table) for table in tables.get("stand_ins", ())]
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise InputError(
            path, f"is no plan for a tagger ({error}). See models/plans/tagger.toml for one."
        ) from error
    if not corpora:
        raise InputError(path, "lists no corpus. Start each with a line `[[corpus]]`.")
    return TaggerPlan(corpora, names, unlabelled_files(path))


def unlabelled_files(plan: Path) -> list[Path]:
    """Those that a plan lists above its tables."""
    names = tomllib.loads(decode(plan.read_bytes())).get("unlabelled", ())
    return [plan.parent / os.path.expandvars(name) for name in names]

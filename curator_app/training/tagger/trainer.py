"""What `curator train --method finder` does, from its files to the finished folder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from curator_app.corpus.model import Document
from curator_app.finding.finder import UNNAMED_TYPE, is_confirmed, is_refusal
from curator_app.progress import Progress, silent
from curator_app.training.libraries import require_train_extra
from curator_app.training.tagger.plan import TaggedCorpus, TaggerPlan

PIECES_PER_SENTENCE = 35


def plan_for(examples: Sequence[Document], types: Sequence[str] = ()) -> TaggerPlan:
    """Each of `types` is a class. Without any, all mentions are one. Only finished texts teach."""
    finished = [
        replace(document, mentions=tuple(m for m in document.mentions if not is_refusal(m)))
        for document in examples
        if document.finished and all(is_refusal(m) or is_confirmed(m) for m in document.mentions)
    ]
    spelt = {type.casefold(): type for type in types}
    present = sorted({mention.type for document in finished for mention in document.mentions})
    classes = {type: spelt.get(type.casefold(), UNNAMED_TYPE) for type in present}
    return TaggerPlan([TaggedCorpus(finished, classes)])


def train_finder(
    plan: TaggerPlan,
    folder: Path,
    base: str | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write the tagger into `folder`, and return a summary. None leaves a choice to the trainer."""
    require_train_extra()
    from curator_app.training.tagger.fitting import train_tagger

    if epochs:
        plan = replace(plan, corpora=[replace(corpus, passes=epochs) for corpus in plan.corpora])
    pieces = batch_size and batch_size * PIECES_PER_SENTENCE
    return train_tagger(plan, folder, base, learning_rate, pieces, seed, progress)

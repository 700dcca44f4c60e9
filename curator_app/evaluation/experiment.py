"""Running a method on labelled documents whose answers it cannot see."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from curator_app.errors import CuratorError
from curator_app.evaluation.scored import ScoredMention, examples_in, mark_seen
from curator_app.linking.examples import without_answers
from curator_app.linking.method import Context, Method, Settings, document_key
from curator_app.linking.methods import create_method
from curator_app.linking.text.preprocessing import Preprocessing

if TYPE_CHECKING:
    from curator_app.corpus.model import Document, Mention
    from curator_app.ontology import Ontology

PROPOSALS = 10

Restriction = Literal["train", "used"]


@dataclass(frozen=True)
class Experiment:
    """A method, an ontology, and the documents that it learns from and is scored on."""

    method: str
    ontology: Ontology
    scored: Sequence[Document]
    training: Sequence[Document] = ()
    settings: Settings = field(default_factory=Settings)
    folds: int | None = None
    """Cross-validate over the scored documents; `training` is added to every fold."""
    restriction: Restriction | None = None
    """Search only the concepts of the training part, or those used in either part."""


@dataclass(frozen=True)
class Outcome:
    """The scored mentions fold by fold, and what the method said of itself."""

    folds: list[list[ScoredMention]]
    version: str
    preprocessing: Preprocessing | None
    concepts_searched: list[int]

    @property
    def mentions(self) -> list[ScoredMention]:
        return [mention for fold in self.folds for mention in fold]


def run_experiment(experiment: Experiment, context: Context) -> Outcome:
    """Teach and score the method, once or fold by fold."""
    if not examples_in(experiment.scored):
        raise CuratorError(
            "No mention of the documents to score has a concept. Give labelled documents, "
            "or use `curator link` to get proposals for these."
        )
    folds, sizes = [], []
    for training, scored in splits(experiment):
        ontology = searched_ontology(experiment.ontology, experiment.restriction, training, scored)
        method = create_method(experiment.method, ontology, experiment.settings, context)
        folds.append(score_method(method, training, scored))
        sizes.append(len(ontology))
    preprocessing = getattr(method, "preprocessing", experiment.settings.preprocessing)
    return Outcome(folds, method.version, preprocessing, sizes)


def score_method(
    method: Method, training: Sequence[Document], scored: Sequence[Document]
) -> list[ScoredMention]:
    """Every labelled mention counts, even one whose concept the ontology lacks."""
    blind = without_answers(scored)
    known = set(map(document_key, training))
    at_hand = [document for document in blind if document_key(document) not in known]
    method.learn([*training, *at_hand], method.context.progress)
    rankings = method.rank_all(blind, PROPOSALS, method.context.progress)
    mentions = [
        ScoredMention(
            document.id,
            mention.text,
            mention.concepts,
            ranking.predicted,
            tuple(proposal.id for proposal in ranking.proposals),
            ranking.confidence,
            composite_parts(mention, method.ontology),
            ontology=method.ontology,
        )
        for document, ranked in zip(scored, rankings, strict=True)
        for mention, ranking in zip(document.mentions, ranked, strict=True)
        if mention.labelled
    ]
    return mark_seen(mentions, examples_in(training))


def composite_parts(mention: Mention, ontology: Ontology) -> tuple[tuple[str, ...], ...]:
    """PubTator joins a composite's parts with `|`, and the concepts of one part with `+`."""
    spelt = mention.extras.get("pubtator", {}).get("ids", "")
    if "|" not in spelt:
        return ()
    parts = (map(ontology.curie, re.findall(r"[^+,;\s]+", part)) for part in spelt.split("|"))
    kept = (tuple(concept for concept in part if concept in mention.concepts) for part in parts)
    listed = [part for part in kept if part]
    # An id that resolves otherwise in a part of the ontology must still be found.
    listed += [(id,) for id in mention.concepts if not any(id in part for part in listed)]
    return tuple(listed)


def searched_ontology(
    ontology: Ontology,
    restriction: Restriction | None,
    training: Sequence[Document],
    scored: Sequence[Document],
) -> Ontology:
    """The ontology, cut down to the labelled concepts if `restriction` asks for that."""
    if restriction is None:
        return ontology
    if restriction == "train" and not examples_in(training):
        raise CuratorError("There are no training concepts to restrict to. Add --train or --folds.")
    examples = examples_in(training if restriction == "train" else [*training, *scored])
    return ontology.restricted_to(concept for _, concepts in examples for concept in concepts)


def assign_folds(documents: Sequence[Document], folds: int, seed: int) -> list[int]:
    """Each document's fold. Copies of one text share a fold, and labelled texts are dealt first."""
    labelled = sorted({document.text for document in documents if examples_in([document])})
    if not 2 <= folds <= len(labelled):
        raise CuratorError(
            f"Cannot make {folds} folds from {len(labelled)} labelled documents. "
            "Ask for two or more, and no more than there are documents."
        )
    order = np.random.default_rng(seed).permutation(len(labelled))
    fold_of = {labelled[number]: place % folds for place, number in enumerate(order)}
    return [fold_of.get(document.text, 0) for document in documents]


def splits(experiment: Experiment) -> Iterator[tuple[Sequence[Document], Sequence[Document]]]:
    """What is learned from and what is scored, in each fold."""
    if experiment.folds is None:
        yield experiment.training, experiment.scored
        return
    assigned = assign_folds(experiment.scored, experiment.folds, experiment.settings.seed)
    dealt = list(zip(experiment.scored, assigned, strict=True))
    for fold in range(experiment.folds):
        others = [document for document, its_fold in dealt if its_fold != fold]
        held_out = [document for document, its_fold in dealt if its_fold == fold]
        yield [*experiment.training, *others], held_out

"""Training the gene linker's networks. It needs no torch.

`python -m curator_app.training.genes PLAN FOLDER` prints how often the first proposal is right on
every fifth document, when it has learned from the others. It then learns from all of them.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from curator_app.corpus import Document, read_documents
from curator_app.linking.examples import resolve_concepts, select_types
from curator_app.linking.methods.combined.ranker.network import LabelledList, Network, Schedule
from curator_app.linking.methods.genes.decisions import GeneDecisions, Precedents
from curator_app.linking.methods.genes.evidence import features_at, find_candidates
from curator_app.linking.methods.genes.lookup import GeneLookup
from curator_app.linking.methods.genes.model import GeneModel
from curator_app.linking.methods.genes.paper import Paper
from curator_app.linking.methods.genes.usage import Usage, Use
from curator_app.linking.sheet_values import value_document
from curator_app.linking.text.gene_symbols import key_of
from curator_app.ontology import open_ontology
from curator_app.ontology.organisms import HUMAN, species_root
from curator_app.progress import silent
from curator_app.training.plan import read_plan

_SCHEDULE = Schedule(epochs=5, rate=3e-3, pull=0.02, dropout=0.2, lists_per_step=32)
_NETWORKS, _HELD_OUT_EVERY = 4, 5
_SELDOM = 0.3


class Practice:
    """Makes cases from a plan's documents. The usage that a case sees is that of the others."""

    def __init__(self, plan: Path) -> None:
        sources = read_plan(plan)
        vocabulary = sources[0].ontology
        self._genes = GeneLookup(open_ontology(vocabulary), silent)
        self._human = GeneLookup(open_ontology(vocabulary, species_root([HUMAN])), silent)
        self._decisions = GeneDecisions(self._genes.ontology)
        self.corpora: dict[str, list[Document]] = {}
        seen: set[str] = set()
        for source in sources:
            read = select_types(read_documents(list(source.train)), source.types)
            new = [document for document in read if document.id not in seen]
            self.corpora[source.train[0].parent.name] = resolve_concepts(new, self._genes.ontology)
            seen.update(document.id for document in new)
        documents = list(chain(*self.corpora.values()))
        self.usage = Usage(use for document in documents for use in self._uses(document))
        for document in documents:
            self._decisions.remember(document)

    def cases(self, document: Document) -> tuple[list[LabelledList], list[LabelledList]]:
        """Those of the first day; and those with decisions, with one species, and as values."""
        self.usage.count(self._uses(document), -1)
        first_day = list(self._cases(self._genes, document))
        others = [
            *self._cases(self._genes, document, _SELDOM, self._decisions),
            *self._cases(self._human, document, _SELDOM),
        ]
        for text, concepts in {m.text: m.concepts for m in document.mentions}.items():
            value = value_document("", text)
            value = replace(value, mentions=(replace(value.mentions[0], concepts=concepts),))
            others += self._cases(self._genes, value, _SELDOM)
        self.usage.count(self._uses(document), 1)
        return first_day, others

    def _uses(self, document: Document) -> set[Use]:
        genes = self._genes.ontology
        answers = ((m.text, id) for m in document.mentions for id in m.concepts if id in genes)
        return {(key_of(text), key_of(genes.label(id))) for text, id in answers}

    def _cases(
        self,
        lookup: GeneLookup,
        document: Document,
        weight: float = 1.0,
        decisions: GeneDecisions | None = None,
    ) -> Iterator[LabelledList]:
        """One for each text, place and answer. It sees all `decisions` but those on its text."""
        paper = Paper(document, lookup)
        asked = Counter(
            (mention.text, place, frozenset(rows))
            for mention, place in zip(document.mentions, paper.places, strict=True)
            if (rows := {*map(lookup.ontology.row, mention.concepts)} - {None})
        )
        for (text, place, right), count in asked.items():
            precedents = Precedents()
            if decisions:
                precedents = replace(decisions.precedents(document, text), here=[])
                if len(text) % 2:  # half of the time it is the first text that the paper is asked
                    precedents.paper_taxa.clear()
            if found := find_candidates(lookup, self.usage, paper, text, precedents):
                features = features_at(lookup, paper, found, place, precedents)
                target = np.array([row in right for row in found.rows], np.float32)
                repeats = sum(other.text == text for other in document.mentions)
                yield LabelledList(features, target, weight * count / repeats**0.5, True)


def fit(cases: Sequence[LabelledList], usage: Usage, networks: int = _NETWORKS) -> GeneModel:
    """The same cases give the same model."""
    random = np.random.default_rng(0)
    untrained = (Network.untrained(cases[0].features.shape[1], random) for _ in range(networks))
    trained = [start.trained(cases, _SCHEDULE, random, lambda: None) for start in untrained]
    return GeneModel(trained, usage)


def main(plan: Path, folder: Path) -> None:
    practice = Practice(plan)
    corpora = {name: list(map(practice.cases, read)) for name, read in practice.corpora.items()}

    def cases(held_out: bool) -> list[LabelledList]:
        numbered = (pair for documents in corpora.values() for pair in enumerate(documents))
        wanted = (lists for at, lists in numbered if held_out or at % _HELD_OUT_EVERY)
        return [case for lists in wanted for own in lists for case in own]

    model = fit(cases(held_out=False), practice.usage, networks=1)
    for name, documents in corpora.items():
        held = [case for first_day, _ in documents[::_HELD_OUT_EVERY] for case in first_day]
        right = [case.target[model.scores(case.features).argmax()] for case in held]
        listed, weights = [case.target.any() for case in held], [case.weight for case in held]
        first, among = (np.average(hits, weights=weights) for hits in (right, listed))
        print(f"{name}: first {first:.1%}, among the candidates {among:.1%}")
    fit(cases(held_out=True), practice.usage).save(folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))

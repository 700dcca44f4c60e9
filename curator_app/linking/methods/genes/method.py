"""Linking genes: first which gene a name is, then whose, both weighed by one model."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial
from math import prod

import numpy as np

from curator_app.corpus.model import Document
from curator_app.corpus.sheets.values import is_missing_value
from curator_app.linking.arrays import Floats
from curator_app.linking.method import Context, Method, Proposal, Ranking, Settings
from curator_app.linking.methods.combined.answering import PLAINLY_NOTHING
from curator_app.linking.methods.combined.ranker.network import chances_of
from curator_app.linking.methods.genes.decisions import GeneDecisions, Precedents
from curator_app.linking.methods.genes.evidence import features_at, find_candidates, why_named
from curator_app.linking.methods.genes.lookup import GeneLookup
from curator_app.linking.methods.genes.model import GeneModel
from curator_app.linking.methods.genes.paper import Paper, Place
from curator_app.linking.parallel import one_thread
from curator_app.linking.text.gene_symbols import bare_forms, listed_symbols, prefix_taxa
from curator_app.locations import shipped_models
from curator_app.ontology import Ontology

_BY_A_CURATOR = 7.0
"""The log-odds that a curator's word adds or takes away. It overrules all other evidence."""
_NOTHING = Ranking((), (), PLAINLY_NOTHING, "general")
_STATED = 0.99


class GeneLinker(Method):
    """What `combined` is for genes. Decisions are evidence at once, and need no refit."""

    name = "combined"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        self._lookup = GeneLookup(ontology, context.progress)
        self._decisions = GeneDecisions(ontology)
        self._model = GeneModel.load(shipped_models() / "genes")

    @property
    def version(self) -> str:
        return f"genes {self._model.checksum[:8]}"

    def remember(self, documents: Iterable[Document]) -> None:
        for document in documents:
            self._decisions.remember(document)

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_some(document, range(len(document.mentions)), k)

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        paper = Paper(document, self._lookup)
        ranked = cache(partial(self._ranking, paper, k=k))
        with one_thread():
            return [ranked(document.mentions[n].text.strip(), paper.places[n]) for n in numbers]

    def _ranking(self, paper: Paper, text: str, place: Place, k: int) -> Ranking:
        precedents = self._decisions.precedents(paper.document, text)
        verdicts = precedents.here or precedents.elsewhere
        answers = [verdict for verdict in verdicts if verdict.rows or verdict.no_concept]
        whole = self._single(paper, text, place, precedents, k)
        if answers and all(verdict.no_concept for verdict in answers):
            return Ranking(whole.proposals, (), PLAINLY_NOTHING, "general")
        if answers or self._is_name(text):
            several = {len(self._families(verdict.rows)) > 1 for verdict in answers} == {True}
            if not several:
                return whole
        elif stated := self._stated(paper, text):
            return stated
        elif is_missing_value(text):
            return Ranking(whole.proposals, (), PLAINLY_NOTHING, "general")
        for parts in listed_symbols(text):
            if all(map(self._is_name, parts)):
                return self._composite(paper, parts, place, whole, k)
        return whole

    def _is_name(self, text: str) -> bool:
        return any(map(self._lookup.is_name, (text, *bare_forms(text))))

    def _families(self, rows: Iterable[int]) -> set[int]:
        return set(self._lookup.families[list(rows)].tolist())

    def _stated(self, paper: Paper, text: str) -> Ranking | None:
        """In prose a bare number is a size or a dose, not an id."""
        if (row := self.ontology.row(text)) is None or (paper.in_prose and text.isdigit()):
            return None
        proposal = self._proposal(row, _STATED, (text, "exact name", "its id"))
        return Ranking((proposal,), (proposal.id,), _STATED, "general")

    def _composite(
        self, paper: Paper, parts: Iterable[str], place: Place, whole: Ranking, k: int
    ) -> Ranking:
        rankings = [
            self._single(paper, part, place, self._decisions.precedents(paper.document, part), k)
            for part in parts
        ]
        leaders = {ranking.proposals[0].id: ranking.proposals[0] for ranking in rankings}
        rest = [proposal for ranking in (*rankings, whole) for proposal in ranking.proposals]
        listed = leaders | {p.id: p for p in sorted(rest, key=_unlikely) if p.id not in leaders}
        chance = round(prod(proposal.score for proposal in leaders.values()), 4)
        return Ranking(tuple(listed.values())[:k], tuple(leaders), chance, "general")

    def _single(
        self, paper: Paper, text: str, place: Place, precedents: Precedents, k: int
    ) -> Ranking:
        found = find_candidates(self._lookup, self._model.usage, paper, text, precedents)
        if found is None:
            return _NOTHING
        scores = self._model.scores(features_at(self._lookup, paper, found, place, precedents))
        chosen = {
            row
            for verdict in precedents.here
            if paper.places[verdict.number :][:1] and _agree(paper.places[verdict.number], place)
            for row in verdict.rows
        }
        scores += self._overruling(paper, text, place, precedents, found.rows)
        leads = np.isin(found.rows, list(chosen))
        scores[leads] = np.maximum(scores[leads], scores[~leads].max(initial=0) + _BY_A_CURATOR / 2)
        chances, proposals = chances_of(scores), []
        for at in np.argsort(-scores, kind="stable")[: max(k, 1)].tolist():
            name, source, reason = why_named(found, paper, row := found.rows[at])
            if row in chosen:
                source, reason = "decisions", "you chose this in this document"
            elif any(row in verdict.rows for verdict in precedents.elsewhere):
                source, reason = "decisions", "you chose this elsewhere"
            proposals.append(self._proposal(row, float(chances[at]), (name, source, reason)))
        return Ranking(tuple(proposals), (proposals[0].id,), proposals[0].score, "general")

    def _overruling(
        self, paper: Paper, text: str, place: Place, precedents: Precedents, rows: list[int]
    ) -> Floats:
        """Rejections; and the organism of "hTERT", else of "mouse p53", else set for the paper."""
        verdicts = precedents.here if paper.in_prose else [*precedents.here, *precedents.elsewhere]
        against = np.isin(rows, [row for verdict in verdicts for row in verdict.rejected])
        change = np.where(against, -_BY_A_CURATOR, 0).astype(np.float32)
        told = set() if self._lookup.is_name(text) else set(prefix_taxa(text))
        told = told or {place.attached or paper.document.organism}
        if (fitting := np.isin(self.ontology.gene_taxa[rows], list(told))).any():
            change += np.where(fitting, _BY_A_CURATOR, -_BY_A_CURATOR) / 3 * (not fitting.all())
        return change

    def _proposal(self, row: int, chance: float, why: tuple[str, str, str]) -> Proposal:
        ontology, (name, source, reason) = self.ontology, why
        label, full_name = ontology.label_of(row), ontology.definition_of(row)
        about = f"{ontology.organism_of(row)} {full_name or label}"
        chance = round(chance, 4)
        return Proposal(
            ontology.ids[row], label, name or label, chance, source, f"{about}; {reason}"
        )


def _agree(one: Place, other: Place) -> bool:
    """A decision on "mouse Tert" does not settle "human TERT"."""
    return one.attached == other.attached


def _unlikely(proposal: Proposal) -> float:
    return -proposal.score

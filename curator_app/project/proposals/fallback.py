"""One list of proposals from a type's several ontologies, each of which has its own method."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from math import prod

from curator_app.corpus.model import Document, Mention
from curator_app.linking.examples import resolve_concepts
from curator_app.linking.method import MentionsToRank, Method, Proposal, Ranking, document_key
from curator_app.linking.text.spelling import singular_key
from curator_app.ontology import Ontology
from curator_app.progress import Progress, silent
from curator_app.project.ontologies.sharing_ids import holder_of

SURE_PLACE = 4
"""Each ontology's best proposal is among the first five, which are seen without scrolling."""


class FallingBack(Method):
    """Ranks each mention in all the ontologies of its type. Examples may spell ids in any way.

    `methods` are by binding, and the first is the preferred one of every type. `order` gives a
    type's bindings.
    """

    def __init__(
        self, methods: Mapping[int, Method], order: Callable[[str], Sequence[int]]
    ) -> None:
        self._first = next(iter(methods.values()))
        super().__init__(self._first.ontology, self._first.settings, self._first.context)
        self.name = self._first.name  # type: ignore[misc]
        self._methods = methods
        self._order = order
        self._joint = _JointAnswers()

    @property
    def version(self) -> str:
        return self._first.version

    def remember(self, documents: Iterable[Document]) -> None:
        listed = list(documents)
        if len(self._methods) > 1:
            self._joint.remember(listed, [method.ontology for method in self._methods.values()])
        for binding, method in self._methods.items():
            own = [self._as_taught(document, binding) for document in listed]
            method.remember(resolve_concepts(own, method.ontology))

    def refit(self, progress: Progress = silent) -> None:
        for method in self._methods.values():
            method.refit(progress)

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_some(document, range(len(document.mentions)), k)

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        return self.rank_batch([(document, list(numbers))], k)[0]

    def rank_batch(
        self, batch: Sequence[MentionsToRank], k: int = 10, progress: Progress = silent
    ) -> list[list[Ranking]]:
        ranked: dict[int, Iterator[Ranking]] = {}
        for binding, method in self._methods.items():
            served = [
                (
                    document,
                    [n for n in numbers if binding in self._order(document.mentions[n].type)],
                )
                for document, numbers in batch
            ]
            wanted = [(document, numbers) for document, numbers in served if numbers]
            ranked[binding] = chain.from_iterable(method.rank_batch(wanted, k, progress))

        def joined(mention: Mention) -> Ranking:
            own = [next(ranked[binding]) for binding in self._order(mention.type)]
            return self._joint.completed(one_ranking(own, mention.text, k), own, mention.text, k)

        return [[joined(document.mentions[n]) for n in numbers] for document, numbers in batch]

    def _as_taught(self, document: Document, binding: int) -> Document:
        if len(self._methods) == 1:
            return document
        mentions = tuple(self._lesson(mention, binding) for mention in document.mentions)
        return replace(document, mentions=mentions)

    def _lesson(self, mention: Mention, binding: int) -> Mention:
        """An answer from a later ontology says that nothing fits here; an earlier one, nothing."""
        order = list(self._order(mention.type))
        unlabelled = Mention(mention.spans, mention.text, mention.type)
        if binding not in order:
            return unlabelled
        ontologies, place = (
            [self._methods[place_id].ontology for place_id in order],
            order.index(binding),
        )
        holders = {
            id: holder_of(ontologies, id) or 0 for id in (*mention.concepts, *mention.rejected)
        }
        own = tuple(id for id in mention.concepts if holders[id] == place)
        rejected = tuple(id for id in mention.rejected if holders[id] == place)
        later = bool(mention.concepts) and all(holders[id] > place for id in mention.concepts)
        nothing = mention.no_concept or later
        return replace(unlabelled, concepts=own, no_concept=nothing, rejected=rejected)


class _JointAnswers:
    """The answers that drew on several ontologies, of which each method learns only its part."""

    def __init__(self) -> None:
        self._by_document: dict[object, Counter[tuple[object, bool]]] = {}
        self._counts: Counter[tuple[object, bool]] = Counter()
        """By a text's words, and by concept: how often it had a joint answer, and how often not."""

    def remember(self, documents: Iterable[Document], ontologies: Sequence[Ontology]) -> None:
        for document in documents:
            counts: Counter[tuple[object, bool]] = Counter()
            for mention in document.mentions:
                holders = {id: holder_of(ontologies, id) or 0 for id in mention.concepts}
                if ids := [ontologies[holder].curie(id) for id, holder in holders.items()]:
                    joint = len(set(holders.values())) > 1
                    counts.update((key, joint) for key in (_words(mention.text), *ids))
            self._counts.subtract(self._by_document.pop(document_key(document), ()))
            self._counts.update(counts)
            if counts:
                self._by_document[document_key(document)] = counts

    def completed(self, leading: Ranking, own: Sequence[Ranking], text: str, k: int) -> Ranking:
        """Each ontology's answer together, if these words, or else this concept, had such a one."""
        if not leading.predicted:
            return leading
        words = _words(text)
        if self._counts[words, True] or self._counts[words, False]:
            joint, alone = self._counts[words, True], self._counts[words, False]
        elif words <= _words(leading.proposals[0].matched):
            return leading
        else:
            joint, alone = (self._counts[leading.predicted[0], kind] for kind in (True, False))
        if not joint:
            return leading
        parts = [ranking for ranking in own if ranking.predicted]
        if joint < alone or len(parts) < 2:
            complete = 1 - joint / (joint + alone + 1)
            return replace(leading, confidence=leading.confidence and leading.confidence * complete)
        answer = {p.id: p for part in parts for p in part.proposals[: len(part.predicted)]}
        others = (proposal for proposal in leading.proposals if proposal.id not in answer)
        confidence = leading.confidence and prod(part.confidence or 0.0 for part in parts)
        return replace(
            leading,
            proposals=(*answer.values(), *others)[: max(k, len(answer))],
            predicted=tuple(answer),
            confidence=confidence and confidence * joint / (joint + alone),
        )


def _words(text: str) -> frozenset[str]:
    return frozenset(singular_key(text).split())


def one_ranking(rankings: Sequence[Ranking], text: str, k: int) -> Ranking:
    """Join the rankings of a text in several ontologies, which come in order of preference."""
    if len(rankings) == 1:
        return rankings[0]
    if not (listed := [ranking for ranking in rankings if ranking.proposals]):
        return rankings[0]
    if all(ranking.confidence is not None for ranking in listed):
        leader, proposals = _by_chance(_named_first(listed))
    else:
        leader, proposals = _by_turns(listed, text)
    merged: dict[str, Proposal] = {}
    for proposal in (*leader.proposals[: len(leader.predicted)], *proposals):
        merged.setdefault(proposal.id, proposal)
    ids = list(merged)
    for best in (ranking.proposals[0].id for ranking in listed):
        if ids.index(best) > max(SURE_PLACE, len(leader.predicted)):
            ids.remove(best)
            ids.insert(max(SURE_PLACE, len(leader.predicted)), best)
    return replace(leader, proposals=tuple(merged[id] for id in ids[:k]))


def _named_first(rankings: Sequence[Ranking]) -> list[Ranking]:
    """An exact name in a later ontology comes before a mere likeness in an earlier one."""
    sources = [ranking.proposals[0].source if ranking.predicted else "" for ranking in rankings]
    if "exact name" not in sources:
        return list(rankings)
    named = sources.index("exact name")
    if "decisions" in sources[:named]:
        return list(rankings)
    return [rankings[named], *rankings[:named], *rankings[named + 1 :]]


def _by_chance(rankings: Sequence[Ranking]) -> tuple[Ranking, list[Proposal]]:
    """An ontology's concept is right only if nothing fits in those before it."""
    nothing_yet, weighed = 1.0, []
    for ranking in rankings:
        confidence = ranking.confidence or 0.0
        proposals = tuple(replace(p, score=p.score * nothing_yet) for p in ranking.proposals)
        weighed.append(replace(ranking, proposals=proposals, confidence=confidence * nothing_yet))
        nothing_yet *= 1 - confidence if ranking.predicted else confidence
    answering = [ranking for ranking in weighed if ranking.predicted]
    nothing = replace(weighed[0], predicted=(), confidence=nothing_yet)
    leader = max(answering, key=lambda ranking: ranking.confidence or 0.0, default=nothing)
    pooled = (proposal for ranking in weighed for proposal in ranking.proposals)
    return leader, sorted(pooled, key=lambda proposal: -proposal.score)


def _by_turns(rankings: Sequence[Ranking], text: str) -> tuple[Ranking, list[Proposal]]:
    """Without chances to compare, only having an answer, and an exact name, overrule the order."""
    key = singular_key(text)

    def weakness(ranking: Ranking) -> tuple[bool, bool]:
        return not ranking.predicted, singular_key(ranking.proposals[0].matched) != key

    ordered = sorted(rankings, key=weakness)
    places = range(max(len(ranking.proposals) for ranking in ordered))
    in_turns = [
        p for place in places for ranking in ordered for p in ranking.proposals[place : place + 1]
    ]
    return replace(ordered[0], confidence=None, calibration=None), in_turns

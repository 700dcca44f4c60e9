"""What the cross-encoder learns from: texts with a right concept and the rivals that we propose."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from rapidfuzz import fuzz

from curator_app.corpus.model import Document, Mention
from curator_app.linking.method import Context, Settings
from curator_app.linking.methods import create_method
from curator_app.linking.models.reranker import is_held_out, worded_pair
from curator_app.linking.retrieval.bm25_index import Bm25Index
from curator_app.linking.text.canonical import canonical
from curator_app.linking.text.meaning import meanings
from curator_app.linking.text.spelling import stem
from curator_app.ontology import NameKind, Ontology
from curator_app.training.made_up import (
    contrary,
    has_direction,
    made_up_code,
    made_up_value,
)
from curator_app.training.request import TrainingSource

_PROPOSED, _FROM_BM25 = 10, 4
_LONGEST_NAME, _LONGEST_TEXT = 44, 110
"""Longer names, such as a chemical's systematic one, are not what people write."""
_LEAST_LIKENESS = 50
_SHARE_OF_EASY_KEPT = 0.15
_KINDS = {"as listed": 4, "synonym": 34, "made up": 44, "missing": 15, "nonsense": 3}


@dataclass(frozen=True)
class Case:
    """A text and its candidates, as the cross-encoder reads them."""

    mention: str
    right: tuple[str, ...]
    """Empty where the ontology lacks the concept."""
    wrong: tuple[str, ...]
    """The closest rivals come first."""
    parents: tuple[str, ...]
    """What to offer if the right concept were missing."""
    broader: frozenset[str]
    """The parents, and the wrong candidates that are further ancestors."""
    labelled: bool
    """A person chose the answer, so it may itself be broader than the text."""


@dataclass(frozen=True)
class _Question:
    text: str
    rows: tuple[int, ...]
    kind: str
    tolerated: frozenset[int] = frozenset()
    """Concepts that were given to the same text elsewhere, and so are not wrong."""


def mine_cases(
    source: TrainingSource, hold_out: bool, rng: random.Random, context: Context
) -> list[Case]:
    """The source's labelled texts, and as many cases from its names as it asks for."""
    ontology = source.ontology
    from_names = islice(_from_names(ontology, hold_out, rng), source.synonyms)
    labelled = (asked for asked in _labelled(source) if not (hold_out and is_held_out(asked.text)))
    questions = [asked for asked in chain(labelled, from_names) if len(asked.text) <= _LONGEST_TEXT]
    texts = [question.text for question in questions]
    documents = [Document(text, text, (Mention(((0, len(text)),), text, ""),)) for text in texts]
    method = create_method("combined", ontology, Settings(rerank=False), context)
    rankings = method.rank_all(documents, _PROPOSED, context.progress)
    bm25 = Bm25Index(ontology, context.progress)
    cases = []
    for question, (ranking,) in zip(questions, rankings, strict=True):
        proposed = [ontology.row(proposal.id) for proposal in ranking.proposals]
        rivals = [*proposed, *bm25.top(question.text, _FROM_BM25)[0].tolist()]
        rows = [row for row in dict.fromkeys(rivals) if row is not None]
        if case := _case(ontology, question, rows, rng):
            cases.append(case)
    return cases


def _labelled(source: TrainingSource) -> Iterator[_Question]:
    """Each distinct text, spelt out, with its commonest answer."""
    answers: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    as_written: dict[str, str] = {}
    for document in chain(source.documents, source.values):
        for mention, meaning in zip(document.mentions, meanings(document), strict=True):
            rows = [row for row in map(source.ontology.row, mention.concepts) if row is not None]
            if rows:
                text = as_written.setdefault(meaning.text.lower(), meaning.text)
                answers[text][tuple(rows)] += 1
    for text, counts in answers.items():
        given = frozenset(chain.from_iterable(counts))
        yield _Question(text, counts.most_common(1)[0][0], "labelled", given)


def _from_names(ontology: Ontology, hold_out: bool, rng: random.Random) -> Iterator[_Question]:
    """Concepts with several names come up more often, as they are the ones written about."""
    counts = np.diff(ontology.name_starts)[ontology.name_rows]
    weights = np.minimum(counts, 4) / counts
    if ontology.is_taxonomy:
        weights *= np.minimum(counts, 6) ** 3 * np.where(
            ontology.name_kinds == NameKind.COMMON, 6, 1
        )
    draws = np.random.default_rng(rng.getrandbits(32)).exponential(1 / weights)
    for number in np.argsort(draws):
        name, row = ontology.names[number], int(ontology.name_rows[number])
        is_formula = 3 * sum(map(str.isalpha, name)) < 2 * len(name)
        if is_formula or len(name) > _LONGEST_NAME + 12 * has_direction(name):
            continue
        if hold_out and (is_held_out(name) or is_held_out(ontology.label_of(row))):
            continue
        (kind,) = rng.choices(list(_KINDS), list(_KINDS.values()))
        if kind == "nonsense":
            yield _Question(made_up_code(rng), (), kind)
        elif kind == "made up" or (kind == "synonym" and counts[number] == 1):
            yield _Question(made_up_value(ontology, row, name, rng), (row,), "made up")
        else:
            yield _Question(name, (row,), kind)


def _case(
    ontology: Ontology, question: _Question, rivals: Sequence[int], rng: random.Random
) -> Case | None:
    """None where the question is unfair, or too easy to be worth the time."""
    text, kind, said = question.text, question.kind, _stems(question.text)
    answers = [row for row in question.rows if row in rivals] or list(question.rows)
    parents = [parent for row in answers[:1] for parent in ontology.parent_rows(row).tolist()]
    children = [child for row in answers[:1] for child in ontology.child_rows(row).tolist()]
    parents = [row for row in rivals if row in parents] or parents[:1]
    others = [*rivals, *rng.sample(children, min(1, len(children)))]
    names = {row: ontology.names_of(row) for row in {*answers, *parents, *others}}

    def words_said(row: int) -> int:
        """The length of the concept's longest name that the text holds whole."""
        return max((len(stems) for stems in map(_stems, names[row]) if stems <= said), default=0)

    def worded(rows: Sequence[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(worded_pair(text, names[row])[1] for row in rows if names[row]))

    spared = {*question.rows, *question.tolerated, *parents}
    spared |= {row for row in others if words_said(row) == len(said)}  # it has this very name
    if kind == "made up":
        # "left kidney" was made from "kidney", but may be a concept of its own.
        own = words_said(answers[0])
        better = (row for row in others if words_said(row) > own)
        if any(row in children or words_said(row) == len(said) for row in better):
            return None
    elif kind == "labelled" and rivals[:1] == answers[:1] and words_said(answers[0]) == len(said):
        if len(said) > 2 and rng.random() > _SHARE_OF_EASY_KEPT:
            return None
    elif kind == "synonym":
        names[answers[0]] = [name for name in names[answers[0]] if _stems(name) != said]
    elif kind == "missing":
        spared.update(children)
    right = () if kind == "missing" else worded(answers)
    mention = worded_pair(text, [text])[0]
    # A trade name shares nothing with its concept, and could only be learned by heart.
    may_be_unlike = kind == "synonym" or (kind == "labelled" and answers[0] not in rivals)
    if may_be_unlike and (not right or fuzz.partial_ratio(mention, right[0]) < _LEAST_LIKENESS):
        return None
    wrong = worded([row for row in others if row not in spared])
    if right and kind != "labelled" and (opposite := contrary(right[0].split(" = ")[0], rng)):
        wrong = (opposite, *wrong)
    above = set(chain.from_iterable(map(ontology.rows_above, answers[:1])))
    offered = tuple(parent for parent in worded(parents) if parent not in right)
    broader = frozenset(offered + worded([row for row in others if row in above]))
    wrong = tuple(rival for rival in wrong if rival not in (*right, *offered, mention))
    return Case(mention, right, wrong, offered, broader, kind == "labelled") if wrong else None


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, canonical(text).split()))

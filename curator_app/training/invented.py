"""Practice documents made from an ontology alone, for the starting ranker."""

from __future__ import annotations

import random
from collections.abc import Sequence

from curator_app.corpus.model import Document, Mention
from curator_app.ontology import Ontology
from curator_app.training.invented_taxa import Labelled, articles

_MENTIONS_PER_DOCUMENT = 6
_SHARE_LEFT_OUT = 0.4
_LONGEST_NAME = 45


def invent(
    ontology: Ontology, count: int, chance: random.Random
) -> tuple[Ontology, list[Document]]:
    """About `count` mentions, and the ontology to link them to."""
    if ontology.is_taxonomy:
        return ontology, [_document(ontology, each) for each in articles(ontology, count, chance)]
    rows = [row for row in range(len(ontology)) if len(ontology.label_of(row)) <= _LONGEST_NAME]
    chance.shuffle(rows)
    # A concept taken out of the ontology stands for a mention that is finer than any concept.
    leaves = [r for r in rows if len(ontology.parent_rows(r)) and not len(ontology.child_rows(r))]
    left_out = set(leaves[: min(int(count * _SHARE_LEFT_OUT), len(leaves) // 2)])
    kept = [row for row in rows if row not in left_out][: count - len(left_out)]
    others = [row for row in rows if ontology.label_of(row).count(" ") < 2] or rows
    named = [
        *((ontology.label_of(row), ontology.parent_rows(row).tolist()) for row in sorted(left_out)),
        *((_in_a_phrase(ontology, row, chance.choice(others), chance), [row]) for row in kept),
    ]
    chance.shuffle(named)
    mentions = [("; ", text, answer) for text, answer in named]
    documents = [
        _document(ontology, mentions[first : first + _MENTIONS_PER_DOCUMENT])
        for first in range(0, len(mentions), _MENTIONS_PER_DOCUMENT)
    ]
    remaining = (concept for row, concept in enumerate(ontology.ids) if row not in left_out)
    return ontology.restricted_to(remaining), documents


def _in_a_phrase(ontology: Ontology, row: int, other: int, chance: random.Random) -> str:
    """The concept's name, alone or as the head of a phrase that names another concept too."""
    name, modifier = ontology.label_of(row), ontology.label_of(other)
    link = chance.choice(("of", "with", "in", "from the"))
    return chance.choice((name, f"{name}s", f"{name}s {link} {modifier}", f"{modifier} {name}"))


def _document(ontology: Ontology, labelled: Sequence[Labelled]) -> Document:
    text, mentions = "", []
    for before, name, rows in labelled:
        text += before
        concepts = tuple(ontology.ids[row] for row in rows)
        mentions.append(Mention(((len(text), len(text) + len(name)),), name, "", concepts))
        text += name
    return Document(text, text, tuple(mentions))

"""Practice documents made from an ontology alone, for the starting ranker."""

from __future__ import annotations

import random
import string
from collections.abc import Iterator, Sequence

import numpy as np

from curator_app.corpus.model import Document, Mention
from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind

_MENTIONS_PER_DOCUMENT = 6
_SHARE_LEFT_OUT = 0.4
_LONGEST_NAME = 45

Labelled = tuple[str, Sequence[int]]
"""A mention's text and the rows of its concepts."""


def invent(
    ontology: Ontology, count: int, chance: random.Random
) -> tuple[Ontology, list[Document]]:
    """About `count` mentions, and the ontology to link them to."""
    if ontology.is_taxonomy:
        species = chance.sample(known := _known_species(ontology), min(len(known), count // 3))
        pairs = [species[first : first + 2] for first in range(0, len(species), 2)]
        texts = [[m for row in pair for m in _as_cited(ontology, row, chance)] for pair in pairs]
        return ontology, [_document(ontology, each) for each in texts]
    rows = [row for row in range(len(ontology)) if len(ontology.label_of(row)) <= _LONGEST_NAME]
    chance.shuffle(rows)
    # A concept taken out of the ontology stands for a mention that is finer than any concept.
    leaves = [r for r in rows if len(ontology.parent_rows(r)) and not len(ontology.child_rows(r))]
    left_out = set(leaves[: min(int(count * _SHARE_LEFT_OUT), len(leaves) // 2)])
    kept = [row for row in rows if row not in left_out][: count - len(left_out)]
    others = [row for row in rows if ontology.label_of(row).count(" ") < 2] or rows
    mentions: list[Labelled] = [
        *((ontology.label_of(row), ontology.parent_rows(row).tolist()) for row in sorted(left_out)),
        *((_in_a_phrase(ontology, row, chance.choice(others), chance), [row]) for row in kept),
    ]
    chance.shuffle(mentions)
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


def _known_species(ontology: Ontology) -> list[int]:
    """Species with strains or a common name, as the ones that people write about have."""
    named = np.bincount(ontology.name_rows, ontology.name_kinds == NameKind.COMMON) > 0
    known = (np.diff(ontology.child_starts) > 1) | (named & (np.diff(ontology.name_starts) > 4))
    rows = np.flatnonzero(known).tolist()
    return [row for row in rows if ontology.rank_of(row) == "species"]


def _as_cited(ontology: Ontology, row: int, chance: random.Random) -> Iterator[Labelled]:
    """One species, in the ways that an article names it."""
    label = ontology.label_of(row)
    genus, _, epithet = label.partition(" ")
    letters = "".join(chance.choices(string.ascii_uppercase, k=chance.randint(1, 3)))
    strain = f"{letters}{chance.choice(('', '-', ' '))}{chance.randint(1, 9999)}"
    first = ontology.name_starts[row]
    names = enumerate(ontology.names_of(row), first)
    common = [name for number, name in names if ontology.name_kinds[number] == NameKind.COMMON]
    typo = chance.randrange(1, max(len(label), 2))
    if common:
        name = chance.choice(common)
        later = [name, f"{name}s", f"wild {name}", name.split()[-1]]
    else:
        later = [strain, f"strain {strain}", f"{label} {strain}", f"{label} strain {strain}"]
    later += [f"{genus[0]}. {epithet}" if epithet else label, label[:typo] + label[typo + 1 :]]
    for text in (label, *chance.sample(later, 2)):
        yield text, [row]


def _document(ontology: Ontology, labelled: Sequence[Labelled]) -> Document:
    text, mentions = "", []
    for name, rows in labelled:
        concepts = tuple(ontology.ids[row] for row in rows)
        mentions.append(Mention(((len(text), len(text) + len(name)),), name, "", concepts))
        text += f"{name}; "
    return Document(text, text, tuple(mentions))

"""Practice documents made from an ontology alone, for the starting ranker."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from random import Random

from curator_app.corpus.model import Document, Mention
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.text.canonical import canonical
from curator_app.ontology import Ontology
from curator_app.training.ranker.invented_taxa import Labelled, articles

_MENTIONS_PER_DOCUMENT = 6
_TIMES_MENTIONED = (1, 1, 2, 3)
_SHARE_LEFT_OUT, _SHARE_MISSPELT, _SHARE_REWORDED = 0.25, 0.08, 0.45
_LONGEST_NAME, _SHORTEST_MISSPELT = 45, 6
_MODIFIER = re.compile(r"\b[a-z]{3,}(?:ed|al|ic|ous|ive|ar|ing)\b")


def invent(ontology: Ontology, count: int, random: Random) -> tuple[Ontology, list[Document]]:
    """About `count` mentions, and the ontology to link them to."""
    if ontology.is_taxonomy:
        return ontology, [
            practice_document(ontology, each) for each in articles(ontology, count, random)
        ]
    rows = [row for row in range(len(ontology)) if len(ontology.label_of(row)) <= _LONGEST_NAME]
    random.shuffle(rows)
    # A concept taken out of the ontology stands for a mention that is finer than any concept.
    leaves = [r for r in rows if len(ontology.parent_rows(r)) and not len(ontology.child_rows(r))]
    left_out = set(leaves[: min(int(count * _SHARE_LEFT_OUT), len(leaves) // 2)])
    times = {row: random.choice(_TIMES_MENTIONED) for row in sorted(left_out)}
    kept = [row for row in rows if row not in left_out][: count - sum(times.values())]
    labels = [label for label in map(ontology.label_of, rows[:count]) if label.count(" ") < 2]
    defined = " ".join(ontology.concept(ontology.ids[row]).definition for row in rows[:count])
    modifiers = [*labels, *_MODIFIER.findall(defined)[:count]] or ["other"]
    heads = Counter(_head(ontology.label_of(row)) for row in rows)
    named = []
    for row in times:
        # It comes again in other phrases, which a decision on the first should carry over to.
        label = ontology.label_of(row)
        texts = [label, *(_in_a_phrase(label, modifiers, random) for _ in range(times[row] - 1))]
        named += [(text, ontology.parent_rows(row).tolist()) for text in texts]
    for row in kept:
        name = _reworded(ontology, row, heads, random)
        # "Brie cheese" must often stand alone, or the ranker takes "Brie" for one more modifier.
        stands_alone = name.startswith(f"{ontology.label_of(row)} ") and random.random() < 0.5
        named.append((name if stands_alone else _in_a_phrase(name, modifiers, random), [row]))
    random.shuffle(named)
    mentions = [("; ", text, answer) for text, answer in named]
    documents = [
        practice_document(ontology, mentions[first : first + _MENTIONS_PER_DOCUMENT])
        for first in range(0, len(mentions), _MENTIONS_PER_DOCUMENT)
    ]
    remaining = (concept for row, concept in enumerate(ontology.ids) if row not in left_out)
    return ontology.restricted_to(remaining), documents


def _reworded(ontology: Ontology, row: int, heads: Counter[str], random: Random) -> str:
    """The concept's label, or that label misspelt, cut to its head, or followed by its kind."""
    label, draw = ontology.label_of(row), random.random()
    kinds = {_head(ontology.label_of(above)) for above in ontology.parent_rows(row).tolist()}
    if draw < _SHARE_MISSPELT and len(label) > _SHORTEST_MISSPELT:
        at = random.randrange(1, len(label) - 1)
        return label[:at] + random.choice(("", label[at] * 2)) + label[at + 1 :]
    if draw > 1 - _SHARE_REWORDED:
        if heads[head := _head(label)] == 1 and head != label and len(head) > 3:
            return head
        if unsaid := sorted(kind for kind in kinds if kind not in canonical(label)):
            return f"{label} {random.choice(unsaid)}"
    return label


def _head(name: str) -> str:
    return phrase(name).head_as_written


def _in_a_phrase(name: str, modifiers: Sequence[str], random: Random) -> str:
    """The name, alone or as the head of a phrase with other names or words in it."""
    one, other = random.choices(modifiers, k=2)
    link = random.choice(("of", "with", "in", "from the"))
    name += random.choice(("", "" if name.endswith("s") else "s"))
    shares = {
        name: 4,
        f"{one} {name}": 6,
        f"{name} {link} {one}": 3,
        f"{other} {name} {link} {one}": 1,
        f"{name} ({one})": 1,
    }
    return random.choices(list(shares), list(shares.values()))[0]


def practice_document(ontology: Ontology, labelled: Sequence[Labelled]) -> Document:
    text, mentions = "", []
    for before, name, rows in labelled:
        text += before
        concepts = tuple(ontology.ids[row] for row in rows)
        mentions.append(Mention(((len(text), len(text) + len(name)),), name, "", concepts))
        text += name
    return Document(text, text, tuple(mentions))

"""Single values made from an ontology's names, for what real lists hold too little of."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random

from curator_app.linking.text.details import DIRECTIONS
from curator_app.ontology import Ontology
from curator_app.training.made_up import contrary, has_direction, made_up_value

_LONGEST_NAME, _LONGEST_SYMBOL = 70, 5
_DENIALS = (
    "{1}-free {0}",
    "{0} (no {1})",
    "no {1}, {0}",
    "{0}, negative for {1}",
    "{0} ({1} absent)",
)
_COMMON_HEADS = 12
_MOST_ROWS_TRIED = 40_000


def typed_values(ontology: Ontology, random: Random) -> Iterator[tuple[str, int]]:
    """Names beside a dose, a code, a remark or a modifier, or reworded."""
    for row in _rows(ontology, random):
        name = random.choice((ontology.label_of(row), random.choice(ontology.names_of(row))))
        if len(name) <= _LONGEST_NAME and name.isprintable():
            yield made_up_value(ontology, row, name, random), row


def with_a_common_head(ontology: Ontology, random: Random) -> Iterator[tuple[str, int]]:
    """Short names followed by a word that ends many others, as in "kidney tissue"."""
    labels = {row: ontology.label_of(row).split() for row in _rows(ontology, random)}
    endings = Counter(words[-1] for words in labels.values() if words[1:] and words[-1].isalpha())
    common = [word for word, _ in endings.most_common(_COMMON_HEADS) if len(word) > 3]
    listed = {name.lower() for name in ontology.names}
    for row, words in labels.items():
        if common and 0 < len(words) <= 2 and endings[words[-1]] < endings[common[-1]]:
            text = " ".join([*words, random.choice(common)])
            if text.lower() not in listed:
                yield text, row


def reworded_directions(ontology: Ontology, random: Random) -> Iterator[tuple[str, int]]:
    """Names with other words, in another place, for their direction or their denial."""
    for row in _rows(ontology, random):
        words = random.choice(ontology.names_of(row)).lower().split()
        if (word := next(filter(DIRECTIONS.get, words), None)) and words[1:]:
            alike = [other for other, way in DIRECTIONS.items() if way == DIRECTIONS[word]]
            words.remove(word)
            words.insert(random.choice((0, len(words))), random.choice(alike))
            yield " ".join(words), row
        elif "without" in words[1:-1]:
            kept, _, denied = " ".join(words).partition(" without ")
            yield random.choice(_DENIALS).format(kept, denied), row


def symbols(ontology: Ontology, random: Random) -> Iterator[tuple[str, int]]:
    """Short names that only their capitals tell from another concept's, as "CO" and "Co"."""
    spellings: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for name, row in zip(ontology.names, ontology.name_rows.tolist(), strict=True):
        if len(name) <= _LONGEST_SYMBOL:
            spellings[name.lower()][name[0].upper() + name[1:]].add(row)
    told_apart = [
        (name, min(rows))
        for ways in spellings.values()
        for name, rows in ways.items()
        if len(rows) == 1 and any(rows != others for others in ways.values())
    ]
    yield from random.sample(told_apart, len(told_apart))


def contraries(ontology: Ontology, random: Random) -> Iterator[tuple[str, list[int]]]:
    """The opposites of names, where they have no concept, with the parents that still hold."""
    listed = {name.lower() for name in ontology.names}
    for row in _rows(ontology, random):
        label = ontology.label_of(row)
        text = contrary(label, random) if len(label) <= _LONGEST_NAME else None
        if text and text.lower() not in listed and not _has_opposite_sibling(ontology, row):
            changed = set(label.split()) - set(text.split())
            parents = ontology.parent_rows(row).tolist()
            yield text, [up for up in parents if changed.isdisjoint(ontology.label_of(up).split())]


def with_one_detail(ontology: Ontology, random: Random) -> Iterator[tuple[str, list[int]]]:
    """An ancestor's name with one of the several details that its descendant adds to it."""
    listed = {name.lower() for name in ontology.names}
    for row in _rows(ontology, random):
        words = ontology.label_of(row).replace(",", "").split()
        for above in ontology.rows_above(row):
            kind = ontology.label_of(above).split()
            added = [word for word in words if word not in kind]
            if set(kind) <= set(words) and words[-1] == kind[-1] and len(added) > 1:
                text = " ".join([random.choice(added[:2]), *kind])
                if text.lower() not in listed and all(len(word) > 3 for word in added):
                    yield text, [above]
                break


def _has_opposite_sibling(ontology: Ontology, row: int) -> bool:
    """Then its contrary in other words may well have a concept."""
    words = set(ontology.label_of(row).split())
    siblings = {
        s for up in ontology.parent_rows(row) for s in ontology.child_rows(up)[:50].tolist()
    }
    differences = (set(ontology.label_of(sibling).split()) - words for sibling in siblings)
    return any(len(new) == 1 and has_direction(new.pop()) for new in differences)


def _rows(ontology: Ontology, random: Random) -> list[int]:
    return random.sample(range(len(ontology)), min(len(ontology), _MOST_ROWS_TRIED))

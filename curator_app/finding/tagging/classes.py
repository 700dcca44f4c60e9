"""Which of a tagger's classes a type is, and which parts of its ontology belong to that class.

The tagger itself is asked: it reads a sample of the ontology's names, each in a plain sentence.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from curator_app.errors import CuratorError
from curator_app.finding.finder import AUTOMATIC, CLASS_NAMES, NO_CLASS, class_named
from curator_app.finding.tagging.tagger import Tagger
from curator_app.finding.words import OUTSIDE, split_words
from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.linking.name_rules import rules_for
from curator_app.ontology import Ontology, graph
from curator_app.progress import Progress, silent

_MOST = 0.45
_SOME = 0.1
_NAMES_OF_ONTOLOGY, _NAMES_OF_BRANCH = 120, 8
_FEW_BRANCHES, _MOST_BRANCHES = 12, 150
_BEFORE, _AFTER = "We also studied ", " in detail.\n\n"


def choose_class(tagger: Tagger, ontology: Ontology, type: str, wanted: str = AUTOMATIC) -> str:
    """The class that is `wanted`, or else the one that fits; `NO_CLASS` if none does."""
    by_name = {name.casefold(): name for name in (*tagger.classes, NO_CLASS)}
    if wanted != AUTOMATIC:
        if wanted.casefold() not in by_name:
            known = ", ".join([AUTOMATIC, *offered_classes(tagger), NO_CLASS])
            raise CuratorError(f"The tagger has no class {wanted!r}. Choose from {known}.")
        return by_name[wanted.casefold()]
    offered = offered_classes(tagger)
    own = [name for name in offered if name not in CLASS_NAMES]
    if by_name.get(type.casefold()) in own:
        return by_name[type.casefold()]
    if len(offered) == 1:
        return offered[0]
    if (own_kind := rules_for(ontology).tagger_class) and own_kind in offered:
        return own_kind
    shares = dict(zip(tagger.classes, _ontology_shares(tagger, ontology).tolist(), strict=True))
    if (named := class_named(type)) and named in offered and shares[named] >= _SOME:
        return named
    best = max(offered, key=shares.__getitem__)
    return best if shares[best] >= _MOST else NO_CLASS


def offered_classes(tagger: Tagger) -> list[str]:
    """The classes that a user can choose among."""
    return tagger.classes[: tagger.main_class_count]


def rows_of_class(
    tagger: Tagger, ontology: Ontology, name: str, progress: Progress = silent
) -> Flags | None:
    """In an ontology of many things, as MeSH is, the branches of this class. Otherwise None."""
    if name == NO_CLASS or rules_for(ontology).tagger_class or not ontology.has_hierarchy:
        return None
    column = tagger.classes.index(name)
    if _ontology_shares(tagger, ontology)[column] >= 0.75:
        return None

    def build() -> dict[str, Flags]:
        rows, tops = np.zeros(len(ontology), bool), _branches(ontology)
        for done, top in enumerate(tops):
            progress("Finding the branches of the class", done, len(tops))
            steps = graph.steps_from(np.array([top]), ontology.child_starts, ontology.child_targets)
            below = np.flatnonzero(steps >= 0)
            if _shares(tagger, ontology, _sample(below, _NAMES_OF_BRANCH))[column] >= 0.5:
                rows[below] = True
        return {"rows": rows}

    rows = ontology.derived(f"class {name} {tagger.checksum}", build, progress)["rows"]
    return rows if rows.any() else None


def _branches(ontology: Ontology) -> list[int]:
    tops = ontology.root_rows
    while len(tops) < _FEW_BRANCHES:
        children = np.unique(ontology.child_targets[graph.members(ontology.child_starts, tops)])
        if not len(children):
            break
        tops = children
    return tops.tolist() if len(tops) <= _MOST_BRANCHES else []


def _ontology_shares(tagger: Tagger, ontology: Ontology) -> Floats:
    def build() -> dict[str, Floats]:
        rows = _sample(np.arange(len(ontology)), _NAMES_OF_ONTOLOGY)
        return {"shares": _shares(tagger, ontology, rows)}

    return ontology.derived(f"classes {tagger.checksum}", build)["shares"]


def _sample(rows: Ints, size: int) -> Sequence[int]:
    chosen = np.random.default_rng(0).choice(rows, min(size, len(rows)), replace=False)
    return [int(row) for row in chosen]


def _shares(tagger: Tagger, ontology: Ontology, rows: Sequence[int]) -> Floats:
    """For each class, the mean share of a label's words that are tagged with it."""
    text, spans = "", []
    for row in rows:
        label = re.sub(r"\b[A-Z][a-z]+", lambda word: word[0].lower(), ontology.label_of(row))[:80]
        start = len(text) + len(_BEFORE)
        spans.append((start, start + len(label)))
        text += _BEFORE + label + _AFTER
    words = split_words(text)
    tagged = tagger.read(words).logits.argmax(2) != OUTSIDE
    parts = [tagged[slice(*words.touching(span))] for span in spans]
    shares: Floats = np.mean([part.sum(0) / max(1, len(part)) for part in parts], axis=0)
    return shares

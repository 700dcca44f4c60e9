"""What the tagger's other classes, and the organisms that a paper names, say of its finds."""

from __future__ import annotations

from collections import Counter

from curator_app.finding.chain import Chances
from curator_app.finding.finder import NO_CLASS
from curator_app.finding.learning.names import NameOpinion
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.learning.species_names import is_latin
from curator_app.finding.phrases import PhraseSet, phrase_key

_CLOSED_NAMES = ("species", "gene")
"""A word inside such a name has lost its own meaning, as "tumor" has in a cytokine's."""
_GIVING_WAY = ("disease", NO_CLASS)
"""Corpora mark chemicals, cells and anatomy inside genes' names, so those keep their place."""
_LIKELY = 0.5
_FOR_A_LATIN_NAME = 0.9
_FOR_AN_EVERYDAY_NAME, _FEWEST_USES = 0.7, 3


def outside_rival_names(text: ReadText, chances: Chances, tagger_class: str) -> Chances:
    """Lower the chance of a range that lies within a longer name of a species or a gene.

    The very same words may still be both, as "cattle" is a species and a habitat. But a Latin name
    is never a disease, although the tagger may take Canis lupus for one.
    """
    if tagger_class not in _GIVING_WAY or not chances:
        return chances
    classes, lowered = text.tagger.classes, dict(chances)
    columns = (classes.index(name) for name in _CLOSED_NAMES if name in classes)
    tagged = (text.chain(column).span_chances() for column in columns)
    around: dict[int, list[tuple[int, int, float]]] = {}
    for rivals in (*tagged, dict.fromkeys(text.species, 1.0)):
        for (first, last), chance in rivals.items():
            for at in range(first, last) if last - first > 1 else ():
                around.setdefault(at, []).append((first, last, chance))
    for words in text.species if tagger_class == "disease" else ():
        if is_latin(text.words.strings[slice(*words)]):
            lowered.pop(words, None)
    for start, end in lowered:
        within = around.get(start, ())
        rival = sum(c for first, last, c in within if end <= last and last - first > end - start)
        lowered[start, end] *= max(0.0, 1 - rival)
    return lowered


def with_latin_names(text: ReadText, chances: Chances) -> Chances:
    """Raise a species' Latin name that the ontology has, unless a longer find is likely there."""
    likely = [words for words, chance in chances.items() if chance >= _LIKELY]
    taken = {at for first, last in likely if last - first > 1 for at in range(first, last)}
    missed = (
        words
        for words in text.species
        if words in text.longest and is_latin(text.words.strings[slice(*words)])
        if taken.isdisjoint(range(*words))
    )
    return chances | dict.fromkeys(missed, _FOR_A_LATIN_NAME)


def with_everyday_names(text: ReadText, names: NameOpinion, finds: Chances) -> Chances:
    """Add the word by which a paper goes on to call what it has named: "wolves" for Canis lupus."""
    named = {text.words.under(at) for at, chance in finds.items() if chance >= _LIKELY}
    sought = PhraseSet(phrase_key(word) for name in named for word in names.everyday_words(name))
    taken = {at for first, last in finds for at in range(first, last)}
    places = [at for at, _ in sought.occurrences(text.keys, text.words.sentences)]
    free = [at for at in places if taken.isdisjoint(range(*at))]
    uses = Counter(text.phrase(at)[0][:3] for at in places)
    often = (at for at in free if uses[text.phrase(at)[0][:3]] >= _FEWEST_USES)
    return finds | dict.fromkeys(often, _FOR_AN_EVERYDAY_NAME)

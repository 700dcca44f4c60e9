"""One document as the finder has read it: its words, their tags and the names among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from curator_app.corpus.model import Document, SectionKind
from curator_app.finding.chain import TagChain
from curator_app.finding.learning.names import NameOpinion
from curator_app.finding.learning.species_names import species_named
from curator_app.finding.phrases import PhraseKey, word_key
from curator_app.finding.stretches import searched_stretches
from curator_app.finding.tagging.tagger import Tagger, Tagging
from curator_app.finding.words import OUTSIDE, WordRange, Words, split_words
from curator_app.linking.arrays import Floats


@dataclass
class ReadText:
    """All that is known of a text before anything is weighed."""

    words: Words
    tagger: Tagger
    listed: set[WordRange]
    """Every match of a name, also within another."""
    longest: set[WordRange]
    """What the dictionary alone would mark."""

    @cached_property
    def tagging(self) -> Tagging:
        """Made when first wanted."""
        return self.tagger.tag(self.words)

    @cached_property
    def keys(self) -> list[str]:
        return list(map(word_key, self.words.strings))

    @cached_property
    def species(self) -> list[WordRange]:
        """The scientific names of species, whatever the ontology is."""
        return species_named(self.words.strings)

    def phrase(self, words: WordRange) -> PhraseKey:
        return tuple(self.keys[slice(*words)])

    @cached_property
    def tag_chances(self) -> Floats:
        """By word, class and tag."""
        weights = np.exp(self.tagging.logits.astype(np.float32))
        chances: Floats = weights / weights.sum(2, keepdims=True)
        return chances

    def class_chances(self, words: WordRange) -> Floats:
        """For each class, the mean chance that these words are in a mention."""
        chances: Floats = 1 - self.tag_chances[slice(*words), :, OUTSIDE].mean(0)
        return chances

    def chain(self, column: int) -> TagChain:
        """The tagger's own opinion on one class."""
        return TagChain(self.tagging.logits[:, column].astype(np.float32), self.words.sentences)


def read_text(
    document: Document, sections: Sequence[SectionKind], tagger: Tagger, names: NameOpinion
) -> ReadText:
    """Split these sections of a document into words, and match the names in them."""
    words = split_words(document.text, searched_stretches(document, sections))
    matches = names.matcher.matches(document.text)
    ranges = [
        {word_range for word_range in map(words.touching, spans) if word_range[0] < word_range[1]}
        for spans in (matches, names.matcher.best(document.text, matches))
    ]
    return ReadText(words, tagger, *ranges)

"""The rules for names in everyday English. Another kind of ontology overrides those that differ."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import ClassVar

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.ontology import Ontology

_MOST_GENERA = 200


class CapitalizedWords:
    """The words of a document that a short form's initial may stand for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._by_initial: dict[str, list[str]] | None = None
        self._found: dict[str, list[str]] = {}

    def like(self, pattern: str) -> list[str]:
        """The most frequent words that match a pattern, which begins with their initial."""
        if self._by_initial is None:
            self._by_initial = {}
            for word, _ in Counter(re.findall(r"\b[A-Z][a-z]{2,}\b", self._text)).most_common():
                self._by_initial.setdefault(word[0], []).append(word)
        if pattern not in self._found:
            words = filter(re.compile(pattern).fullmatch, self._by_initial.get(pattern[0], ()))
            self._found[pattern] = list(islice(words, _MOST_GENERA))
        return self._found[pattern]


class NameRules:
    """What the linker and the finder ask about an ontology's names."""

    in_english: ClassVar[bool] = True
    """Plurals, initials, formulas and negations are read as in any text."""
    has_scientific_names: ClassVar[bool] = False
    """A paper settles an everyday name by giving the scientific one beside it."""
    tagger_class: ClassVar[str | None] = None
    """The tagger's class that finds them, where the kind alone tells."""
    own_linker: ClassVar[str | None] = None
    """The class under `linking.methods` that is the default method for this kind."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology

    def spelt_out(self, text: str, capitalized: CapitalizedWords) -> str:
        """As the ontology would write it."""
        return text

    def cited(self, text: str) -> int | None:
        """The row that a text states outright by more than its name."""
        return None

    def shortened_to(self, text: str) -> Ints:
        """The names that this kind's own way of shortening makes into the text, likeliest first."""
        return np.zeros(0, np.int32)

    def short_form(self, name: str) -> str:
        """What a name is shortened to in that way, without its dot; empty if it is not."""
        return ""

    def usually_meant(self, row: int) -> Iterator[int]:
        """The concepts above that a mention of this one is commonly linked to."""
        return iter(())

    def glossed_by(self, text: str, gloss: str, capitalized: CapitalizedWords) -> str:
        """The name in a `gloss` beside the text, if it can say what the text means; else empty."""
        return gloss

    def everyday_words(self, row: int) -> list[str]:
        """Words that name it only in a paper that has named it in full."""
        return []

    def realm(self, row: int) -> int | None:
        """The row of a wide group, such as fungi, to which a paper tends to keep."""
        return None

    def worth_embedding(self) -> Ints | None:
        """The numbers of the names whose meaning tells more than their letters; None for all."""
        return None

    def is_meant(self, name: int, found: str, lower_case: set[str], proper: bool) -> bool:
        """Whether words in running text that are spelt like a name are that name.

        `lower_case` are the text's words in lower case, and `proper` says that the words have a
        capital although no sentence begins there.
        """
        listed = self.ontology.names[name]
        if looks_abbreviated(found) and " " not in listed and len(found) <= 5:
            return listed in (found, found.removesuffix("s"))  # CAT is no cat
        if " " not in listed and len(listed) <= 6 and looks_abbreviated(listed):
            return found[1:] != found[1:].lower()  # and a cat is no CAT
        return not listed.isalpha() or self._is_word_meant(name, found, lower_case, proper)

    def _is_word_meant(self, name: int, found: str, lower_case: set[str], proper: bool) -> bool:
        return True

"""The answers that examples gave to each text."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from curator_app.linking.methods.published.lookup import LabelledText


class AnswerCounts:
    """Counts answers by a key of their text, and forgets a document's when it is replaced."""

    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self._by_document: dict[Hashable, Sequence[LabelledText]] = {}
        self._by_key: defaultdict[str, Counter[LabelledText]] = defaultdict(Counter)

    def __contains__(self, text: str) -> bool:
        return self._key(text) in self._by_key

    def replace(self, document: Hashable, examples: Sequence[LabelledText]) -> None:
        for example in self._by_document.get(document, ()):
            key = self._key(example[0])
            self._by_key[key] -= Counter([example])
            if not self._by_key[key]:
                del self._by_key[key]
        self._by_document[document] = examples
        for example in examples:
            self._by_key[self._key(example[0])][example] += 1

    def commonest_concept(self, text: str) -> LabelledText | None:
        """An example's text with this key, and the one concept most often given to such texts."""
        examples = self._by_key.get(self._key(text), Counter())
        votes = Counter(concept for _, concepts in examples.elements() for concept in concepts)
        if not votes:
            return None
        concept = max(sorted(votes), key=votes.__getitem__)
        return min(seen for seen, concepts in examples if concept in concepts), (concept,)

    def commonest_answers(self) -> list[LabelledText]:
        """For each key, the text and set of concepts that occur together most often."""
        return sorted(max(sorted(seen), key=seen.__getitem__) for seen in self._by_key.values())

    def distinct_examples(self) -> list[LabelledText]:
        return sorted(example for seen in self._by_key.values() for example in seen)

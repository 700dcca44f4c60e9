"""Which genes the literature means by a name, as counted in the corpora that the model read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

Use = tuple[str, str]
"""The `key_of` a text, and that of the symbol of a gene that one paper meant by it."""


class Usage:
    """By symbol and not by id, so that it holds for any species and any vocabulary of genes."""

    def __init__(self, uses: Iterable[Use] = ()) -> None:
        self.by_text: dict[str, Counter[str]] = defaultdict(Counter)
        self.fame: Counter[str] = Counter()
        self.count(uses, 1)

    def count(self, uses: Iterable[Use], sign: int) -> None:
        """Add them, or with a sign of -1 take them away."""
        for text, symbol in uses:
            self.by_text[text][symbol] += sign
            self.fame[symbol] += sign

    def meanings(self, text: str) -> Counter[str]:
        """How many papers meant each symbol by the text with this key."""
        return +self.by_text.get(text, Counter())

    def uses(self) -> list[Use]:
        return sorted((t, s) for t, symbols in self.by_text.items() for s in symbols.elements())

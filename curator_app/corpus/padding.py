"""Spaces that stand in for text which a file leaves out, so that its offsets stay true."""

from __future__ import annotations

from curator_app.files import limits


class PaddingBudget:
    """A small file could ask for any amount of it, so each import has a budget."""

    def __init__(self) -> None:
        self._used = 0

    def spend(self, characters: int, file: object) -> None:
        """Count spaces that are about to be made, and refuse `file` if they are too many."""
        self._used += max(characters, 0)
        if self._used > limits.MAX_FILLER_CHARACTERS:
            most = f"{limits.MAX_FILLER_CHARACTERS:,}"
            raise limits.past_limit(file, f"has offsets that skip over {most} characters in all")

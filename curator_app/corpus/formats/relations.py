"""Relations that name concepts by id, and so must follow when a mention's id changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from curator_app.corpus.identifiers import local_part, spells, verdict
from curator_app.corpus.losses import Losses
from curator_app.corpus.model import Document, Mention


class IdChanges:
    """What became of each id that one document's file gave to its mentions."""

    def __init__(self, document: Document, losses: Losses) -> None:
        self._document = document
        self._losses = losses
        # By an old id's local part: the old id, and its successor or "" if it has no single one.
        self._outcomes: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)

    def add(self, mention: Mention, read: Sequence[str], written: Sequence[str]) -> None:
        """Note that `mention` came with the ids `read`, and now has those `written`."""
        if not mention.labelled:
            return
        before, after = verdict(read)[0], verdict(written)[0]
        gone = [old for old in before if not any(spells(old, new) for new in after)]
        added = [new for new in after if not any(spells(old, new) for old in before)]
        successor = added[0] if len(gone) == len(added) == 1 else ""
        for old in before:
            self._outcomes[local_part(old)].add((old, successor if old in gone else old))

    def follow(self, old: str) -> str:
        """The id for a relation that named `old`. It changes only if all its mentions agree."""
        outcomes = [
            (read, now)
            for read, now in self._outcomes.get(local_part(old), ())
            if spells(read, old) or spells(old, read)
        ]
        if all(read == now for read, now in outcomes):
            return old
        successors = {now for _, now in outcomes}
        if len(successors) == 1 and "" not in successors:
            return successors.pop()
        self._losses.add(
            "kept old ids in relations whose mentions were not all changed to one concept; "
            "check those relations",
            self._document,
        )
        return old

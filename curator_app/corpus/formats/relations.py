"""Relations as files state them, and the statements that they make."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from curator_app.corpus.identifiers import local_part, spells, split_ids, verdict
from curator_app.corpus.losses import Losses
from curator_app.corpus.model import Document, Mention, Span, Statement

_NEGATED = re.compile(r"^not[ _-]+(?=.)", re.IGNORECASE)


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


class FileRelation(NamedTuple):
    """A relation as a file states it: between two mentions, or between two ids."""

    name: str
    subject: Mention | str
    object: Mention | str
    negated: bool = False

    def statements(self, mentions: Sequence[Mention]) -> list[Statement]:
        """One for each pair of the two ends' concepts."""
        name = _NEGATED.sub("", self.name)
        negated = self.negated or name != self.name
        evidence: tuple[Span, ...] = ()
        if isinstance(self.subject, Mention) and isinstance(self.object, Mention):
            ends = (self.subject, self.object)
            evidence = ((min(end.start for end in ends), max(end.end for end in ends)),)
        return [
            Statement(name, subject, object, subject_type, object_type, negated, evidence)
            for subject, subject_type in _concepts(self.subject, mentions)
            for object, object_type in _concepts(self.object, mentions)
        ]


def _concepts(end: Mention | str, mentions: Sequence[Mention]) -> list[tuple[str, str]]:
    """Each with its type."""
    if isinstance(end, Mention):
        return [(concept, end.type) for concept in end.concepts]
    typed = {concept: mention.type for mention in mentions[::-1] for concept in mention.concepts}
    found = []
    for id in [end] if end in typed else verdict(split_ids(end))[0]:
        alike = (concept for concept in typed if spells(id, concept) or spells(concept, id))
        concept = id if id in typed else next(alike, id)
        if concept in typed or re.search("[0-9:|]", id):
            found.append((concept, typed.get(concept, "")))
    return found


def mentions_by_name(document: Document, format: str) -> dict[str, Mention]:
    """Under the names that its file gave them, such as T1."""
    return {
        name: mention
        for mention in (*document.withheld, *document.mentions)
        if (kept := mention.extras.get(format))
        for name in (kept.get("id"), *kept.get("twins", ()))
        if name
    }

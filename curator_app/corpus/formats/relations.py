"""Relations as files state them, and the statements that they make."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curator_app.corpus.identifiers import local_part, spells, split_ids, verdict
from curator_app.corpus.losses import Losses
from curator_app.corpus.model import Document, Mention, Span, Statement
from curator_app.corpus.statements import lying_in, nearest_pair, plain_name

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
        if (new := self._successor(old)) is None:
            self._losses.add(
                "kept old ids in relations whose mentions were not all changed to one concept; "
                "check those relations",
                self._document,
            )
        return new or old

    def peek(self, old: str) -> str:
        """`follow`, for a relation that may not be written."""
        return self._successor(old) or old

    def _successor(self, old: str) -> str | None:
        outcomes = [
            (read, now)
            for read, now in self._outcomes.get(local_part(old), ())
            if spells(read, old) or spells(old, read)
        ]
        if all(read == now for read, now in outcomes):
            return old
        successors = {now for _, now in outcomes}
        return successors.pop() if len(successors) == 1 and "" not in successors else None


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


class Outgoing:
    """Which of a file's own relations still hold, and which statements need a new one."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._stated = {key: s for s in document.statements for key in _keys(s)}
        self._denied = {key for statement in document.denied for key in _keys(statement)}
        self._written: set[Statement | None] = set()

    def refuses(self, relation: FileRelation | None) -> bool:
        """Whether it says what has been rejected, or negated since."""
        for said in self._statements(relation):
            stated = self._stated.get(key := _keys(said)[0])
            if stated.negated != said.negated if stated else key in self._denied:
                return True
        return False

    def note_written(self, relation: FileRelation | None) -> None:
        self._written.update(self._stated.get(_keys(s)[0]) for s in self._statements(relation))

    def unwritten(self) -> list[Statement]:
        return [s for s in self._document.statements if s not in self._written]

    def _statements(self, relation: FileRelation | None) -> list[Statement]:
        mentions = (*self._document.mentions, *self._document.withheld)
        return relation.statements(mentions) if relation else []


def _keys(statement: Statement) -> list[tuple[str, str, str]]:
    name = plain_name(statement.relation)
    subject, object = local_part(statement.subject), local_part(statement.object)
    return [(name, subject, object), (name, object, subject)][: 1 + statement.symmetric]


def written_name(statement: Statement) -> str:
    """One word. No format has a mark of negation that every reader heeds, so the name tells."""
    return "_".join(["Not"] * statement.negated + statement.relation.split())


def mentions_of(concept: str, type: str, mentions: Iterable[Mention]) -> list[Mention]:
    """Those that have the concept: of this type, if there are any."""
    having = [mention for mention in mentions if concept in mention.concepts]
    return [mention for mention in having if mention.type == type] or having


def mention_pairs(statement: Statement, document: Document) -> list[tuple[Mention, Mention]]:
    """One for each piece of evidence that has both ends, or else the nearest."""
    subjects = mentions_of(statement.subject, statement.subject_type, document.mentions)
    objects = mentions_of(statement.object, statement.object_type, document.mentions)
    whole = [[s] for s in statement.evidence if lying_in([s], subjects) and lying_in([s], objects)]
    pairs = (
        nearest_pair(subjects, objects, spans) for spans in whole or [list(statement.evidence)]
    )
    return list(dict.fromkeys(filter(None, pairs)))

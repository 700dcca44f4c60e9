"""A team's guidelines: one page for the project, and a note on any concept."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial, reduce
from pathlib import Path
from typing import NamedTuple

from curator_app.errors import InputError
from curator_app.files.text import decode
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.revising import checked_text, revise
from curator_app.project.storage.concepts import KnownConcept, concepts_by_key
from curator_app.project.storage.revisions import GUIDELINES, NOTE, Revisions, revisions_of
from curator_app.project.storage.store import Store

LONGEST_PAGE, LONGEST_NOTE = 100_000, 2_000
_PAGE = ""
"""The one subject of the guidelines' events."""


class Guidance(NamedTuple):
    """The page, or a note, with its last author."""

    text: str = ""
    curator: str = ""
    time: str = ""
    joined: bool = False
    """Colleagues changed it at the same time, and it has the changes of all."""


class Note(NamedTuple):
    """What the guidelines say of one concept."""

    concept: KnownConcept
    """As it was when the note was written."""
    guidance: Guidance
    subject: str


class Notes:
    """The project's notes at one moment. A note follows its concept to a single successor."""

    def __init__(self, project: Store) -> None:
        self.all = [
            Note(KnownConcept(**revisions.latest[-1].value["concept"]), guidance, subject)
            for subject, revisions in revisions_of(project, NOTE).items()
            if (guidance := _guidance(revisions)).text
        ]
        known = concepts_by_key(project, (note.concept.id for note in self.all)) if self.all else {}
        self._by_id: dict[str, list[Note]] = {}
        for note in self.all:
            now = known.get((note.concept.ontology, note.concept.id), note.concept)
            for id in filter(None, (now.id, now.replacement)):
                self._by_id.setdefault(id, []).append(note)

    def on(self, id: str, label: str, ontologies: Collection[str]) -> list[Note]:
        """For a concept of one of these ontologies, by their keys.

        Two vocabularies may use an id with no prefix, such as 1, for different things.
        """
        return [
            note
            for note in self._by_id.get(id, ())
            if ":" in id or note.concept.ontology in ontologies or note.concept.label == label
        ]


def guidelines(project: Store) -> Guidance:
    """The project's page; its text is empty until somebody writes one."""
    revisions = revisions_of(project, GUIDELINES).get(_PAGE)
    return _guidance(revisions) if revisions else Guidance()


def read_guidelines(path: Path) -> str:
    """The text of a file that is to become the page."""
    try:
        with path.open("rb") as stream:
            data = stream.read(4 * LONGEST_PAGE + 4)  # enough to be refused, if there is more
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror}). Check the path.") from error
    text = decode(data)
    if "\0" in text or data.startswith((b"PK\3\4", b"%PDF", b"{\\rtf")):
        raise InputError(path, "is not plain text. Save it as a .txt file.")
    return text


def set_guidelines(project: Store, text: str) -> ActionResult:
    """Put `text` in the place of the page."""
    text = checked_text(text, "The guidelines", LONGEST_PAGE)
    with project.transaction():
        if (page := guidelines(project)).text == text and not page.joined:
            return ActionResult()
        return revise(project, GUIDELINES, _PAGE, {"text": text}, "Changed the guidelines")


def set_note(project: Store, concept: KnownConcept, text: str) -> ActionResult:
    """Put `text` in the place of all that is noted on a concept. An empty one removes the note."""
    text = checked_text(text, "A note", LONGEST_NOTE)
    named = {"ontology": concept.ontology, "id": concept.id, "label": concept.label}
    subject = concept.id if ":" in concept.id else f"{concept.ontology} {concept.id}"
    with project.transaction():
        earlier = Notes(project).on(concept.id, concept.label, [concept.ontology])
        if note_text(earlier) == text and not any(note.guidance.joined for note in earlier):
            return ActionResult()
        verb = "Wrote a note on" if text else "Removed the note on"
        summary = f"{verb} {concept.label or concept.id}"
        # The one note stays under its subject, so that a colleague's change to it still meets ours.
        subject = earlier[0].subject if earlier else subject
        for note in earlier[1:]:
            removal = {"concept": named, "text": ""}
            revise(project, NOTE, note.subject, removal, summary, with_next=True)
        return revise(project, NOTE, subject, {"concept": named, "text": text}, summary)


def note_text(notes: Sequence[Note]) -> str:
    """A concept has several notes if it took over from others that had one."""
    return "\n".join(dict.fromkeys(note.guidance.text for note in notes))


def _guidance(revisions: Revisions) -> Guidance:
    latest = revisions.latest
    versions = list(dict.fromkeys(revision.value["text"] for revision in latest))
    common = revisions.common if versions[1:] else None
    join = partial(_joined, common.value["text"].splitlines() if common else [])
    text = "\n".join(reduce(join, (version.splitlines() for version in versions))).strip()
    return Guidance(text, latest[-1].curator, latest[-1].time, joined=len(versions) > 1)


def _joined(common: Sequence[str], one: Sequence[str], other: Sequence[str]) -> list[str]:
    """Every line that either wrote. A line of the common version goes if either removed it."""
    removed = set(common) - (set(one) & set(other))

    def lines() -> Iterator[str]:
        for kind, start, end, first, last in SequenceMatcher(None, one, other).get_opcodes():
            if kind == "equal":
                yield from one[start:end]
            else:
                yield from (e for e in (*one[start:end], *other[first:last]) if e not in removed)

    return list(lines())

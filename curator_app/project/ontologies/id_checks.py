"""Checking the ids that came with a sheet's values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from curator_app.files.text import excerpt
from curator_app.linking.fields.division import divide
from curator_app.linking.fields.field import Field
from curator_app.linking.text.spelling import singular_key
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.sheet_rows import sheet_documents
from curator_app.project.storage.store import Store

_LETTERS_COMPARED = 4


class IdProblem(NamedTuple):
    kind: Literal["obsolete", "unknown", "at odds", "differs"]
    id: str
    text: str
    """A sentence for the user."""


def id_problems(
    project: Store, states: Sequence[MentionState] | None = None, progress: Progress = silent
) -> dict[str, list[IdProblem]]:
    """By the id of each of `states` that has any; or of each value that nobody has looked at."""
    if states is None:
        in_sheets = sheet_documents(project)
        states = [
            s for s in project.mentions() if s.document in in_sheets and s.how in ("", "imported")
        ]
    states = [state for state in states if state.given]
    resolver = Resolver(project, Notices(), progress)
    field = cache(lambda type: Field(resolver.ontologies(type), progress=progress))
    answers: dict[tuple[str, str], dict[tuple[str, ...], None]] = defaultdict(dict)
    for state in states:
        answers[state.type, state.text.casefold()][tuple(sorted(state.given))] = None
    problems = {}
    for state in states:
        found = [p for id in state.given for p in _of_id(state, id, resolver, field(state.type))]
        if len(given := answers[state.type, state.text.casefold()]) > 1:
            listed = " and ".join(map("|".join, given))
            text = f"{excerpt(state.text)} has different ids in different rows: {listed}."
            found.append(IdProblem("differs", "|".join(state.given), text))
        if found:
            problems[state.id] = found
    return problems


def _of_id(state: MentionState, id: str, resolver: Resolver, field: Field) -> Iterator[IdProblem]:
    if (ontology := resolver.ontology(state.type, id)) is None or resolver.is_requested(id):
        return
    has = f"{excerpt(state.text)} has the id {id}"
    if id not in ontology:
        fate = ontology.fate(id)
        if fate.status == "missing":
            yield IdProblem("unknown", id, f"{has}, which {ontology.name} does not know.")
        else:
            instead = f" See {' or '.join(fate.successors)}." if fate.successors else ""
            yield IdProblem("obsolete", id, f"{has}, which is obsolete.{instead}")
        return
    concept, lineage = ontology.concept(id), ontology.lineage(id)
    whole = field.claim(state.text)
    words = state.text if whole else divide(state.text, {state.type: field}).parts[state.type].words
    claims = list(field.named(words)) + [claim for claim in [words and field.claim(words)] if claim]
    if any(
        c.lineage[-1] in lineage
        or concept.id in c.lineage
        or _is_above(field, concept.id, c.lineage[-1])
        for c in claims
    ):
        return
    names = " ".join((concept.label, *concept.synonyms))
    if whole:
        other = whole.lineage[-1]
        yield IdProblem("at odds", id, f"{has}, {concept.label}, but is a name of {other}.")
    elif _beginnings(state.text).isdisjoint(_beginnings(names)):
        yield IdProblem(
            "at odds", id, f"{has}, {concept.label}, whose names share no word with it."
        )


def _is_above(field: Field, upper: str, lower: str) -> bool:
    """By any path, since a concept may have several parents."""
    ontology = next(ontology for ontology in field.ontologies if lower in ontology)
    return upper in ontology.ancestors(lower)


def _beginnings(text: str) -> set[str]:
    return {word[:_LETTERS_COMPARED] for word in singular_key(text).split()}

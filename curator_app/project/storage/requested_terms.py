"""The terms that curators have asked an ontology to add, as the log has them."""

from __future__ import annotations

import re
import secrets
from typing import NamedTuple

from curator_app.linking.text.group_keys import group_key
from curator_app.project.storage.bindings import binding_for, list_bindings
from curator_app.project.storage.revisions import TERM_REQUEST, revisions_of
from curator_app.project.storage.store import Store

_PROVISIONAL_ID = re.compile(r"NEW:[0-9a-f]{12}")


class RequestedTerm(NamedTuple):
    """A concept that an ontology lacks, under a provisional id."""

    id: str
    label: str
    parent: str
    """The id of a concept or of another requested term; empty if none was given."""
    definition: str
    ontology: str
    """The key of the ontology that should add it."""
    type: str
    """The mention type that it was wanted for."""
    namesakes: tuple[str, ...] = ()
    """The concepts that had its label as a synonym already, and so are not what was asked for."""
    withdrawn: bool = False
    curator: str = ""
    """Who first asked for it."""
    time: str = ""

    @property
    def wish(self) -> tuple[str, str]:
        """Equal for two requests for the same name in the same ontology."""
        return self.ontology, name_key(self.label)


def name_key(name: str) -> str:
    """Equal for names that differ only in case, number, spelling or idle punctuation."""
    return group_key(name, in_prose=False)


def new_provisional_id() -> str:
    """Random, because the copies of a project cannot agree on a counter."""
    return f"NEW:{secrets.token_hex(6)}"


def is_provisional(id: str) -> bool:
    """Whether an id has the form of a requested term's."""
    return _PROVISIONAL_ID.fullmatch(id) is not None


def requested_terms(project: Store) -> dict[str, RequestedTerm]:
    """By id, oldest first. Where colleagues both changed one, the later change counts.

    A term whose ontology has been replaced by another goes to that one.
    """
    revised = revisions_of(project, TERM_REQUEST)
    bindings = list_bindings(project) if revised else []
    terms = {}
    for id, revisions in revised.items():
        first = revisions.standing[0]
        with project.decoding("a requested term"):
            term = RequestedTerm(id, **revisions.latest[-1].value)
        term = term._replace(
            namesakes=tuple(term.namesakes), curator=first.curator, time=first.time
        )
        heir = binding_for(bindings, term.type)
        gone = all(binding.key != term.ontology for binding in bindings)
        terms[id] = term._replace(ontology=heir.key) if heir and gone else term
    return terms

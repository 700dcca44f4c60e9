"""Asking for a term that an ontology lacks, and finding it in a later release."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from curator_app.errors import CuratorError
from curator_app.files.text import excerpt
from curator_app.project.decisions.actions import accept
from curator_app.project.decisions.links import Answer
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.revising import checked_text, revise
from curator_app.project.decisions.verdicts import OnScreen
from curator_app.project.ontologies.bindings import (
    Binding,
    bindings_for,
    list_bindings,
    ontology_of,
)
from curator_app.project.storage.concepts import (
    KnownConcept,
    concepts_by_key,
    remember_concepts,
    save_concepts,
)
from curator_app.project.storage.mentions import Link
from curator_app.project.storage.requested_terms import (
    RequestedTerm,
    name_key,
    new_provisional_id,
    requested_terms,
)
from curator_app.project.storage.revisions import TERM_REQUEST
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

LONGEST_LABEL, LONGEST_DEFINITION = 300, 5_000
_HITS_COMPARED = 20


class TermWish(NamedTuple):
    """What a curator says of a term that they need."""

    label: str
    parent: str = ""
    definition: str = ""


def pending_terms(project: Store) -> dict[str, RequestedTerm]:
    """The requested terms that are not withdrawn, and that no release has yet."""
    terms = requested_terms(project)
    known = concepts_by_key(project, terms).values() if terms else ()
    published = {(concept.ontology, concept.id) for concept in known if concept.fate == "published"}
    return {
        id: term
        for id, term in terms.items()
        if not term.withdrawn and (term.ontology, id) not in published
    }


def terms_for(
    terms: Mapping[str, RequestedTerm], bindings: Sequence[Binding], type: str
) -> dict[str, RequestedTerm]:
    """Those that were asked of one of the type's ontologies."""
    keys = {binding.key for binding in bindings_for(bindings, type)}
    return {id: term for id, term in terms.items() if term.ontology in keys}


def only_type(project: Store) -> str:
    """For a request that names no type: any will do, if all have the same ontologies."""
    bindings = list_bindings(project)
    types = [type for binding in bindings for type, _ in binding.places]
    if len({tuple(binding.key for binding in bindings_for(bindings, type)) for type in types}) > 1:
        raise CuratorError("The types have different ontologies. Name one with --type.")
    return next(iter(types), "")


def checked_term(project: Store, type: str, wish: TermWish, id: str = "") -> RequestedTerm:
    """The term that `wish` would make, or make of the term `id`. It goes to its parent's ontology.

    Raises `CuratorError` if the parent is unknown, or if the term exists already.
    """
    label = checked_text(" ".join(wish.label.split()), "A label", LONGEST_LABEL)
    definition = checked_text(" ".join(wish.definition.split()), "A definition", LONGEST_DEFINITION)
    bindings = bindings_for(list_bindings(project), type)
    if not label:
        raise CuratorError("Give the new term a label.")
    if not bindings:
        raise CuratorError(f"Give {type or 'the project'} an ontology before you ask for a term.")
    pending = terms_for(pending_terms(project), bindings, type)
    for other in pending.values():
        if other.id != id and name_key(other.label) == name_key(label):
            raise CuratorError(f"{excerpt(other.label)} has been asked for already, as {other.id}.")
    binding, parent = _placed(project, bindings, pending, wish.parent.strip(), id)
    ontology = ontology_of(project, binding)
    namesakes = _named(ontology, label)
    for concept in namesakes:
        if name_key(ontology.label(concept)) == name_key(label):
            raise CuratorError(
                f"{ontology.name} has {excerpt(ontology.label(concept))} already, as {concept}. "
                "Choose that concept, or a label that says how yours differs."
            )
    id = id or new_provisional_id()
    return RequestedTerm(id, label, parent, definition, binding.key, type, tuple(namesakes))


def request_term(
    project: Store,
    term: RequestedTerm,
    mentions: Sequence[str] = (),
    *,
    beside: Sequence[str] = (),
    shown: OnScreen = None,
) -> ActionResult:
    """Save a `checked_term`, and accept it for `mentions` beside these concepts, as one step."""
    with project.transaction():
        earlier = requested_terms(project).get(term.id)
        if earlier and earlier._replace(curator="", time="") == term:
            return ActionResult()
        verb = "Changed the request for" if earlier else "Asked for the term"
        requested = _save(project, term, f"{verb} {term.label}", with_next=bool(mentions))
        if not mentions:
            return requested
        answer: Answer = [*beside, Link(term.ontology, term.id)]
        accepted = accept(project, mentions, answer, shown=shown, overwrite=True)
        return replace(requested.then(accepted), summary=f"{accepted.summary}, a new term")


def withdraw_term(project: Store, id: str) -> ActionResult:
    """It is no longer proposed or exported. Decisions that use it go to the release queue."""
    with project.transaction():
        pending = pending_terms(project)
        if id not in pending:
            raise CuratorError(f"No request for a term has the id {excerpt(id)}.")
        for child in (term for term in pending.values() if term.parent == id):
            raise CuratorError(
                f"{pending[id].label} is the parent of {child.label}. Move that first."
            )
        term = pending[id]._replace(withdrawn=True)
        return _save(project, term, f"Withdrew the request for {term.label}")


def look_for_requested_terms(project: Store, key: str, ontology: Ontology) -> None:
    """Note which terms this release of the ontology `key` has.

    It has one if it lists the provisional id as an old id, or has gained a concept of that name.
    """
    found = []
    for term in requested_terms(project).values():
        if term.ontology == key and not term.withdrawn:
            named = [id for id in _named(ontology, term.label) if _is_news(ontology, id, term)]
            real = tuple([listed] if (listed := ontology.resolve(term.id)) else named)
            fate = "published" if real else "live"
            found.append(KnownConcept(key, term.id, term.label, fate=fate, successors=real))
            release = (ontology.name, ontology.version)
            found += [KnownConcept(key, id, ontology.label(id), *release) for id in real]
    save_concepts(project, found)


def _save(
    project: Store, term: RequestedTerm, summary: str, *, with_next: bool = False
) -> ActionResult:
    value = {name: v for name, v in term._asdict().items() if name not in ("id", "curator", "time")}
    save_concepts(project, [KnownConcept(term.ontology, term.id, term.label)])
    remember_concepts(project, [Link(term.ontology, term.parent)] if term.parent else [])
    return revise(project, TERM_REQUEST, term.id, value, summary, with_next=with_next)


def _placed(
    project: Store,
    bindings: Sequence[Binding],
    pending: dict[str, RequestedTerm],
    parent: str,
    id: str,
) -> tuple[Binding, str]:
    """The term's ontology, and its parent's primary id. A term never moves to another ontology."""
    if id in pending:
        bindings = [binding for binding in bindings if binding.key == pending[id].ontology]
    above, seen = parent, set()
    while above in pending and above not in seen:
        seen.add(above)
        above = pending[above].parent
    if id in seen:
        raise CuratorError("A term cannot be placed under itself. Choose another parent.")
    for binding in bindings:
        if not parent or (parent in pending and pending[parent].ontology == binding.key):
            return binding, parent
        if primary := ontology_of(project, binding).resolve(parent):
            return binding, primary
    names = " or ".join(binding.name for binding in bindings)
    raise CuratorError(f"The parent {excerpt(parent)} is not the id of a concept of {names}.")


def _named(ontology: Ontology, label: str) -> list[str]:
    """The concepts that have this label or exact synonym, those with the label first."""
    key = name_key(label)
    hits = [hit.id for hit in ontology.search(label, _HITS_COMPARED)]
    named = [id for id in hits if key in map(name_key, ontology.exact_names(id))]
    return sorted(named, key=lambda id: name_key(ontology.label(id)) != key)


def _is_news(ontology: Ontology, concept: str, term: RequestedTerm) -> bool:
    renamed = name_key(ontology.label(concept)) == name_key(term.label)
    return renamed or concept not in term.namesakes

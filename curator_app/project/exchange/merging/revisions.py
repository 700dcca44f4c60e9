"""What is left to do once a merge has brought guidelines, notes or requested terms."""

from __future__ import annotations

from curator_app.notices import Notices
from curator_app.project.ontologies.bindings import list_bindings, ontology_of
from curator_app.project.ontologies.guidelines import Notes, guidelines
from curator_app.project.ontologies.term_requests import look_for_requested_terms, pending_terms
from curator_app.project.storage.requested_terms import RequestedTerm, requested_terms
from curator_app.project.storage.store import Store


def review_revisions(project: Store, notices: Notices) -> None:
    """Look for their terms in our releases, and say what two people did at the same time."""
    asked = {term.ontology for term in requested_terms(project).values()}
    for binding in list_bindings(project):
        if binding.key in asked and binding.path.exists():
            look_for_requested_terms(project, binding.key, ontology_of(project, binding))
    joined = ["the guidelines"] * guidelines(project).joined
    joined += [f"the note on {n.concept.label}" for n in Notes(project).all if n.guidance.joined]
    for what in joined:
        notices.note(f"two people changed {what}. The lines of both are kept; please read them.")
    first: dict[tuple[str, str], RequestedTerm] = {}
    for term in pending_terms(project).values():
        twin = first.setdefault(term.wish, term)
        if twin is not term:
            notices.note(
                f"{twin.curator} and {term.curator} both asked for the term {term.label}, as "
                f"{twin.id} and {term.id}. Withdraw one, and its decisions are offered the other."
            )

"""What is taught about a part of a cell, such as "bovine", for the other values that have it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from curator_app.corpus.model import Document
from curator_app.files.text import counted
from curator_app.linking.fields.division import LONGEST_NAME
from curator_app.linking.method import Proposal, Ranking
from curator_app.progress import Progress
from curator_app.project.ontologies.bindings import bindings_for, list_bindings, ontology_of
from curator_app.project.ontologies.fields import TRAINED_PARTS, divide_values
from curator_app.project.storage.concepts import link_labels
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.rankings import store_rankings, stored_rankings
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.sheets import has_fields
from curator_app.project.storage.store import Store

VERSION = "taught parts"


def follow_decisions(project: Store, progress: Progress) -> None:
    """Divide the cells again, and propose each part's answer wherever that part is still open."""
    if not has_fields(project):
        return
    divide_values(project, progress)
    parts: dict[tuple[str, str], list[MentionState]] = defaultdict(list)
    for state in project.mentions():
        if state.words:
            parts[state.type, state.meaning].append(state)
    rankings: dict[str, Ranking] = {}
    for states in parts.values():
        taught = [state for state in states if state.decided and not state.unchecked]
        if len({state.links for state in taught}) == 1 and taught[0].links:
            rankings.update(_taught_first(project, taught, [s for s in states if not s.decided]))
    store_rankings(project, rankings, method_choice(project).method, VERSION)


def note_trained_parts(project: Store, examples: Iterable[Document], progress: Progress) -> None:
    """Keep the short texts that other files link, for the fields whose ontology has the concept."""
    linked = {
        mention.text: mention.concepts[0]
        for document in examples
        for mention in document.mentions
        if document.cells and len(mention.concepts) == 1
        if len(mention.text.split()) <= LONGEST_NAME // 2
    }
    parts: dict[str, dict[str, str]] = defaultdict(dict)
    for type in project.mention_types() if linked else ():
        for binding in bindings_for(list_bindings(project), type):
            ontology = ontology_of(project, binding, progress=progress)
            parts[type].update(
                (text, ontology.curie(id)) for text, id in linked.items() if id in ontology
            )
    project.set_setting(TRAINED_PARTS, parts)


def _taught_first(
    project: Store, taught: list[MentionState], waiting: list[MentionState]
) -> Iterable[tuple[str, Ranking]]:
    first, stored = taught[0], stored_rankings(project, (state.id for state in waiting))
    chance = (len(taught) + 1) / (len(taught) + 2)  # Laplace's rule, for so many alike in a row
    reason = f"“{first.words}” was decided so in {counted(len(taught), 'value')}"
    answer = [
        Proposal(id, label, first.words or "", chance, "decisions", reason)
        for id, label in zip(first.concepts, link_labels(project, first.links), strict=True)
    ]
    for state in waiting:
        old = stored[state.id].ranking if state.id in stored else Ranking()
        if old.predicted != first.concepts:
            others = (replace(p, score=p.score * (1 - chance)) for p in old.proposals)
            rest = (proposal for proposal in others if proposal.id not in first.concepts)
            yield state.id, Ranking((*answer, *rest), first.concepts, round(chance, 4))

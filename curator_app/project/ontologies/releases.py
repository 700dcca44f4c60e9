"""Adding an ontology, or a new release of one, and the decisions that this leaves outdated."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.actions import replace_concepts
from curator_app.project.decisions.log import ActionResult
from curator_app.project.ontologies.adoption import adopt_mentions
from curator_app.project.ontologies.bindings import Binding, bind, bindings_for, list_bindings
from curator_app.project.storage.concepts import KnownConcept, concepts_by_key
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.rankings import forget_rankings
from curator_app.project.storage.settings import note_inputs
from curator_app.project.storage.store import Project


class Outdated(NamedTuple):
    """A decision, and those of its concepts that are not live in the current release."""

    mention: MentionState
    concepts: tuple[KnownConcept, ...]

    @property
    def proposed(self) -> tuple[str, ...]:
        """Its concepts with each outdated one replaced by its best successor, if it has one."""
        successors = {concept.id: concept.successors[:1] for concept in self.concepts}
        ids = (new for id in self.mention.concepts for new in successors.get(id, (id,)))
        return tuple(dict.fromkeys(ids))


@dataclass(frozen=True)
class OntologyAdded:
    """What adding an ontology did. As text, it is a sentence for the user."""

    binding: Binding
    concepts: int
    mentions: int
    outdated: int

    def __str__(self) -> str:
        binding = self.binding
        sentence = (
            f"{binding.name} {binding.version} ({counted(self.concepts, 'concept')}) serves "
            f"{', '.join(binding.types) or 'every type that has no ontology of its own'}: "
            f"{counted(self.mentions, 'mention')}."
        )
        if self.outdated:
            sentence += f" Decisions on obsolete, merged or missing concepts: {self.outdated:,}."
        return sentence


def add_ontology(
    project: Project,
    path: Path,
    root: str | None = None,
    types: Sequence[str] = (),
    ranks: Sequence[str] = (),
    *,
    own_terms: bool = False,
    fallback: bool = False,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> OntologyAdded:
    """Serve `types`, or all others, from this file. For types that had one it is a new release.

    With `fallback` it takes no other's place, and goes to the end of each type's list.
    """
    from curator_app.ontology import open_ontology

    notices = notices or Notices()
    ontology = open_ontology(path, root, own_terms=own_terms, notices=notices, progress=progress)
    ontology.rank_mask(ranks)  # refuses a rank that it lacks
    with project.transaction():
        earlier = list_bindings(project)
        binding = bind(project, ontology, path, types, ranks, fallback=fallback)
        bindings, present = list_bindings(project), project.mention_types()
        served = {type for type in present if binding in bindings_for(bindings, type)}
        changed = {
            type
            for type in sorted(served)
            if _changes(type, bindings_for(earlier, type), bindings_for(bindings, type), notices)
        }
        states = [state for state in project.mentions() if state.type in served]
        forget_rankings(project, (state.id for state in states if state.type in changed))
        adopt_mentions(project, binding, ontology, states)
        note_inputs(project, [path])
    for type in types:
        if present and type.casefold() not in map(str.casefold, present):
            notices.note(f"no mention has the type {type}. The project has {', '.join(present)}.")
    stale = sum(each.mention.type in served for each in outdated(project))
    return OntologyAdded(binding, len(ontology), len(states), stale)


def outdated(project: Project) -> list[Outdated]:
    """The review list, in reading order. A decision leaves it when it is changed."""
    stale = {key: each for key, each in concepts_by_key(project).items() if each.fate != "live"}
    found = []
    for state in project.mentions() if stale else ():
        keys = ((link.ontology, link.id) for link in state.links)
        if concepts := tuple(stale[key] for key in keys if key in stale):
            found.append(Outdated(state, concepts))
    return found


def follow_successors(project: Project) -> ActionResult:
    """Replace each outdated concept that has exactly one successor, as one undo step."""
    stale = (each for each in concepts_by_key(project).values() if len(each.successors) == 1)
    return replace_concepts(
        project, {Link(c.ontology, c.id): Link(c.ontology, c.successors[0]) for c in stale}
    )


def _changes(type: str, old: Sequence[Binding], new: Sequence[Binding], notices: Notices) -> bool:
    """Whether a type that had ontologies now has other concepts, which outdates its proposals."""
    names, newest = {each.name for each in new}, max(new, key=lambda each: each.id)
    for gone in (each for each in old if each.name not in names):
        notices.note(
            f"{newest.name} takes the place of {gone.name} for the type {type}. "
            "To use both, give each its own types."
        )
    then, now = ([(b.checksum, b.root, b.own_terms, b.ranks) for b in each] for each in (old, new))
    return bool(old) and then != now

"""Adding an ontology, or a new release of one, and the decisions that this leaves outdated."""

from __future__ import annotations

from collections import Counter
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
from curator_app.project.ontologies.bindings import (
    Binding,
    OntologyList,
    bind,
    bind_afresh,
    bindings_for,
    list_bindings,
    ontology_of,
)
from curator_app.project.ontologies.sharing_ids import require_distinct_ids
from curator_app.project.ontologies.term_requests import pending_terms
from curator_app.project.storage.concepts import KnownConcept, concepts_by_key
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.rankings import forget_rankings
from curator_app.project.storage.settings import note_inputs
from curator_app.project.storage.store import Store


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
    after: tuple[str, ...] = ()
    """The names of the ontologies that are preferred to it."""
    published: int = 0
    """How many of the requested terms it has."""

    def __str__(self) -> str:
        binding = self.binding
        after = f", after {' and '.join(self.after)}" if self.after else ""
        sentence = (
            f"{binding.name} {binding.version} ({counted(self.concepts, 'concept')}) serves "
            f"{', '.join(binding.types) or 'every type that has no ontology of its own'}{after}: "
            f"{counted(self.mentions, 'mention')}."
        )
        if self.published:
            sentence += (
                f" It has {self.published:,} of the terms that were asked for. "
                f"Decisions to review: {self.outdated:,}."
            )
        elif self.outdated:
            sentence += f" Decisions on obsolete, merged or missing concepts: {self.outdated:,}."
        return sentence


def add_ontology(
    project: Store,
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
        return _take_up(project, earlier, [binding], notices)[0]


def set_ontologies(
    project: Store, lists: Sequence[OntologyList], notices: Notices | None = None
) -> list[OntologyAdded]:
    """Make these all the project's ontologies, and bring the decisions in line with them."""
    for each in lists:
        for ontology, _, ranks in each.ontologies:
            ontology.rank_mask(ranks)  # refuses a rank that it lacks
    with project.transaction():
        earlier = list_bindings(project)
        return _take_up(project, earlier, bind_afresh(project, lists), notices or Notices())


def _take_up(
    project: Store, earlier: Sequence[Binding], added: Sequence[Binding], notices: Notices
) -> list[OntologyAdded]:
    """See to the proposals and decisions, now that the ontologies are no longer `earlier`."""
    bindings, present = list_bindings(project), project.mention_types()
    changed = {
        type
        for type in sorted(present)
        if _changes(type, bindings_for(earlier, type), bindings_for(bindings, type), notices)
    }
    forget_rankings(project, (state.id for state in project.mentions() if state.type in changed))
    served = {b: {type for type in present if b in bindings_for(bindings, type)} for b in added}
    # A link's ontology is told by which of them has its id, so all must be open first.
    preferred = {binding: _check_company(project, bindings, binding) for binding in added}
    requested, mentions = pending_terms(project), {}
    for binding, types in served.items():
        states = [state for state in project.mentions() if state.type in types]
        adopt_mentions(project, binding, ontology_of(project, binding), states)
        mentions[binding] = len(states)
    for type in dict.fromkeys(type for binding in added for type in binding.types):
        if present and type.casefold() not in map(str.casefold, present):
            notices.note(f"no mention has the type {type}. The project has {', '.join(present)}.")
    note_inputs(project, [binding.path for binding in added])
    stale = outdated(project)
    published = Counter(requested[id].ontology for id in requested.keys() - pending_terms(project))
    return [
        OntologyAdded(
            binding,
            len(ontology_of(project, binding)),
            mentions[binding],
            sum(_concerns(each, binding, bindings) for each in stale),
            preferred[binding],
            published[binding.key],
        )
        for binding in added
    ]


def _check_company(project: Store, bindings: Sequence[Binding], added: Binding) -> tuple[str, ...]:
    """Refuse ids that clash with a fellow ontology's. Returns the names of those before it."""
    fellows: dict[Binding, str] = {}
    preferred = []
    for type, _ in added.places:
        listed = bindings_for(bindings, type)
        preferred += [each.name for each in listed[: listed.index(added)]]
        fellows |= {each: type for each in listed if each != added and each.path.exists()}
    for fellow, type in fellows.items():
        require_distinct_ids(ontology_of(project, fellow), ontology_of(project, added), type)
    return tuple(dict.fromkeys(preferred))


def _concerns(stale: Outdated, binding: Binding, bindings: Sequence[Binding]) -> bool:
    """A concept of an ontology that is gone concerns the type's first."""
    listed = bindings_for(bindings, stale.mention.type)
    keys = {concept.ontology for concept in stale.concepts}
    return binding in ([each for each in listed if each.key in keys] or listed[:1])


def outdated(project: Store) -> list[Outdated]:
    """The review list, in reading order. A decision leaves it when it is changed."""
    stale = {key: each for key, each in concepts_by_key(project).items() if each.fate != "live"}
    found = []
    for state in project.mentions() if stale else ():
        keys = ((link.ontology, link.id) for link in state.links)
        if concepts := tuple(stale[key] for key in keys if key in stale):
            found.append(Outdated(state, concepts))
    return found


def follow_successors(project: Store) -> ActionResult:
    """Replace each outdated concept that has exactly one successor, as one undo step."""
    stale = (each for each in concepts_by_key(project).values() if len(each.successors) == 1)
    return replace_concepts(
        project, {Link(c.ontology, c.id): Link(c.ontology, c.successors[0]) for c in stale}
    )


def _changes(type: str, old: Sequence[Binding], new: Sequence[Binding], notices: Notices) -> bool:
    """Whether a type that had ontologies now has other concepts, which outdates its proposals."""
    newcomers = [each for each in new if all(each.name != was.name for was in old)]
    gone = [each for each in old if all(each.name != now.name for now in new)]
    for newcomer, replaced in zip(newcomers, gone, strict=False):
        notices.note(
            f"{newcomer.name} takes the place of {replaced.name} for the type {type}. "
            "To use both, add one as a fallback, or give each its own types."
        )
    then, now = ([(b.checksum, b.root, b.own_terms, b.ranks) for b in each] for each in (old, new))
    return bool(old and new) and then != now

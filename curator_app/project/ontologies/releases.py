"""Adding an ontology, or a new release of one, and the decisions that this leaves outdated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.actions import replace_concepts
from curator_app.project.decisions.log import ActionResult
from curator_app.project.ontologies.adoption import adopt_mentions, follow_moved_concepts
from curator_app.project.ontologies.bindings import (
    Binding,
    OntologyList,
    bind,
    bind_afresh,
    bindings_for,
    list_bindings,
    ontology_of,
    renew,
)
from curator_app.project.ontologies.sharing_ids import require_distinct_ids, share_most_concepts
from curator_app.project.ontologies.term_requests import pending_terms
from curator_app.project.storage.concepts import KnownConcept, concepts_by_key
from curator_app.project.storage.documents import paper_ids
from curator_app.project.storage.grouping import regroup
from curator_app.project.storage.mentions import Link, MentionState, count_mentions
from curator_app.project.storage.rankings import forget_rankings
from curator_app.project.storage.settings import note_inputs
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.ontology import Ontology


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
    other_parts: tuple[OntologyAdded, ...] = ()
    """Where the same file serves further types, with another root or other ranks."""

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
        return "\n".join([sentence, *map(str, self.other_parts)])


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

    Without `types`, a new release takes the old one's place, with its types, root and ranks.
    With `fallback` it takes no other's place, and goes to the end of each type's list.
    """
    from curator_app.ontology import open_ontology

    notices = notices or Notices()
    ontology = open_ontology(path, root, own_terms=own_terms, notices=notices, progress=progress)
    ontology.rank_mask(ranks)  # refuses a rank that it lacks
    earlier = list_bindings(project)
    renewed = {
        old: open_ontology(path, old.root, own_terms=own_terms or old.own_terms, progress=progress)
        for old in (() if types or fallback else earlier)
        if (root is None or ontology.root == old.root) and _is_succeeded(old, ontology, path)
    }
    with project.transaction():
        added = []
        for old, part in renewed.items():
            part.rank_mask(ranks or old.ranks)
            added.append(renew(project, old, part, path, ranks or old.ranks))
        added = added or [bind(project, ontology, path, types, ranks, fallback=fallback)]
        first, *others = _take_up(project, earlier, added, notices)
        return replace(first, other_parts=tuple(others))


def _is_succeeded(old: Binding, ontology: Ontology, path: Path) -> bool:
    """A sheet is named after its file, so a name alone neither shows nor rules out a release."""
    from curator_app.ontology import open_ontology

    if old.checksum == ontology.checksum:
        return old.path != path.resolve()  # the file has moved
    if old.path == path.resolve():
        return True
    if not old.path.exists():
        return old.name == ontology.name
    before = open_ontology(old.path, ontology.root, own_terms=ontology.own_terms)
    same_prefix = before.id_prefixes and before.id_prefixes[0] in ontology.id_prefixes
    return bool(old.name == ontology.name and same_prefix) or share_most_concepts(before, ontology)


def set_ontologies(
    project: Store, lists: Sequence[OntologyList], notices: Notices | None = None
) -> list[OntologyAdded]:
    """Make these all the project's ontologies, and bring the decisions in line with them."""
    for type_list in lists:
        for ontology, _, ranks in type_list.ontologies:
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
    if any(binding.several_species for binding in (*earlier, *bindings)):
        regroup(project, paper_ids(project))
    served = {b: {type for type in present if b in bindings_for(bindings, type)} for b in added}
    # A link's ontology is told by which of them has its id, so all must be open first.
    preferred = {binding: _check_company(project, bindings, binding) for binding in added}
    requested, mentions = pending_terms(project), {}
    for binding, types in served.items():
        states = [state for state in project.mentions() if state.type in types]
        adopt_mentions(project, binding, ontology_of(project, binding), states)
        mentions[binding] = count_mentions(states)
    follow_moved_concepts(project)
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
            sum(each[0].rows for each in stale if _concerns(each, binding, bindings)),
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
        preferred += [other.name for other in listed[: listed.index(added)]]
        fellows |= {other: type for other in listed if other != added and other.path.exists()}
    for fellow, type in fellows.items():
        require_distinct_ids(ontology_of(project, fellow), ontology_of(project, added), type)
    return tuple(dict.fromkeys(preferred))


def _concerns(stale: Outdated, binding: Binding, bindings: Sequence[Binding]) -> bool:
    """A concept of an ontology that is gone concerns the type's first."""
    listed = bindings_for(bindings, stale.mention.type)
    keys = {concept.ontology for concept in stale.concepts}
    return binding in ([other for other in listed if other.key in keys] or listed[:1])


def outdated(project: Store) -> list[Outdated]:
    """The review list, in reading order. A decision leaves it when it is changed."""
    stale = {
        key: concept for key, concept in concepts_by_key(project).items() if concept.fate != "live"
    }
    found = []
    for state in project.mentions() if stale else ():
        keys = ((link.ontology, link.id) for link in state.links)
        if concepts := tuple(stale[key] for key in keys if key in stale):
            found.append(Outdated(state, concepts))
    return found


def follow_successors(project: Store) -> ActionResult:
    """Replace each outdated concept that one other has taken over, as one undo step."""
    stale = (concept for concept in concepts_by_key(project).values() if concept.replacement)
    return replace_concepts(
        project, {Link(c.ontology, c.id): Link(c.ontology, c.replacement) for c in stale}
    )


def _changes(type: str, old: Sequence[Binding], new: Sequence[Binding], notices: Notices) -> bool:
    """Whether a type that had ontologies now has other concepts, which outdates its proposals."""
    newcomers = [binding for binding in new if all(binding.name != was.name for was in old)]
    gone = [binding for binding in old if all(binding.name != now.name for now in new)]
    for newcomer, replaced in zip(newcomers, gone, strict=False):
        notices.note(
            f"{newcomer.name} takes the place of {replaced.name} for the type {type}. "
            "To use both, add one as a fallback, or give each its own types."
        )
    then, now = (
        [(b.checksum, b.root, b.own_terms, b.ranks) for b in bindings] for bindings in (old, new)
    )
    return bool(old and new) and then != now

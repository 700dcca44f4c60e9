"""Adding an ontology, or a new release of one, and the decisions that this leaves outdated."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.actions import replace_concepts
from curator_app.project.decisions.log import ActionResult, new_stamp, record
from curator_app.project.exchange.destinations import note_inputs
from curator_app.project.ontologies.bindings import Binding, bind, binding_for, list_bindings
from curator_app.project.storage.concepts import KnownConcept, known_concepts, save_concepts
from curator_app.project.storage.mentions import MentionState, ids_from, to_json
from curator_app.project.storage.store import Project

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
    notices: Notices | None = None,
    progress: Progress = silent,
) -> OntologyAdded:
    """Serve `types`, or all others, from this file. For types that had one it is a new release."""
    from curator_app.ontology import open_ontology

    notices = notices or Notices()
    ontology = open_ontology(path, root, notices=notices, progress=progress)
    ontology.rank_mask(ranks)  # refuses a rank that it lacks
    with project.transaction():
        earlier = list_bindings(project)
        binding = bind(project, ontology, path, types, ranks)
        bindings, present = list_bindings(project), project.mention_types()
        served = {type for type in present if binding_for(bindings, type) == binding}
        for type in sorted(served):
            _retire(project, type, binding_for(earlier, type), binding, notices)
        states = [state for state in project.mentions() if state.type in served]
        _resolve_answers(project, ontology, states)
        _record_fates(project, ontology, project.mentions(state.id for state in states))
        note_inputs(project, [path])
    for type in types:
        if present and type.casefold() not in map(str.casefold, present):
            notices.note(f"no mention has the type {type}. The project has {', '.join(present)}.")
    stale = sum(each.mention.type in served for each in outdated(project))
    return OntologyAdded(binding, len(ontology), len(states), stale)


def outdated(project: Project) -> list[Outdated]:
    """The review list, in reading order. A decision leaves it when it is changed."""
    stale = {id: each for id, each in known_concepts(project).items() if each.fate != "live"}
    return [
        Outdated(state, concepts)
        for state in (project.mentions() if stale else ())
        if (concepts := tuple(stale[id] for id in state.concepts if id in stale))
    ]


def follow_successors(project: Project) -> ActionResult:
    """Replace each outdated concept that has exactly one successor, as one undo step."""
    stale = (each for each in known_concepts(project).values() if len(each.successors) == 1)
    return replace_concepts(project, {each.id: each.successors[0] for each in stale})


def _retire(
    project: Project, type: str, old: Binding | None, new: Binding, notices: Notices
) -> None:
    if old is None or (old.checksum, old.root, old.ranks) == (new.checksum, new.root, new.ranks):
        return
    project.write(
        "DELETE FROM rankings WHERE mention IN (SELECT id FROM mentions WHERE type = ?)", [(type,)]
    )
    if old.name != new.name:
        notices.note(
            f"{new.name} takes the place of {old.name} for the type {type}. "
            "To use both, give each its own types."
        )


def _resolve_answers(project: Project, ontology: Ontology, states: Sequence[MentionState]) -> None:
    """Respell the ids that were imported before their ontology was at hand."""

    def primary(ids: Sequence[str], keep: frozenset[str] = frozenset()) -> tuple[str, ...]:
        return tuple(dict.fromkeys(id if id in keep else ontology.curie(id) for id in ids))

    references = dict(project.rows("SELECT id, reference FROM mentions WHERE reference NOT NULL"))
    project.write(
        "UPDATE mentions SET given = ? WHERE id = ?",
        [(to_json(primary(state.given)), state.id) for state in states if state.given],
    )
    project.write(
        "UPDATE mentions SET reference = ? WHERE id = ?",
        [
            (to_json(primary(ids_from(references[s.id]))), s.id)
            for s in states
            if s.id in references
        ],
    )
    # A concept that was live once and is merged now is for the curator to review.
    once_live = frozenset(id for id, concept in known_concepts(project).items() if concept.label)
    edits = [(s, s._replace(concepts=primary(s.concepts, once_live))) for s in states if s.concepts]
    summary = f"Spelt imported ids as {ontology.name} does"
    record(project, new_stamp(project), "resolve", summary, edits)


def _record_fates(project: Project, ontology: Ontology, states: Sequence[MentionState]) -> None:
    known = known_concepts(project)
    references = dict(project.rows("SELECT id, reference FROM mentions WHERE reference NOT NULL"))
    used = {
        id
        for state in states
        for id in (*state.concepts, *state.given, *ids_from(references.get(state.id, "[]")))
    }
    fates = {id: ontology.fate(id) for id in used}
    live = {id for id in used if fates[id].status == "live"}
    gone = [
        known.get(id, KnownConcept(id, "", "", ""))._replace(
            fate=fates[id].status, successors=fates[id].successors
        )
        for id in used - live
    ]
    live.update(id for concept in gone for id in concept.successors)
    current = [KnownConcept(id, ontology.label(id), ontology.name, ontology.version) for id in live]
    save_concepts(project, [*gone, *current])

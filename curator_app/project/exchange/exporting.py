"""A project's documents and decisions in other formats, from the project file alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from curator_app.collector import collector_paused
from curator_app.corpus import EXPORT_FORMATS, Curation, Document, Mention, write_documents
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.linking.method import Ranking
from curator_app.notices import Notices
from curator_app.progress import Progress, silent, tracked
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.exchange.destinations import input_paths
from curator_app.project.ontologies.bindings import binding_for, list_bindings, ontology_of
from curator_app.project.storage.concepts import KnownConcept, concepts_by_key
from curator_app.project.storage.documents import stored_documents
from curator_app.project.storage.mention_rows import mention_extras, reference_answers
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.rankings import frozen_rankings, stored_rankings
from curator_app.project.storage.store import Project


@dataclass(frozen=True)
class Exported:
    """What an export wrote. As text, it is a sentence for the user."""

    out: Path
    documents: int
    mentions: int
    left_out: int

    def __str__(self) -> str:
        wrote = f"{counted(self.mentions, 'mention')} of {counted(self.documents, 'document')}"
        left = f" Left out, as not accepted: {self.left_out:,}." if self.left_out else ""
        return f"Wrote {wrote} to {self.out}.{left}"


@collector_paused()
def export_project(
    project: Project,
    out: Path,
    format: str,
    *,
    everything: bool = False,
    overwrite: bool = False,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Exported:
    """Accepted mentions only, unless `everything`. Raises `WouldOverwrite` for an input."""
    if format not in EXPORT_FORMATS:
        raise CuratorError(f"There is no format {format}. Choose {', '.join(EXPORT_FORMATS)}.")
    notices = notices or Notices()
    states = project.mentions()
    chosen = [state for state in states if everything or state.status == "accepted"]
    documents = exported_documents(
        project, states, format, everything=everything, progress=progress
    )
    inputs = input_paths(project)
    write_documents(documents, out, format, notices=notices, overwrite=overwrite, inputs=inputs)
    _warn(chosen, documents, format, out, notices)
    return Exported(out, len(documents), len(chosen), len(states) - len(chosen))


def exported_documents(
    project: Project,
    states: Sequence[MentionState],
    format: str,
    *,
    everything: bool = False,
    progress: Progress = silent,
) -> list[Document]:
    """The project's documents as a format's writer takes them, with mentions from `states`."""
    chosen: dict[str, list[MentionState]] = {}
    withheld: dict[str, list[MentionState]] = {}
    for state in states:
        if everything or state.status == "accepted":
            chosen.setdefault(state.document, []).append(state)
        elif state.status != "not-an-entity":
            withheld.setdefault(state.document, []).append(state)
    exporter = _Exporter(project, format)
    return [
        replace(
            each,
            mentions=exporter.mentions(chosen.get(each.id, [])),
            withheld=exporter.mentions(withheld.get(each.id, [])) if _has_relations(each) else (),
        )
        for each in tracked(stored_documents(project), "Exporting", progress)
    ]


def _has_relations(document: Document) -> bool:
    return any("relations" in kept.get("holds", ()) for kept in document.extras.values())


class _Exporter:
    def __init__(self, project: Project, format: str) -> None:
        self.project = project
        self.format = format
        self.concepts = concepts_by_key(project)
        self.bindings = list_bindings(project)
        self.binding_for = cache(partial(binding_for, self.bindings))
        self.links = cache(LinkMaker(project).links)
        self.extras = mention_extras(project)
        self.references = reference_answers(project)

    def mentions(self, states: Sequence[MentionState]) -> tuple[Mention, ...]:
        fields = self._proposal_fields(states) if self.format == "jsonl" and states else {}
        return tuple(self._mention(state, fields.get(state.id, {})) for state in states)

    def _concept(self, link: Link) -> KnownConcept:
        """Where the project lacks the label of a live concept, the ontology's file may have it."""
        key = (link.ontology, link.id)
        concept = self.concepts.get(key) or KnownConcept(*key)
        if not concept.label and concept.fate == "live":
            for binding in self.bindings:
                if binding.key == link.ontology and binding.path.exists():
                    ontology = ontology_of(self.project, binding)
                    label = ontology.label(link.id) if link.id in ontology else concept.label
                    concept = self.concepts[key] = concept._replace(label=label)
        return concept

    def _mention(self, state: MentionState, link: dict[str, Any]) -> Mention:
        links = self.links(state.type, state.links if state.decided else self._undecided_ids(state))
        known = list(map(self._concept, links))
        ids = tuple(each.id for each in links)
        releases = [(each.ontology_name, each.version) for each in known if each.ontology_name]
        if binding := self.binding_for(state.type):
            releases.append((binding.name, binding.version))
        ontology, version = releases[0] if releases else ("", "")
        curation = Curation(
            state.status,
            tuple(each.label for each in known),
            ontology,
            version,
            state.curator if state.decided else "",
            state.time if state.decided else "",
            state.how,
            state.flagged,
            state.comment,
            link,
            match=links[0].match if links else "exact",
        )
        return Mention(
            state.spans,
            state.text,
            state.type,
            ids,
            state.status == "no-concept",
            state.rejected,
            curation,
            self.extras.get(state.id, {}),
        )

    def _undecided_ids(self, state: MentionState) -> tuple[str, ...]:
        """What its file suggested is given back, but never in a column that means a decision."""
        curated = self.binding_for(state.type) is not None
        if self.format == "jsonl" or (curated and EXPORT_FORMATS[self.format].lists_mentions):
            return ()
        return tuple(id for id in state.given if id not in state.rejected)

    def _proposal_fields(self, states: Sequence[MentionState]) -> dict[str, dict[str, Any]]:
        shown = stored_rankings(self.project, (state.id for state in states))
        shown |= frozen_rankings(self.project, (state.id for state in states if state.decided))
        return {
            state.id: {
                "given": list(state.given or self.references.get(state.id, ())),
                **(shown[state.id].ranking if state.id in shown else Ranking()).as_json(),
            }
            for state in states
        }


def _warn(
    states: Sequence[MentionState],
    documents: list[Document],
    format: str,
    out: Path,
    notices: Notices,
) -> None:
    """Where the file makes a mention look surer than it is."""
    curations = [m.curation for document in documents for m in document.mentions if m.concepts]
    suggested = sum(each is not None and each.status == "open" for each in curations)
    unaudited = sum(state.how == "bulk" and state.unchecked for state in states)
    doubts = {"in disagreement with a colleague": sum(s.dispute is not None for s in states)}
    mixed = sum(len({link.match for link in state.links}) > 1 for state in states)
    doubts["whose concepts match in different ways, with the first one's match alone"] = mixed
    if not EXPORT_FORMATS[format].lists_mentions:
        doubts["still open, with the ids that their files suggested"] = suggested
        doubts["accepted in bulk and not checked one by one"] = unaudited
    for doubt, number in doubts.items():
        if number:
            notices.note(f"it holds {counted(number, 'mention')} {doubt}.", out)

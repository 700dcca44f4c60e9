"""A project's documents and decisions in other formats, from the project file alone."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from curator_app.corpus import EXPORT_FORMATS, Curation, Document, Mention, write_documents
from curator_app.errors import CuratorError
from curator_app.files.memory import collector_paused
from curator_app.files.text import counted
from curator_app.linking.method import Ranking
from curator_app.notices import Notices
from curator_app.progress import Progress, silent, tracked
from curator_app.project.exchange.destinations import input_paths
from curator_app.project.ontologies.bindings import binding_for, list_bindings
from curator_app.project.storage.concepts import known_concepts
from curator_app.project.storage.mentions import MentionState, ids_from
from curator_app.project.storage.rankings import frozen_rankings, stored_rankings
from curator_app.project.storage.store import Project


@dataclass(frozen=True)
class Exported:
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
    documents = _documents(project, chosen, format, progress)
    inputs = input_paths(project)
    write_documents(documents, out, format, notices=notices, overwrite=overwrite, inputs=inputs)
    _warn(chosen, documents, format, out, notices)
    return Exported(out, len(documents), len(chosen), len(states) - len(chosen))


def _documents(
    project: Project, states: Sequence[MentionState], format: str, progress: Progress
) -> list[Document]:
    by_document: dict[str, list[MentionState]] = {}
    for state in states:
        by_document.setdefault(state.document, []).append(state)
    exporter = _Exporter(project, format)
    rows = project.rows("SELECT id, text, source, extras FROM documents ORDER BY number")
    return [
        Document(id, text, exporter.mentions(by_document.get(id, [])), source, json.loads(extras))
        for id, text, source, extras in tracked(rows, "Exporting", progress)
    ]


class _Exporter:
    def __init__(self, project: Project, format: str) -> None:
        self.project = project
        self.format = format
        self.concepts = known_concepts(project)
        bindings = list_bindings(project)
        self.bindings = {type: binding_for(bindings, type) for type in project.mention_types()}
        self.extras = dict(project.rows("SELECT id, extras FROM mentions"))
        self.references = dict(project.rows("SELECT id, reference FROM mentions"))

    def mentions(self, states: Sequence[MentionState]) -> tuple[Mention, ...]:
        links = self._links(states) if self.format == "jsonl" else {}
        return tuple(self._mention(state, links.get(state.id, {})) for state in states)

    def _mention(self, state: MentionState, link: dict[str, Any]) -> Mention:
        ids = state.concepts if state.decided else self._undecided_ids(state)
        known = [self.concepts[id] for id in ids if id in self.concepts]
        labels = {concept.id: concept.label for concept in known}
        releases = [(concept.ontology, concept.version) for concept in known if concept.ontology]
        if binding := self.bindings[state.type]:
            releases.append((binding.name, binding.version))
        ontology, version = releases[0] if releases else ("", "")
        curation = Curation(
            state.status,
            tuple(labels.get(id, "") for id in ids),
            ontology,
            version,
            state.curator if state.decided else "",
            state.time if state.decided else "",
            state.how,
            state.flagged,
            state.comment,
            link,
        )
        return Mention(
            state.spans,
            state.text,
            state.type,
            ids,
            state.status == "no-concept",
            state.rejected,
            curation,
            json.loads(self.extras[state.id]),
        )

    def _undecided_ids(self, state: MentionState) -> tuple[str, ...]:
        """What its file suggested is given back, but never in a column that means a decision."""
        curated = self.bindings[state.type] is not None
        if self.format == "jsonl" or (curated and EXPORT_FORMATS[self.format].lists_mentions):
            return ()
        return tuple(id for id in state.given if id not in state.rejected)

    def _links(self, states: Sequence[MentionState]) -> dict[str, dict[str, Any]]:
        shown = stored_rankings(self.project, (state.id for state in states))
        shown |= frozen_rankings(self.project, (state.id for state in states if state.decided))
        return {
            state.id: {
                "given": list(state.given or ids_from(self.references[state.id] or "[]")),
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
    unaudited = sum(state.how == "bulk" and state.audit != "right" for state in states)
    doubts = {"in disagreement with a colleague": sum(s.dispute is not None for s in states)}
    if not EXPORT_FORMATS[format].lists_mentions:
        doubts["still open, with the ids that their files suggested"] = suggested
        doubts["accepted in bulk and not checked one by one"] = unaudited
    for doubt, number in doubts.items():
        if number:
            notices.note(f"it holds {counted(number, 'mention')} {doubt}.", out)

"""A project's documents with their mentions, in the formats of annotated corpora."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from curator_app.corpus import EXPORT_FORMATS, Curation, Document, Mention, write_documents
from curator_app.files.text import counted
from curator_app.linking.method import Ranking
from curator_app.progress import Progress, silent, tracked
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.exchange.exporting.statements import with_their_statements
from curator_app.project.exchange.exporting.unsettled import Unsettled
from curator_app.project.exchange.input_files import input_paths
from curator_app.project.ontologies.bindings import binding_for, list_bindings, ontology_of
from curator_app.project.storage.cells import placed_mentions
from curator_app.project.storage.concepts import KnownConcept, concepts_by_key
from curator_app.project.storage.documents import excluded_papers
from curator_app.project.storage.mention_rows import mention_extras, reference_answers
from curator_app.project.storage.mentions import Link, MentionState, count_mentions
from curator_app.project.storage.rankings import frozen_rankings, stored_rankings
from curator_app.project.storage.store import Store


def export_documents(format: str, request: ExportRequest) -> Exported:
    """Write one of the corpus's `EXPORT_FORMATS`."""
    project, everything, states = request.project, request.everything, request.subjects()
    chosen = [state for state in states if everything or state.status == "accepted"]
    documents = exported_documents(
        project,
        states,
        format,
        finished_only=request.finished_only,
        everything=everything,
        progress=request.progress,
    )
    write_documents(
        documents
        if EXPORT_FORMATS[format].lists_mentions
        else with_their_statements(documents, request),
        request.out,
        format,
        notices=request.notices,
        overwrite=request.overwrite,
        inputs=input_paths(project),
    )
    warn_of_doubts(chosen, request)
    _warn_of_format(chosen, documents, format, request)
    written = count_mentions(chosen)
    return Exported(request.out, len(documents), written, count_mentions(states) - written)


def exported_documents(
    project: Store,
    states: Sequence[MentionState],
    format: str,
    *,
    finished_only: bool = False,
    everything: bool = False,
    progress: Progress = silent,
) -> list[Document]:
    """The papers and the sheets' rows as a writer takes them, with mentions from `states`."""
    exporter = _Exporter(project, format, states)
    excluded = excluded_papers(project)
    placed = (
        (document, its)
        for document, its in placed_mentions(project, states)
        if document.finished >= finished_only and document.id not in excluded
    )
    documents = []
    for document, its in tracked(list(placed), "Exporting", progress):
        chosen = [state for state in its if everything or state.status == "accepted"]
        left = () if everything or not _has_relations(document) else its
        withheld = [state for state in left if state.status in ("open", "no-concept")]
        mentions = exporter.mentions(chosen)
        documents.append(replace(document, mentions=mentions, withheld=exporter.mentions(withheld)))
    return documents


def _has_relations(document: Document) -> bool:
    return any("relations" in kept.get("holds", ()) for kept in document.extras.values())


class ConceptLookup:
    """The label and release of each link's concept."""

    def __init__(self, project: Store) -> None:
        self._project = project
        self._concepts = concepts_by_key(project)
        self._bindings = list_bindings(project)

    def of(self, link: Link) -> KnownConcept:
        """Where the project lacks the label of a live concept, the ontology's file may have it."""
        key = (link.ontology, link.id)
        concept = self._concepts.get(key) or KnownConcept(*key)
        if not concept.label and concept.fate == "live":
            for binding in self._bindings:
                if binding.key == link.ontology and binding.path.exists():
                    ontology = ontology_of(self._project, binding)
                    label = ontology.label(link.id) if link.id in ontology else concept.label
                    concept = self._concepts[key] = concept._replace(label=label)
        return concept


class _Exporter:
    def __init__(self, project: Store, format: str, states: Sequence[MentionState]) -> None:
        self.project = project
        self.format = format
        self.concepts = ConceptLookup(project)
        self.unsettled = Unsettled(project)
        self.binding_for = cache(partial(binding_for, list_bindings(project)))
        self.links = cache(LinkMaker(project).links)
        self.extras = mention_extras(project)
        self.references = reference_answers(project)
        values = [state for state in states if state.is_value]
        fields = self._proposal_fields(values)
        self._values = {
            value.id: self._mention(value, fields.get(value.id, {})) for value in values
        }

    def mentions(self, states: Sequence[MentionState]) -> tuple[Mention, ...]:
        fields = self._proposal_fields([state for state in states if not state.is_value])
        return tuple(
            replace(self._values[state.id], spans=state.spans)
            if state.is_value
            else self._mention(state, fields.get(state.id, {}))
            for state in states
        )

    def _mention(self, state: MentionState, link: dict[str, Any]) -> Mention:
        links = self.links(state.type, state.links if state.decided else self._undecided_ids(state))
        known = list(map(self.concepts.of, links))
        ids = tuple(link.id for link in links)
        releases = [
            (concept.ontology_name, concept.version) for concept in known if concept.ontology_name
        ]
        if binding := self.binding_for(state.type):
            releases.append((binding.name, binding.version))
        ontology, version = releases[0] if releases else ("", "")
        curation = Curation(
            state.status,
            tuple(concept.label for concept in known),
            ontology,
            version,
            state.curator if state.decided else "",
            state.time if state.decided else "",
            state.how,
            state.flagged,
            state.comment,
            link,
            match=links[0].match if links else "exact",
            unsettled=self.unsettled.why(state),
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
        if self.format != "jsonl" or not states:
            return {}
        shown = stored_rankings(self.project, (state.id for state in states))
        shown |= frozen_rankings(self.project, (state.id for state in states if state.decided))
        return {
            state.id: {
                "given": list(state.given or self.references.get(state.id, ())),
                **(shown[state.id].ranking if state.id in shown else Ranking()).as_json(),
            }
            for state in states
        }


def warn_of_doubts(states: Sequence[MentionState], request: ExportRequest) -> None:
    """Say that the export holds decisions that are marked as unsettled."""
    _warn(sum(s.rows for s in states if request.unsettled.why(s)), "marked as unsettled", request)


def _warn_of_format(
    states: Sequence[MentionState], documents: list[Document], format: str, request: ExportRequest
) -> None:
    """Where the file makes a mention look surer than it is."""
    mixed = sum(s.rows for s in states if len({link.match for link in s.links}) > 1)
    _warn(
        mixed, "whose concepts match in different ways, with the first one's match alone", request
    )
    if not EXPORT_FORMATS[format].lists_mentions:
        curations = [m.curation for document in documents for m in document.mentions if m.concepts]
        suggested = sum(
            curation is not None and curation.status == "open" for curation in curations
        )
        _warn(suggested, "still open, with the ids that their files suggested", request)
        unaudited = sum(s.rows for s in states if s.how == "bulk" and s.unchecked)
        _warn(unaudited, "accepted in bulk and not checked one by one", request)


def _warn(mentions: int, doubt: str, request: ExportRequest) -> None:
    if mentions:
        request.notices.note(f"it holds {counted(mentions, 'mention')} {doubt}.", request.out)

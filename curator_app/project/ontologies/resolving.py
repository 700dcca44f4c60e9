"""Turning the ids in a user's file into the primary ids of the project's ontologies."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.project.ontologies.bindings import bindings_for, list_bindings, ontology_of
from curator_app.project.ontologies.sharing_ids import holder_of
from curator_app.project.ontologies.term_requests import pending_terms
from curator_app.project.storage.file.failures import OntologyMissing
from curator_app.project.storage.requested_terms import is_provisional
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

UNKNOWN_IDS_NAMED = 5


class Resolver:
    """Opens each ontology when first needed, and goes on without one whose file is gone."""

    def __init__(self, project: Store, notices: Notices, progress: Progress) -> None:
        self._project = project
        self._notices = notices
        self._progress = progress
        self._bindings = list_bindings(project)
        self._ontologies: dict[str, list[Ontology]] = {}
        self._primary: dict[tuple[str, str], str] = {}
        self._unknown: dict[str, dict[str, str]] = {}

    def ontologies(self, type: str) -> list[Ontology]:
        """Those that serve `type`, in order of preference."""
        if type not in self._ontologies:
            opened = self._ontologies[type] = []
            for binding in bindings_for(self._bindings, type):
                try:
                    opened.append(ontology_of(self._project, binding, progress=self._progress))
                except OntologyMissing as error:
                    self._notices.note(error.problem, error.file)
        return self._ontologies[type]

    def ontology(self, type: str, holding: str = "") -> Ontology | None:
        """The first of the type's ontologies that has the id `holding`, or else its first."""
        ontologies = self.ontologies(type)
        return ontologies[holder_of(ontologies, holding) or 0] if ontologies else None

    def is_requested(self, id: str) -> bool:
        """Whether this is the provisional id of a term that was asked for here."""
        return is_provisional(id) and id in self._requested

    @cached_property
    def _requested(self) -> Container[str]:
        return pending_terms(self._project)

    def primary(self, ids: Sequence[str], type: str, source: str = "") -> tuple[str, ...]:
        """Ids that no ontology knows are kept."""
        for id in ids:
            if (id, type) not in self._primary:
                ontology = self.ontology(type, id)
                self._primary[id, type] = id if ontology is None else ontology.curie(id)
                if ontology is not None and id not in ontology and not self.is_requested(id):
                    self._unknown.setdefault(ontology.name, {})[id] = source
        return tuple(dict.fromkeys(self._primary[id, type] for id in ids))

    def report_unknown(self) -> None:
        """Name, for each ontology, some of the ids that `primary` kept as they were."""
        for name, sources in self._unknown.items():
            listed = ", ".join(list(sources)[:UNKNOWN_IDS_NAMED])
            more = ", ..." if len(sources) > UNKNOWN_IDS_NAMED else ""
            self._notices.note(
                f"kept {counted(len(sources), 'id')} that {name} lacks or has made obsolete "
                f"({listed}{more}).",
                next(iter(sources.values())),
            )

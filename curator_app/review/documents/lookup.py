"""Searching the papers for the list of documents."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress

from curator_app.errors import CuratorError
from curator_app.project.ontologies.bindings import ontology_of
from curator_app.project.papers.search import Matches, PaperSearch
from curator_app.review.queue_index import QueueIndex


class Lookup:
    """It lasts until the index is loaded again, which every change to a text or a title causes."""

    def __init__(self, index: QueueIndex) -> None:
        self._index = index
        self._search = PaperSearch(index.project)
        self._mentions_read_at: object = None
        self._lock = threading.Lock()

    def search_for(self, text: str, concepts: str) -> Callable[[], Matches | None]:
        """The search, which any thread may run. Semicolons stand between several concepts."""
        index, project = self._index, self._index.project
        named = [concept for concept in map(str.strip, concepts.split(";")) if concept]
        states = list(index.states.values()) if named else []
        moment, bindings = (index.revision, project.writes), index.bindings

        def search() -> Matches | None:
            if not (text.strip() or named):
                return None
            with self._lock:
                if named and self._mentions_read_at != moment:
                    ontologies = {}
                    for binding in bindings:
                        with suppress(CuratorError):  # the ranker tells of a missing file
                            ontologies[binding.id] = ontology_of(project, binding)
                    self._search.read_mentions(states, ontologies)
                    self._mentions_read_at = moment
                return self._search.find(text, named, loosely=True)

        return search

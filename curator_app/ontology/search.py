"""Search as you type."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from curator_app.ontology.concept import SearchHit
from curator_app.progress import Progress

if TYPE_CHECKING:
    from curator_app.ontology.index import Ontology


class NameSearch:
    def __init__(self, ontology: Ontology, progress: Progress) -> None:
        self._ontology = ontology
        self._names = [name.lower() for name in ontology.names]

    def find(self, query: str, limit: int, allowed: NDArray[np.bool_] | None) -> list[SearchHit]:
        ontology, typed = self._ontology, query.strip().lower()
        found = [(len(name), n) for n, name in enumerate(self._names) if typed and typed in name]
        matched = {} if (row := ontology.row(query)) is None else {row: ontology.ids[row]}
        for _, name in sorted(found):
            row = int(ontology.name_rows[name])
            if len(matched) < limit and (allowed is None or allowed[row]):
                matched.setdefault(row, ontology.names[name])
        return [
            SearchHit(ontology.ids[row], ontology.label_of(row), text, ontology.rank_of(row))
            for row, text in matched.items()
        ]

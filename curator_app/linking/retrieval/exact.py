"""Looking names up by their normalized or stemmed spelling."""

from __future__ import annotations

from collections.abc import Iterator

from curator_app.linking.arrays import Ints
from curator_app.linking.text.spelling import normalized, stem_key
from curator_app.ontology import Ontology
from curator_app.ontology.strings import StringLookup
from curator_app.progress import Progress, silent

_NAMES_BETWEEN_REPORTS = 20_000


class ExactNames:
    """Finds the names that equal a text once both are normalized, or stemmed."""

    def __init__(self, ontology: Ontology, progress: Progress = silent, stemmed: bool = True):
        self.key = stem_key if stemmed else normalized
        arrays = ontology.derived(
            f"exact-2-{self.key.__name__}",
            lambda: StringLookup.from_strings(
                map(self.key, each_name(ontology, "Indexing exact names", progress))
            ).to_arrays("names"),
        )
        self._lookup = StringLookup.from_arrays(arrays, "names")

    def find(self, text: str) -> Ints:
        """The numbers of the names that are spelt like `text`."""
        key = self.key(text)
        found = self._lookup.find(key)
        return found if key else found[:0]


def each_name(ontology: Ontology, task: str, progress: Progress) -> Iterator[str]:
    """The ontology's names, with progress reported along the way."""
    for number, name in enumerate(ontology.names):
        if number % _NAMES_BETWEEN_REPORTS == 0:
            progress(task, number, len(ontology.names))
        yield name

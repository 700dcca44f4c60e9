"""Which of a sheet's rows the ranker learns from, so that its work follows the distinct values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

from curator_app.project import Store
from curator_app.project.storage.sheets import row_ids, typical_rows

MOST_NEW_ROWS_PER_CHANGE = 50


class TeachingRows:
    """Thins out lists of documents. Any that is not a row stays in them.

    A row that has been taught is taught again whenever it changes, so an undo is unlearned.
    """

    def __init__(self, project: Store) -> None:
        self._rows = row_ids(project)
        self._typical = typical_rows(project) if self._rows else {}
        self._taught: set[str] = set().union(*self._typical.values())

    def at_first(self, documents: Sequence[str], serves: Callable[[str], bool]) -> list[str]:
        """With a row or two for each value and answer, in the types that a method `serves`."""
        typical = set().union(*(rows for type, rows in self._typical.items() if serves(type)))
        return [id for id in documents if id not in self._rows or id in typical]

    def after_change(self, documents: Sequence[str]) -> list[str]:
        """With the rows that have been taught, and a few more."""
        untaught = (id for id in documents if id in self._rows and id not in self._taught)
        self._taught.update(list(islice(untaught, MOST_NEW_ROWS_PER_CHANGE)))
        return [id for id in documents if id not in self._rows or id in self._taught]

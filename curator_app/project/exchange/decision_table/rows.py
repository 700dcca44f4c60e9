"""The cells of a table of decisions, as people type them and spreadsheets mangle them."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from typing import get_args

from curator_app.corpus.identifiers import parse_match
from curator_app.corpus.model import Match, Span, Status
from curator_app.corpus.sheets.model import Cell, column_at, place_of
from curator_app.errors import InputError
from curator_app.files.tables import Row
from curator_app.files.text import excerpt
from curator_app.project.exchange.values import sheet_values
from curator_app.project.storage.cells import placed_mentions
from curator_app.project.storage.documents import excluded_papers
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store

COLUMNS = {
    "document": ("document", "document id", "doc", "doc id", "pmid"),
    "start": ("start", "begin", "start offset"),
    "end": ("end", "end offset"),
    "spans": ("spans", "span", "offsets"),
    "type": ("type", "mention type", "entity type"),
    "concepts": ("concepts", "concept", "concept id", "concept ids"),
    "value": ("value", "values", "source value", "original value"),
    "id": ("ontology id", "term id", "curie", "id", "ids"),
    "relation": ("relation", "predicate name", "relation id"),
    "subject": ("subject id", "subject"),
    "object": ("object id", "object"),
    "negated": ("negated", "negation"),
    "status": ("status",),
    "match": ("match", "predicate", "predicate id"),
    "time": ("time",),
    "flagged": ("flagged", "flag"),
    "comment": ("comment", "comments"),
}

_STATUSES: dict[str, Status] = {
    "open": "open",
    "accepted": "accepted",
    "accept": "accepted",
    "noconcept": "no-concept",
    "notanentity": "not-an-entity",
}
_FLAGS = dict.fromkeys(("yes", "y", "true", "1", "x", "flagged"), True)
_FLAGS |= dict.fromkeys(("no", "n", "false", "0"), False)
# A whole number cannot have three decimals, so here "1.234" and "1,234" are the same offset.
_WHOLE_NUMBER = re.compile(r"\+?([0-9]{1,12}|[1-9][0-9]{0,2}(?:[,.'’\s][0-9]{3})+)(?:[.,]0{1,2})?")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]+)?e\+?[01]?[0-9]")


def status_in(row: Row) -> Status | None:
    """None for an empty cell."""
    word = word_in(row["status"])
    if row["status"] and word not in _STATUSES:
        remedy = "Use open, accepted, no-concept or not-an-entity."
        raise InputError(row.file, f"{excerpt(row['status'])} is no status. {remedy}", row.line)
    return _STATUSES.get(word)


def match_in(row: Row) -> Match | None:
    """None for an empty cell."""
    match = parse_match(row["match"])
    if row["match"] and match is None:
        remedy = f"Use {', '.join(get_args(Match))}."
        raise InputError(row.file, f"{excerpt(row['match'])} is no match. {remedy}", row.line)
    return match


def word_in(cell: str) -> str:
    """Its letters, in lower case."""
    return "".join(filter(str.isalpha, _folded(cell)))


def yes_in(row: Row, column: str) -> bool:
    """For a cell that is not empty."""
    word = _folded(row[column]).removesuffix(".")
    if word not in _FLAGS:
        problem = f"{excerpt(row[column])} does not say whether it is {column}"
        raise InputError(row.file, f"{problem}. Use yes or no.", row.line)
    return _FLAGS[word]


def names_a_value(row: Row) -> bool:
    """Whether it gives a sheet's value in place of a mention's place."""
    return "value" in row and not (row["document"] and (row["start"] or row["spans"]))


def concept_cells(row: Row) -> list[str]:
    """Beside `concepts`, or a status that has none, a column `id` is the user's own."""
    is_own = "value" not in row and status_in(row) not in (None, "accepted")
    return row.every("concepts" if "concepts" in row or is_own else "id")


class ValueIndex:
    """Finds the values that a row is about, in every sheet."""

    def __init__(self, project: Store) -> None:
        self._exactly: dict[str, list[MentionState]] = {}
        self._loosely: dict[str, list[MentionState]] = {}
        self._by_words: dict[str, list[MentionState]] = {}
        for (text, _), states in sheet_values(project).items():
            # A cell that was decided otherwise than its value keeps its own decision.
            usual = {state.verdict for state in states if state.is_value}
            following = [s for s in states if not (s.decided and usual) or s.verdict in usual]
            self._exactly.setdefault(text, []).extend(following)
            self._loosely.setdefault(_loose(" ".join(text.split())), []).extend(following)
            for field in (state for state in following if state.words and not state.decided):
                self._by_words.setdefault(_loose(field.words or ""), []).append(field)

    def find(self, row: Row, fits: Callable[[str], bool]) -> list[MentionState]:
        """`fits` says whether the row's concepts are those of a type, should it name none."""
        text = row["value"]
        found = self._exactly.get(text) or self._loosely.get(_loose(" ".join(text.split())), [])
        found = found or self._by_words.get(_loose(text), [])  # a part, wherever it is open
        if row["type"]:
            found = _of_type(found, row["type"])
        types = sorted({state.type for state in found})
        if types[1:] and not (types := list(filter(fits, types))):
            problem = f"{excerpt(text)} is a value of several types"
            raise InputError(row.file, f'{problem}. Say which in a column "type".', row.line)
        return [state for state in found if state.type in types]


class DocumentIndex:
    """Finds the document that a row names."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._by_loose_id: dict[str, list[str]] = {}
        for id in ids:
            self._by_loose_id.setdefault(_loose(id), []).append(id)

    def find(self, row: Row) -> str:
        if not row["document"]:
            raise InputError(row.file, "the row names no document. Fill it in.", row.line)
        alike = self._by_loose_id.get(_loose(row["document"]), [])
        if row["document"] in alike:
            return row["document"]
        if len(alike) != 1:
            problem = f"the project has no document {excerpt(row['document'])}"
            remedy = f"Write {' or '.join(alike)}." if alike else "Correct the row, or import it."
            raise InputError(row.file, f"{problem}. {remedy}", row.line)
        return alike[0]


class MentionIndex:
    """Finds the mention that a row is about."""

    def __init__(self, project: Store) -> None:
        self._by_document: dict[str, dict[Span, list[MentionState]]] = {}
        self._row_texts: dict[str, str] = {}
        for document, states in placed_mentions(project, project.mentions()):
            by_bounds = self._by_document[document.id] = {}
            for state in states:
                by_bounds.setdefault((state.start, state.end), []).append(state)
            if document.cells:
                self._row_texts[document.id] = document.text
        self._documents = DocumentIndex(self._by_document)
        self._excluded = excluded_papers(project)
        self._rows_found: Counter[str] = Counter()

    def find(self, row: Row) -> MentionState:
        """Raises `InputError`, with a hint, where the row fits no mention or several."""
        document, spans = self._documents.find(row), _spans(row)
        start, end = (spans[0][0], spans[-1][1]) if spans else _bounds(row)
        place = f"from {start} to {end} in document {document}"
        found = self._by_document[document].get((start, end), [])
        if spans:
            found = [state for state in found if state.spans == spans]
        if not found:
            raise InputError(
                row.file, f"there is no mention {place}. {self._hint(document, start)}", row.line
            )
        types = " and ".join(sorted({state.type for state in found}))
        if row["type"]:
            found = _of_type(found, row["type"])
        if not found:
            problem = f"the mention {place} has the type {types}, not {excerpt(row['type'])}"
            raise InputError(row.file, f"{problem}. Correct the row.", row.line)
        found = [state for state in found if len(state.spans) == 1] or found
        if len({(state.spans, state.type) for state in found}) > 1:
            column = "type" if len({state.type for state in found}) > 1 else "spans"
            problem = f"several mentions ({types}) run {place}"
            raise InputError(row.file, f'{problem}. Say which in a column "{column}".', row.line)
        # Mentions that coincide take their rows in turn, as they were exported.
        self._rows_found[found[0].id] += 1
        return found[min(self._rows_found[found[0].id], len(found)) - 1]

    def cell_of(self, state: MentionState) -> Cell:
        """For a value that `find` gave as the mention in a row."""
        _, offset = column_at(self._row_texts[state.document], state.start)
        return place_of(state.document)[1], offset

    def _hint(self, document: str, start: int) -> str:
        mentions = self._by_document[document]
        if document in self._excluded:
            return "That paper is excluded. Include it first, or leave out its rows."
        if not mentions:
            return "That document has no mentions."
        near = mentions[min(mentions, key=lambda bounds: abs(bounds[0] - start))][0]
        return (
            f"The nearest is {excerpt(near.text)}, from {near.start} to {near.end}; "
            "offsets count from 0 and leave out the end."
        )


def _of_type(states: list[MentionState], type: str) -> list[MentionState]:
    exactly = [state for state in states if state.type == type]
    return exactly or [state for state in states if _folded(state.type) == _folded(type)]


def _loose(document: str) -> str:
    """A spreadsheet drops a number's leading zeros, and may add separators or decimals."""
    number = _whole_number(document)
    return _folded(document) if number is None else str(number)


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().casefold()


def _whole_number(cell: str) -> int | None:
    cell = _folded(cell)
    if _EXPONENT.fullmatch(cell) and float(cell.replace(",", ".")).is_integer():
        return int(float(cell.replace(",", ".")))
    match = _WHOLE_NUMBER.fullmatch(cell)
    return int(re.sub(r"\D", "", match[1])) if match else None


def _bounds(row: Row) -> Span:
    if "start" not in row or "end" not in row:
        raise InputError(row.file, 'needs the columns "start" and "end", or "spans" in every row.')
    start, end = _whole_number(row["start"]), _whole_number(row["end"])
    if start is None or end is None:
        given = f"{excerpt(row['start'])} and {excerpt(row['end'])}"
        raise InputError(row.file, f"start and end must be whole numbers, not {given}.", row.line)
    return start, end


def _spans(row: Row) -> tuple[Span, ...]:
    """Any spelling: `0-5;9-12`, `0 5;9 12` or `[[0, 5], [9, 12]]`."""
    numbers = [int(digits) for digits in re.findall(r"[0-9]{1,12}", row["spans"])]
    spans = tuple(sorted(zip(numbers[::2], numbers[1::2], strict=False)))
    readable = not len(numbers) % 2 and all(start < end for start, end in spans)
    if row["start"] and row["end"]:
        # A spreadsheet turns "3-11" into a date, and start and end are then what is left.
        return spans if readable and spans and (spans[0][0], spans[-1][1]) == _bounds(row) else ()
    if row["spans"] and not (readable and spans):
        problem = f"{excerpt(row['spans'])} is no list of spans"
        raise InputError(row.file, f"{problem}. Write them as 0-5;9-12.", row.line)
    return spans

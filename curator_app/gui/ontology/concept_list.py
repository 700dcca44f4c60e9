"""A list of concepts: proposals, search results, or a concept's relatives."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from PySide6.QtCore import QEvent

from curator_app.gui.ontology.lineage import telling_ancestors
from curator_app.gui.theme import colours
from curator_app.gui.widgets.lazy_rows import Rows
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import shortened
from curator_app.gui.widgets.row_list import RowList
from curator_app.ontology import Ontology
from curator_app.project import is_provisional
from curator_app.project.ontologies.concept_sources import ConceptSources
from curator_app.review.choices import MISSING_LABEL, NO_CONCEPT, Choice

NUMBERED = 9
ANCESTORS_NAMED = 3
LONGEST_ORIGIN = 16
LONG_SHOT = 0.01
THE_FIGURE = "{} likely to be right"


class ConceptList(RowList[Choice]):
    """Only the highlighted row, which Enter takes, has a figure. A long shot has one line."""

    lines = 3

    def __init__(self, name: str) -> None:
        self._long_shots: set[int] = set()
        self._is_missing = False
        super().__init__(name)
        self.sources = ConceptSources()
        self.numbered = False
        self.calibrated = False
        """The scores are chances of being right, and so worth showing."""
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.moved.connect(self._fit_long_shots)

    def show_rows(self, rows: Rows[Choice], highlight: int = 0) -> None:
        for number in self._long_shots:
            self.setRowHeight(number, self.height_of(self.lines))
        # Beside a missing value, the concepts are only what a word such as "NA" looks like.
        self._is_missing = (
            bool(len(rows)) and rows[0].label == MISSING_LABEL and rows[0].id == NO_CONCEPT
        )
        numbers = range(len(rows) if self.calibrated or self._is_missing else 0)
        self._long_shots = {number for number in numbers if self._is_long_shot(rows[number])}
        super().show_rows(rows, highlight)

    def show_highlight(self, highlight: int) -> None:
        self._fit_long_shots(highlight)
        super().show_highlight(highlight)

    def lines_of(self, number: int) -> int:
        return 1 if number in self._long_shots and number != self.position else self.lines

    def paint_row(self, row: Choice, number: int, lines: list[Line]) -> None:
        scheme, (title, *below) = colours(), lines
        rank, parents = _standing(self.sources, row.id)
        if self.numbered:
            title.key(str(number + 1) if number < NUMBERED else "", lit=number == self.position)
            for line in below:
                line.key("", lit=False)
        if below and (chance := self._chance(row)) is not None:
            if number == self.position:
                title.text("likely", scheme.muted, small=True, at_end=True)
                title.text(percent(chance), bold=True, at_end=True)
            else:
                title.meter(min(max(chance, 0), 1))
        for state in _states(row):
            title.chip(state, scheme.danger if row.rejected else scheme.accent, at_end=True)
        if not below:
            title.text(rank, scheme.muted, small=True, at_end=True)
            title.text(row.label or row.id, scheme.muted)
            return
        why, where = below
        colour = scheme.muted if row.rejected else ""
        title.label(row.label or row.id, rank, colour, struck=row.rejected)
        origin, note = self.sources.origin(row.id), self.sources.note(row.id)
        where.chip(shortened(origin, LONGEST_ORIGIN), scheme.text, at_end=True)
        if explanation := f"Note: {note}" if note else _explanation(row):
            why.text(explanation, scheme.warning if note else colour, small=True)
            where.text(_dotted(row.id, parents), scheme.muted, small=True)
        else:
            why.text(row.id, scheme.muted, small=True)
            where.text(parents, scheme.muted, small=True)

    def describe(self, row: Choice) -> str:
        rank, parents = _standing(self.sources, row.id)
        chance = "" if (score := self._chance(row)) is None else THE_FIGURE.format(percent(score))
        title = _dotted(row.label, row.id, self.sources.origin(row.id), rank, chance, *_states(row))
        note = f"Note: {note}" if (note := self.sources.note(row.id)) else ""
        why = _dotted(_explanation(row), row.source)
        return "\n".join(filter(None, (title, note, why, parents)))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._fit_long_shots(self.position)

    def _chance(self, row: Choice) -> float | None:
        return row.score if self.calibrated and not is_provisional(row.id) else None

    def _is_long_shot(self, row: Choice) -> bool:
        """What a person or a file has put forward, or written a note on, is never played down."""
        chance = self._chance(row)
        matters = row.in_answer or row.accepted or row.suggested or self.sources.note(row.id)
        if self._is_missing:
            return row.id != NO_CONCEPT and not (row.accepted or row.suggested)
        return chance is not None and chance < LONG_SHOT and not matters

    def _fit_long_shots(self, highlight: int) -> None:
        for number in self._long_shots:
            self.setRowHeight(number, self.height_of(self.lines if number == highlight else 1))
        if highlight in self._long_shots:
            self.scrollTo(self.model().index(highlight, 0))


def percent(share: float) -> str:
    """Never rounds to certainty."""
    return "<1%" if share < LONG_SHOT else f"{min(share, 0.99):.0%}"


def rank_shown(ontology: Ontology, row: int) -> str:
    """A taxon's rank, or a gene's organism."""
    return ontology.rank_of(row).replace("no rank", "") or ontology.organism_of(row)


def by_label(ontology: Ontology, rows: Sequence[int]) -> list[tuple[str, int]]:
    """The labels of the concepts in these rows of the index, in alphabetical order."""
    labels = ontology.names.take(ontology.name_starts[rows])
    return sorted(zip(labels, rows, strict=True), key=lambda pair: pair[0].casefold())


def _states(row: Choice) -> list[str]:
    states = {
        "rejected": row.rejected,
        "accepted": row.accepted and not row.added,
        "+ added": row.added,
        "A: together": row.in_answer and not (row.accepted or row.added),
    }
    return [state for state, holds in states.items() if holds]


def _explanation(row: Choice) -> str:
    said = row.matched.casefold() in row.reason.casefold()
    is_label = row.matched.casefold() == row.label.casefold()
    return _dotted(row.reason, "" if said or is_label else f"matches “{row.matched}”")


@lru_cache(maxsize=256)
def _standing(sources: ConceptSources, concept_id: str) -> tuple[str, str]:
    """A concept's rank, and its parents or, where it has just one, its line of descent."""
    if term := sources.terms.get(concept_id):
        return "", f"in {sources.label(term.parent)}" if term.parent else ""
    ontology = sources.ontology_of(concept_id)
    if ontology is None or (row := ontology.row(concept_id)) is None:
        return "", ""
    parents = ontology.parent_rows(row).tolist()
    place = "; ".join(map(ontology.label_of, parents))
    if len(parents) == 1:
        place = " ‹ ".join(
            map(ontology.label_of, islice(telling_ancestors(ontology, row), ANCESTORS_NAMED))
        )
    return rank_shown(ontology, row), f"in {place}" if place else ""


def _dotted(*parts: str) -> str:
    return "  ·  ".join(filter(None, parts))

"""Concepts in three lines each: proposals, search results, or a concept's relatives."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import shortened
from curator_app.gui.widgets.row_list import RowList
from curator_app.ontology import Ontology
from curator_app.project import is_provisional
from curator_app.project.ontologies.concept_sources import REQUESTED, ConceptSources
from curator_app.review.choices import Choice

NUMBERED = 9
ANCESTORS_NAMED = 3
LONGEST_ORIGIN = 16
NO_CONFIDENCE = "Only the method “combined” gives a confidence."
CALIBRATIONS = {
    None: ("no confidence", NO_CONFIDENCE),
    "general": (
        "general confidence",
        "The percentages were calibrated on other corpora and ontologies. Once you have decided "
        "about fifty different texts, they are calibrated on your own decisions.",
    ),
    "project": ("project confidence", "The percentages are calibrated on your own decisions."),
}
"""For each kind of confidence, a note and its explanation."""


class ConceptList(RowList[Choice]):
    lines = 3

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.sources = ConceptSources()
        self.numbered = False
        self.calibrated = False
        """The scores are chances of being right, and so worth showing."""

    def paint_row(self, row: Choice, number: int, lines: list[Line]) -> None:
        scheme = colours()
        title, why, where = lines
        rank, parents = _standing(self.sources, row.id)
        if self.numbered:
            title.key(str(number + 1) if number < NUMBERED else "", lit=number == self.position)
            why.key("", lit=False)
            where.key("", lit=False)
        if (chance := self._chance(row)) is not None:
            title.figure(percent(chance), widest="<1%")
            title.meter(min(max(chance, 0), 1))
        for state in _states(row):
            title.chip(state, scheme.danger if row.rejected else scheme.accent, at_end=True)
        colour = scheme.muted if row.rejected else ""
        title.label(row.label or row.id, rank, colour, struck=row.rejected)
        origin, note = self.sources.origin(row.id), self.sources.note(row.id)
        where.chip(shortened(origin, LONGEST_ORIGIN), scheme.text, at_end=True)
        where.text("" if origin == REQUESTED else row.source, scheme.muted, small=True, at_end=True)
        if explanation := f"Note: {note}" if note else _explanation(row):
            why.text(explanation, scheme.warning if note else colour, small=True)
            where.text(_dotted(row.id, parents), scheme.muted, small=True)
        else:
            why.text(row.id, scheme.muted, small=True)
            where.text(parents, scheme.muted, small=True)

    def describe(self, row: Choice) -> str:
        rank, parents = _standing(self.sources, row.id)
        chance = "" if (score := self._chance(row)) is None else percent(score)
        title = _dotted(row.label, row.id, self.sources.origin(row.id), rank, chance, *_states(row))
        note = f"Note: {note}" if (note := self.sources.note(row.id)) else ""
        why = _dotted(_explanation(row), row.source)
        return "\n".join(filter(None, (title, note, why, parents)))

    def _chance(self, row: Choice) -> float | None:
        return row.score if self.calibrated and not is_provisional(row.id) else None


def percent(share: float) -> str:
    """Never rounds to certainty."""
    return "<1%" if share < 0.01 else f"{min(share, 0.99):.0%}"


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
            map(ontology.label_of, islice(ontology.rows_above(row), ANCESTORS_NAMED))
        )
    return rank_shown(ontology, row), f"in {place}" if place else ""


def _dotted(*parts: str) -> str:
    return "  ·  ".join(filter(None, parts))

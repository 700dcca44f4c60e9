"""A statement as a row: what it says, and below that its sentence with both ends marked."""

from __future__ import annotations

from collections.abc import Sequence

from curator_app.corpus.model import Span
from curator_app.gui.ontology.concept_list import percent
from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import one_line
from curator_app.gui.widgets.row_list import RowList
from curator_app.project import MentionState
from curator_app.project.statements.listing import ListedStatement
from curator_app.review.statements.navigator import StatementNavigator

_MARKS = {"open": "○", "accepted": "✓", "rejected": "✕"}
_WORDS_AROUND = 5
_WORDS_BETWEEN = 12


class StatementRows(RowList[ListedStatement]):
    lines = 2
    padding = 3

    def __init__(self, navigator: StatementNavigator) -> None:
        super().__init__("This paper’s statements")
        self._navigator = navigator

    def paint_row(self, row: ListedStatement, number: int, lines: list[Line]) -> None:
        scheme, (said, sentence), row = colours(), lines, self._navigator.as_shown(row)
        is_faint = row.status == "rejected" or (row.status == "open" and not row.predicted)
        said.symbol(_MARKS[row.status], scheme.accent if row.status == "accepted" else scheme.muted)
        if row.score is not None and row.status == "open" and number == self.position:
            said.text("likely", scheme.muted, small=True, at_end=True)
            said.text(percent(row.score), bold=True, at_end=True)
        said.text("⚑" if row.state.flagged else "", scheme.danger, at_end=True)
        said.chip("note" if row.state.comment else "", at_end=True)
        said.chip(row.unsettled, scheme.warning, at_end=True)
        paint_claim(said, row, row.negated, scheme.muted if is_faint else "")
        sentence.symbol("", "")
        ends = self._navigator.ends_of(row)
        pieces = _excerpt(self._navigator.documents.marked_text.text, row.evidence, ends)
        sentence.pieces(
            [(words, "" if is_end else scheme.muted, is_end) for words, is_end in pieces],
            small=True,
        )

    def describe(self, row: ListedStatement) -> str:
        row, text = self._navigator.as_shown(row), self._navigator.documents.marked_text.text
        state = f"{row.status} by {row.state.curator}" if row.state.curator else row.status
        facts = ", ".join(filter(None, (str(row), state, row.unsettled)))
        sentences = (one_line(text[start:end]) for start, end in row.evidence)
        return "\n".join(filter(None, (facts, *sentences, row.state.comment)))


def paint_claim(line: Line, row: ListedStatement, negated: bool, colour: str = "") -> None:
    scheme = colours()
    verb = f"  NOT {row.relation.name}  " if negated else f"  {row.relation.name}  "
    tone = scheme.danger if negated else colour or scheme.accent
    line.pieces(
        [(row.subject.label, colour, True), (verb, tone, False), (row.object.label, colour, True)]
    )


def _excerpt(
    text: str, evidence: Sequence[Span], ends: Sequence[MentionState]
) -> list[tuple[str, bool]]:
    """The words from just before one end to just after the other, and whether each is an end."""
    if not ends:
        return [(text[start:end], False) for start, end in evidence[:1]]
    first, second = sorted(ends, key=lambda end: end.start)
    start = min((a for a, b in evidence if a <= first.start < b), default=first.start)
    end = max((b for a, b in evidence if a < second.end <= b), default=second.end)
    before = text[start : first.start].split(" ")
    between = text[first.end : second.start].split(" ")
    if len(between) > _WORDS_BETWEEN:
        between[_WORDS_BETWEEN // 2 : -_WORDS_BETWEEN // 2] = ["…"]
    return [
        ("…" * (len(before) > _WORDS_AROUND) + " ".join(before[-_WORDS_AROUND:]), False),
        (text[first.start : first.end], True),
        (" ".join(between), False),
        (text[max(second.start, first.end) : second.end], True),
        (text[max(second.end, first.end) : end], False),
    ]

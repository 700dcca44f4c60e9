"""What a section of the report is made of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from curator_app.report.charts import Chart

EXAMPLES_LISTED = 3


class RowTarget(NamedTuple):
    """What the window shows when a row is chosen."""

    kind: Literal["mentions", "type", "curator", "document", "concept"]
    ids: tuple[str, ...]


@dataclass(frozen=True)
class ReportTable:
    """A table in a section of the report."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    targets: Sequence[RowTarget] = ()
    """One for each row; empty where rows lead nowhere."""
    bars: Sequence[float] = ()
    """For each row, the share that is done, to be drawn after its last cell."""


@dataclass(frozen=True)
class ReportSection:
    """One card of the report. All its strings are plain text, and some are the user's."""

    key: str
    title: str
    text: str = ""
    figures: Sequence[tuple[str, str]] = ()
    """Headline values, each with its caption."""
    chart: Chart | None = None
    table: ReportTable | None = None
    wide: bool = False
    """It needs the page's whole width."""
    part: str = ""
    """The heading that it shares with its neighbours."""


def some(items: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    more = len(items) - EXAMPLES_LISTED
    return "; ".join(items[:EXAMPLES_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def concept_name(id: str, label: str) -> str:
    """The label with its id, or the id alone."""
    return f"{label} ({id})" if label else id

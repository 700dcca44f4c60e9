"""Results as tables of text, for a terminal, a page or a widget to lay out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curator_app.evaluation.indicators import INDICATOR_TITLES
from curator_app.evaluation.intervals import Estimate
from curator_app.evaluation.summary import GROUP_TITLES, MEASURE_TITLES, Summary

NOTHING = "–"
_BREAKDOWN_COLUMNS = {"acc_at_5": "Acc@5", "lenient": "Lenient", "wang": "Wang"}


@dataclass(frozen=True)
class TextTable:
    """A titled table whose cells are ready to show."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def percent(fraction: float | None) -> str:
    return NOTHING if fraction is None else f"{fraction:.1%}"


def interval(estimate: Estimate, pattern: str = ".1%") -> str:
    """An estimate's 95% interval in words, or a dash where it has none."""
    low, high = estimate["low"], estimate["high"]
    return NOTHING if low is None or high is None else f"{low:{pattern}} to {high:{pattern}}"


def summary_tables(summary: Summary) -> list[TextTable]:
    """The measures, their breakdown, and the protocol of Awan et al., as far as they apply."""
    tables = [_measures(summary), _breakdown(summary), _bm25_protocol(summary)]
    return [table for table in tables if table and table.rows]


def indicator_table(indicators: Mapping[str, float | None]) -> TextTable:
    """What makes a corpus easy or hard, as a table."""

    def shown(name: str, value: float | None) -> str:
        return f"{round(value, 2):g}" if value is not None and "fsl" in name else percent(value)

    rows = [(title, shown(name, indicators[name])) for name, title in INDICATOR_TITLES.items()]
    return TextTable("Corpus indicators", ("Indicator", "Value"), rows)


def result_tables(result: Any) -> list[TextTable]:
    """All of what `studies.evaluate` returns."""
    tables = summary_tables(result)
    if accuracies := result.get("fold_accuracies"):
        rows = [(str(number), percent(accuracy)) for number, accuracy in enumerate(accuracies, 1)]
        note = "Each document is scored once. The other tables pool the folds."
        tables.append(TextTable("Folds", ("Fold", "Accuracy"), rows, note))
    if result["comparisons"]:
        tables.append(_comparisons(result["comparisons"]))
    if "indicators" in result:
        tables.append(indicator_table(result["indicators"]))
    facts = [(name.replace("_", " "), _fact(value)) for name, value in result["protocol"].items()]
    return [*tables, TextTable("Protocol", ("What", "Value"), [row for row in facts if row[1]])]


def as_text(table: TextTable) -> str:
    """The table in aligned columns, for a terminal."""
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([table.title, *lines, *([f"  {table.note}"] if table.note else [])])


def _measures(summary: Summary) -> TextTable:
    rows = []
    for name, estimate in summary["measures"].items():
        pattern = ".2f" if name == "ancestor_distance" else ".1%"
        rows.append(
            (MEASURE_TITLES[name], f"{estimate['value']:{pattern}}", interval(estimate, pattern))
        )
    note = (
        f"Mentions: {summary['mentions']:,}. Documents: {summary['documents']:,}. "
        "The intervals resample documents. Equations are those of Ferré and Langlais (2023)."
    )
    if sure := summary["confident"]:
        note += (
            f" Right among the answers given {sure['threshold']:.0%} confidence or more: "
            f"{sure['right']:,} of {sure['mentions']:,}."
        )
    return TextTable("Measures", ("Measure", "Score", "95% interval"), rows, note)


def _breakdown(summary: Summary) -> TextTable:
    columns = [name for name in _BREAKDOWN_COLUMNS if name in summary["measures"]]
    rows = [
        (
            GROUP_TITLES[name],
            f"{group['mentions']:,}",
            percent(scores["accuracy"]["value"]),
            interval(scores["accuracy"]),
            *(
                percent(scores[column]["value"]) if column in scores else NOTHING
                for column in columns
            ),
        )
        for name, group in summary["breakdown"].items()
        for scores in [group["measures"]]
    ]
    header = (
        "Kind",
        "Mentions",
        "Accuracy",
        "95% interval",
        *map(_BREAKDOWN_COLUMNS.__getitem__, columns),
    )
    return TextTable("By kind of mention", header, rows)


def _bm25_protocol(summary: Summary) -> TextTable | None:
    protocol = summary["bm25_protocol"]
    if protocol is None:
        return None
    accuracy = protocol["accuracy"]
    row = (
        percent(accuracy["value"]) if accuracy else NOTHING,
        interval(accuracy) if accuracy else NOTHING,
        f"{protocol['kept']:,}",
        percent(protocol["discarded"]),
        percent(protocol["discarded_distinct"]),
    )
    return TextTable(
        "The protocol of Awan et al. (2023)",
        ("Accuracy", "95% interval", "Kept", "Mentions discarded", "Distinct ones discarded"),
        [row],
        "It keeps distinct mentions whose answer is in BM25's top ten, and so hides the hard ones.",
    )


def _comparisons(comparisons: Sequence[Mapping[str, Any]]) -> TextTable:
    rows = [
        (
            comparison["name"],
            percent(comparison["accuracy"]),
            f"{comparison['difference']['value']:+.1%}",
            interval(comparison["difference"], "+.1%"),
            f"{comparison['p_value']:.2g}",
        )
        for comparison in comparisons
    ]
    return TextTable(
        "Compared on the same mentions",
        ("Variant", "Accuracy", "Difference", "95% interval", "p"),
        rows,
        "Each variant minus the headline. p is from a paired randomization test over documents.",
    )


def _fact(value: Any, key: str = "") -> str:
    if isinstance(value, dict):
        facts = ((name.replace("_", " "), _fact(part, name)) for name, part in value.items())
        return ", ".join(f"{name} {fact}" for name, fact in facts if fact)
    if isinstance(value, list):
        return "/".join(value)
    if isinstance(value, bool):
        return "on" if value else "off"
    return "" if value is None else str(value)[: 12 if key == "sha256" else None]

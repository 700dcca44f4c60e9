"""How often the proposals were right, and where they went wrong."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from curator_app.evaluation.tables import interval, percent
from curator_app.files.text import counted
from curator_app.project.figures.report import LAST_RANK, Report
from curator_app.report.charts import Chart, Series
from curator_app.report.wording.section import (
    ReportSection,
    ReportTable,
    RowTarget,
    concept_name,
    some,
)

CORRECTIONS_LISTED = 25

_LEFT_OUT = {
    "imported": "imported as validated",
    "unaudited_bulk": "accepted in bulk and not audited, which is no evidence at all",
    "reused": "that repeat an earlier decision",
    "exact": "accepted for being an exact name",
    "not_an_entity": "marked as not an entity",
    "no_ranking": "with no proposals, or none from before the first verdict",
}
_MEASURED = {
    "decisions": "This is how often the proposals agreed with the curator, as they stood at each "
    "mention's first verdict. The curator saw them, so it is not blind accuracy, "
    "which may be lower.",
    "reference": "This is how often the proposals matched the reference answers, which neither "
    "the curator nor the method saw. A mention with a verdict is scored on the proposals from "
    "before it.",
}


def sections(report: Report) -> Iterator[ReportSection | None]:
    """There are none until some proposals can be scored."""
    if report.summary["mentions"]:
        yield _accuracy(report)
    for make in (_curves, _comparisons, _calibration, _over_time, _corrections):
        yield make(report)


def _accuracy(report: Report) -> ReportSection:
    summary = report.summary
    estimate = summary["measures"]["accuracy"]
    words = [_MEASURED[report.against], f"It covers {counted(summary['mentions'], 'mention')}."]
    if estimate["low"] != estimate["high"]:  # resampling equal scores shows no spread
        words.append(f"The 95% interval of the accuracy is {interval(estimate)}.")
    if left := [f"{n:,} {_LEFT_OUT[reason]}" for reason, n in report.left_out.items() if n]:
        words.append(f"Left out: {'; '.join(left)}.")
    if report.references and report.against == "decisions":
        words.append("The report against the reference answers gives a blind figure.")
    figures = [(percent(summary["accuracy"]), "accuracy")]
    figures += [(percent(share), f"Acc@{k}") for k, share in summary["acc_at"].items()]
    title = f"Accuracy against the {report.against}"
    return ReportSection("accuracy", title, " ".join(words), figures, wide=True)


def _curves(report: Report) -> ReportSection | None:
    if not report.curves:
        return None
    ranks = (1, 3, 5, LAST_RANK)
    chart = Chart(
        "lines",
        "The share of mentions with a right concept among the first k proposals",
        [Series(curve.method, list(enumerate(curve.acc_at, 1))) for curve in report.curves],
        "Proposals looked at (k)",
        [(k, str(k)) for k in range(1, LAST_RANK + 1)],
    )
    rows = [
        (
            c.method,
            f"{c.mentions:,}",
            percent(c.accuracy),
            *(percent(c.acc_at[k - 1]) for k in ranks),
        )
        for c in report.curves
    ]
    text = (
        "Acc@k counts a mention when any right concept is among its first k proposals. "
        "Accuracy is stricter: it charges for each missing and each extra concept."
    )
    if len(rows) > 1 and (report.against == "decisions" or len({row[1] for row in rows}) > 1):
        text += " These methods ranked different mentions, so this is no fair comparison."
    table = ReportTable(("Method", "Mentions", "Accuracy", *(f"Acc@{k}" for k in ranks)), rows)
    return ReportSection("curve", "How far down the answer lies", text, chart=chart, table=table)


def _comparisons(report: Report) -> ReportSection | None:
    rows = [
        (
            f"{comparison.first} minus {comparison.second}",
            f"{comparison.mentions:,}",
            f"{comparison.difference['value']:+.1%}",
            interval(comparison.difference, "+.1%"),
            f"{comparison.p_value:.2g}",
        )
        for comparison in report.comparisons
    ]
    text = (
        "Accuracy on the mentions that both methods ranked. With p above 0.05 the difference may "
        "be chance. A method that ranked later may have learned from more decisions."
    )
    table = ReportTable(("Methods", "Mentions", "Difference", "95% interval", "p"), rows)
    return (
        ReportSection("comparisons", "Method against method", text, table=table) if rows else None
    )


def _calibration(report: Report) -> ReportSection | None:
    if not (sure := report.summary["confident"]):
        return None
    text = (
        "On the dotted line, confidence means what it says; below it, the method is too sure. "
        f"Right among those given {sure['threshold']:.0%} or more: "
        f"{sure['right']:,} of {sure['mentions']:,}. "
        f"Of all the confidences, {report.calibrated_on['general']:,} were calibrated on other "
        f"corpora and {report.calibrated_on['project']:,} on this project’s own decisions."
    )
    chart = Chart(
        "lines",
        "How often the first choice was right, against the confidence given",
        [Series("", [(band.confidence, band.right) for band in report.calibration])],
        "Confidence given",
        [(fifth / 5, f"{fifth / 5:.0%}") for fifth in range(6)],
        diagonal=True,
    )
    rows = [
        (percent(b.confidence), f"{b.mentions:,}", percent(b.right)) for b in report.calibration
    ]
    table = ReportTable(("Mean confidence", "Mentions", "First choice right"), rows)
    return ReportSection("calibration", "Calibration", text, chart=chart, table=table)


def _over_time(report: Report) -> ReportSection | None:
    if len(report.over_time) < 2:
        return None
    first, last = report.over_time[0], report.over_time[-1]
    text = (
        f"Each point is about {last.last - last.first + 1:,} mentions, in the order they were "
        f"decided: {percent(first.accuracy)} for the first and {percent(last.accuracy)} for the "
        "latest. The order of the queue moves this line as well as learning does."
    )
    points = [(stretch.last, stretch.accuracy) for stretch in report.over_time]
    ticks = [(x, f"{x:,}") for x in (last.last * quarter // 4 for quarter in range(5))]
    chart = Chart("lines", "Accuracy over time", [Series("", points)], "Mentions decided", ticks)
    return ReportSection("time", "Accuracy over time", text, chart=chart)


def _corrections(report: Report) -> ReportSection | None:
    def named(ids: Sequence[str], labels: Mapping[str, str]) -> str:
        return " + ".join(concept_name(id, labels.get(id, "")) for id in ids) or "no concept"

    if not (listed := report.corrections[:CORRECTIONS_LISTED]):
        return None
    rows = [
        (
            some(mistake.texts),
            named(mistake.proposed, mistake.labels),
            named(mistake.answer, mistake.labels),
            f"{len(mistake.mentions):,}",
        )
        for mistake in listed
    ]
    answer = "Decided" if report.against == "decisions" else "Reference"
    targets = [RowTarget("mentions", tuple(mistake.mentions)) for mistake in listed]
    table = ReportTable(("Text", "Proposed", answer, "Mentions"), rows, targets)
    cut = len(listed) < len(report.corrections)
    text = f"The first {len(listed)} of {len(report.corrections):,}." if cut else ""
    return ReportSection("corrections", "Commonest corrections", text, table=table, wide=True)

"""The report's sections in words, tables and charts, for a terminal, a page or a window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from curator_app.evaluation.finding import finding_table
from curator_app.evaluation.tables import indicator_table, interval, percent, summary_tables
from curator_app.files.text import counted
from curator_app.report.charts import Chart, Series
from curator_app.report.figures import LAST_RANK, Report

CORRECTIONS_LISTED = 25
EXAMPLES_LISTED = 3

_STATUSES = {
    "accepted": "Accepted",
    "no-concept": "No concept",
    "not-an-entity": "Not an entity",
    "open": "Open",
}
_WAYS = {
    "single": "One by one",
    "group": "In groups",
    "bulk": "In bulk",
    "imported": "Imported",
    "reused": "As decided earlier",
    "exact": "By an exact name",
}
_WAITING = {
    "flagged": "flagged",
    "audit": "to check for an audit",
    "disagreements": "in disagreement with a colleague",
    "outdated": "on obsolete, merged or missing concepts",
}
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


@dataclass(frozen=True)
class ReportTable:
    """A table in a section of the report."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    mentions: Sequence[tuple[str, ...]] = ()
    """For each row, the ids of the mentions behind it; empty where rows lead nowhere."""


@dataclass(frozen=True)
class Section:
    """All its strings are plain text, and some are the user's."""

    key: str
    title: str
    text: str = ""
    figures: Sequence[tuple[str, str]] = ()
    """Headline values, each with its caption."""
    chart: Chart | None = None
    table: ReportTable | None = None


def sections(report: Report) -> list[Section]:
    """Those with nothing to say are left out."""
    makers = (
        *(_progress, _accuracy, _curves, _comparisons, _calibration, _over_time, _seen, _ways),
        *(_finding, _audits, _agreement, _corrections, _gaps),
    )
    return [*(section for make in makers if (section := make(report))), *_measures(report)]


def _progress(report: Report) -> Section:
    if not report.total:
        return Section("progress", "Progress", "The project has no mentions yet.")
    waiting = [f"{n:,} {_WAITING[kind]}" for kind, n in report.waiting.items() if n]
    figures = [
        (f"{report.decided:,} of {report.total:,}", "mentions decided"),
        (f"{report.actions:,}", "action" if report.actions == 1 else "actions"),
        (f"{report.total_documents:,}", "document" if report.total_documents == 1 else "documents"),
    ]
    parts = [
        Series(f"{name} {report.statuses[status]:,}", [(0, report.statuses[status] / report.total)])
        for status, name in _STATUSES.items()
    ]
    chart = Chart("stack", ", ".join(part.name for part in parts), parts)
    text = f"Waiting: {'; '.join(waiting)}." if waiting else ""
    return Section("progress", "Progress", text, figures, chart)


def _accuracy(report: Report) -> Section:
    summary = report.summary
    words = ["Nothing can be scored yet."]
    figures = []
    if summary["mentions"]:
        estimate = summary["measures"]["accuracy"]
        words = [_MEASURED[report.against], f"It covers {counted(summary['mentions'], 'mention')}."]
        if estimate["low"] != estimate["high"]:  # resampling equal scores shows no spread
            words.append(f"The 95% interval of the accuracy is {interval(estimate)}.")
        figures = [(percent(summary["accuracy"]), "accuracy")]
        figures += [(percent(share), f"Acc@{k}") for k, share in summary["acc_at"].items()]
    if left := [f"{n:,} {_LEFT_OUT[reason]}" for reason, n in report.left_out.items() if n]:
        words.append(f"Left out: {'; '.join(left)}.")
    if own := report.decisions_against_reference:
        words.append(
            f"The decisions themselves score {percent(own.accuracy)} against the reference, "
            f"on {counted(own.mentions, 'mention')}."
        )
    if report.references and report.against == "decisions":
        words.append("The report against the reference answers gives a blind figure.")
    return Section("accuracy", f"Accuracy against the {report.against}", " ".join(words), figures)


def _curves(report: Report) -> Section | None:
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
    return Section("curve", "How far down the answer lies", text, chart=chart, table=table)


def _comparisons(report: Report) -> Section | None:
    rows = [
        (
            f"{each.first} minus {each.second}",
            f"{each.mentions:,}",
            f"{each.difference['value']:+.1%}",
            interval(each.difference, "+.1%"),
            f"{each.p_value:.2g}",
        )
        for each in report.comparisons
    ]
    text = (
        "Accuracy on the mentions that both methods ranked. With p above 0.05 the difference may "
        "be chance. A method that ranked later may have learned from more decisions."
    )
    table = ReportTable(("Methods", "Mentions", "Difference", "95% interval", "p"), rows)
    return Section("comparisons", "Method against method", text, table=table) if rows else None


def _over_time(report: Report) -> Section | None:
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
    return Section("time", "Accuracy over time", text, chart=chart)


def _seen(report: Report) -> Section | None:
    names = {"seen_text": "Seen", "unseen_text": "Unseen"}
    bars = [
        Series(
            f"{name}: {counted(group['mentions'], 'mention')}",
            [(0, group["measures"]["accuracy"]["value"] or 0.0)],
        )
        for key, name in names.items()
        if (group := report.summary["breakdown"].get(key))
    ]
    if not bars:
        return None
    text = (
        "A text is seen if it had been decided in this project before the proposals were made; "
        "other corpora that the method learned from do not count. Remembering is easy, so the "
        "unseen figure says more about new material."
    )
    description = "; ".join(f"{bar.name}, accuracy {percent(bar.points[0][1])}" for bar in bars)
    return Section("seen", "Seen and unseen texts", text, chart=Chart("bars", description, bars))


def _calibration(report: Report) -> Section | None:
    if not report.summary["mentions"]:
        return None
    if not (sure := report.summary["confident"]):
        return Section("calibration", "Calibration", "These proposals came with no confidence.")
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
        [Series("", [(each.confidence, each.right) for each in report.calibration])],
        "Confidence given",
        [(fifth / 5, f"{fifth / 5:.0%}") for fifth in range(6)],
        diagonal=True,
    )
    rows = [
        (percent(b.confidence), f"{b.mentions:,}", percent(b.right)) for b in report.calibration
    ]
    table = ReportTable(("Mean confidence", "Mentions", "First choice right"), rows)
    return Section("calibration", "Calibration", text, chart=chart, table=table)


def _ways(report: Report) -> Section | None:
    rows = [
        (name, f"{report.how[way]:,}", f"{score.mentions:,}", percent(score.accuracy))
        for way, name in _WAYS.items()
        if way in report.how
        for score in [report.scores_by_how[way]]
    ]
    table = ReportTable(("How", "Decided", "Scored", "Accuracy of the proposals"), rows)
    return Section("how", "How the decisions were made", table=table) if report.decided else None


def _finding(report: Report) -> Section | None:
    if (found := report.finding) is None:
        return None
    text = (
        f"This compares what Curator found with what the curator left marked, in "
        f"{counted(found.documents, 'finished document')}. A mention that both missed is not "
        "counted, so the true recall may be lower. Concepts are scored on the mentions that were "
        "decided by hand."
    )
    figures = [
        (f"{found.kept:,}", "kept as found"),
        (f"{found.fixed:,}", "spans fixed"),
        (f"{found.removed:,}", "removed"),
        (f"{found.added:,}", "added by hand"),
    ]
    table = finding_table(found.scores)
    return Section(
        "finding", table.title, text, figures, table=ReportTable(table.header, table.rows)
    )


def _audits(report: Report) -> Section | None:
    if not report.audits:
        text = "No sample of the bulk accepts has been checked, so their error rate is unknown."
        return Section("audit", "Audit of bulk accepts", text) if report.how["bulk"] else None
    rows = [
        (
            f"{each.population:,}",
            f"{each.checked:,} of {each.drawn:,}",
            f"{each.wrong:,}",
            percent(each.error_rate),
            percent(each.upper_bound),
        )
        for each in report.audits
    ]
    text = (
        "Each row is a random sample of bulk accepts, checked one by one. With 95% confidence "
        "the error rate of the whole batch is at most the bound."
    )
    table = ReportTable(
        ("Accepted in bulk", "Checked", "Wrong", "Error rate", "95% upper bound"), rows
    )
    return Section("audit", "Audit of bulk accepts", text, table=table)


def _agreement(report: Report) -> Section | None:
    if not report.agreement.compared:
        return None
    text = f"{report.agreement} Settling a disagreement does not change these figures."
    return Section("agreement", "Agreement between curators", text)


def _corrections(report: Report) -> Section | None:
    def named(ids: Sequence[str]) -> str:
        names = (f"{report.labels[id]} ({id})" if id in report.labels else id for id in ids)
        return " + ".join(names) or "no concept"

    listed = report.corrections[:CORRECTIONS_LISTED]
    if not listed:
        return None
    rows = [
        (_some(c.texts), named(c.proposed), named(c.answer), f"{len(c.mentions):,}") for c in listed
    ]
    answer = "Decided" if report.against == "decisions" else "Reference"
    table = ReportTable(
        ("Text", "Proposed", answer, "Mentions"), rows, [tuple(c.mentions) for c in listed]
    )
    cut = len(listed) < len(report.corrections)
    text = f"The first {len(listed)} of {len(report.corrections):,}." if cut else ""
    return Section("corrections", "Commonest corrections", text, table=table)


def _gaps(report: Report) -> Section | None:
    if not report.no_concept:
        return None
    rows = [
        (
            gap.text,
            gap.type,
            _some(gap.documents),
            "; ".join(gap.comments),
            f"{len(gap.mentions):,}",
        )
        for gap in report.no_concept
    ]
    header = ("Text", "Type", "Documents", "Comments", "Mentions")
    table = ReportTable(header, rows, [tuple(gap.mentions) for gap in report.no_concept])
    text = "No concept fitted these texts. The ontology's maintainers may want to add them."
    return Section("no-concept", "Texts with no concept", text, table=table)


def _measures(report: Report) -> list[Section]:
    found = [
        Section(
            f"measures-{number}", each.title, each.note, table=ReportTable(each.header, each.rows)
        )
        for number, each in enumerate(summary_tables(report.summary))
    ]
    indicators = indicator_table(report.indicators)
    if rows := [row for row in indicators.rows if row[1] != percent(None)]:
        text = "The decisions so far, seen as a corpus to train on."
        found.append(
            Section(
                "indicators", indicators.title, text, table=ReportTable(indicators.header, rows)
            )
        )
    return found


def _some(items: Sequence[str]) -> str:
    more = len(items) - EXAMPLES_LISTED
    return "; ".join(items[:EXAMPLES_LISTED]) + (f" and {more:,} more" if more > 0 else "")

"""How the decisions were made, and what audits and colleagues say about them."""

from __future__ import annotations

from collections.abc import Iterator

from curator_app.evaluation.tables import NOTHING, percent
from curator_app.project.exchange.agreement import Alpha, GroupAgreement
from curator_app.project.figures.report import Report
from curator_app.report.wording.section import ReportSection, ReportTable, RowTarget, some

_WAYS = {
    "single": "One by one",
    "group": "In groups",
    "checklist": "From a checklist or a table",
    "bulk": "In bulk",
    "imported": "Imported",
    "reused": "As decided earlier",
    "exact": "By an exact name",
}


def sections(report: Report) -> Iterator[ReportSection | None]:
    """None stands for one with nothing to show."""
    for make in (_ways, _matches, _audits, _agreement, _gaps):
        yield make(report)


def _ways(report: Report) -> ReportSection | None:
    scored = bool(report.summary["mentions"])
    rows = [
        (name, f"{report.how[way]:,}", f"{score.mentions:,}", percent(score.accuracy))
        for way, name in _WAYS.items()
        if report.how.get(way)
        for score in [report.scores_by_how[way]]
    ]
    header = ("How", "Decided", "Scored", "Accuracy of the proposals")
    shown = slice(None if scored else 2)
    text = ""
    if report.how["bulk"] and not report.audits:
        text = "No sample of the bulk accepts has been checked, so their error rate is unknown."
    if report.how.get("checklist"):
        text += (
            " The rows of a checklist or a table are accepted at a glance, so an error that nobody "
            "noticed there counts as a right proposal."
        )
    if own := report.decisions_against_reference:
        text += (
            f" Against the reference answers, the decisions themselves score "
            f"{percent(own.accuracy)}, on {own.mentions:,} of them."
        )
    table = ReportTable(header[shown], [row[shown] for row in rows])
    return (
        ReportSection("how", "How the decisions were made", text.strip(), table=table)
        if rows
        else None
    )


def _matches(report: Report) -> ReportSection | None:
    used = {match: count for match, count in report.matches.items() if count}
    if used.keys() <= {"exact"}:
        return None
    text = "A broad match says that the concept is broader than the text."
    rows = [(match.capitalize(), f"{count:,}") for match, count in used.items()]
    table = ReportTable(("Match", "Mentions"), rows)
    return ReportSection("matches", "How well the concepts fit", text, table=table)


def _audits(report: Report) -> ReportSection | None:
    if not report.audits:
        return None
    rows = [
        (
            f"{audit.population:,}",
            f"{audit.checked:,} of {audit.drawn:,}",
            f"{audit.wrong:,}",
            percent(audit.error_rate),
            NOTHING if audit.complete else percent(audit.upper_bound),
        )
        for audit in report.audits
    ]
    words = []
    if sampled := not all(audit.complete for audit in report.audits):
        words.append(
            "Each row is a random sample of bulk accepts, checked one by one. With 95% confidence "
            "the error rate of the whole batch is at most the bound."
        )
    if any(audit.complete for audit in report.audits):
        words.append("Where the whole batch was checked, its error rate is exact.")
    header = ("Accepted in bulk", "Checked", "Wrong", "Error rate", "95% upper bound")
    shown = slice(None if sampled else -1)
    table = ReportTable(header[shown], [row[shown] for row in rows])
    return ReportSection("audit", "Audit of bulk accepts", " ".join(words), table=table)


def _agreement(report: Report) -> ReportSection | None:
    if (team := report.team_agreement) is None:
        return None
    with_spans = bool(team.overall.spans.compared)

    def cells(name: str, group: GroupAgreement) -> tuple[str, ...]:
        return (name, *_alpha(group.concepts), *(_alpha(group.spans) if with_spans else ()))

    rows = [cells(" and ".join(pair.curators), pair) for pair in team.pairs]
    if len(rows) > 1:
        rows.insert(0, cells("Everyone", team.overall))
    text = (
        "This covers what several curators did without seeing each other's work. Krippendorff's "
        "alpha is 1 for full agreement, and 0 for what chance would give. Settling a disagreement "
        "does not change these figures."
    )
    if len(rows) == 1 and report.agreement.kappa is not None:
        text += f" Cohen's kappa on the concepts is {report.agreement.kappa:.3f}."
    header = ["Curators", "Same concepts", "Alpha, concepts"]
    header += ["Same spans", "Alpha, spans"] if with_spans else []
    table = ReportTable(header, rows)
    return ReportSection("agreement", "Agreement between curators", text, table=table, wide=True)


def _alpha(figures: Alpha) -> tuple[str, str]:
    return (
        f"{figures.agreed:,} of {figures.compared:,}" if figures.compared else NOTHING,
        NOTHING if figures.alpha is None else f"{figures.alpha:.3f}",
    )


def _gaps(report: Report) -> ReportSection | None:
    if not report.no_concept:
        return None
    rows = [
        (gap.text, gap.type, some(gap.documents), "; ".join(gap.comments), f"{len(gap.mentions):,}")
        for gap in report.no_concept
    ]
    header = ("Text", "Type", "Found in", "Comments", "Mentions")
    targets = [RowTarget("mentions", tuple(gap.mentions)) for gap in report.no_concept]
    text = "No concept fitted these texts. The ontology's maintainers may want to add them."
    table = ReportTable(header, rows, targets)
    return ReportSection("no-concept", "Texts with no concept", text, table=table, wide=True)

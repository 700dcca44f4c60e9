"""The report's first part: what is done, what is left, and how fast it goes."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from itertools import accumulate

from curator_app.evaluation.tables import NOTHING
from curator_app.files.text import counted
from curator_app.project.decisions.history import local_time
from curator_app.project.figures.pace import LONGEST_PAUSE_MINUTES
from curator_app.project.figures.report import Report
from curator_app.project.figures.work import DocumentProgress
from curator_app.report.charts import Chart, Series
from curator_app.report.wording.screening import screening_section
from curator_app.report.wording.section import (
    ReportSection,
    ReportTable,
    RowTarget,
    concept_name,
    some,
)

DOCUMENTS_LISTED = 10
CONCEPTS_LISTED = 15
DAYS_LISTED = 7
LONGEST_TITLE = 120

_STATUSES = {
    "accepted": "Accepted",
    "no-concept": "No concept",
    "not-an-entity": "Not an entity",
    "open": "Open",
}
_WAITING = {
    "flagged": "flagged",
    "audit": "to check for an audit",
    "disagreements": "in disagreement with a colleague",
    "outdated": "on obsolete, merged or missing concepts",
}
_STAGES = ("begun", "not begun", "ready to finish", "finished")


def sections(report: Report) -> Iterator[ReportSection | None]:
    """Types with no ontology are left out of the progress, as they are in the window."""
    for make in (_progress, screening_section, _types, _curators, _documents, _pace, _concepts):
        yield make(report)


def _progress(report: Report) -> ReportSection:
    queued = [progress for progress in report.by_type if progress.in_queue]
    total, left = (
        sum(progress.mentions for progress in queued),
        sum(progress.open for progress in queued),
    )
    words = [] if report.total else ["The project has no mentions yet."]
    if waiting := [f"{n:,} {_WAITING[kind]}" for kind, n in report.waiting.items() if n]:
        words.append(f"Waiting: {'; '.join(waiting)}.")
    if aside := [progress.type for progress in report.by_type if not progress.in_queue]:
        count = counted(report.total - total, "mention")
        words.append(f"Not counted, for lack of an ontology: {count} of {some(aside)}.")
    figures = []
    if total:
        figures.append((f"{total - left:,} of {total:,}", "mentions decided"))
        groups = f", in {counted(report.open_groups, 'group')}" if left else ""
        figures.append((f"{left:,}", f"left{groups}"))
    if texts := [document for document in report.by_document if document.rows is None]:
        finished = sum(document.finished for document in texts)
        figures.append((f"{finished:,} of {len(texts):,}", "documents finished"))
    if report.pace.minutes_left:
        figures.append((_duration(report.pace.minutes_left), "to go, at the pace so far"))
    counts = {name: sum(t.statuses[status] for t in queued) for status, name in _STATUSES.items()}
    parts = [Series(f"{name} {n:,}", [(0, n / (total or 1))]) for name, n in counts.items()]
    chart = Chart("stack", ", ".join(part.name for part in parts), parts) if total else None
    return ReportSection("progress", "Progress", " ".join(words), figures, chart, wide=True)


def _types(report: Report) -> ReportSection | None:
    types = report.by_type
    rows = [
        (
            progress.type,
            ", ".join(progress.ontologies) or "none",
            f"{progress.decided:,}",
            f"{progress.open:,}",
        )
        for progress in types
    ]
    table = ReportTable(
        ("Type", "Ontology", "Decided", "Left"),
        rows,
        [RowTarget("type", (progress.type,)) for progress in types],
        [progress.decided / progress.mentions for progress in types],
    )
    return ReportSection("types", "By type", table=table) if rows else None


def _curators(report: Report) -> ReportSection | None:
    if not (curators := report.by_curator):
        return None
    shared = any(person.share for person in curators)
    rows = [
        (
            person.curator,
            f"{person.decided:,}",
            *(
                [f"{person.open:,} of {person.share:,}" if person.share else NOTHING]
                if shared
                else ()
            ),
            _duration(person.minutes),
            local_time(person.last_active or "")[:10] or NOTHING,
        )
        for person in curators
    ]
    header = ("Curator", "Decided", *(["Share left"] if shared else ()), "Time", "Last worked")
    text = "A colleague's work shows once their copy is merged." if shared else ""
    table = ReportTable(
        header, rows, [RowTarget("curator", (person.curator,)) for person in curators]
    )
    return ReportSection("curators", "By curator", text, table=table)


def _documents(report: Report) -> ReportSection | None:
    if not (documents := report.by_document):
        return None
    stages = [_stage(document) for document in documents]
    counts = [f"{stages.count(stage):,} {stage}" for stage in _STAGES if stage in stages]
    text = f"{', '.join(counts)}."
    ordered = sorted(documents, key=lambda each: (_STAGES.index(_stage(each)), -each.open))
    listed = ordered[:DOCUMENTS_LISTED]
    if len(listed) < len(documents):
        text += f" These are the first {len(listed)} in that order, with the most left on top."
    shared = any(document.assigned for document in listed)
    rows = [
        (
            _document_name(document),
            *([", ".join(document.assigned) or NOTHING] if shared else ()),
            _stage(document).capitalize(),
            f"{document.decided:,}",
            f"{document.open:,}",
        )
        for document in listed
    ]
    table = ReportTable(
        ("Document", *(["Given to"] if shared else ()), "State", "Decided", "Left"),
        rows,
        [
            RowTarget("document", () if document.rows else (document.document,))
            for document in listed
        ],
        [
            document.decided / document.mentions if document.mentions else document.finished
            for document in listed
        ],
    )
    return ReportSection("documents", "By document", text, table=table, wide=True)


def _stage(document: DocumentProgress) -> str:
    if document.finished:
        return "finished"
    if not document.decided:
        return "not begun"
    return "begun" if document.open else "ready to finish"


def _document_name(document: DocumentProgress) -> str:
    if document.rows:
        return f"{document.document} ({counted(document.rows, 'row')})"
    cut = "…" if len(document.title) > LONGEST_TITLE else ""
    return f"{document.document}  {document.title[:LONGEST_TITLE]}{cut}".strip()


def _pace(report: Report) -> ReportSection | None:
    pace = report.pace
    if not pace.days:
        return None
    figures = []
    if pace.decisions_per_hour:
        figures.append((f"{pace.decisions_per_hour:,.0f}", "decisions an hour"))
        figures.append((_duration(pace.minutes), "at work"))
    text = (
        "A decision is made by hand, on one mention or one group. "
        f"A pause of over {LONGEST_PAUSE_MINUTES} minutes does not count as time at work."
    )
    rows = [
        (day.date, f"{day.mentions:,}", f"{day.decisions:,}", _duration(day.minutes))
        for day in reversed(pace.days[-DAYS_LISTED:])
    ]
    table = ReportTable(("Day", "Mentions decided", "Decisions", "Time"), rows)
    return ReportSection("pace", "Pace", text, figures, _days_chart(report), table)


def _days_chart(report: Report) -> Chart | None:
    days = report.pace.days
    total = sum(progress.mentions for progress in report.by_type if progress.in_queue)
    if len(days) < 2 or not total:
        return None
    decided = sum(progress.decided for progress in report.by_type if progress.in_queue)
    imported = decided - sum(day.mentions for day in days)
    numbers = [date.fromisoformat(day.date).toordinal() for day in days]
    shares = [(imported + done) / total for done in accumulate(day.mentions for day in days)]
    ticks = [(n, f"{date.fromordinal(n):%d %b}") for n in (numbers[0], numbers[-1])]
    title = "The share of mentions decided by each day"
    line = Series("", list(zip(numbers, shares, strict=True)))
    return Chart("lines", title, [line], title, ticks)


def _concepts(report: Report) -> ReportSection | None:
    if not (listed := report.concepts[:CONCEPTS_LISTED]):
        return None
    rows = [
        (concept_name(use.concept, use.label), f"{use.mentions:,}", f"{use.documents:,}")
        for use in listed
    ]
    targets = [RowTarget("concept", (use.concept,)) for use in listed]
    text = f"The decisions use {counted(len(report.concepts), 'concept')}."
    table = ReportTable(("Concept", "Mentions", "Documents"), rows, targets)
    return ReportSection("concepts", "Commonest concepts", text, table=table)


def _duration(minutes: float) -> str:
    if not minutes:
        return NOTHING
    hours, rest = divmod(max(1, round(minutes)), 60)
    return f"{hours:,} h {rest} min" if hours else f"{rest} min"

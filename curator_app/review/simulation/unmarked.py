"""Working through unmarked papers, and watching what that does to those not yet read."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.evaluation.habits import CAREFUL, HABITS, PAPERS_READ
from curator_app.evaluation.tables import NOTHING, TextTable, percent
from curator_app.finding.finder import UNNAMED_TYPE, FinderSettings
from curator_app.linking.method import Context
from curator_app.progress import tracked
from curator_app.project import FIND, Store
from curator_app.project.decisions.found import refresh_found
from curator_app.project.decisions.log import ActionResult
from curator_app.project.exchange.importing import import_documents
from curator_app.project.proposals.choices import choose_finders
from curator_app.project.proposals.find_schedule import FindSchedule
from curator_app.review.session import Session
from curator_app.review.simulation.reader import DECIDING_KEYS, Reader, Truth
from curator_app.review.simulation.sitting import Simulation, sit_down, wait_for_proposals
from curator_app.review.simulation.unread import UnreadPapers

_STRAYS_AT_FIRST, _PAPERS_BETWEEN_STRAYS = 2, 4


@dataclass(frozen=True)
class Reading:
    """Who reads how many papers, and how their mentions are found."""

    habit: str = CAREFUL
    papers: int = PAPERS_READ
    """At most half of the documents are read. The others are measured."""
    type: str = UNNAMED_TYPE
    finder: FinderSettings = field(default_factory=FinderSettings)
    examples: Sequence[Document] = ()
    """What the finder learns before the curator starts."""
    off_subject: Sequence[Document] = ()
    checklist: bool = False
    """The right rows of each paper's checklist are accepted together."""


def simulate_reading(simulation: Simulation, reading: Reading, context: Context) -> dict[str, Any]:
    """Read papers in an order that the seed gives, and measure the others after each."""
    if reading.habit not in HABITS:
        raise CuratorError(f"There is no habit {reading.habit!r}. Choose from {', '.join(HABITS)}.")
    habit, seed = HABITS[reading.habit], simulation.settings.seed
    if habit.strays != bool(reading.off_subject):
        raise CuratorError("--habit off-subject and --off-subject PATH need each other.")
    papers = list({paper.id: paper for paper in simulation.documents}.values())
    if len(papers) < 2 or not any(m.labelled for paper in papers for m in paper.mentions):
        raise CuratorError("Simulating with --find needs at least two labelled documents.")
    random.Random(seed).shuffle(papers)
    count = min(reading.papers, len(papers) // 2)
    read, unread = list(_with_strays(papers[:count], reading.off_subject)), papers[count:]
    truths: dict[str, Truth] = {paper.id: {m.spans: m for m in paper.mentions} for paper in read}
    with Store.in_memory() as project:
        bare = [Document(p.id, p.text, sections=p.sections) for p in (*read, *unread)]
        import_documents(project, bare, notices=context.notices)
        choose_finders(project, {reading.type: reading.finder})
        session, method = sit_down(project, simulation, context)
        finding = _Finding(session, FindSchedule(project, context, reading.examples))
        reader = Reader(session, reading.type, habit, seed, finding.search, reading.checklist)
        (finder,) = finding.schedule.finders
        watched = UnreadPapers(unread, finder, method)
        curve: list[dict[str, Any]] = []

        def measure(after: str, papers_read: int) -> None:
            finding.learn()
            wait_for_proposals(session)
            decided = [state for state in session.index.states.values() if state.decided]
            mentions = sum(len(truths[paper.id]) for paper in read[:papers_read])
            spent = reader.presses.total()
            step = {"after": after, "papers": papers_read, "mentions": mentions, "presses": spent}
            step["presses_per_100_mentions"] = 100 * spent / mentions if mentions else None
            curve.append(step | watched.measure(decided))

        measure("nothing", 0)
        if habit.sweeps:
            for paper in read:
                reader.sweep(paper.id, truths[paper.id])
            measure("the sweep", 0)
        for number, paper in enumerate(tracked(read, "Reading", context.progress), 1):
            reader.read(paper.id, truths[paper.id])
            measure(paper.id, number)
    if seen := sum(map(finder.was_trained_on, papers)):
        context.notices.note(f"the tagger has learned from {seen:,} of these documents.")
    return {
        "method": simulation.method,
        "finder": reading.finder.method,
        "habit": reading.habit,
        "seed": seed,
        "unread": len(unread),
        **{name: curve[-1][name] for name in ("mentions", "presses", "presses_per_100_mentions")},
        "checklist": reading.checklist,
        "deciding_presses": sum(reader.presses[kind] for kind in DECIDING_KEYS),
        "presses_by_kind": dict(+reader.presses),
        "least_kept": min(
            (step["kept"] for step in curve if step["kept"] is not None), default=None
        ),
        "curve": curve,
    }


def curve_table(result: Mapping[str, Any]) -> TextTable:
    """A row for each step of what `simulate_reading` returns."""
    rows = [
        (
            str(step["papers"]),
            step["after"],
            NOTHING if (rate := step["presses_per_100_mentions"]) is None else f"{rate:.0f}",
            *(
                percent(step[level][score])
                for level in ("finding", "linking")
                for score in ("precision", "recall")
            ),
            percent(step["kept"]),
        )
        for step in result["curve"]
    ]
    scores = ("Found: precision", "recall", "Linked: precision", "recall")
    return TextTable(
        f"The {result['unread']:,} papers not yet read",
        ("Read", "After", "Presses per 100", *scores, "Kept"),
        rows,
        "Kept: of the mentions that were right at first, less the texts that were turned down.",
    )


class _Finding:
    """Does the window's background finding at once, so that nothing depends on timing."""

    def __init__(self, session: Session, schedule: FindSchedule) -> None:
        if schedule.failures:
            raise CuratorError(schedule.failures[0])
        self.schedule = schedule
        self._session = session
        self._changes: list[ActionResult] = []
        session.index.followers.append(self._changes.append)

    def search(self, document: str) -> None:
        self.schedule.upcoming = [document]
        self.learn()
        self.schedule.upcoming = ()

    def learn(self) -> None:
        lessons = [change for change in self._changes if change.action != FIND]
        self._changes.clear()
        if lessons:
            documents = [id for change in lessons for id in change.documents]
            self.schedule.take_in(documents, any(change.document_states for change in lessons))
        while self.schedule.is_urgent:
            if found := self.schedule.step():
                finds = {found.document: found.finds}
                self._session.index.apply(refresh_found(self._session.project, finds))


def _with_strays(papers: Sequence[Document], strays: Sequence[Document]) -> Iterator[Document]:
    """The first papers are off the subject, when least else is known, and then one now and then."""
    waiting = [replace(p, id=f"off the subject: {p.id}", mentions=()) for p in reversed(strays)]
    for number, paper in enumerate(papers):
        due = number % _PAPERS_BETWEEN_STRAYS == 0 if number else _STRAYS_AT_FIRST
        yield from (waiting.pop() for _ in range(min(due, len(waiting))))
        yield paper

"""A project's report as plain data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from curator_app.collector import collector_paused
from curator_app.corpus.model import Match, Status
from curator_app.errors import InputError
from curator_app.evaluation.indicators import corpus_indicators
from curator_app.evaluation.measures import accuracy, hit_at, leads_right
from curator_app.evaluation.scored import surface_form
from curator_app.evaluation.summary import Summary, summarize
from curator_app.linking.method import Calibration
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.audits import AuditResult, audits
from curator_app.project.exchange.agreement import (
    Agreement,
    TeamAgreement,
    agreement,
    team_agreement,
)
from curator_app.project.figures import work
from curator_app.project.figures.comparisons import Comparison, compare_methods
from curator_app.project.figures.finding import FindingReport, finding_report
from curator_app.project.figures.pace import Pace, pace_of, time_by_curator, worked_times
from curator_app.project.figures.scoring import BY_RULE, LEFT_OUT, Against, ScoredDecision, Scoring
from curator_app.project.figures.statements import StatementReport, statement_report
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.ontologies.releases import outdated
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.papers.screening_counts import ScreeningCounts, screening_counts
from curator_app.project.storage.cells import Holders
from curator_app.project.storage.events import deciding_steps, now
from curator_app.project.storage.mention_rows import reference_answers
from curator_app.project.storage.mentions import How, MentionState, count_mentions, tally
from curator_app.project.storage.sheet_rows import count_documents
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

LAST_RANK = 10
STRETCHES = 12
SHORTEST_STRETCH = 10
CONFIDENCE_BINS = 10
WAYS: tuple[How, ...] = ("single", "group", "bulk", "imported")

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Score:
    """The accuracy on some mentions."""

    mentions: int
    accuracy: float | None


@dataclass(frozen=True)
class Curve:
    """How far down one method's proposals the answer lay."""

    method: str
    mentions: int
    accuracy: float
    acc_at: list[float]
    """For k from 1 to 10."""


@dataclass(frozen=True)
class Stretch:
    """The mentions from the `first` to the `last` that were decided, counted from 1."""

    first: int
    last: int
    accuracy: float


@dataclass(frozen=True)
class Bin:
    """Answers of about one confidence, and the share of them that were right."""

    mentions: int
    confidence: float
    right: float


@dataclass(frozen=True)
class Correction:
    """Mentions for which one answer was proposed and another was right."""

    proposed: tuple[str, ...]
    answer: tuple[str, ...]
    texts: list[str]
    mentions: list[str]
    labels: dict[str, str]


@dataclass(frozen=True)
class Gap:
    """A text for which the ontology has no concept."""

    text: str
    type: str
    documents: list[str]
    comments: list[str]
    mentions: list[str]


@dataclass(frozen=True)
class Report:
    """The keys of `curator report --json`, which docs/reference/reports.md explains."""

    project: str
    time: str
    against: Against
    ontologies: list[str]
    total: int
    total_documents: int
    decided: int
    actions: int
    statuses: dict[str, int]
    waiting: dict[str, int]
    open_groups: int
    by_type: list[work.TypeProgress]
    by_curator: list[work.CuratorProgress]
    by_document: list[work.DocumentProgress]
    screening: ScreeningCounts
    pace: Pace
    concepts: list[work.ConceptUse]
    how: dict[str, int]
    scores_by_how: dict[str, Score]
    matches: dict[str, int]
    """Accepted mentions, by how well their concept fits; one with several counts under each."""
    left_out: dict[str, int]
    summary: Summary
    curves: list[Curve]
    comparisons: list[Comparison]
    over_time: list[Stretch]
    calibration: list[Bin]
    calibrated_on: dict[str, int]
    """How many of the confidences were `general`, and how many the `project`'s own."""
    corrections: list[Correction]
    labels: dict[str, str]
    no_concept: list[Gap]
    audits: list[AuditResult]
    agreement: Agreement
    team_agreement: TeamAgreement | None
    finding: FindingReport | None
    statements: StatementReport | None
    references: int
    decisions_against_reference: Score | None
    indicators: dict[str, float | None]


@collector_paused()
def build_report(
    project: Store,
    against: Against = "decisions",
    *,
    with_ontologies: bool = True,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Report:
    """`with_ontologies` adds the measures that need them, for the ontology files that are there."""
    progress("Reading the project", 0, 0)
    states, references = project.mentions(), reference_answers(project)
    if against == "reference" and not references:
        raise InputError(
            project.path, "it has no reference answers. Import some with `--as reference`."
        )
    ontologies = _ontologies(project, notices or Notices(), progress) if with_ontologies else {}
    scoring = Scoring(project, states, ontologies)
    if against == "reference":
        cases, left_out, by_method = scoring.against_reference()
    else:
        cases, left_out = scoring.against_decisions()
        by_method = _grouped(cases, lambda case: case.method)
    decided = [state for state in states if state.decided]
    compared = [
        accuracy(
            *(scoring.current(ids, state.type) for ids in (state.concepts, references[state.id]))
        )
        for state in decided
        if against == "reference" and state.id in references
        for _ in range(state.rows)
    ]
    statuses, ways = tally((s.status, s) for s in states), tally((_way(s), s) for s in decided)
    matches = tally((match, s) for s in decided for match in {link.match for link in s.links})
    by_rule = [way for way in BY_RULE if ways[way]]
    used: list[How] = [*WAYS, *by_rule]
    used += ["checklist"] if ways["checklist"] else []
    corrections = _corrections(cases, scoring)
    by_type, worked = work.progress_by_type(project, states), worked_times(project)
    in_queue = {progress.type for progress in by_type if progress.in_queue}
    queued = [state for state in states if state.type in in_queue]
    open_groups = work.count_open_groups(project, queued)
    answers = tally(
        ((s.text, frozenset(s.concepts)), s) for s in decided if s.status != "not-an-entity"
    )
    screening = screening_counts(project)
    return Report(
        project=project.path.stem,
        time=now(),
        against=against,
        ontologies=list(dict.fromkeys(f"{b.name} {b.version}" for b in list_bindings(project))),
        total=count_mentions(states),
        total_documents=count_documents(project) - screening.excluded,
        decided=count_mentions(decided),
        actions=deciding_steps(project),
        statuses={status: statuses[status] for status in get_args(Status)},
        waiting={
            "flagged": sum(state.rows for state in states if state.flagged),
            "audit": sum(state.audit == "drawn" for state in states),
            "disagreements": sum(state.rows for state in states if state.disputes),
            "outdated": sum(state.rows for state, _ in outdated(project)),
        },
        open_groups=open_groups,
        by_type=by_type,
        by_curator=work.progress_by_curator(project, queued, time_by_curator(worked)),
        by_document=work.progress_by_document(project, queued),
        screening=screening,
        pace=pace_of(worked, queued, open_groups),
        concepts=work.commonest_concepts(project, states),
        how={way: ways[way] for way in used},
        scores_by_how={way: _score([c for c in cases if _way(c.state) == way]) for way in used},
        matches={match: matches[match] for match in get_args(Match)},
        left_out={reason: left_out[reason] for reason in (*LEFT_OUT, *by_rule)},
        summary=summarize([case.scored for case in cases], progress=progress),
        curves=[_curve(method, own) for method, own in by_method.items() if own],
        comparisons=compare_methods(by_method),
        over_time=_over_time([case for case in cases if case.state.decided]),
        calibration=_calibration(cases),
        calibrated_on={
            kind: sum(case.calibration == kind for case in cases) for kind in get_args(Calibration)
        },
        corrections=corrections,
        labels=dict(
            sorted(label for correction in corrections for label in correction.labels.items())
        ),
        no_concept=_gaps(
            project,
            [state for state in states if state.status == "no-concept" and state.words != ""],
        ),
        audits=audits(project),
        agreement=agreement(project),
        team_agreement=team_agreement(project),
        finding=finding_report(project),
        statements=statement_report(project),
        references=count_mentions(state for state in states if state.id in references),
        decisions_against_reference=Score(len(compared), fmean(compared)) if compared else None,
        indicators=corpus_indicators(list(answers.elements()), []),
    )


def as_json(report: Report) -> dict[str, Any]:
    """The measures come first, under the same keys as in `curator evaluate --json`."""
    fields = asdict(report)
    return {**fields.pop("summary"), **fields}


def _ontologies(project: Store, notices: Notices, progress: Progress) -> dict[str, Ontology]:
    resolver = Resolver(project, notices, progress)
    found = {type: resolver.ontology(type) for type in project.mention_types()}
    return {type: ontology for type, ontology in found.items() if ontology is not None}


def _way(state: MentionState) -> How:
    """An error that an audit corrected counts against bulk accepts, or they would score 100%."""
    return "bulk" if state.audit == "wrong" else state.how


def _accuracy(cases: Sequence[ScoredDecision]) -> float:
    return fmean(accuracy(case.scored.predicted, case.scored.gold) for case in cases)


def _score(cases: Sequence[ScoredDecision]) -> Score:
    return Score(len(cases), _accuracy(cases) if cases else None)


def _curve(method: str, cases: Sequence[ScoredDecision]) -> Curve:
    alike = Counter((case.scored.proposed, case.scored.gold) for case in cases)
    shares = [
        fmean([hit_at(proposed, gold, k) for proposed, gold in alike], alike.values())
        for k in range(1, LAST_RANK + 1)
    ]
    return Curve(method, len(cases), _accuracy(cases), shares)


def _over_time(cases: Sequence[ScoredDecision]) -> list[Stretch]:
    count = min(STRETCHES, len(cases) // SHORTEST_STRETCH)
    bounds = [(len(cases) * n // count, len(cases) * (n + 1) // count) for n in range(count)]
    return [Stretch(start + 1, end, _accuracy(cases[start:end])) for start, end in bounds]


def _calibration(cases: Sequence[ScoredDecision]) -> list[Bin]:
    rated = [
        (scored.confidence, leads_right(scored.predicted, scored.proposed, scored.gold))
        for scored in (case.scored for case in cases)
        if scored.confidence is not None
    ]
    bins = _grouped(rated, lambda each: min(int(each[0] * CONFIDENCE_BINS), CONFIDENCE_BINS - 1))
    return [
        Bin(
            len(members),
            fmean(member[0] for member in members),
            fmean(member[1] for member in members),
        )
        for _, members in sorted(bins.items())
    ]


def _corrections(cases: Sequence[ScoredDecision], scoring: Scoring) -> list[Correction]:
    def key(case: ScoredDecision) -> tuple[tuple[str, ...], tuple[str, ...], tuple[Any, ...]]:
        proposed, answer = tuple(sorted(case.scored.predicted)), tuple(sorted(case.scored.gold))
        return proposed, answer, tuple(scoring.labels((*proposed, *answer), case.state.type))

    wrong = _grouped((c for c in cases if set(c.scored.predicted) != set(c.scored.gold)), key)
    return [
        Correction(
            proposed,
            answer,
            [text for text, _ in Counter(case.state.text for case in members).most_common()],
            [case.state.id for case in members],
            dict(labels),
        )
        for (proposed, answer, labels), members in sorted(wrong.items(), key=lambda e: -len(e[1]))
    ]


def _gaps(project: Store, states: Sequence[MentionState]) -> list[Gap]:
    holders = Holders(project, states)
    groups = _grouped(states, lambda state: (surface_form(state.meaning_text), state.type))
    return [
        Gap(
            members[0].meaning_text,
            members[0].type,
            holders.of(members),
            list(dict.fromkeys(state.comment for state in members if state.comment)),
            [state.id for state in members for _ in range(state.rows)],
        )
        for members in sorted(groups.values(), key=count_mentions, reverse=True)
    ]


def _grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups

"""What every decision has in common, whether it comes from a key, a table or an import."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from curator_app.corpus.model import Status
from curator_app.files.text import counted
from curator_app.project.decisions.log import ActionResult, Edit, Stamp, new_stamp, record
from curator_app.project.storage.concepts import known_concepts, labels_of, remember_concepts
from curator_app.project.storage.failures import AlreadyDecided
from curator_app.project.storage.mentions import STANDING, How, MentionState
from curator_app.project.storage.rankings import MethodRanking, freeze, stored_rankings
from curator_app.project.storage.store import Project

OnScreen = MethodRanking | Mapping[str, MethodRanking] | None


class Verdict(NamedTuple):
    status: Status
    concepts: tuple[str, ...] = ()


def give_verdicts(
    project: Project,
    verdicts: Mapping[str, Verdict],
    action: str,
    how: How,
    shown: OnScreen,
    labels: Mapping[str, str] | None,
    overwrite: bool,
) -> ActionResult:
    with project.transaction():
        states, stamp = project.mentions(verdicts), new_stamp(project)
        if not overwrite:
            require_undecided(states)
        how = how or ("single" if len(states) == 1 else "group")
        edits = list(_edits(states, verdicts, how, stamp))
        on_screen = by_mention(shown, verdicts)
        keep_labels(project, [(new, new.concepts) for _, new in edits], on_screen, labels)
        freeze(project, list(verdicts), stamp.time, on_screen)
        return record(project, stamp, action, _summary(project, edits), edits)


def _edits(
    states: Iterable[MentionState], verdicts: Mapping[str, Verdict], how: How, stamp: Stamp
) -> Iterator[Edit]:
    """Mentions that stand alike fare alike, so a group's outcome is worked out once."""
    outcomes: dict[object, tuple[object, ...]] = {}
    for state in states:
        case = verdicts[state.id], state[STANDING:]
        if (outcome := outcomes.get(case)) is None:
            outcome = outcomes[case] = with_verdict(state, case[0], how, stamp)[STANDING:]
        yield state, MentionState._make(state[:STANDING] + outcome)


def with_verdict(state: MentionState, verdict: Verdict, how: How, stamp: Stamp) -> MentionState:
    """The state after a verdict, which also settles a disagreement and answers an audit."""
    concepts = tuple(dict.fromkeys(verdict.concepts))
    audit = state.audit
    if verdict.status == "open":
        how = ""
    elif audit and how in ("single", "group"):
        audit = "right" if set(concepts) == set(state.audited) else "wrong"
        how = "bulk" if audit == "right" else how
    after = state._replace(
        status=verdict.status,
        concepts=concepts,
        how=how,
        rejected=tuple(id for id in state.rejected if id not in concepts),
        audit=audit,
        dispute=None,
    )
    if after == state:
        return state
    return after._replace(curator=stamp.curator, time=stamp.time, event=stamp.event)


def require_undecided(states: Iterable[MentionState]) -> None:
    settled = [
        each for each in states if each.decided and each.audit != "drawn" and not each.dispute
    ]
    if settled:
        raise AlreadyDecided(
            f"This would overwrite the decision on {counted(len(settled), 'mention')}, "
            f"such as “{settled[0].text}” in {settled[0].document}. Reopen first."
        )


def by_mention(shown: OnScreen, mentions: Iterable[str]) -> Mapping[str, MethodRanking]:
    return dict.fromkeys(mentions, shown) if isinstance(shown, MethodRanking) else shown or {}


def keep_labels(
    project: Project,
    uses: Sequence[tuple[MentionState, tuple[str, ...]]],
    shown: Mapping[str, MethodRanking],
    labels: Mapping[str, str] | None,
) -> None:
    """Remember the concepts that mentions are about to use, with labels from wherever they came."""
    users = {id: state for state, concepts in uses for id in concepts}
    known = known_concepts(project, users)
    users = {id: state for id, state in users.items() if id not in known or not known[id].label}
    ids = {state.id for state in users.values()}
    rankings = [*stored_rankings(project, ids).values(), *(shown[id] for id in ids & shown.keys())]
    proposed = {each.id: each.label for ranking, *_ in rankings for each in ranking.proposals}
    types = {id: state.type for id, state in users.items()}
    remember_concepts(project, types, {**proposed, **(labels or {})})


def _summary(project: Project, edits: list[Edit]) -> str:
    answers = {(after.status, after.concepts) for _, after in edits}
    if len(answers) != 1:
        return f"Accepted {counted(len(edits), 'mention')}"
    ((status, concepts),) = answers
    if status == "accepted":
        return f"Accepted {len(edits):,} as {' + '.join(labels_of(project, concepts))}"
    if status == "no-concept":
        return f"No concept fits {counted(len(edits), 'mention')}"
    return f"Marked {len(edits):,} as not an entity"

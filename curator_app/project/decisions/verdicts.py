"""What every decision has in common, whether it comes from a key, a table or an import."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from curator_app.corpus.model import Match, Status
from curator_app.files.text import counted
from curator_app.project.decisions.links import Answer, LinkMaker, keep_labels
from curator_app.project.decisions.log import (
    ActionResult,
    Provenance,
    SharedEdit,
    new_provenance,
    record_shared,
)
from curator_app.project.storage.concepts import link_labels
from curator_app.project.storage.file.failures import AlreadyDecided
from curator_app.project.storage.mentions import (
    How,
    Link,
    MentionState,
    count_mentions,
    standing_of,
)
from curator_app.project.storage.rankings import MethodRanking, freeze
from curator_app.project.storage.store import Store

OnScreen = MethodRanking | Mapping[str, MethodRanking] | None
"""The ranking that the curator sees, for all the mentions or for each."""


class Verdict(NamedTuple):
    """A status and, if that is `accepted`, its links."""

    status: Status
    links: tuple[Link, ...] = ()

    def stands_on(self, state: MentionState) -> bool:
        """Whether the mention has this verdict already."""
        return state.status == self.status and set(state.links) == set(self.links)


def give_verdicts(
    project: Store,
    status: Status | Mapping[str, Status],
    answers: Mapping[str, Answer],
    action: str,
    how: How,
    shown: OnScreen,
    labels: Mapping[str, str] | None,
    overwrite: bool,
    summary: str = "",
) -> ActionResult:
    """Decide each mention of `answers`, as one step. `status` is for all, or for each.

    One that has this verdict already is left alone, unless it is news that somebody has looked.
    """
    statuses = dict.fromkeys(answers, status) if isinstance(status, str) else status
    with project.transaction():
        alike = _alike(project.mentions(answers), statuses, answers)
        provenance = new_provenance(project)
        if not overwrite:
            require_undecided(chain.from_iterable(alike))
        maker = LinkMaker(project)
        cases = []
        for members in alike:
            first = members[0]
            links = maker.links(first.type, answers[first.id], first.links)
            verdict = Verdict(statuses[first.id], links)
            if not verdict.stands_on(first) or first.disputes or first.unchecked:
                cases.append((verdict, members))
        ids = [state.id for _, members in cases for state in members]
        mentions = sum(count_mentions(members) for _, members in cases)
        how = how or ("single" if mentions == 1 else "group")
        edits = [
            SharedEdit(members, with_verdict(members[0], verdict, how, provenance))
            for verdict, members in cases
        ]
        on_screen = by_mention(shown, ids)
        uses = [(members[0], verdict.links) for verdict, members in cases]
        keep_labels(project, uses, on_screen, labels)
        freeze(project, ids, provenance.time, on_screen)
        summary = summary or _summary(project, {verdict for verdict, _ in cases}, mentions)
        return record_shared(project, provenance, action, summary, edits)


def with_verdict(
    state: MentionState, verdict: Verdict, how: How, provenance: Provenance
) -> MentionState:
    """The state after a verdict, which also settles a disagreement and answers an audit."""
    links = tuple(dict.fromkeys(verdict.links))
    concepts = {link.id for link in links}
    audit = state.audit
    if audit and verdict.status != "open" and how in ("single", "group"):
        audit = "right" if concepts == set(state.audited) else "wrong"
        how = "bulk" if audit == "right" else how
    elif audit == "right" and not verdict.stands_on(state):
        audit = "drawn"  # what was confirmed is gone, and nobody has checked what comes next
    after = state._replace(
        status=verdict.status,
        links=links,
        how="" if verdict.status == "open" else how,
        rejected=tuple(id for id in state.rejected if id not in concepts),
        audit=audit,
        disputes=(),
    )
    if after == state:
        return state
    return after._replace(curator=provenance.curator, time=provenance.time, event=provenance.event)


def require_undecided(states: Iterable[MentionState]) -> None:
    """Raises `AlreadyDecided`, unless a decision waits for an audit or is disputed."""
    settled = [
        state for state in states if state.decided and state.audit != "drawn" and not state.disputes
    ]
    if settled:
        raise AlreadyDecided(
            f"This would overwrite the decision on {counted(count_mentions(settled), 'mention')}, "
            f"such as “{settled[0].text}” in {settled[0].document}. Reopen first."
        )


def held_back(state: MentionState, concepts: Sequence[str]) -> bool:
    """No rule decides a flagged or disputed mention, or takes an answer that was rejected."""
    return state.flagged or bool(state.disputes) or any(id in concepts for id in state.rejected)


def with_match(label: str, match: Match) -> str:
    """A concept's label, and its match unless that is exact."""
    return label if match == "exact" else f"{label} ({match} match)"


def by_mention(shown: OnScreen, mentions: Iterable[str]) -> Mapping[str, MethodRanking]:
    """The ranking on screen for each mention."""
    return dict.fromkeys(mentions, shown) if isinstance(shown, MethodRanking) else shown or {}


def _alike(
    states: Iterable[MentionState], statuses: Mapping[str, Status], answers: Mapping[str, Answer]
) -> list[list[MentionState]]:
    """Mentions that stand alike fare alike, so each set's outcome is worked out once."""
    alike: dict[object, list[MentionState]] = {}
    runs = groupby(states, lambda s: (s.type, statuses[s.id], answers[s.id], standing_of(s)))
    for (type, status, answer, standing), run in runs:
        alike.setdefault((type, status, tuple(answer), standing), []).extend(run)
    return list(alike.values())


def _summary(project: Store, verdicts: set[Verdict], mentions: int) -> str:
    if len(verdicts) != 1:
        return f"Accepted {counted(mentions, 'mention')}"
    ((status, links),) = verdicts
    if status == "accepted":
        named = map(with_match, link_labels(project, links), (link.match for link in links))
        return f"Accepted {mentions:,} as {' + '.join(named)}"
    if status == "no-concept":
        return f"No concept fits {counted(mentions, 'mention')}"
    return f"Marked {mentions:,} as not an entity"

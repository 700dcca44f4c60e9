"""What a curator does to mentions. Each function is one transaction and one undo step.

`mentions` are ids, and concepts are ids or links.
A verdict on a decided mention raises `AlreadyDecided` unless `overwrite` is
given, or the mention waits for an audit or a disagreement. `shown` is the ranking on screen,
for all the mentions or for each; without it, the stored one is frozen. `labels` names concepts
that neither a ranking nor an open ontology can.
"""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from curator_app.corpus.model import Match, Status
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.project.decisions.differences import Edit
from curator_app.project.decisions.links import Answer, LinkMaker, keep_labels
from curator_app.project.decisions.log import ActionResult, new_provenance, record, redo, undo
from curator_app.project.decisions.verdicts import (
    OnScreen,
    Verdict,
    by_mention,
    give_verdicts,
    held_back,
    require_undecided,
    with_verdict,
)
from curator_app.project.storage.concepts import concepts_by_key, labels_of
from curator_app.project.storage.mention_rows import accepted_mentions
from curator_app.project.storage.mentions import How, Link, count_mentions
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.store import Store

__all__ = [
    "AUDIT_SIZE",
    "accept",
    "accept_each",
    "accept_in_bulk",
    "add_concept",
    "comment",
    "flag",
    "no_concept",
    "not_an_entity",
    "quote",
    "redo",
    "reject",
    "reopen",
    "replace_concept",
    "replace_concepts",
    "set_match",
    "start_audit",
    "undo",
]

AUDIT_SIZE = 59
"""The fewest checks that, with no error found, bound the error rate below 5% at 95% confidence."""


def accept(
    project: Store,
    mentions: Sequence[str],
    concepts: Answer,
    *,
    how: How = "",
    shown: OnScreen = None,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> ActionResult:
    """Without `how`, one mention is a single decision and several are a group's."""
    answers = dict.fromkeys(mentions, concepts)
    return accept_each(project, answers, how=how, shown=shown, labels=labels, overwrite=overwrite)


def accept_each(
    project: Store,
    answers: Mapping[str, Answer],
    *,
    how: How = "bulk",
    shown: OnScreen = None,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> ActionResult:
    """Accept each mention's own concepts."""
    if not all(answers.values()):
        raise CuratorError("Choose a concept to accept.")
    return give_verdicts(project, "accepted", answers, "accept", how, shown, labels, overwrite)


def accept_in_bulk(
    project: Store, answers: Mapping[str, Answer], *, labels: Mapping[str, str] | None = None
) -> ActionResult:
    """Accept the answers of mentions that are open and not held back, and draw a sample to check.

    One undo takes back both.
    """
    with project.transaction():
        states = [
            state
            for state in project.mentions(answers)
            if not state.decided and not held_back(state, list(map(_id_of, answers[state.id])))
        ]
        accepted = accept_each(project, {s.id: answers[s.id] for s in states}, labels=labels)
        undrawn = [state.id for state in states if not state.audit]
        sample = random.sample(undrawn, min(AUDIT_SIZE, len(undrawn)))
        if not sample:
            return accepted
        audited = accepted.then(start_audit(project, sample, len(states)))
        return replace(audited, summary=accepted.summary)


def add_concept(
    project: Store,
    mentions: Sequence[str],
    concept: str | Link,
    *,
    shown: OnScreen = None,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> ActionResult:
    """Accept `concept` beside those that the mentions have. An outdated one gives way to it."""
    with project.transaction():
        states = project.mentions(mentions)
        if not overwrite:
            require_undecided([state for state in states if state.status != "accepted"])
        known = concepts_by_key(project, {id for state in states for id in state.concepts})
        outdated = {key for key, concept in known.items() if concept.fate != "live"}
        answers = {
            state.id: (*(k for k in state.links if (k.ontology, k.id) not in outdated), concept)
            for state in states
        }
        return accept_each(project, answers, how="", shown=shown, labels=labels, overwrite=True)


def set_match(
    project: Store, mentions: Sequence[str], match: Match, concept: str | None = None
) -> ActionResult:
    """Say how well the accepted concepts fit, or only `concept`. Other mentions are left alone."""
    with project.transaction():
        answers = {
            state.id: [
                link._replace(match=match) if concept in (None, link.id) else link
                for link in state.links
            ]
            for state in project.mentions(mentions)
            if state.links and concept in (None, *state.concepts)
        }
        return accept_each(project, answers, how="", overwrite=True)


def no_concept(
    project: Store,
    mentions: Sequence[str],
    *,
    shown: OnScreen = None,
    overwrite: bool = False,
) -> ActionResult:
    """Say that the ontology has no concept for these mentions."""
    answers = dict.fromkeys(mentions, ())
    return give_verdicts(project, "no-concept", answers, "no-concept", "", shown, None, overwrite)


def not_an_entity(
    project: Store,
    mentions: Sequence[str],
    *,
    shown: OnScreen = None,
    overwrite: bool = False,
) -> ActionResult:
    """Say that these should not have been marked as mentions."""
    answers = dict.fromkeys(mentions, ())
    return give_verdicts(
        project, "not-an-entity", answers, "not-an-entity", "", shown, None, overwrite
    )


def reject(
    project: Store,
    mentions: Sequence[str],
    concept: str,
    *,
    shown: OnScreen = None,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> ActionResult:
    """Say that `concept` is wrong. A mention left without an accepted concept is open again.

    A mention that is decided otherwise is left alone, since this says nothing more about it.
    """
    with project.transaction():
        states = [s for s in project.mentions(mentions) if not s.decided or concept in s.concepts]
        if not states:
            return ActionResult()
        provenance, maker = new_provenance(project), LinkMaker(project)
        if not overwrite:
            require_undecided([state for state in states if concept in state.concepts])
        edits = []
        for state in states:
            after = state._replace(rejected=tuple(dict.fromkeys((*state.rejected, concept))))
            if concept in state.concepts:
                left = tuple(link for link in state.links if link.id != concept)
                status: Status = "accepted" if left else "open"
                how: How = "single" if count_mentions(states) == 1 else "group"
                after = with_verdict(after, Verdict(status, left), how, provenance)
                after = after._replace(audit="wrong") if state.audit else after
            edits.append((state, after))
        on_screen = by_mention(shown, mentions)
        of_each_type = {state.type: state for state in states}.values()
        uses = [(state, maker.links(state.type, [concept])) for state in of_each_type]
        keep_labels(project, uses, on_screen, labels)
        freeze(project, [state.id for state in states], provenance.time, on_screen)
        (label,) = labels_of(project, [concept], type=states[0].type)
        summary = f"Rejected {label} for {_changed(edits)}"
        return record(project, provenance, "reject", summary, edits)


def reopen(project: Store, mentions: Sequence[str]) -> ActionResult:
    """Take back every verdict, rejections included. Flags and comments stay."""
    with project.transaction():
        provenance = new_provenance(project)
        edits = [
            (state, with_verdict(state, Verdict("open"), "", provenance)._replace(rejected=()))
            for state in project.mentions(mentions)
            if state.decided or state.rejected
        ]
        return record(project, provenance, "reopen", f"Reopened {_changed(edits)}", edits)


def flag(project: Store, mentions: Sequence[str], flagged: bool = True) -> ActionResult:
    """Mark mentions for a second look, or take the mark away."""
    with project.transaction():
        edits = [(state, state._replace(flagged=flagged)) for state in project.mentions(mentions)]
        summary = f"{'Flagged' if flagged else 'Unflagged'} {_changed(edits)}"
        return record(project, new_provenance(project), "flag", summary, edits)


def comment(project: Store, mentions: Sequence[str], text: str) -> ActionResult:
    """An empty text removes the comment; the log keeps every earlier one."""
    with project.transaction():
        edits = [(state, state._replace(comment=text)) for state in project.mentions(mentions)]
        verb = "Commented on" if text else "Removed the comment from"
        summary = f"{verb} {_changed(edits)}"
        return record(project, new_provenance(project), "comment", summary, edits)


def quote(project: Store, mention: str, quoted: bool = True) -> ActionResult:
    """Have the summary quote this mention's sentence for its concepts, in place of any other."""
    with project.transaction():
        (state,) = project.mentions([mention])
        if quoted and state.status != "accepted":
            raise CuratorError("A sentence is quoted for a concept. Accept one for it first.")
        rivals = [
            other
            for other in project.mentions_in(state.document)
            if quoted and other.id != state.id and set(other.concepts) <= set(state.concepts)
        ]
        edits = [(other, other._replace(quoted=False)) for other in rivals if other.links]
        edits.append((state, state._replace(quoted=quoted)))
        labels = " + ".join(labels_of(project, state.concepts, type=state.type)) or state.text
        summary = f"{'Quoted a' if quoted else 'Stopped quoting a'} sentence for {labels}"
        return record(project, new_provenance(project), "quote", summary, edits)


def replace_concept(
    project: Store,
    old: str | Link,
    new: str | Link,
    *,
    mentions: Sequence[str] | None = None,
    labels: Mapping[str, str] | None = None,
) -> ActionResult:
    """Put `new` wherever `old` was accepted, or only in `mentions`. The match stays."""
    return replace_concepts(project, {old: new}, mentions=mentions, labels=labels)


def replace_concepts(
    project: Store,
    replacements: Mapping[str | Link, str | Link],
    *,
    mentions: Sequence[str] | None = None,
    labels: Mapping[str, str] | None = None,
) -> ActionResult:
    """Several replacements as one step. A bare id is replaced in every ontology that has it."""
    with project.transaction():
        provenance, maker, edits = new_provenance(project), LinkMaker(project), []
        if mentions is None:
            states = accepted_mentions(project, map(_id_of, replacements))
        else:
            states = project.mentions(mentions)
        for state in states:
            answer = [_replaced(link, replacements) for link in state.links]
            if (links := maker.links(state.type, answer)) != state.links:
                # `how` stays: nobody looked at the mention, so a bulk accept is still unaudited.
                after = with_verdict(state, Verdict("accepted", links), state.how, provenance)
                edits.append((state, after._replace(audit=state.audit, disputes=state.disputes)))
        keep_labels(project, [(after, after.links) for _, after in edits], {}, labels)
        what = counted(len(replacements), "concept")
        if len(replacements) == 1 and edits:
            ids = map(_id_of, next(iter(replacements.items())))
            what = " by ".join(labels_of(project, ids, type=edits[0][0].type))
        summary = f"Replaced {what} in {_changed(edits)}"
        return record(project, provenance, "replace", summary, edits)


def start_audit(project: Store, sample: Sequence[str], population: int) -> ActionResult:
    """Record a random `sample` of `population` bulk accepts. The next verdict on each checks it."""
    with project.transaction():
        states = project.mentions(sample)
        if any(state.how != "bulk" or state.audit for state in states):
            raise CuratorError("Only bulk accepts that no audit has drawn can be audited.")
        edits = [(other, other._replace(audit="drawn", audited=other.concepts)) for other in states]
        summary = f"Drew {len(edits):,} of {counted(population, 'bulk accept')} to check"
        details = {"sample": list(sample), "population": population}
        return record(project, new_provenance(project), "audit", summary, edits, details)


def _changed(edits: Sequence[Edit]) -> str:
    return counted(count_mentions(after for _, after in edits), "mention")


def _id_of(concept: str | Link) -> str:
    return concept.id if isinstance(concept, Link) else concept


def _replaced(link: Link, replacements: Mapping[str | Link, str | Link]) -> Link:
    new = replacements.get(Link(link.ontology, link.id)) or replacements.get(link.id) or link
    return Link(new.ontology if isinstance(new, Link) else "", _id_of(new), link.match)

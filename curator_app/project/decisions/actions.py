"""What a curator does to mentions. Each function is one transaction and one undo step.

`mentions` are ids. A verdict on a decided mention raises `AlreadyDecided` unless `overwrite` is
given, or the mention waits for an audit or a disagreement. `shown` is the ranking on screen,
for all the mentions or for each; without it, the stored one is frozen. `labels` names concepts
that neither a ranking nor an open ontology can.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from curator_app.corpus.model import Status
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.project.decisions.log import ActionResult, new_stamp, record, redo, undo
from curator_app.project.decisions.verdicts import (
    OnScreen,
    Verdict,
    by_mention,
    give_verdicts,
    keep_labels,
    require_undecided,
    with_verdict,
)
from curator_app.project.storage.concepts import labels_of, remember_concepts
from curator_app.project.storage.mentions import How, to_json
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.store import Project
from curator_app.project.storage.tables import AMONG

__all__ = [
    "accept",
    "accept_each",
    "add_concept",
    "comment",
    "flag",
    "no_concept",
    "not_an_entity",
    "redo",
    "reject",
    "reopen",
    "replace_concept",
    "replace_concepts",
    "start_audit",
    "undo",
]


def accept(
    project: Project,
    mentions: Sequence[str],
    concepts: Sequence[str],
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
    project: Project,
    answers: Mapping[str, Sequence[str]],
    *,
    how: How = "bulk",
    shown: OnScreen = None,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> ActionResult:
    """Accept each mention's own concepts."""
    if not all(answers.values()):
        raise CuratorError("Choose a concept to accept.")
    verdicts = {id: Verdict("accepted", tuple(concepts)) for id, concepts in answers.items()}
    return give_verdicts(project, verdicts, "accept", how, shown, labels, overwrite)


def add_concept(
    project: Project,
    mentions: Sequence[str],
    concept: str,
    *,
    shown: OnScreen = None,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> ActionResult:
    """Accept `concept` beside those that the mentions have."""
    with project.transaction():
        states = project.mentions(mentions)
        if not overwrite:
            require_undecided([state for state in states if state.status != "accepted"])
        answers = {state.id: (*state.concepts, concept) for state in states}
        return accept_each(project, answers, how="", shown=shown, labels=labels, overwrite=True)


def no_concept(
    project: Project, mentions: Sequence[str], *, shown: OnScreen = None, overwrite: bool = False
) -> ActionResult:
    verdicts = dict.fromkeys(mentions, Verdict("no-concept"))
    return give_verdicts(project, verdicts, "no-concept", "", shown, None, overwrite)


def not_an_entity(
    project: Project, mentions: Sequence[str], *, shown: OnScreen = None, overwrite: bool = False
) -> ActionResult:
    verdicts = dict.fromkeys(mentions, Verdict("not-an-entity"))
    return give_verdicts(project, verdicts, "not-an-entity", "", shown, None, overwrite)


def reject(
    project: Project,
    mentions: Sequence[str],
    concept: str,
    *,
    shown: OnScreen = None,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> ActionResult:
    """Say that `concept` is wrong. A mention left without an accepted concept is open again."""
    with project.transaction():
        states, stamp = project.mentions(mentions), new_stamp(project)
        if not overwrite:
            require_undecided([state for state in states if concept in state.concepts])
        edits = []
        for state in states:
            after = state._replace(rejected=tuple(dict.fromkeys((*state.rejected, concept))))
            if concept in state.concepts:
                left = tuple(id for id in state.concepts if id != concept)
                status: Status = "accepted" if left else "open"
                how: How = "single" if len(states) == 1 else "group"
                after = with_verdict(after, Verdict(status, left), how, stamp)
                after = after._replace(audit="wrong") if state.audit else after
            edits.append((state, after))
        on_screen = by_mention(shown, mentions)
        keep_labels(project, [(state, (concept,)) for state in states], on_screen, labels)
        freeze(project, list(mentions), stamp.time, on_screen)
        summary = (
            f"Rejected {labels_of(project, [concept])[0]} for {counted(len(edits), 'mention')}"
        )
        return record(project, stamp, "reject", summary, edits)


def reopen(project: Project, mentions: Sequence[str]) -> ActionResult:
    """Take back every verdict, rejections included. Flags and comments stay."""
    with project.transaction():
        stamp = new_stamp(project)
        edits = [
            (state, with_verdict(state, Verdict("open"), "", stamp)._replace(rejected=()))
            for state in project.mentions(mentions)
            if state.decided or state.rejected
        ]
        return record(project, stamp, "reopen", f"Reopened {counted(len(edits), 'mention')}", edits)


def flag(project: Project, mentions: Sequence[str], flagged: bool = True) -> ActionResult:
    with project.transaction():
        edits = [(state, state._replace(flagged=flagged)) for state in project.mentions(mentions)]
        summary = f"{'Flagged' if flagged else 'Unflagged'} {counted(len(edits), 'mention')}"
        return record(project, new_stamp(project), "flag", summary, edits)


def comment(project: Project, mentions: Sequence[str], text: str) -> ActionResult:
    """An empty text removes the comment; the log keeps every earlier one."""
    with project.transaction():
        edits = [(state, state._replace(comment=text)) for state in project.mentions(mentions)]
        verb = "Commented on" if text else "Removed the comment from"
        summary = f"{verb} {counted(len(edits), 'mention')}"
        return record(project, new_stamp(project), "comment", summary, edits)


def replace_concept(
    project: Project,
    old: str,
    new: str,
    *,
    mentions: Sequence[str] | None = None,
    labels: Mapping[str, str] | None = None,
) -> ActionResult:
    """Put `new` wherever `old` was accepted, or only in `mentions`."""
    return replace_concepts(project, {old: new}, mentions=mentions, labels=labels)


def replace_concepts(
    project: Project,
    replacements: Mapping[str, str],
    *,
    mentions: Sequence[str] | None = None,
    labels: Mapping[str, str] | None = None,
) -> ActionResult:
    with project.transaction():
        stamp, edits, types = new_stamp(project), [], {}
        if mentions is None:
            states = project.mentions_where(
                "present AND status = 'accepted' AND EXISTS (SELECT 1 FROM json_each(concepts) "
                f"WHERE value {AMONG})",
                to_json(list(replacements)),
            )
        else:
            states = project.mentions(mentions)
        for state in states:
            concepts = tuple(replacements.get(id, id) for id in state.concepts)
            if concepts != state.concepts:
                # `how` stays: nobody looked at the mention, so a bulk accept is still unaudited.
                after = with_verdict(state, Verdict("accepted", concepts), state.how, stamp)
                edits.append((state, after._replace(audit=state.audit, dispute=state.dispute)))
                types.update(dict.fromkeys(concepts, state.type))
        remember_concepts(project, types, labels)
        what = counted(len(replacements), "concept")
        if len(replacements) == 1:
            what = " by ".join(labels_of(project, next(iter(replacements.items()))))
        summary = f"Replaced {what} in {counted(len(edits), 'mention')}"
        return record(project, stamp, "replace", summary, edits)


def start_audit(project: Project, sample: Sequence[str], population: int) -> ActionResult:
    """Record a random `sample` of `population` bulk accepts. The next verdict on each checks it."""
    with project.transaction():
        states = project.mentions(sample)
        if any(state.how != "bulk" or state.audit for state in states):
            raise CuratorError("Only bulk accepts that no audit has drawn can be audited.")
        edits = [(each, each._replace(audit="drawn", audited=each.concepts)) for each in states]
        summary = f"Drew {len(edits):,} of {counted(population, 'bulk accept')} to check"
        details = {"sample": list(sample), "population": population}
        return record(project, new_stamp(project), "audit", summary, edits, details)

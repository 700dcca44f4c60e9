"""The keys that decide. Each writes one undo step before anything on screen changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, wraps
from typing import Concatenate, ParamSpec

from curator_app.corpus.model import Span, Status
from curator_app.files.text import counted
from curator_app.project.decisions import actions, editing, log
from curator_app.project.storage.mentions import MentionState
from curator_app.review.browser import Browser
from curator_app.review.display import Redraw, View
from curator_app.review.group import MentionGroup
from curator_app.review.queue_index import same_shape

Arguments = ParamSpec("Arguments")


def _on_ticked(
    key: Callable[Concatenate[Session, MentionGroup, Arguments], Redraw],
) -> Callable[Concatenate[Session, Arguments], Redraw]:
    """Hands a key the group on screen, or says why the key does nothing."""

    @wraps(key)
    def guarded(session: Session, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Redraw:
        if session.group is None:
            return Redraw(session.summary())
        if not session.group.ticked_count:
            return Redraw("Tick at least one mention first")
        return key(session, session.group, *args, **kwargs)

    return guarded


class Session(Browser):
    """A curator's sitting. A key that fails to save raises, and leaves the session as it was."""

    _asked: tuple[MentionGroup | None, Callable[[], Redraw]] | None = None

    @_on_ticked
    def accept(self, group: MentionGroup, number: int | None = None) -> Redraw:
        """Accept the choice at `number`, counted from 0, or else the highlighted one."""
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        standing = Counter(each.concepts for each in group.ticked if concept in each.concepts)
        if standing and number is None and not group.extending:
            # Enter on a standing decision confirms all of it, however many concepts it has.
            return self._accept(group, standing.most_common(1)[0][0])
        return self._accept(group, [concept])

    @_on_ticked
    def accept_answer(self, group: MentionGroup) -> Redraw:
        """Accept together the concepts that the method, or the file, gives as one answer."""
        concepts = [each.id for each in group.choices if each.in_answer and not each.rejected]
        return self._accept(group, concepts) if concepts else Redraw("No answer is proposed")

    @_on_ticked
    def accept_concept(self, group: MentionGroup, concept: str) -> Redraw:
        return self._accept(group, [concept])

    @_on_ticked
    def add(self, group: MentionGroup, number: int | None = None) -> Redraw:
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        return self.add_concept(concept)

    @_on_ticked
    def add_concept(self, group: MentionGroup, concept: str) -> Redraw:
        """Accept `concept` beside those that the mentions have, and stay."""
        states = group.ticked
        answers = {state.id: [*self._live(state), concept] for state in states}

        def write() -> Redraw:
            change = self._write_accept(group, answers)
            group.extending.update(answers)
            group.offer(concept)
            return self._stay(change)

        return self._unless_overwriting([s for s in states if s.status != "accepted"], write)

    @_on_ticked
    def reject(self, group: MentionGroup, number: int | None = None) -> Redraw:
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        # A rejection says nothing more about a mention that is decided otherwise.
        states = [each for each in group.ticked if not each.decided or concept in each.concepts]

        def write() -> Redraw:
            change = actions.reject(
                self.project,
                _ids(states),
                concept,
                shown=group.shown,
                labels=_labels(group),
                overwrite=True,
            )
            result = self._stay(change)
            group.highlight_from(group.highlight if number is None else number)
            return result

        return self._unless_overwriting([s for s in states if s.id not in group.extending], write)

    @_on_ticked
    def no_concept(self, group: MentionGroup) -> Redraw:
        return self._decide_without_concept(group, "no-concept", actions.no_concept)

    @_on_ticked
    def not_an_entity(self, group: MentionGroup) -> Redraw:
        return self._decide_without_concept(group, "not-an-entity", actions.not_an_entity)

    def skip(self) -> Redraw:
        """Leave the group as it is; it comes round again after the others."""
        following = self.queue.upcoming(1)
        if not following:
            return Redraw("No other group is waiting")
        return replace(self.go_to(following[0]), message="Skipped")

    @_on_ticked
    def flag(self, group: MentionGroup) -> Redraw:
        """Flag the ticked mentions, or unflag them if they all are."""
        flagged = not all(state.flagged for state in group.ticked)
        return self._stay(actions.flag(self.project, _ids(group.ticked), flagged))

    @_on_ticked
    def comment(self, group: MentionGroup, text: str) -> Redraw:
        return self._stay(actions.comment(self.project, _ids(group.ticked), text.strip()))

    def edit_mention(self, spans: Sequence[Span] | None = None, type: str | None = None) -> Redraw:
        """Change the focused mention, and follow it to its new group."""
        if self.group is None:
            return Redraw(self.summary())
        change = editing.edit_mention(self.project, self.group.focused.id, spans=spans, type=type)
        return self._show_reshaped(change)

    def add_mention(self, document: str, spans: Sequence[Span], type: str) -> Redraw:
        return self._show_reshaped(editing.add_mention(self.project, document, spans, type))

    def add_found(self, found: Mapping[str, Sequence[tuple[Sequence[Span], str]]]) -> Redraw:
        """Add what `finding.find_mentions` suggests, as open mentions."""
        change = editing.add_mentions(self.project, found)
        if not change:
            return Redraw("No new mention was found")
        return replace(self.reload(), message=_undoable(change), saved=True)

    def reopen(self, rows: Iterable[int] | None = None) -> Redraw:
        """Take back the verdicts on these rows of the queue, or on the ticked mentions."""
        if rows is not None:
            states = [state for row in rows for state in self.queue.members(row)]
        else:
            states = self.group.ticked if self.group else []
        change = actions.reopen(self.project, _ids(states))
        return self._follow(change) if change else Redraw("There is no verdict to take back")

    def replace_concept(self, old: str, new: str) -> Redraw:
        change = actions.replace_concept(self.project, old, new, labels={new: self.label(new)})
        return (
            self.follow_in_place(change) if change else Redraw(f"No mention has {self.label(old)}")
        )

    def undo(self) -> Redraw:
        with self.project.transaction():
            step = log.next_undo(self.project)
            change = actions.undo(self.project)
            # A sample goes with its bulk accept, so that a bad one cannot be drawn again.
            if was_bulk := step is not None and step.action == "audit":
                change = joined(change, actions.undo(self.project))
        result = self._follow(change)
        if was_bulk and self.queue.view.source == "audit":
            result = replace(self.show(View(order=self.queue.view.order)), saved=True)
        return replace(result, message=change.summary)

    def redo(self) -> Redraw:
        with self.project.transaction():
            change = actions.redo(self.project)
            step = log.next_redo(self.project)
            if change and step and step.action == "audit":
                change = replace(joined(change, actions.redo(self.project)), summary=change.summary)
        return replace(self._follow(change), message=change.summary)

    def confirm(self) -> Redraw:
        """Do what the last key asked about, if the same group is still on screen."""
        asked, self._asked = self._asked, None
        return asked[1]() if asked and asked[0] is self.group else Redraw()

    def follow_in_place(self, change: log.ActionResult) -> Redraw:
        """Take in a change made by one of the project's actions, wherever its mentions are."""
        rows_changed = self._take_in(change)
        position = self.queue.position
        self._open(max(position, 0) if len(self.queue) else None)
        return _done(change, rows_changed)

    def _accept(self, group: MentionGroup, concepts: Sequence[str]) -> Redraw:
        # After + or a new release, what the mention already has stays.
        adding = self.queue.view.source == "release"
        answers, overwritten = {}, []
        for state in group.ticked:
            keeps = state.id in group.extending or (adding and self.queue.waits(state))
            answer = [*(self._live(state) if keeps else ()), *concepts]
            if state.verdict != ("accepted", frozenset(answer)):
                answers[state.id] = answer
                overwritten += [] if keeps else [state]
            elif _unconfirmed(state):
                answers[state.id] = answer
        return self._unless_overwriting(
            overwritten, lambda: self._move_on(self._write_accept(group, answers))
        )

    def _write_accept(
        self, group: MentionGroup, answers: Mapping[str, Sequence[str]]
    ) -> log.ActionResult:
        shown, labels = group.shown, _labels(group)
        return actions.accept_each(
            self.project, answers, how="", shown=shown, labels=labels, overwrite=True
        )

    def _decide_without_concept(
        self, group: MentionGroup, status: Status, action: Callable[..., log.ActionResult]
    ) -> Redraw:
        states = [each for each in group.ticked if each.status != status or _unconfirmed(each)]
        write = partial(action, self.project, _ids(states), shown=group.shown, overwrite=True)
        return self._unless_overwriting(states, lambda: self._move_on(write()))

    def _unless_overwriting(
        self, states: Sequence[MentionState], write: Callable[[], Redraw]
    ) -> Redraw:
        """`states` are about to get another verdict. A queue for reviewing them is leave enough."""
        reviewing = self.queue.view.source in ("audit", "disagreements", "release")
        settled = [s for s in states if s.decided and not (reviewing and self.queue.waits(s))]
        if not settled:
            return write()
        self._asked = self.group, write
        first = settled[0]
        verdict = " + ".join(map(self.label, first.concepts)) or first.status.replace("-", " ")
        return Redraw(
            question=f"Replace the decision on {counted(len(settled), 'mention')}? "
            f"“{first.text}” in {first.document} is decided as: {verdict}."
        )

    def _no_such_choice(self, group: MentionGroup) -> Redraw:
        if group.ranked or self.ranking_failed:
            return Redraw("There is no such proposal. Search the ontology instead")
        return Redraw("The proposals are not here yet" if self.ranking else "Ranking is stopped")

    def _live(self, state: MentionState) -> list[str]:
        return [id for id in state.concepts if id not in self.roster.outdated]

    def _take_in(self, change: log.ActionResult) -> bool:
        self._asked = None
        self.roster.apply(change)
        self._feed.apply(change, self._related_groups)
        return self.queue.apply(change)

    def _stay(self, change: log.ActionResult) -> Redraw:
        rows_changed = self._take_in(change)
        if self.group:
            self.group.mark_choices()
        return _done(change, rows_changed)

    def _move_on(self, change: log.ActionResult) -> Redraw:
        """To the rest of this group, else the next waiting one, else the next in a list."""
        queue = self.queue
        was_waiting = queue.row_waits(queue.position) or bool(self.group and self.group.extending)
        rows_changed = self._take_in(change)
        if queue.row_waits(queue.position):
            self._open(queue.position)
        elif following := queue.upcoming(1):
            self._open(following[0])
        else:
            self._open(None if was_waiting else min(queue.position + 1, len(queue) - 1))
        result = _done(change, rows_changed)
        return result if change else replace(result, message="The decision stands")

    def _follow(self, change: log.ActionResult) -> Redraw:
        """Bring the changed mentions on screen, if the queue lists them, ticked as they were."""
        if not change:
            return Redraw(change.summary)
        stays = self.group is not None and _leaves_in_place(change, self.group)
        rows_changed = self._take_in(change)
        first = next((id for id in change.mentions if self.queue.row_of(id) is not None), None)
        if first is None:
            self._open(max(self.queue.position, 0) if len(self.queue) else None)
        elif not stays:
            self._reveal(first)
        if self.group and first is not None:
            waiting = [id for id, state in change.after.items() if self.queue.waits(state)]
            if waiting or stays:
                self.group.tick(waiting or change.mentions)
        return _done(change, rows_changed)

    def _show_reshaped(self, change: log.ActionResult) -> Redraw:
        if not change:
            return Redraw(change.summary)
        rows_changed = self._take_in(change)
        moved = self.go_to_mention(change.mentions[0])
        return _done(change, rows_changed or moved.queue)


def joined(first: log.ActionResult, second: log.ActionResult) -> log.ActionResult:
    """Two changes as one, under the second's summary."""
    before, after = {**second.before, **first.before}, {**first.after, **second.after}
    return log.ActionResult(second.summary, before, after)


def _leaves_in_place(change: log.ActionResult, group: MentionGroup) -> bool:
    """Whether the proposals on screen still hold: a rejection, a flag or a + was undone."""
    members = set(group.mentions)
    return all(
        id in members
        and after.present
        and same_shape(change.before[id], after)
        and (change.before[id].verdict == after.verdict or id in group.extending)
        for id, after in change.after.items()
    )


def _unconfirmed(state: MentionState) -> bool:
    """Giving such a mention its own verdict again is news: somebody has now looked."""
    return state.dispute is not None or (state.how == "bulk" and state.audit != "right")


def _done(change: log.ActionResult, rows_changed: bool) -> Redraw:
    message = _undoable(change) if change else change.summary
    return Redraw(message, saved=bool(change), queue=rows_changed, group=True, choices=True)


def _undoable(change: log.ActionResult) -> str:
    return f"{change.summary} (Ctrl+Z undoes)"


def _labels(group: MentionGroup) -> dict[str, str]:
    return {choice.id: choice.label for choice in group.choices if choice.label != choice.id}


def _ids(states: Iterable[MentionState]) -> list[str]:
    return [state.id for state in states]

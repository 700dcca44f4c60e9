"""The keys that decide. Each writes one undo step before anything on screen changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, wraps
from typing import Concatenate, ParamSpec

from curator_app.corpus.model import Span, Status
from curator_app.files.text import counted
from curator_app.project import actions, editing, log
from curator_app.project.mentions import MentionState
from curator_app.project.review.browser import Browser
from curator_app.project.review.display import Change, View
from curator_app.project.review.group import Group
from curator_app.project.review.roster import same_shape

Arguments = ParamSpec("Arguments")


def _on_ticked(
    key: Callable[Concatenate[Session, Group, Arguments], Change],
) -> Callable[Concatenate[Session, Arguments], Change]:
    """Hands a key the group on screen, or says why the key does nothing."""

    @wraps(key)
    def guarded(session: Session, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Change:
        if session.group is None:
            return Change(session.summary())
        if not session.group.ticked_count:
            return Change("Tick at least one mention first")
        return key(session, session.group, *args, **kwargs)

    return guarded


class Session(Browser):
    """A curator's sitting. A key that fails to save raises, and leaves the session as it was."""

    _asked: tuple[Group | None, Callable[[], Change]] | None = None

    @_on_ticked
    def accept(self, group: Group, number: int | None = None) -> Change:
        """Accept the choice at `number`, counted from 0, or else the highlighted one."""
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        standing = Counter(each.concepts for each in group.ticked if concept in each.concepts)
        if standing and number is None and not group.extending:
            # Enter on a standing decision confirms all of it, however many concepts it has.
            return self._accept(group, standing.most_common(1)[0][0])
        return self._accept(group, [concept])

    @_on_ticked
    def accept_answer(self, group: Group) -> Change:
        """Accept together the concepts that the method, or the file, gives as one answer."""
        concepts = [each.id for each in group.choices if each.in_answer and not each.rejected]
        return self._accept(group, concepts) if concepts else Change("No answer is proposed")

    @_on_ticked
    def accept_concept(self, group: Group, concept: str) -> Change:
        return self._accept(group, [concept])

    @_on_ticked
    def add(self, group: Group, number: int | None = None) -> Change:
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        return self.add_concept(concept)

    @_on_ticked
    def add_concept(self, group: Group, concept: str) -> Change:
        """Accept `concept` beside those that the mentions have, and stay."""
        states = group.ticked
        answers = {state.id: [*self._live(state), concept] for state in states}

        def write() -> Change:
            change = self._write_accept(group, answers)
            group.extending.update(answers)
            group.offer(concept)
            return self._stay(change)

        return self._unless_overwriting([s for s in states if s.status != "accepted"], write)

    @_on_ticked
    def reject(self, group: Group, number: int | None = None) -> Change:
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        # A rejection says nothing more about a mention that is decided otherwise.
        states = [each for each in group.ticked if not each.decided or concept in each.concepts]

        def write() -> Change:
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
    def no_concept(self, group: Group) -> Change:
        return self._decide_without_concept(group, "no-concept", actions.no_concept)

    @_on_ticked
    def not_an_entity(self, group: Group) -> Change:
        return self._decide_without_concept(group, "not-an-entity", actions.not_an_entity)

    def skip(self) -> Change:
        """Leave the group as it is; it comes round again after the others."""
        following = self.queue.upcoming(1)
        if not following:
            return Change("No other group is waiting")
        return replace(self.go_to(following[0]), message="Skipped")

    @_on_ticked
    def flag(self, group: Group) -> Change:
        """Flag the ticked mentions, or unflag them if they all are."""
        flagged = not all(state.flagged for state in group.ticked)
        return self._stay(actions.flag(self.project, _ids(group.ticked), flagged))

    @_on_ticked
    def comment(self, group: Group, text: str) -> Change:
        return self._stay(actions.comment(self.project, _ids(group.ticked), text.strip()))

    def edit_mention(self, spans: Sequence[Span] | None = None, type: str | None = None) -> Change:
        """Change the focused mention, and follow it to its new group."""
        if self.group is None:
            return Change(self.summary())
        change = editing.edit_mention(self.project, self.group.focused.id, spans=spans, type=type)
        return self._show_reshaped(change)

    def add_mention(self, document: str, spans: Sequence[Span], type: str) -> Change:
        return self._show_reshaped(editing.add_mention(self.project, document, spans, type))

    def add_found(self, found: Mapping[str, Sequence[tuple[Sequence[Span], str]]]) -> Change:
        """Add what `finding.find_mentions` suggests, as open mentions."""
        change = editing.add_mentions(self.project, found)
        if not change:
            return Change("No new mention was found")
        return replace(self.reload(), message=_undoable(change), saved=True)

    def reopen(self, rows: Iterable[int] | None = None) -> Change:
        """Take back the verdicts on these rows of the queue, or on the ticked mentions."""
        if rows is not None:
            states = [state for row in rows for state in self.queue.members(row)]
        else:
            states = self.group.ticked if self.group else []
        change = actions.reopen(self.project, _ids(states))
        return self._follow(change) if change else Change("There is no verdict to take back")

    def replace_concept(self, old: str, new: str) -> Change:
        change = actions.replace_concept(self.project, old, new, labels={new: self.label(new)})
        return (
            self.follow_in_place(change) if change else Change(f"No mention has {self.label(old)}")
        )

    def undo(self) -> Change:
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

    def redo(self) -> Change:
        with self.project.transaction():
            change = actions.redo(self.project)
            step = log.next_redo(self.project)
            if change and step and step.action == "audit":
                change = replace(joined(change, actions.redo(self.project)), summary=change.summary)
        return replace(self._follow(change), message=change.summary)

    def confirm(self) -> Change:
        """Do what the last key asked about, if the same group is still on screen."""
        asked, self._asked = self._asked, None
        return asked[1]() if asked and asked[0] is self.group else Change()

    def follow_in_place(self, change: log.Change) -> Change:
        """Take in a change made by one of the project's actions, wherever its mentions are."""
        rows_changed = self._take_in(change)
        position = self.queue.position
        self._open(max(position, 0) if len(self.queue) else None)
        return _done(change, rows_changed)

    def _accept(self, group: Group, concepts: Sequence[str]) -> Change:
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

    def _write_accept(self, group: Group, answers: Mapping[str, Sequence[str]]) -> log.Change:
        shown, labels = group.shown, _labels(group)
        return actions.accept_each(
            self.project, answers, how="", shown=shown, labels=labels, overwrite=True
        )

    def _decide_without_concept(
        self, group: Group, status: Status, action: Callable[..., log.Change]
    ) -> Change:
        states = [each for each in group.ticked if each.status != status or _unconfirmed(each)]
        write = partial(action, self.project, _ids(states), shown=group.shown, overwrite=True)
        return self._unless_overwriting(states, lambda: self._move_on(write()))

    def _unless_overwriting(
        self, states: Sequence[MentionState], write: Callable[[], Change]
    ) -> Change:
        """`states` are about to get another verdict. A queue for reviewing them is leave enough."""
        reviewing = self.queue.view.source in ("audit", "disagreements", "release")
        settled = [s for s in states if s.decided and not (reviewing and self.queue.waits(s))]
        if not settled:
            return write()
        self._asked = self.group, write
        first = settled[0]
        verdict = " + ".join(map(self.label, first.concepts)) or first.status.replace("-", " ")
        return Change(
            question=f"Replace the decision on {counted(len(settled), 'mention')}? "
            f"“{first.text}” in {first.document} is decided as: {verdict}."
        )

    def _no_such_choice(self, group: Group) -> Change:
        if group.ranked or self.ranking_failed:
            return Change("There is no such proposal. Search the ontology instead")
        return Change("The proposals are not here yet" if self.ranking else "Ranking is stopped")

    def _live(self, state: MentionState) -> list[str]:
        return [id for id in state.concepts if id not in self.roster.outdated]

    def _take_in(self, change: log.Change) -> bool:
        self._asked = None
        self.roster.apply(change)
        self._feed.apply(change, self._related_groups)
        return self.queue.apply(change)

    def _stay(self, change: log.Change) -> Change:
        rows_changed = self._take_in(change)
        if self.group:
            self.group.mark_choices()
        return _done(change, rows_changed)

    def _move_on(self, change: log.Change) -> Change:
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

    def _follow(self, change: log.Change) -> Change:
        """Bring the changed mentions on screen, if the queue lists them, ticked as they were."""
        if not change:
            return Change(change.summary)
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

    def _show_reshaped(self, change: log.Change) -> Change:
        if not change:
            return Change(change.summary)
        rows_changed = self._take_in(change)
        moved = self.go_to_mention(change.mentions[0])
        return _done(change, rows_changed or moved.queue)


def joined(first: log.Change, second: log.Change) -> log.Change:
    """Two changes as one, under the second's summary."""
    before, after = {**second.before, **first.before}, {**first.after, **second.after}
    return log.Change(second.summary, before, after)


def _leaves_in_place(change: log.Change, group: Group) -> bool:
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


def _done(change: log.Change, rows_changed: bool) -> Change:
    message = _undoable(change) if change else change.summary
    return Change(message, saved=bool(change), queue=rows_changed, group=True, choices=True)


def _undoable(change: log.Change) -> str:
    return f"{change.summary} (Ctrl+Z undoes)"


def _labels(group: Group) -> dict[str, str]:
    return {choice.id: choice.label for choice in group.choices if choice.label != choice.id}


def _ids(states: Iterable[MentionState]) -> list[str]:
    return [state.id for state in states]

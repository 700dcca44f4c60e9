"""The keys that decide the ticked mentions of the group on screen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial, wraps
from typing import Concatenate, NamedTuple, ParamSpec

from curator_app.corpus.model import Status
from curator_app.files.text import counted
from curator_app.project import Link, MentionState, RequestedTerm, count_mentions
from curator_app.project.decisions import actions, log
from curator_app.project.ontologies.term_requests import request_term
from curator_app.review.choices import NO_CONCEPT
from curator_app.review.deciding.next_screen import move_on, stay
from curator_app.review.group import MentionGroup
from curator_app.review.matches import forerunners
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw

Arguments = ParamSpec("Arguments")


class _Question(NamedTuple):
    group: MentionGroup | None
    revision: int
    write: Callable[[], Redraw]


def _on_ticked(
    key: Callable[Concatenate[Decider, MentionGroup, Arguments], Redraw],
) -> Callable[Concatenate[Decider, Arguments], Redraw]:
    """Hands a key the group on screen, or says why the key does nothing."""

    @wraps(key)
    def guarded(decider: Decider, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Redraw:
        navigator = decider._navigator
        if navigator.group is None:
            return Redraw(navigator.summary())
        if not navigator.group.ticked_count:
            return Redraw("Tick at least one mention first")
        return key(decider, navigator.group, *args, **kwargs)

    return guarded


class Decider:
    """Each key saves one undo step before the screen changes. If saving fails, nothing changes."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator
        self._index = navigator.index
        self._project = navigator.index.project
        self._asked: _Question | None = None

    @_on_ticked
    def accept(self, group: MentionGroup, number: int | None = None) -> Redraw:
        """Accept the choice at `number`, counted from 0, or else the highlighted one."""
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        if concept == NO_CONCEPT:
            return self._nothing_fits(group)
        linked = (state.concepts for state in group.ticked if state.links)
        standing = Counter(concepts for concepts in linked if concept in concepts)
        if standing and number is None and not group.extending:
            # Enter on a standing decision confirms all of it, however many concepts it has.
            return self._accept(group, standing.most_common(1)[0][0])
        return self._accept(group, [concept])

    @_on_ticked
    def accept_answer(self, group: MentionGroup) -> Redraw:
        """Accept together the concepts that the method, or the file, gives as one answer."""
        concepts = [
            choice.id for choice in group.choices if choice.in_answer and not choice.rejected
        ]
        if not concepts and group.concept_at(0) == NO_CONCEPT:
            return self._nothing_fits(group)
        return self._accept(group, concepts) if concepts else Redraw("No answer is proposed")

    @_on_ticked
    def accept_concept(self, group: MentionGroup, concept: str) -> Redraw:
        """Accept a concept that was searched for, or reached in the hierarchy."""
        return self._accept(group, [concept])

    @_on_ticked
    def request_term(self, group: MentionGroup, term: RequestedTerm) -> Redraw:
        """Ask for a `checked_term`, and accept it. After +, it joins the concepts added so far."""
        states = group.targets
        beside = [choice.id for choice in group.choices if choice.added]

        def write() -> Redraw:
            ids, shown = _ids(states), group.on_screen
            change = request_term(self._project, term, ids, beside=beside, shown=shown)
            return move_on(self._navigator, change)

        linked = [state for state in states if state.links and state.id not in group.extending]
        return self._unless_overwriting(linked, write)

    @_on_ticked
    def add(self, group: MentionGroup, number: int | None = None) -> Redraw:
        """`add_concept` for the choice at `number`, or else the highlighted one."""
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        if concept == NO_CONCEPT:
            return Redraw("Only a concept can be added. Highlight one first")
        return self.add_concept(concept)

    @_on_ticked
    def add_concept(self, group: MentionGroup, concept: str) -> Redraw:
        """Accept `concept` beside those that the mentions have, and stay."""
        states = group.targets

        def write() -> Redraw:
            change = actions.add_concept(
                self._project,
                _ids(states),
                Link("", concept, group.match_for(concept)),
                shown=group.on_screen,
                labels=_labels(group),
                overwrite=True,
            )
            group.extending.update(_ids(states))
            group.match = None
            group.offer(concept)
            return stay(self._navigator, change)

        return self._unless_overwriting([s for s in states if s.status != "accepted"], write)

    @_on_ticked
    def reject(self, group: MentionGroup, number: int | None = None) -> Redraw:
        """Strike out the choice at `number`, or else the highlighted one, and stay."""
        if (concept := group.concept_at(number)) is None:
            return self._no_such_choice(group)
        if concept == NO_CONCEPT:
            group.highlight_from(group.highlight + 1)
            return Redraw("Choose the concept that fits, or search for it", choices=True)
        states = group.targets

        def write() -> Redraw:
            change = actions.reject(
                self._project,
                _ids(states),
                concept,
                shown=group.on_screen,
                labels=_labels(group),
                overwrite=True,
            )
            result = stay(self._navigator, change)
            group.highlight_from(group.highlight if number is None else number)
            return result

        losing = [s for s in states if concept in s.concepts and s.id not in group.extending]
        return self._unless_overwriting(losing, write)

    @_on_ticked
    def no_concept(self, group: MentionGroup) -> Redraw:
        return self._decide_without_concept(group, "no-concept", actions.no_concept)

    @_on_ticked
    def not_an_entity(self, group: MentionGroup) -> Redraw:
        return self._decide_without_concept(group, "not-an-entity", actions.not_an_entity)

    @_on_ticked
    def flag(self, group: MentionGroup) -> Redraw:
        """Flag the ticked mentions, or unflag them if they all are."""
        flagged = not all(state.flagged for state in group.targets)
        return stay(self._navigator, actions.flag(self._project, _ids(group.targets), flagged))

    @_on_ticked
    def comment(self, group: MentionGroup, text: str) -> Redraw:
        """Keep a comment with the ticked mentions. An empty one removes it."""
        return stay(
            self._navigator, actions.comment(self._project, _ids(group.targets), text.strip())
        )

    def confirm(self) -> Redraw:
        """Do what the last key asked about, unless anything has changed since."""
        asked, self._asked = self._asked, None
        unchanged = (self._navigator.group, self._index.revision)
        return asked.write() if asked and (asked.group, asked.revision) == unchanged else Redraw()

    def _accept(self, group: MentionGroup, concepts: Sequence[str]) -> Redraw:
        # After + or a new release, what the mention already has stays.
        adding = self._navigator.queue.filter.source == "release"
        answers: dict[str, Sequence[str | Link]] = {}
        overwritten = []
        links = [Link("", id, group.match_for(id)) for id in concepts]
        states = group.targets
        lines = {id: {id, *forerunners(self._index, states[0].type, id)} for id in concepts}
        for state in states:
            if state.status == "open":
                answers[state.id] = links
                continue
            keeps = state.id in group.extending or (adding and self._navigator.queue.waits(state))
            # A bare id keeps the match that this mention has.
            new = (
                k if group.match or lines[k.id].isdisjoint(state.concepts) else k.id for k in links
            )
            answers[state.id] = [*(self._live(state) if keeps else ()), *new]
            if not keeps and state.verdict != ("accepted", frozenset(concepts)):
                overwritten.append(state)

        def write() -> Redraw:
            shown, labels = group.on_screen, _labels(group)
            change = actions.accept_each(
                self._project, answers, how="", shown=shown, labels=labels, overwrite=True
            )
            return move_on(self._navigator, change)

        return self._unless_overwriting(overwritten, write)

    def _nothing_fits(self, group: MentionGroup) -> Redraw:
        """A missing value is no gap in the ontology."""
        return self.not_an_entity() if group.is_missing_values else self.no_concept()

    def _decide_without_concept(
        self, group: MentionGroup, status: Status, action: Callable[..., log.ActionResult]
    ) -> Redraw:
        states = group.targets
        write = partial(action, self._project, _ids(states), shown=group.on_screen, overwrite=True)
        changed = [state for state in states if state.status != status]
        return self._unless_overwriting(changed, lambda: move_on(self._navigator, write()))

    def _unless_overwriting(
        self, states: Sequence[MentionState], write: Callable[[], Redraw]
    ) -> Redraw:
        """`states` are about to get another verdict. A queue for reviewing them is leave enough."""
        reviewing = self._navigator.queue.filter.reviews_decisions
        settled = [
            s for s in states if s.decided and not (reviewing and self._navigator.queue.waits(s))
        ]
        if not settled:
            return write()
        first = settled[0]
        labels = self._index.link_labels(first.links, first.type)
        verdict = " + ".join(labels) or first.status.replace("-", " ")
        in_sheet = self._index.sheets.table_of(first.document)
        noun, place = ("row", "") if in_sheet else ("mention", f" in {first.document}")
        return self._ask(
            f"Replace the decision on {counted(count_mentions(settled), noun)}? "
            f"“{first.text}”{place} is decided as: {verdict}.",
            write,
        )

    def _ask(self, question: str, write: Callable[[], Redraw]) -> Redraw:
        self._asked = _Question(self._navigator.group, self._index.revision, write)
        return Redraw(question=question, on_yes=self.confirm)

    def _no_such_choice(self, group: MentionGroup) -> Redraw:
        worker = self._navigator.rankings.worker
        if group.ranked or worker.ranking_failed:
            return Redraw("There is no such proposal. Search the ontology instead")
        return Redraw("The proposals are not here yet" if worker.can_rank else "Ranking is stopped")

    def _live(self, state: MentionState) -> list[str]:
        return [id for id in state.concepts if id not in self._index.outdated(state.type)]


def _labels(group: MentionGroup) -> dict[str, str]:
    return {
        choice.id: choice.label
        for choice in group.choices
        if choice.id and choice.label != choice.id
    }


def _ids(states: Iterable[MentionState]) -> list[str]:
    return [state.id for state in states]

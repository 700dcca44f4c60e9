"""The finds that came or went behind the curator's back, and taking such a change back."""

from __future__ import annotations

from collections import defaultdict

from curator_app.project import FIND, MentionState
from curator_app.project.decisions.actions import not_an_entity
from curator_app.project.decisions.editing import Marking, add_mentions
from curator_app.project.decisions.found import ChangedText, changed_texts
from curator_app.project.decisions.log import ActionResult
from curator_app.review.deciding.next_screen import keep_place
from curator_app.review.navigator import Navigator
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Redraw


class FindChanges:
    """Those of this sitting that still stand. A paper's first finds are no change."""

    def __init__(self, index: QueueIndex) -> None:
        self._index = index
        self._withdrawn: dict[str, MentionState] = {}
        self._added: dict[str, MentionState] = {}
        index.followers.append(self._take_in)
        index.load_followers.append(self._forget)

    @property
    def title(self) -> str:
        """How many there are. Empty when there are none."""
        counts = (len(self._withdrawn), "withdrawn"), (len(self._added), "added")
        told = ", ".join(f"{count:,} {what}" for count, what in counts if count)
        return told and f"Finds: {told}"

    def texts(self) -> list[ChangedText]:
        return changed_texts([*self._withdrawn.values(), *self._added.values()])

    def take_back(self, navigator: Navigator, text: ChangedText) -> Redraw:
        """Bring back a withdrawn text for good, or turn down an added one, as one undo step."""
        standing = self._withdrawn if text.withdrawn else self._added
        states = [state for state in text.mentions if state.id in standing]
        if not states:
            return Redraw("The finder has taken this change back already")
        project = self._index.project
        if not text.withdrawn:
            return keep_place(navigator, not_an_entity(project, [state.id for state in states]))
        places: dict[str, list[Marking]] = defaultdict(list)
        for state in states:
            places[state.document].append((state.spans, state.type, state.score))
        return keep_place(navigator, add_mentions(project, places))

    def _take_in(self, change: ActionResult) -> None:
        if change.action == FIND and not change.undone:
            self._note(change)
        else:
            for id in change.after:
                self._added.pop(id, None)
        if change.action == "add" and change.undone:
            brought_back = (state for state in change.after.values() if state.origin == "finder")
            self._withdrawn |= {state.id: state for state in brought_back}
        if not (self._withdrawn or self._added):
            return
        marked = {(s.document, s.spans, s.type) for s in change.after.values() if s.present}
        closed = {id for id, s in change.document_states.items() if s.finished or not s.present}
        self._withdrawn = {
            id: state
            for id, state in self._withdrawn.items()
            if state.document not in closed
            and (state.document, state.spans, state.type) not in marked
        }
        self._added = {id: s for id, s in self._added.items() if s.document not in closed}

    def _note(self, change: ActionResult) -> None:
        flipped = [s for id, s in change.after.items() if s.present != change.before[id].present]
        new = {state.id for state in flipped if state.present}
        searched = {(state.document, state.type) for state in flipped if not state.present} | {
            (document, state.type)
            for document in {state.document for state in flipped}
            for state in self._index.mentions_in(document)
            if state.id not in new
        }
        for state in flipped:
            if not state.present:
                if self._added.pop(state.id, None) is None:
                    self._withdrawn[state.id] = state
            elif state.id not in self._withdrawn and (state.document, state.type) in searched:
                self._added[state.id] = state

    def _forget(self) -> None:
        self._withdrawn, self._added = {}, {}

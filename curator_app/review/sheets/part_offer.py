"""After a decision on a part of a cell, the offer to repeat it wherever that part stands."""

from __future__ import annotations

from dataclasses import replace

from curator_app.files.text import counted
from curator_app.project import MentionState, count_mentions
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.offers import Offer, take_offers
from curator_app.project.decisions.verdicts import Verdict, held_back
from curator_app.review.deciding.next_screen import stay
from curator_app.review.navigator import Navigator
from curator_app.review.queue_index import GroupKey, QueueIndex
from curator_app.review.redraw import Redraw

_Taught = dict[tuple[GroupKey, str], tuple[str, MentionState]]
"""By part and type: its words, and the state whose verdict is offered."""


class PartOffer:
    """It stands until another decision has something to offer."""

    def __init__(self, index: QueueIndex) -> None:
        self._index = index
        self._taught: _Taught = {}
        index.followers.append(self._take_in)
        index.load_followers.append(self._taught.clear)

    @property
    def title(self) -> str:
        """What taking the offer would do. Empty when there is none."""
        if not (offers := self._offers(self._taught)):
            return ""
        said = [f"“{offer.text}” is {_answer(offer)}" for offer in offers]
        return f"In {counted(self._values(offers), 'more value')}, {' and '.join(said)}"

    def take(self, navigator: Navigator) -> Redraw:
        """Decide that field of all those values, as one undo step."""
        if not (offers := self._offers(self._taught)):
            return Redraw("There is no decision to repeat")
        message = f"Repeated the decision for {counted(self._values(offers), 'value')}"
        navigator.rankings.save()  # the rankings that are about to be frozen
        redraw = stay(navigator, take_offers(self._index.project, offers, "reused"))
        if navigator.group and not navigator.queue.row_waits(navigator.queue.position):
            navigator.advance()
        return replace(redraw, message=message)

    def _take_in(self, change: ActionResult) -> None:
        if change.undone or change.action == "reuse":
            self._taught.clear()
            return
        taught = {}
        for id, after in change.after.items():
            before = change.before[id]
            # A field that was said not to have its words has lost them by now.
            part = after if after.links else before
            is_news = after.decided and before.verdict != after.verdict
            if is_news and part.words and after.how in ("single", "group"):
                taught[self._index.key(part), after.type] = part.words, after
        if self._offers(taught):
            self._taught.clear()
            self._taught.update(taught)

    def _offers(self, taught: _Taught) -> list[Offer]:
        index, offers = self._index, []
        for (key, type), (words, source) in taught.items():
            now = index.states.get(source.id)
            if now is None or now.verdict != source.verdict:
                continue
            states = [
                state
                for state in index.members(index.groups.get(key, ()))
                if state.words and state.type == type and index.shares.is_ours(state)
                if not state.decided and not held_back(state, source.concepts)
            ]
            verdict, labels = Verdict(now.status, now.links), index.labels(now.concepts, type)
            ids, count = tuple(state.id for state in states), count_mentions(states)
            offers += [Offer(words, type, verdict, labels, "", ids, count)] if states else []
        return offers

    def _values(self, offers: list[Offer]) -> int:
        states = self._index.members(id for offer in offers for id in offer.mentions)
        return len({state.text.casefold() for state in states})


def _answer(offer: Offer) -> str:
    return offer.answer if offer.verdict.links else f"no {offer.type}"

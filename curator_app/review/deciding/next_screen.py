"""Where the screen goes once a change is saved. Each function first has the index take it in."""

from __future__ import annotations

from dataclasses import replace

from curator_app.project.decisions.log import ActionResult
from curator_app.review.group import MentionGroup
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw


def stay(navigator: Navigator, change: ActionResult) -> Redraw:
    """Keep the group and its choices on screen."""
    redraw = _take_in(navigator, change)
    if navigator.group:
        navigator.group.mark_choices()
    return redraw


def keep_place(navigator: Navigator, change: ActionResult) -> Redraw:
    """Stay at the same row, after a change that may reach anywhere in the project."""
    redraw = _take_in(navigator, change)
    navigator.open_again()
    return redraw


def move_on(navigator: Navigator, change: ActionResult) -> Redraw:
    """Go to whatever waits next."""
    queue, group = navigator.queue, navigator.group
    was_waiting = queue.row_waits(queue.position) or bool(group and group.extending)
    redraw = _take_in(navigator, change)
    navigator.advance(was_waiting=was_waiting)
    return redraw if change else replace(redraw, message="The decision stands")


def follow(navigator: Navigator, change: ActionResult) -> Redraw:
    """Bring the changed mentions on screen, if the queue lists them, ticked as they were."""
    if not change:
        return Redraw(change.summary)
    stays = navigator.group is not None and _leaves_in_place(change, navigator.group)
    redraw = _take_in(navigator, change)
    navigator.look_for(change)
    queue = navigator.queue
    first = next(filter(queue.lists, change.mentions), None)
    if first is None:
        navigator.open_again()
        return redraw
    if not stays:
        navigator.reveal(first)
    waiting = [id for id, state in change.after.items() if queue.waits(state)]
    if navigator.group and (waiting or stays):
        navigator.group.tick(waiting or change.mentions)
    return redraw


def show_reshaped(navigator: Navigator, change: ActionResult) -> Redraw:
    """Go to a mention that was added or edited, even if the filters hide it."""
    if not change:
        return Redraw(change.summary)
    redraw = _take_in(navigator, change)
    moved = navigator.go_to_mention(change.mentions[0])
    return replace(redraw, queue=redraw.queue or moved.queue)


def _take_in(navigator: Navigator, change: ActionResult) -> Redraw:
    queue, revision = navigator.queue, navigator.queue.revision
    navigator.index.apply(change)
    return Redraw(
        change.summary,
        saved=bool(change),
        undoable=bool(change),
        queue=navigator.queue is not queue or queue.revision != revision,
        group=True,
        choices=True,
    )


def _leaves_in_place(change: ActionResult, group: MentionGroup) -> bool:
    """Whether the proposals on screen still hold: a rejection, a flag or a + was undone."""
    members = set(group.in_reading_order)
    return bool(change.after) and all(
        id in members
        and id not in change.reshaped
        and (change.before[id].verdict == after.verdict or id in group.extending)
        for id, after in change.after.items()
    )

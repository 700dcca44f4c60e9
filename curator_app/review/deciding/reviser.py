"""Going back on what was done: undo, redo, reopening, and replacing a concept."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from curator_app.project.decisions import actions
from curator_app.project.decisions.links import LinkMaker
from curator_app.review.deciding.next_screen import follow, keep_place
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw


class Reviser:
    """Changes earlier decisions, wherever they are, and shows the result at one navigator."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator
        self._project = navigator.index.project

    def undo(self) -> Redraw:
        """Take back the last step, and show the mentions that it changed."""
        change = actions.undo(self._project)
        redraw, wanted = follow(self._navigator, change), self._navigator.queue.filter
        if change.action == "audit" and wanted.source == "audit":
            redraw = replace(self._navigator.show(wanted.unfiltered()), saved=True)
        return replace(redraw, message=change.summary, undoable=False)

    def redo(self) -> Redraw:
        """Do again what was last undone."""
        change = actions.redo(self._project)
        return replace(follow(self._navigator, change), undoable=False)

    def reopen(self, rows: Iterable[int] | None = None) -> Redraw:
        """Take back the verdicts on these rows of the queue, or on the ticked mentions."""
        navigator = self._navigator
        if rows is not None:
            states = [state for row in rows for state in navigator.queue.members(row)]
        else:
            states = navigator.group.targets if navigator.group else []
        change = actions.reopen(self._project, [state.id for state in states])
        return follow(navigator, change) if change else Redraw("There is no verdict to take back")

    def replace_concept(self, old: str, new: str, type: str) -> Redraw:
        """Put `new` wherever `old`, of an ontology that serves `type`, was accepted."""
        index = self._navigator.index
        (link,) = LinkMaker(self._project).links(type, [old])
        labels = {new: index.label(new, type)}
        change = actions.replace_concept(self._project, link, new, labels=labels)
        if not change:
            return Redraw(f"No mention has {index.label(old, type)}")
        return keep_place(self._navigator, change)

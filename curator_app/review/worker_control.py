"""The curator's say over the worker: its method, what it looks for, and whether it runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from curator_app.finding.finder import FinderSettings
from curator_app.project.proposals.choices import (
    MethodOptions,
    choose_examples,
    choose_finders,
    choose_method,
    chosen_finders,
)
from curator_app.project.proposals.finding import types_to_find
from curator_app.review.finding.finds import Finds
from curator_app.review.method_names import PLAIN_NAMES
from curator_app.review.queue_index import QueueIndex
from curator_app.review.rankings import Rankings
from curator_app.review.redraw import Redraw


class WorkerControl:
    """Saves each setting in the project, and starts the worker again with it."""

    def __init__(
        self, index: QueueIndex, rankings: Rankings, finds: Finds, reload: Callable[[], Redraw]
    ) -> None:
        self._index, self._project = index, index.project
        self._rankings, self._finds, self._worker = rankings, finds, rankings.worker
        self._reload = reload

    @property
    def method(self) -> str:
        """The name of the method that makes the proposals."""
        return self._index.method

    def set_method(self, name: str) -> Redraw:
        """Have another method make the proposals."""
        self._rankings.save()
        if name != self.method:
            choose_method(self._project, MethodOptions(name))
        message = f"Proposals now come from “{PLAIN_NAMES[name].title}”"
        return replace(self._reload(), message=message, saved=True)

    def use_model(self, folder: Path) -> Redraw:
        """Use what `curator train` made for the method. Choosing another method drops it."""
        choose_method(self._project, MethodOptions(model=folder))
        self._worker.start("ranking")
        return Redraw(f"{self.method} now uses the model in {folder.name}", saved=True)

    def learn_from(self, paths: Sequence[Path]) -> Redraw:
        """Learn from labelled corpora or earlier projects, in place of those given before."""
        choose_examples(self._project, paths)
        self._worker.start("ranking", "finding")
        names = ", ".join(path.name for path in paths) or "this project alone"
        return Redraw(f"Learning from {names}", saved=True)

    def findable_types(self) -> dict[str, FinderSettings | None]:
        """The types that can be looked for, each with its settings if it is."""
        return dict.fromkeys(types_to_find(self._project)) | chosen_finders(self._project)

    def look_for(self, wanted: Mapping[str, FinderSettings]) -> Redraw:
        """Look for these types. The untouched finds of those no longer wanted are withdrawn."""
        unwanted = choose_finders(self._project, wanted)
        self._worker.start("finding")
        self._finds.expect_new(withdrawn=unwanted)
        names = ", ".join(wanted)
        return Redraw(f"Looking for {names}" if wanted else "Looking for nothing", saved=True)

    def stop_work(self) -> Redraw:
        """Stop the task that the last poll told of."""
        if self._worker.is_finding:
            self._worker.stop("finding")
            return Redraw("Finding is stopped. The mentions found so far stay")
        self._worker.stop("ranking")
        return Redraw("Ranking is stopped. The proposals made so far stay")

    def restart_ranking(self) -> Redraw:
        """Start the ranker afresh."""
        self._worker.start("ranking")
        return Redraw("Ranking again" if self._worker.tasks else "Add an ontology to get proposals")

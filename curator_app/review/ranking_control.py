"""The curator's say over the ranker: its method, what it learns from, and whether it runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from curator_app.project.proposals.choices import MethodOptions, choose_examples, choose_method
from curator_app.review.background.ranker_client import RankerClient
from curator_app.review.finding.client import FinderClient
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Redraw


class RankingControl:
    """Saves each setting in the project, and starts the ranker again with it."""

    def __init__(
        self,
        index: QueueIndex,
        ranker: RankerClient,
        finder: FinderClient,
        reload: Callable[[], Redraw],
    ) -> None:
        self._index = index
        self._project = index.project
        self._ranker = ranker
        self._finder = finder
        self._reload = reload

    @property
    def method(self) -> str:
        """The name of the method that makes the proposals."""
        return self._index.method

    def set_method(self, name: str) -> Redraw:
        """Have another method make the proposals."""
        self._ranker.save()
        if name != self.method:
            choose_method(self._project, MethodOptions(name))
        return replace(self._reload(), message=f"Proposals now come from {name}", saved=True)

    def use_model(self, folder: Path) -> Redraw:
        """Use what `curator train` made for the method. Choosing another method drops it."""
        choose_method(self._project, MethodOptions(model=folder))
        self._ranker.start()
        return Redraw(f"{self.method} now uses the model in {folder.name}", saved=True)

    def learn_from(self, paths: Sequence[Path]) -> Redraw:
        """Learn from labelled corpora or earlier projects, in place of those given before."""
        choose_examples(self._project, paths)
        self._ranker.start()
        self._finder.start()
        names = ", ".join(path.name for path in paths) or "this project alone"
        return Redraw(f"Learning from {names}", saved=True)

    def cancel(self) -> Redraw:
        """Stop the ranker until `restart`."""
        self._ranker.stop()
        return Redraw("Ranking is stopped. The proposals made so far stay")

    def restart(self) -> Redraw:
        """Start the ranker afresh."""
        self._ranker.start()
        running = self._ranker.running
        return Redraw("Ranking again" if running else "Add an ontology to get proposals")

"""The finders by name. Each is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from curator_app.finding.finder import Finder, FinderSettings
from curator_app.progress import Progress, silent

if TYPE_CHECKING:
    from curator_app.ontology import Ontology


def create_finder(
    ontology: Ontology,
    type: str,
    settings: FinderSettings | None = None,
    ranks: Iterable[str] = (),
    progress: Progress = silent,
) -> Finder:
    """The finder that `settings` names, with its indexes ready."""
    settings = settings or FinderSettings()
    ontology = ontology.for_ranks(ranks := tuple(ranks), progress)
    if settings.method == "dictionary":
        from curator_app.finding.dictionary import DictionaryFinder

        return DictionaryFinder(ontology, type, settings, ranks, progress)
    from curator_app.finding.learning.learning_finder import LearningFinder

    return LearningFinder(ontology, type, settings, ranks, progress)

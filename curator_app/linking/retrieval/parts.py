"""Building a long index in parts, so that a run that was stopped goes on where it was."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from curator_app.ontology import Ontology
from curator_app.ontology.strings import Arrays
from curator_app.progress import Progress, silent, tracked

Part = TypeVar("Part")


def derived_in_parts(
    ontology: Ontology,
    key: str,
    parts: Sequence[Part],
    build: Callable[[Part], Arrays],
    join: Callable[[list[Arrays]], Arrays],
    task: str,
    progress: Progress = silent,
) -> Arrays:
    """`Ontology.derived`, with each part kept on disk until the whole is there."""
    keys = [f"part-{at}-of-{len(parts)}-{key}" for at in range(len(parts))]

    def whole() -> Arrays:
        steps = tracked(list(zip(keys, parts, strict=True)), task, progress)
        return join([ontology.derived(each, partial(build, part)) for each, part in steps])

    arrays = ontology.derived(key, whole, progress)
    for each in keys:
        ontology.discard_derived(each)
    return arrays

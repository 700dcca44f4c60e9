"""The options that say how mentions are found."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from curator_app.errors import CuratorError
from curator_app.finding.finder import (
    CLASS_TITLES,
    UNNAMED_TYPE,
    Finder,
    FinderName,
    FinderSettings,
    Lean,
)

if TYPE_CHECKING:
    from curator_app.corpus.model import Document
    from curator_app.linking.method import Context
    from curator_app.ontology import Ontology

_FINDERS, _LEANS = get_args(FinderName), get_args(Lean)

Find = Annotated[
    bool, typer.Option("--find", help="Ignore the marked mentions: find, and then link.")
]
FinderOption = Annotated[
    str | None,
    typer.Option("--finder", metavar="F", help=f"With --find: {' or '.join(_FINDERS)}."),
]
LeanOption = Annotated[
    str | None, typer.Option("--lean", metavar="L", help=f"One of {', '.join(_LEANS)}.")
]
TaggerClass = Annotated[
    str | None,
    typer.Option(
        "--tagger-class", metavar="C", help=f"What the type is: {', '.join(CLASS_TITLES)}."
    ),
]
TaggerFolder = Annotated[
    Path | None,
    typer.Option("--tagger", metavar="DIR", help="What `curator train --method finder` made."),
]


def finder_if_asked(
    find: bool, method: str | None, lean: str | None, tagger_class: str | None, tagger: Path | None
) -> FinderSettings | None:
    """For a command that finds only with `--find`."""
    if find:
        from curator_app.project.proposals.choices import FinderOptions

        return FinderOptions(method, lean, tagger_class, tagger).over()
    if method or lean or tagger_class or tagger:
        raise CuratorError("--finder, --lean, --tagger-class and --tagger need --find.")
    return None


def finder_with_examples(
    ontology: Ontology,
    settings: FinderSettings,
    types: Sequence[str] | None,
    ranks: Sequence[str] | None,
    train: Sequence[Path] | None,
    context: Context,
) -> tuple[Finder, list[Document]]:
    """A finder for the first type, and what `--train` has for it to learn from."""
    from curator_app.finding.finders import create_finder
    from curator_app.project.proposals.finder_examples import among, read_finder_examples

    notices, progress = context.notices, context.progress
    type = types[0] if types else UNNAMED_TYPE
    finder = create_finder(ontology, type, settings, ranks or (), progress)
    return finder, read_finder_examples(train or (), among(types or ()), notices, progress)

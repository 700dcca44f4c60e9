"""The options that switch preprocessing steps, for every command that runs or trains a method."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from curator_app.linking.text.preprocessing import Preprocessing


class Step(StrEnum):
    case = "case"
    abbreviations = "abbreviations"
    composites = "composites"
    typos = "typos"


Preprocess = Annotated[
    bool, typer.Option("--preprocess", help="Give the method all of BioSyn's preprocessing.")
]
Without = Annotated[
    list[Step] | None,
    typer.Option("--without", help="Preprocess, but not with this step. Repeatable."),
]
Typos = Annotated[
    Path | None,
    typer.Option("--typos", metavar="FILE", help="Preprocess with a table of typo, correction."),
]


def chosen_preprocessing(
    preprocess: bool, without: Sequence[Step] | None, typos: Path | None
) -> Preprocessing | None:
    """None, where no option is given, leaves each method its own steps."""
    if not (preprocess or without or typos):
        return None
    from curator_app.linking.text.preprocessing import Preprocessing
    from curator_app.linking.text.typos import read_typos

    off = without or ()
    return Preprocessing(
        case_and_punctuation=Step.case not in off,
        abbreviations=Step.abbreviations not in off,
        composites=Step.composites not in off,
        typos=read_typos(typos) if typos and Step.typos not in off else {},
    )

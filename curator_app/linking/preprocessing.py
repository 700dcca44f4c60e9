"""The steps that turn a mention into the texts that are looked up, each with its own switch."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Preprocessing:
    case_and_punctuation: bool = True
    abbreviations: bool = True
    composites: bool = True
    typos: Mapping[str, str] = field(default_factory=dict)
    """Misspelt word to right word, in lower case."""


NO_PREPROCESSING = Preprocessing(case_and_punctuation=False, abbreviations=False, composites=False)

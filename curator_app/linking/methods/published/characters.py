"""BioSyn's sparse score: TF-IDF over a text's single characters and pairs of characters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from curator_app.ontology.strings import Arrays, StringTable

_OPTIONS = {"analyzer": "char", "ngram_range": (1, 2), "dtype": np.float32}


def fit_characters(names: Sequence[str]) -> Arrays:
    """Learn the character n-grams of these names, and their weights."""
    fitted = TfidfVectorizer(**_OPTIONS).fit(names)
    grams = StringTable.from_strings(fitted.get_feature_names_out())
    return {"idf": fitted.idf_, **grams.to_arrays("grams")}


class Characters:
    """Texts as TF-IDF vectors of character n-grams."""

    def __init__(self, arrays: Arrays) -> None:
        grams = list(StringTable.from_arrays(arrays, "grams"))
        self._vectorizer = TfidfVectorizer(vocabulary=grams, **_OPTIONS)
        self._vectorizer.idf_ = arrays["idf"]

    def embed(self, texts: Sequence[str]) -> Any:
        """A sparse matrix with a unit row for each text."""
        return self._vectorizer.transform([*texts, ""])[:-1]  # scikit-learn refuses an empty list

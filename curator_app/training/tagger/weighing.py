"""Fitting the weights that the finder gives to the shipped tagger, the names and the document.

`python -m curator_app.training.tagger.weighing PLAN` rewrites `models/tagger/weights.json`. It
reads only documents that the tagger has not seen, and needs no torch.
"""

from __future__ import annotations

import json
import os
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from curator_app.corpus import Document, read_documents
from curator_app.finding.finder import NO_CLASS, FinderSettings
from curator_app.finding.learning.learning_finder import LearningFinder
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.learning.weights import (
    ANY_CLASS,
    WEIGHTS_FILE,
    WHOLE_DOCUMENT,
    Evidence,
    weigh,
)
from curator_app.finding.learning.whole_document import document_evidence
from curator_app.finding.tagging.tagger import open_tagger
from curator_app.finding.words import WordRange
from curator_app.linking.examples import select_types
from curator_app.locations import shipped_models
from curator_app.ontology import open_ontology

_CLASS_SCALE = 0.6
"""A class's own weights are held nearer to zero than those that all classes share."""


@dataclass(frozen=True)
class JudgedText:
    """A text with one type's candidates, and the right answers."""

    text: ReadText
    tagger_class: str
    candidates: dict[WordRange, Evidence]
    right: set[WordRange]


def judged_texts(finder: LearningFinder, documents: Sequence[Document]) -> list[JudgedText]:
    """The candidates in each document, beside its marked mentions."""
    judged = []
    for document in documents:
        text = finder.read(document)
        candidates = finder.evidence(text)
        spans = [mention.spans[0] for mention in document.mentions if len(mention.spans) == 1]
        right = set(map(text.words.touching, spans))
        if finder.ontology.is_taxonomy:
            # Corpora disagree on whether "patients" names a species. A project can teach it.
            right -= {
                words
                for words, evidence in candidates.items()
                if evidence["unlisted, in lower case"]
            }
        judged.append(JudgedText(text, finder.tagger_class, candidates, right))
    return judged


def fit_weights(sources: Sequence[Sequence[JudgedText]]) -> dict[str, dict[str, float]]:
    """What `weights.json` holds."""
    with_class = [source for source in sources if source[0].tagger_class != NO_CLASS]
    weights = {NO_CLASS: _fit([source for source in sources if source[0].tagger_class == NO_CLASS])}

    def twice(judged: JudgedText) -> JudgedText:
        candidates = {
            words: {
                name: value for name, value in evidence.items() if not name.startswith("tagged ")
            }
            | {f"{judged.tagger_class}/{name}": _CLASS_SCALE * v for name, v in evidence.items()}
            for words, evidence in judged.candidates.items()
        }
        return replace(judged, candidates=candidates)

    both = _fit([list(map(twice, source)) for source in with_class])
    weights[ANY_CLASS] = {name: weight for name, weight in both.items() if "/" not in name}
    for key, weight in both.items():
        tagger_class, _, name = key.rpartition("/")
        if tagger_class:
            own = weights.setdefault(tagger_class, dict(weights[ANY_CLASS]))
            own[name] = round(own.get(name, 0) + _CLASS_SCALE * weight, 3)

    def reread(judged: JudgedText) -> JudgedText:
        chances = weigh(judged.candidates, weights[judged.tagger_class])
        return replace(judged, candidates=document_evidence(judged.text, chances))

    weights[WHOLE_DOCUMENT] = _fit([list(map(reread, source)) for source in with_class])
    return weights


def _fit(sources: Sequence[Sequence[JudgedText]]) -> dict[str, float]:
    rows, labels, shares = [], [], []
    for source in sources:
        its_shares = []
        for judged in source:
            # A text that one article repeats a hundred times is not a hundred lessons.
            repeats = Counter(map(judged.text.phrase, judged.candidates))
            rows += [{name: float(v) for name, v in e.items()} for e in judged.candidates.values()]
            labels += [words in judged.right for words in judged.candidates]
            its_shares += [
                repeats[judged.text.phrase(word_range)] ** -0.5 for word_range in judged.candidates
            ]
        shares += list(np.array(its_shares) * min(1, 2000 / sum(its_shares)))
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000)
    model.fit(vectorizer.fit_transform(rows), labels, sample_weight=shares)
    return dict(zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True))


def read_sources(plan: Path) -> list[list[JudgedText]]:
    """The `[[weighing]]` tables of a tagger's plan."""

    def located(name: str) -> Path:
        return plan.parent / os.path.expandvars(name)

    def source(table: dict[str, Any]) -> list[JudgedText]:
        ontology = open_ontology(located(table["ontology"]), table.get("root"))
        if prefix := table.get("prefix"):
            ontology = ontology.restricted_to([id for id in ontology.ids if id.startswith(prefix)])
        settings = FinderSettings(tagger_class=table["tagger_class"])
        finder = LearningFinder(ontology, "", settings, table.get("ranks", ()))
        documents = select_types(
            read_documents([*map(located, table["train"])]), table.get("types")
        )
        only = tuple(table.get("only_ids", ()))
        wanted = (d for d in documents if (d.id.startswith(only) if only else d.id not in scored))
        return judged_texts(finder, [d for d in wanted if not open_tagger().has_seen(d.text)])

    tables = tomllib.loads(plan.read_text("utf-8"))
    scored = {id for corpus in tables["corpus"] for id in corpus.get("held_out_ids", ())}
    return list(map(source, tables["weighing"]))


if __name__ == "__main__":
    fitted = fit_weights(read_sources(Path(sys.argv[1])))
    (shipped_models() / "tagger" / WEIGHTS_FILE).write_text(json.dumps(fitted, indent=1) + "\n")

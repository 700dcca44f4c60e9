"""What a figure depends on, recorded beside it, and the warnings that it must carry."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curator_app.evaluation.experiment import Experiment, Outcome
from curator_app.evaluation.scored import examples_in
from curator_app.linking.text.preprocessing import Preprocessing

if TYPE_CHECKING:
    from curator_app.corpus.model import Document

RESTRICTION_WARNINGS = {
    "used": "The ontology is cut down to the concepts that the labels use, the scored ones "
    "included. This inflates the score: do not compare it with a search of the whole ontology.",
    "train": "The ontology is cut down to the concepts of the training part. This inflates the "
    "score on those concepts and makes every other one a miss.",
}


def record_protocol(experiment: Experiment, outcome: Outcome) -> dict[str, Any]:
    """All that is needed to repeat the experiment, with checksums of its inputs."""
    ontology, settings = experiment.ontology, experiment.settings
    return {
        "method": experiment.method,
        "method_version": outcome.version,
        "preprocessing": _steps(outcome.preprocessing),
        "model": _file(settings.model),
        "vectors": _file(settings.vectors),
        "encoder": _file(settings.encoder),
        "seed": settings.seed,
        "folds": experiment.folds,
        "ontology": {
            "name": ontology.name,
            "version": ontology.version,
            "sha256": ontology.checksum,
            "root": ontology.root,
            "own_terms": ontology.own_terms,
            "ranks": list(settings.ranks),
            "concepts": len(ontology),
            "restricted_to": experiment.restriction,
            "concepts_searched": max(outcome.concepts_searched),
        },
        "training": describe_documents(experiment.training),
        "scored": describe_documents(experiment.scored),
    }


def protocol_warnings(experiment: Experiment) -> list[str]:
    """The ways in which this experiment's figure may mislead."""
    warnings = [RESTRICTION_WARNINGS[experiment.restriction]] if experiment.restriction else []
    trained_on = {document.text for document in experiment.training if examples_in([document])}
    if shared := sum(document.text in trained_on for document in experiment.scored):
        warnings.append(
            f"{shared} of the {len(experiment.scored)} scored documents are also training "
            "documents, so the method has seen their answers. This inflates the score."
        )
    if experiment.folds and experiment.settings.model:
        warnings.append(
            "The model is not trained again for each fold. If it was trained on these "
            "documents, this inflates the score."
        )
    answers = [concepts for _, concepts in examples_in(experiment.scored)]
    if lacking := sum(any(id not in experiment.ontology for id in ids) for ids in answers):
        warnings.append(
            f"{lacking} of the {len(answers)} scored mentions have a concept that "
            f"{experiment.ontology.name} lacks. They still count."
        )
    return warnings


def describe_documents(documents: Sequence[Document]) -> dict[str, Any]:
    """The checksum covers the texts and labels as read, whatever their format and order."""
    contents = sorted(
        json.dumps(
            [
                document.id,
                document.text,
                sorted(
                    (m.spans, m.type, sorted(m.concepts), m.no_concept) for m in document.mentions
                ),
            ]
        )
        for document in documents
    )
    return {
        "documents": len(documents),
        "mentions": len(examples_in(documents)),
        "types": sorted({mention.type for document in documents for mention in document.mentions}),
        "sha256": hashlib.sha256("\n".join(contents).encode()).hexdigest(),
    }


def _steps(preprocessing: Preprocessing | None) -> dict[str, Any] | str:
    if preprocessing is None:
        return "the method's own"
    typos = json.dumps(sorted(preprocessing.typos.items())).encode()
    listed = {"words": len(preprocessing.typos), "sha256": hashlib.sha256(typos).hexdigest()}
    return {**asdict(preprocessing), "typos": listed if preprocessing.typos else False}


def _file(path: Path | None) -> dict[str, str] | None:
    """A file's checksum, or that of the files in a folder, end to end in order of name."""
    if path is None:
        return None
    digest = hashlib.sha256()
    for member in sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]:
        with member.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return {"name": path.name, "sha256": digest.hexdigest()}

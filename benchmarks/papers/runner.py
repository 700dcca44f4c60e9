"""Doing one run, and keeping its result and its model so that nothing is done twice."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.papers.corpora import load
from benchmarks.papers.plan import BASES, CUT_EPOCHS, EPOCHS, PREPROCESSING, Run
from benchmarks.papers.pretrained_vectors import pretrained_vectors
from curator_app.errors import CuratorError
from curator_app.evaluation.experiment import Experiment, searched_ontology
from curator_app.evaluation.studies import evaluate
from curator_app.files.atomic import atomic_file
from curator_app.linking.method import Context, Settings
from curator_app.linking.methods.published.concept_space import check_suitable
from curator_app.locations import cache_folder
from curator_app.training.request import TrainingRequest, TrainingSource
from curator_app.training.trainers import train_method

Result = dict[str, Any]

PAPER_RERANKER = {"learning_rate": 3e-5, "batch_size": 16}


def folder(kind: str, method: str = "") -> Path:
    return cache_folder() / "papers" / kind / method


def result_path(method: str, name: str) -> Path:
    return folder("results", method) / f"{name}.json"


def stored(method: str, name: str) -> Result | None:
    path = result_path(method, name)
    return json.loads(path.read_bytes()) if path.exists() else None


def keep(path: Path, work: Callable[[], Result]) -> Result:
    """What `work` gives, with the processor time it took, unless `path` already holds that."""
    if not path.exists():
        started = time.process_time()
        result = {**work(), "seconds": round(time.process_time() - started, 1)}
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as temporary:
            temporary.write_text(json.dumps(result), encoding="utf-8")
    return json.loads(path.read_bytes())


def perform(run: Run, data: Path, context: Context) -> Result:
    loaded = load(data, run.benchmark)
    if run.method == "c-norm":
        try:
            check_suitable(loaded.ontology)
        except CuratorError as reason:
            return {"cannot_run": str(reason)}
    vectors = pretrained_vectors(data, folder("vectors"), context.progress) if run.vectors else None
    settings = Settings(vectors=vectors)
    model, training = model_for(run, data, settings, context)
    settings = replace(settings, model=model, preprocessing=PREPROCESSING[run.preprocessing])
    experiment = Experiment(
        run.method, loaded.ontology, loaded.scored, loaded.training, settings, None, run.restriction
    )
    return {**evaluate(experiment, whole=loaded.whole, context=context), "training": training}


def model_for(
    run: Run, data: Path, settings: Settings, context: Context
) -> tuple[Path | None, Result | None]:
    """The run's trained model and its training summary, if it needs one."""
    if run.method == "biosyn":  # one encoder serves every ontology and every preprocessing
        run = Run(run.method, run.benchmark.removesuffix("-full"))
    elif run.method != "c-norm" and not run.base:
        return None, None
    run = replace(run, preprocessing="")
    loaded = load(data, run.benchmark)
    ontology = searched_ontology(loaded.ontology, run.restriction, loaded.training, loaded.scored)
    request = TrainingRequest(
        [TrainingSource(ontology, loaded.training)],
        folder("models", run.method) / run.name,
        BASES.get(run.base),
        CUT_EPOCHS if run.restriction else EPOCHS[run.base or run.method, run.benchmark],
        settings=settings,
        context=context,
        **(PAPER_RERANKER if run.base else {}),
    )
    return request.out, trained(run.method, request)


def trained(method: str, request: TrainingRequest) -> Result:
    def train() -> Result:
        # A model without its summary was cut off between the two writes.
        summary = {} if request.out.exists() else train_method(method, request)
        return {**summary, "epochs": request.epochs}

    return keep(request.out.with_name(f"{request.out.name}.json"), train)

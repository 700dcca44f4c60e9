"""Whether BioSyn's fine-tuned encoder helps `combined`, asked of training documents alone."""

from __future__ import annotations

from pathlib import Path
from statistics import fmean

from benchmarks.papers.corpora import load
from benchmarks.papers.plan import EPOCHS
from benchmarks.papers.runner import Result, folder, trained
from curator_app.evaluation.experiment import Experiment, assign_folds, run_experiment
from curator_app.evaluation.intervals import paired_test
from curator_app.evaluation.measures import accuracy
from curator_app.evaluation.scored import ScoredMention
from curator_app.linking.method import Context, Settings
from curator_app.training.request import TrainingRequest, TrainingSource

STUDIED = ("bb4", "ncbi")


def encoder_study(name: str, data: Path, context: Context) -> Result:
    """Two folds. The encoder and `combined` both learn from one half, and the other is scored."""
    loaded = load(data, name)
    dealt = list(zip(loaded.training, assign_folds(loaded.training, 2, seed=0), strict=True))
    sides: dict[str, list[ScoredMention]] = {"default": [], "tuned": []}
    for fold in range(2):
        training = [document for document, its_fold in dealt if its_fold != fold]
        scored = [document for document, its_fold in dealt if its_fold == fold]
        model = folder("models", "biosyn") / f"{name}--fold-{fold}"
        sources, epochs = [TrainingSource(loaded.ontology, training)], EPOCHS["biosyn", name]
        trained("biosyn", TrainingRequest(sources, model, epochs=epochs, context=context))
        for side, encoder in (("default", None), ("tuned", model)):
            settings = Settings(encoder=encoder)
            experiment = Experiment("combined", loaded.ontology, scored, training, settings)
            sides[side] += run_experiment(experiment, context).mentions
    scores = {side: [accuracy(m.predicted, m.gold) for m in each] for side, each in sides.items()}
    documents = [mention.document for mention in sides["default"]]
    return {
        "mentions": len(documents),
        **{side: fmean(each) for side, each in scores.items()},
        **paired_test(documents, scores["tuned"], scores["default"]),
    }

"""Which runs the page needs, the most important first."""

from __future__ import annotations

from dataclasses import dataclass

from benchmarks.papers.corpora import FOUR, SPECIES
from curator_app.evaluation.experiment import Restriction
from curator_app.linking.text.preprocessing import NO_PREPROCESSING, Preprocessing

PREPROCESSING = {
    "": None,
    "all-steps": Preprocessing(),
    "no-steps": NO_PREPROCESSING,
    "no-case": Preprocessing(case_and_punctuation=False),
    "no-abbreviations": Preprocessing(abbreviations=False),
    "no-composites": Preprocessing(composites=False),
}

BASES = {
    "minilm": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "bert-base": "google-bert/bert-base-uncased",
}

EPOCHS = {
    ("biosyn", "ncbi"): 1,
    ("biosyn", "bb4"): 3,
    ("biosyn", "s800"): 1,
    ("biosyn", "linnaeus"): 1,
    ("c-norm", "ncbi-ctd"): 1,
    ("c-norm", "bb4"): 5,
    ("c-norm", "bb4-full"): 5,
    ("minilm", "s800"): 2,
    ("minilm", "linnaeus"): 2,
    ("bert-base", "s800"): 2,
    ("bert-base", "linnaeus"): 2,
}
"""Set by the processor time at hand, never by a score."""
CUT_EPOCHS = 5
"""For C-Norm on an ontology that is cut down to the concepts used."""


@dataclass(frozen=True)
class Run:
    method: str
    benchmark: str
    preprocessing: str = ""
    """Applied when predicting. A model is always trained with its method's published steps."""
    restriction: Restriction | None = None
    vectors: bool = False
    """Use the pretrained word vectors, in place of those trained on the spot."""
    base: str = ""
    """For bm25-bert: what to fine-tune on this corpus, in place of the shipped reranker."""

    @property
    def name(self) -> str:
        options = (self.preprocessing, self.restriction, self.vectors and "vectors", self.base)
        return "--".join([self.benchmark, *filter(None, options)])


def main_run(method: str, benchmark: str, **options: object) -> Run:
    """C-Norm needs a hierarchy, which only CTD's form of MEDIC has."""
    on_ctd = method == "c-norm" and benchmark == "ncbi"
    return Run(method, "ncbi-ctd" if on_ctd else benchmark, **options)


def planned_runs() -> list[Run]:
    both, systems = ("bb4", "ncbi"), ("sieve", "biosyn", "c-norm")
    ablations = ("no-abbreviations", "no-composites", "no-steps", "no-case")
    cuts = [(name, restriction) for name in both for restriction in ("used", "train")]
    return [
        *(Run(method, name) for method in ("dictionary", "bm25", "sieve") for name in FOUR),
        *(main_run("c-norm", name) for name in ("bb4", *SPECIES)),
        *(Run("biosyn", name) for name in both),
        *(Run("bm25-bert", name, base="minilm") for name in SPECIES),
        *(Run("biosyn", name, steps) for name in both for steps in ablations),
        *(
            main_run(m, name, preprocessing="all-steps")
            for m in ("sieve", "c-norm")
            for name in both
        ),
        main_run("c-norm", "ncbi"),
        *(Run("biosyn", name) for name in SPECIES),
        *(main_run(m, name, restriction=cut) for m in systems for name, cut in cuts),
        *(Run("bm25-bert", name, "all-steps", base="minilm") for name in SPECIES),
        Run("bm25-bert", "linnaeus", base="bert-base"),
        *(Run(method, "bb4-full") for method in systems),
        *(main_run(m, name, vectors=True) for m in ("sieve", "c-norm") for name in both),
        Run("bm25-bert", "s800", base="bert-base"),
        *(Run(method, name) for method in ("bm25-bert", "combined") for name in FOUR),
    ]

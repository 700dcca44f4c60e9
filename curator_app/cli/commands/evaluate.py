"""`curator evaluate`: how right a method is on labelled documents."""

from __future__ import annotations

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import finding, options
from curator_app.cli.console import reporting
from curator_app.cli.preprocessing import Preprocess, Typos, Without, chosen_preprocessing
from curator_app.errors import CuratorError
from curator_app.linking.methods import DEFAULT_METHOD, METHOD_NAMES


class Restriction(StrEnum):
    train = "train"
    used = "used"


Folds = Annotated[
    int | None,
    typer.Option("--folds", metavar="K", min=2, help="Cross-validate over PATH, by document."),
]
Ablate = Annotated[
    bool, typer.Option("--ablate", help="Preprocess, and compare with each step switched off.")
]
Restrict = Annotated[
    Restriction | None,
    typer.Option("--restrict", help="Search only the labels' concepts. Inflates the score."),
]
Compare = Annotated[
    str | None, typer.Option("--compare", metavar="M", help="Test against this other method.")
]
CompareModel = Annotated[
    Path | None,
    typer.Option("--compare-model", metavar="DIR", help="The model on the compared side."),
]
CompareVectors = Annotated[
    Path | None,
    typer.Option("--compare-vectors", metavar="FILE", help="The vectors on the compared side."),
]


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    paths: options.Paths,
    ontology_files: options.OneOntology,
    root: options.Root = None,
    own_terms: options.OwnTerms = False,
    species: options.Species = None,
    types: options.Types = None,
    train: options.TrainPaths = None,
    method_name: options.MethodName = DEFAULT_METHOD,
    ranks: options.Ranks = None,
    model: options.ModelFolder = None,
    vectors: options.VectorsFile = None,
    encoder: options.EncoderFolder = None,
    folds: Folds = None,
    compare: Compare = None,
    compare_model: CompareModel = None,
    compare_vectors: CompareVectors = None,
    preprocess: Preprocess = False,
    without: Without = None,
    typos: Typos = None,
    ablate: Ablate = False,
    restrict: Restrict = None,
    seed: options.Seed = 0,
    no_rerank: options.NoRerank = False,
    as_json: options.AsJson = False,
    find: finding.Find = False,
    finder_name: finding.FinderOption = None,
    lean: finding.LeanOption = None,
    tagger_class: finding.TaggerClass = None,
    tagger: finding.TaggerFolder = None,
) -> None:
    """Score a method on labelled documents, whose answers it never sees."""
    from curator_app.evaluation import studies
    from curator_app.evaluation.experiment import Experiment
    from curator_app.evaluation.finding import evaluate_finding, finding_table
    from curator_app.evaluation.tables import as_text, result_tables
    from curator_app.linking.method import Context, Settings
    from curator_app.linking.parallel import usable_cores
    from curator_app.ontology import open_ontology
    from curator_app.ontology.organisms import species_root
    from curator_app.project.exchange.inputs import read_inputs

    if compare is not None and compare not in METHOD_NAMES:
        raise CuratorError(f"--compare takes one of {', '.join(METHOD_NAMES)}, not {compare!r}.")
    wanted = finding.finder_if_asked(find, finder_name, lean, tagger_class, tagger)
    if find and (compare or compare_model or compare_vectors or ablate or restrict):
        raise CuratorError("--find goes with none of --compare, --ablate and --restrict.")
    preprocessing = chosen_preprocessing(preprocess or ablate, without, typos)
    settings = Settings(
        model, vectors, encoder, preprocessing, tuple(ranks or ()), seed, rerank=not no_rerank
    )
    with reporting() as (progress, notices):
        ontology = open_ontology(
            ontology_files[0],
            species_root(species or (), root),
            own_terms=own_terms,
            notices=notices,
            progress=progress,
        )
        whole = (
            open_ontology(ontology_files[0], progress=progress) if root or own_terms else ontology
        )
        experiment = Experiment(
            method_name,
            ontology,
            read_inputs(paths, types, whole, progress, notices),
            read_inputs(train, types, whole, progress, notices),
            settings,
            folds,
            restrict.value if restrict else None,
        )
        context = Context(progress, notices, cores=usable_cores())
        if wanted:
            taught = finding.finder_with_examples(ontology, wanted, types, ranks, train, context)
            result = evaluate_finding(experiment, *taught, context)
            tables = [finding_table(result, f"The tagger's class: {result['tagger_class']}.")]
        else:
            variants = studies.ablations(experiment) if ablate else {}
            if compare or compare_model or compare_vectors:
                variants |= studies.rival(experiment, compare, compare_model, compare_vectors)
            result = studies.evaluate(experiment, variants, whole, context)
            tables = result_tables(result)
        for warning in result["warnings"]:
            notices.note(warning)
    print(json.dumps(result) if as_json else "\n\n".join(map(as_text, tables)))

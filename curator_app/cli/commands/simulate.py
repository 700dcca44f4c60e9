"""`curator simulate`: the key presses that a curator who knows the answers would need."""

from __future__ import annotations

import json

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting
from curator_app.linking.methods import DEFAULT_METHOD


def register(app: typer.Typer) -> None:
    app.command()(simulate)


def simulate(
    paths: options.Paths,
    ontology_file: options.OntologyFile,
    root: options.Root = None,
    own_terms: options.OwnTerms = False,
    types: options.Types = None,
    train: options.TrainPaths = None,
    method_name: options.MethodName = DEFAULT_METHOD,
    ranks: options.Ranks = None,
    model: options.ModelFolder = None,
    vectors: options.VectorsFile = None,
    encoder: options.EncoderFolder = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Count the key presses needed to curate labelled documents from an empty project."""
    from curator_app.linking.method import Context, Settings
    from curator_app.ontology import open_ontology
    from curator_app.project.exchange.inputs import read_inputs
    from curator_app.review import simulation

    with reporting() as (progress, notices):
        ontology = open_ontology(
            ontology_file, root, own_terms=own_terms, notices=notices, progress=progress
        )
        plan = simulation.Simulation(
            ontology,
            read_inputs(paths, types, ontology, progress, notices),
            read_inputs(train, types, ontology, progress, notices),
            method_name,
            Settings(model, vectors, encoder, ranks=tuple(ranks or ()), seed=seed),
        )
        result = simulation.simulate(plan, Context(progress, notices))
    spent = result["presses_by_kind"]
    print(
        json.dumps(result)
        if as_json
        else f"{result['presses_per_100_mentions']:.1f} presses per 100 mentions\n"
        f"{result['mentions']:,} mentions took {result['decisions']:,} decisions and "
        f"{result['presses']:,} presses: {spent['accept']:,} to accept, "
        f"{spent['untick']:,} to untick, {spent['search']:,} to search"
    )

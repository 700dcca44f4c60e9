"""`curator link`: proposals as JSON lines, with no project."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting
from curator_app.cli.preprocessing import Preprocess, Typos, Without, chosen_preprocessing
from curator_app.linking.methods import DEFAULT_METHOD, create_method


def register(app: typer.Typer) -> None:
    app.command()(link)


def link(
    paths: options.Paths,
    ontology_file: options.OntologyFile,
    root: options.Root = None,
    types: options.Types = None,
    train: options.TrainPaths = None,
    method_name: options.MethodName = DEFAULT_METHOD,
    k: Annotated[int, typer.Option("-k", min=1, help="Proposals per mention.")] = 10,
    ranks: options.Ranks = None,
    model: options.ModelFolder = None,
    vectors: options.VectorsFile = None,
    encoder: options.EncoderFolder = None,
    preprocess: Preprocess = False,
    without: Without = None,
    typos: Typos = None,
    seed: options.Seed = 0,
) -> None:
    """Print one JSON line of proposals for each mention."""
    from curator_app.linking.link import link_documents
    from curator_app.linking.method import Context, Settings
    from curator_app.ontology import open_ontology
    from curator_app.project.exchange.inputs import read_inputs

    with reporting() as (progress, notices):
        ontology = open_ontology(ontology_file, root, notices=notices, progress=progress)
        documents = read_inputs(paths, types, ontology, progress, notices)
        examples = read_inputs(train, types, ontology, progress, notices)
        steps = chosen_preprocessing(preprocess, without, typos)
        settings = Settings(model, vectors, encoder, steps, tuple(ranks or ()), seed)
        method = create_method(method_name, ontology, settings, Context(progress, notices))
        for line in link_documents(method, documents, examples, k, progress):
            print(json.dumps(line))

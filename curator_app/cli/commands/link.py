"""`curator link`: proposals as JSON lines, with no project."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from curator_app.cli import finding, options
from curator_app.cli.columns import Columns, Splits, chosen_columns
from curator_app.cli.console import reporting
from curator_app.cli.preprocessing import Preprocess, Typos, Without, chosen_preprocessing
from curator_app.linking.methods import DEFAULT_METHOD, create_method


def register(app: typer.Typer) -> None:
    app.command()(link)


def link(
    paths: options.Paths,
    ontology_file: options.OntologyFile,
    root: options.Root = None,
    own_terms: options.OwnTerms = False,
    types: options.Types = None,
    columns: Columns = None,
    splits: Splits = None,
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
    find: finding.Find = False,
    finder_name: finding.FinderOption = None,
    lean: finding.LeanOption = None,
    tagger_class: finding.TaggerClass = None,
    tagger: finding.TaggerFolder = None,
) -> None:
    """Print one JSON line of proposals for each mention."""
    from curator_app.finding.finder import finder_score
    from curator_app.linking.link import link_documents
    from curator_app.linking.method import Context, Settings
    from curator_app.linking.parallel import usable_cores
    from curator_app.linking.sheet_values import SheetValues
    from curator_app.ontology import open_ontology
    from curator_app.project.exchange.inputs import read_inputs

    wanted = finding.finder_if_asked(find, finder_name, lean, tagger_class, tagger)
    chosen = chosen_columns(columns, splits)
    if chosen and find:
        raise typer.BadParameter("A column's values need no finding. Give --column or --find.")
    with reporting() as (progress, notices):
        ontology = open_ontology(
            ontology_file, root, own_terms=own_terms, notices=notices, progress=progress
        )
        documents = read_inputs(paths, None if find else types, ontology, progress, notices, chosen)
        examples = read_inputs(train, types, ontology, progress, notices)
        steps = chosen_preprocessing(preprocess, without, typos)
        settings = Settings(model, vectors, encoder, steps, tuple(ranks or ()), seed)
        context = Context(progress, notices, cores=usable_cores())
        method = SheetValues(create_method(method_name, ontology, settings, context))
        if wanted:
            finder, taught = finding.finder_with_examples(
                ontology, wanted, types, ranks, train, context
            )
            finder.learn(taught, progress)
            documents = finder.marked(documents, progress)
        mentions = (mention for document in documents for mention in document.mentions)
        lines = link_documents(method, documents, examples, k, progress)
        for line, mention in zip(lines, mentions, strict=True):
            print(json.dumps(line | ({"finder_score": finder_score(mention)} if wanted else {})))

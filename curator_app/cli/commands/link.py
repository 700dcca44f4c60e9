"""`curator link`: proposals as JSON lines or a table, with no project."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from curator_app.cli import finding, options
from curator_app.cli.columns import Columns, Splits, separators, typed_columns
from curator_app.cli.console import reporting
from curator_app.cli.preprocessing import Preprocess, Typos, Without, chosen_preprocessing
from curator_app.linking.methods import DEFAULT_METHOD


def register(app: typer.Typer) -> None:
    app.command()(link)


def link(
    paths: options.Paths,
    ontology_files: Annotated[
        list[Path],
        typer.Option("--ontology", metavar="FILE", help="Repeat for several, the preferred first."),
    ],
    root: options.Root = None,
    own_terms: options.OwnTerms = False,
    species: options.Species = None,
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
    no_rerank: options.NoRerank = False,
    find: finding.Find = False,
    finder_name: finding.FinderOption = None,
    lean: finding.LeanOption = None,
    tagger_class: finding.TaggerClass = None,
    tagger: finding.TaggerFolder = None,
    format: Annotated[
        Literal["jsonl", "tsv"],
        typer.Option("--format", case_sensitive=False, help="JSON lines, or a table."),
    ] = "jsonl",
) -> None:
    """Print a line of proposals for each mention."""
    from curator_app.api.arguments import column_choices
    from curator_app.finding.finder import finder_score
    from curator_app.linking.link import link_documents
    from curator_app.linking.method import Context, Method, Settings
    from curator_app.linking.parallel import usable_cores
    from curator_app.project.exchange.inputs import field_types, read_inputs
    from curator_app.project.proposals import preferring

    wanted = finding.finder_if_asked(find, finder_name, lean, tagger_class, tagger)
    chosen = column_choices(typed_columns(columns), separators(splits))
    if chosen and find:
        raise typer.BadParameter("A column's values need no finding. Give --column or --find.")
    with reporting() as (progress, notices):
        context = Context(progress, notices, cores=usable_cores())
        ontologies = preferring.open_ontologies(
            ontology_files, root, own_terms, context, species or ()
        )
        documents = read_inputs(paths, None if find else types, None, progress, notices, chosen)
        examples = read_inputs(train, types, None, progress, notices)
        documents = preferring.with_primary_ids(documents, ontologies)
        examples = preferring.with_primary_ids(examples, ontologies)
        steps = chosen_preprocessing(preprocess, without, typos)
        settings = Settings(
            model, vectors, encoder, steps, tuple(ranks or ()), seed, rerank=not no_rerank
        )
        method: Method
        if fields := field_types(documents, chosen):
            method = preferring.method_by_type(ontologies, fields, method_name, settings, context)
        else:
            method = preferring.method_over(ontologies, method_name, settings, context)
        if wanted:
            finder, taught = finding.finder_with_examples(
                ontologies[0], wanted, types, method.settings.ranks, train, context
            )
            finder.learn(taught, progress)
            documents = finder.marked(documents, progress)
        mentions = (mention for document in documents for mention in document.mentions)
        linked = link_documents(method, documents, examples, k, progress)
        lines = (
            line | ({"finder_score": finder_score(mention)} if wanted else {})
            for line, mention in zip(linked, mentions, strict=True)
        )
        if format == "tsv":
            _print_table(lines, with_finder_score=find)
        else:
            sys.stdout.writelines(f"{json.dumps(line)}\n" for line in lines)


def _print_table(lines: Iterable[dict[str, Any]], with_finder_score: bool) -> None:
    from curator_app.files.tables import write_separated
    from curator_app.linking.link import TABLE_HEADER, table_row

    header = [*TABLE_HEADER, *["finder_score"] * with_finder_score]
    write_separated(sys.stdout, header, map(table_row, lines), "tsv")

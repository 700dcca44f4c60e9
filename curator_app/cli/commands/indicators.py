"""`curator indicators`: what makes a corpus easy or hard, before any method is run."""

from __future__ import annotations

import json

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting
from curator_app.errors import CuratorError


def register(app: typer.Typer) -> None:
    app.command()(indicators)


def indicators(
    paths: options.Paths,
    train: options.TrainPaths = None,
    types: options.Types = None,
    as_json: options.AsJson = False,
) -> None:
    """Describe a training part and a scored part: few-shot, ambiguity, redundancy, zero-shot."""
    from curator_app.evaluation.indicators import corpus_indicators
    from curator_app.evaluation.protocol import describe_documents
    from curator_app.evaluation.scored import examples_in
    from curator_app.evaluation.tables import as_text, indicator_table
    from curator_app.project.exchange.inputs import read_inputs

    if not train:
        raise CuratorError("Give the training part with --train, once for each of its paths.")
    with reporting() as (progress, notices):
        parts = {
            "training": read_inputs(train, types, None, progress, notices),
            "scored": read_inputs(paths, types, None, progress, notices),
        }
    examples = {name: examples_in(documents) for name, documents in parts.items()}
    for name, labelled in examples.items():
        if not labelled:
            raise CuratorError(
                f"No mention of the {name} part has a concept. Give labelled documents."
            )
    figures = corpus_indicators(examples["training"], examples["scored"])
    protocol = {name: describe_documents(documents) for name, documents in parts.items()}
    print(
        json.dumps({**figures, "protocol": protocol})
        if as_json
        else as_text(indicator_table(figures))
    )

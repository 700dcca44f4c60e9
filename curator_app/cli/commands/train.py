"""`curator train`: fine-tune a method's model, for `--model DIR`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting
from curator_app.cli.preprocessing import Preprocess, Typos, Without, chosen_preprocessing
from curator_app.errors import CuratorError

if TYPE_CHECKING:
    from curator_app.linking.method import Context
    from curator_app.training.plan import PlannedSource
    from curator_app.training.request import TrainingSource
    from curator_app.training.tagger.plan import TaggerPlan


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to make.")],
    ontology: Annotated[Path | None, typer.Option(metavar="FILE", help="The ontology.")] = None,
    root: options.Root = None,
    types: options.Types = None,
    train: options.TrainPaths = None,
    synonyms: Annotated[
        int, typer.Option(min=0, metavar="N", help="Also learn from N of the ontology's names.")
    ] = 0,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Several ontologies and corpora, as TOML.")
    ] = None,
    method_name: options.MethodName = "bm25-bert",
    base: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Hugging Face BERT, by name or folder.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1)] = None,
    learning_rate: Annotated[float | None, typer.Option(min=0)] = None,
    batch_size: Annotated[int | None, typer.Option(min=1)] = None,
    model: options.ModelFolder = None,
    vectors: options.VectorsFile = None,
    encoder: options.EncoderFolder = None,
    preprocess: Preprocess = False,
    without: Without = None,
    typos: Typos = None,
    seed: options.Seed = 0,
    own_terms: options.OwnTerms = False,
) -> None:
    """Train a method's model, or a finder's tagger, on corpora, projects or synonyms."""
    from curator_app.linking.method import Context, Settings
    from curator_app.training.plan import PlannedSource, read_plan, with_planned_options
    from curator_app.training.request import TrainingRequest
    from curator_app.training.trainers import train_method

    if method_name == "finder":
        from curator_app.training.tagger.trainer import train_finder
        from curator_app.training.trainers import new_folder

        with reporting() as (progress, notices), new_folder(out) as folder:
            taught = _tagger_plan(plan, train or (), types or (), Context(progress, notices))
            choices = (base, epochs, learning_rate, batch_size, seed)
            summary = train_finder(taught, folder, *choices, progress)
        print(json.dumps(summary))
        return
    if plan and not (ontology or root or types or train or synonyms):
        planned = read_plan(plan)
    elif ontology and not plan:
        corpora, selected = tuple(train or ()), tuple(types or ())
        planned = [PlannedSource(ontology, root, "", corpora, selected, synonyms, own_terms)]
    else:
        raise CuratorError("Give either --ontology, with --train or --synonyms, or a --plan.")
    with reporting() as (progress, notices):
        context = Context(progress, notices)
        sources = [_load(source, context) for source in planned]
        steps = chosen_preprocessing(preprocess, without, typos)
        settings = Settings(model, vectors, encoder, steps, seed=seed)
        request = TrainingRequest(
            sources, out, base, epochs, learning_rate, batch_size, settings, context
        )
        if plan:
            request = with_planned_options(request, plan)
        print(json.dumps(train_method(method_name, request)))


def _tagger_plan(
    plan: Path | None, train: Sequence[Path], types: Sequence[str], context: Context
) -> TaggerPlan:
    from curator_app.project.proposals.finder_examples import among, read_finder_examples
    from curator_app.training.tagger.plan import read_tagger_plan
    from curator_app.training.tagger.trainer import plan_for

    if bool(plan) == bool(train) or (plan and types):
        raise CuratorError("For a finder, give either --train, with any --type, or a --plan.")
    if plan:
        return read_tagger_plan(plan, context.progress)
    examples = read_finder_examples(train, among(types), context.notices, context.progress)
    return plan_for(examples, types)


def _load(planned: PlannedSource, context: Context) -> TrainingSource:
    from curator_app.ontology import open_ontology
    from curator_app.project.exchange.inputs import read_inputs
    from curator_app.training.plan import read_values
    from curator_app.training.request import TrainingSource

    progress, notices = context.progress, context.notices
    ontology = open_ontology(
        planned.ontology,
        planned.root,
        own_terms=planned.own_terms,
        notices=notices,
        progress=progress,
    )
    if planned.prefix:
        ontology = ontology.restricted_to([c for c in ontology.ids if c.startswith(planned.prefix)])
    documents = read_inputs(planned.train, planned.types, ontology, progress, notices)
    values = [value for path in planned.values for value in read_values(path, ontology)]
    return TrainingSource(ontology, documents, planned.synonyms, planned.field, values)

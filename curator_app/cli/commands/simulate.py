"""`curator simulate`: the key presses that a curator who knows the answers would need."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import finding, options
from curator_app.cli.console import reporting
from curator_app.errors import CuratorError
from curator_app.evaluation.habits import CAREFUL, HABITS, OFF_SUBJECT, PAPERS_READ
from curator_app.finding.finder import UNNAMED_TYPE
from curator_app.linking.methods import DEFAULT_METHOD

Habit = Annotated[
    str | None, typer.Option("--habit", metavar="H", help=f"With --find: {', '.join(HABITS)}.")
]
Papers = Annotated[
    int | None,
    typer.Option("--papers", metavar="N", min=1, help=f"With --find: read N, not {PAPERS_READ}."),
]
Checklist = Annotated[
    bool, typer.Option("--checklist", help="With --find: accept the right rows together.")
]
OffSubject = Annotated[
    list[Path] | None,
    typer.Option("--off-subject", metavar="PATH", help="Papers for the habit off-subject."),
]


def register(app: typer.Typer) -> None:
    app.command()(simulate)


def simulate(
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
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
    find: finding.Find = False,
    habit: Habit = None,
    papers: Papers = None,
    off_subject: OffSubject = None,
    checklist: Checklist = False,
    finder_name: finding.FinderOption = None,
    lean: finding.LeanOption = None,
    tagger_class: finding.TaggerClass = None,
    tagger: finding.TaggerFolder = None,
) -> None:
    """Count the key presses needed to curate labelled documents from an empty project."""
    from curator_app.evaluation.tables import as_text
    from curator_app.linking.method import Context, Settings
    from curator_app.ontology import open_ontology
    from curator_app.ontology.organisms import species_root
    from curator_app.project.exchange.inputs import read_inputs
    from curator_app.project.proposals.finder_examples import among, read_finder_examples
    from curator_app.review.simulation import marked, sitting, unmarked

    finder = finding.finder_if_asked(find, finder_name, lean, tagger_class, tagger)
    if not find and (habit or papers or off_subject or checklist):
        raise CuratorError("--habit, --papers, --off-subject and --checklist need --find.")
    with reporting() as (progress, notices):
        ontology = open_ontology(
            ontology_files[0],
            species_root(species or (), root),
            own_terms=own_terms,
            notices=notices,
            progress=progress,
        )
        plan = sitting.Simulation(
            ontology,
            read_inputs(paths, types, ontology, progress, notices),
            read_inputs(train, types, ontology, progress, notices),
            method_name,
            Settings(model, vectors, encoder, ranks=tuple(ranks or ()), seed=seed),
        )
        if finder:
            reading = unmarked.Reading(
                habit or (OFF_SUBJECT if off_subject else CAREFUL),
                papers or PAPERS_READ,
                types[0] if types else UNNAMED_TYPE,
                finder,
                read_finder_examples(train or (), among(types or ()), notices, progress),
                read_inputs(off_subject, None, None, progress, notices),
                checklist,
            )
            result = unmarked.simulate_reading(plan, reading, Context(progress, notices))
        else:
            result = marked.simulate(plan, Context(progress, notices))
    if as_json:
        print(json.dumps(result))
        return
    if (rate := result["presses_per_100_mentions"]) is not None:
        print(f"{rate:.1f} presses per 100 mentions")
    decisions = "" if find else f"{result['decisions']:,} decisions and "
    spent = ", ".join(f"{count:,} to {kind}" for kind, count in result["presses_by_kind"].items())
    print(f"{result['mentions']:,} mentions took {decisions}{result['presses']:,} presses: {spent}")
    if find:
        print(f"\n{as_text(unmarked.curve_table(result))}")

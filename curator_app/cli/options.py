"""Arguments that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.linking.methods import METHOD_NAMES


def _only_one(files: list[Path]) -> list[Path]:
    """A plain option would take the last, where `link` falls back from one to the next."""
    if len(set(files)) > 1:
        raise typer.BadParameter("This command takes one ontology. Only link takes several.")
    return files


Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Documents: files, folders or archives.")
]
ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project file.")]
OneOntology = Annotated[
    list[Path],
    typer.Option("--ontology", metavar="FILE", callback=_only_one, help="The ontology to link to."),
]
Root = Annotated[
    str | None,
    typer.Option("--root", metavar="ID", help="Keep only the branch under this concept."),
]
Types = Annotated[
    list[str] | None,
    typer.Option("--type", metavar="TYPE", help="Only mentions of this type. Repeat for several."),
]
OneType = Annotated[
    str | None,
    typer.Option("--type", metavar="TYPE", help="The mention type, if types differ in ontology."),
]
Ranks = Annotated[
    list[str] | None,
    typer.Option("--rank", metavar="RANK", help="Propose only taxa of this rank. Repeatable."),
]
TrainPaths = Annotated[
    list[Path] | None,
    typer.Option("--train", metavar="PATH", help="Labelled documents or a project. Repeatable."),
]
MethodName = Annotated[
    str, typer.Option("--method", metavar="M", help=f"One of {', '.join(METHOD_NAMES)}.")
]
ModelFolder = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="What `curator train` made.")
]
VectorsFile = Annotated[
    Path | None, typer.Option("--vectors", metavar="FILE", help="Word vectors, as word2vec.")
]
EncoderFolder = Annotated[
    Path | None, typer.Option("--encoder", metavar="DIR", help="A sentence encoder, as ONNX.")
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="Seeds everything that is random.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
CuratorName = Annotated[
    str | None,
    typer.Option("--curator", metavar="NAME", help="Record this name for the decisions."),
]
OwnTerms = Annotated[
    bool, typer.Option("--own-terms", help="Leave out terms imported from other ontologies.")
]
Species = Annotated[
    list[str] | None,
    typer.Option("--species", metavar="TAXID", help="Keep only this species' genes. Repeatable."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Write even over a file of your own.")]
NoRerank = Annotated[
    bool,
    typer.Option("--no-rerank", help="Leave the cross-encoder out: quicker, and less often right."),
]

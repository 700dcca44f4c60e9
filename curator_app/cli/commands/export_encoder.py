"""`curator export-encoder`: a Hugging Face encoder as ONNX, for `--encoder DIR`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Literal

import typer


def register(app: typer.Typer) -> None:
    app.command("export-encoder")(export_encoder)


def export_encoder(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A BERT-like model's name or folder.")
    ],
    out: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make.")],
    pooling: Annotated[
        Literal["mean", "cls"], typer.Option(help="How its authors pool the token vectors.")
    ] = "mean",
) -> None:
    """Export a sentence encoder to int8 ONNX, and check it against torch."""
    from curator_app.training.trainers import convert_encoder

    print(json.dumps(convert_encoder(model, out, pooling)))

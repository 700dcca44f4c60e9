"""Which trainer serves which method."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_folder
from curator_app.training.libraries import load_pretrained, require_train_extra
from curator_app.training.request import TrainingRequest

_MODULES = {
    "bm25-bert": "reranker.trainer",
    "combined": "ranker.trainer",
    "encoder": "encoder.trainer",
    "biosyn": "published.biosyn",
    "c-norm": "published.c_norm",
}


def train_method(name: str, request: TrainingRequest) -> dict[str, Any]:
    """Make the folder that `--model` takes, whole or not at all, and return a summary."""
    if name not in _MODULES:
        raise CuratorError(
            f"There is nothing to train for {name!r}. Choose from finder, {', '.join(_MODULES)}; "
            "the other methods learn from --train as they start."
        )
    if name not in ("combined", "encoder"):
        require_train_extra()
    trainer = import_module(f"curator_app.training.{_MODULES[name]}")
    with new_folder(request.out) as folder:
        summary: dict[str, Any] = trainer.train(replace(request, out=folder))
    return summary


def convert_encoder(name: str, out: Path, pooling: Literal["mean", "cls"]) -> dict[str, float]:
    """Make the folder that `--encoder` takes, and return the export's errors."""
    require_train_extra()
    from transformers import AutoModel

    from curator_app.training.export import export_encoder

    with new_folder(out) as folder:
        return export_encoder(*load_pretrained(AutoModel, name), folder, pooling)


def new_folder(out: Path) -> AbstractContextManager[Path]:
    """Where to write a model that appears at `out` whole or not at all."""
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise CuratorError(f"{out} is in use. Give a new or empty folder.")
    out.parent.mkdir(parents=True, exist_ok=True)
    return atomic_folder(out)

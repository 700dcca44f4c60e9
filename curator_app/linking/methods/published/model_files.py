"""The arrays that `curator train` saves for a method: plain .npz, with no pickle in it."""

from __future__ import annotations

import zipfile
from pathlib import Path

import numpy as np

from curator_app.errors import CuratorError, InputError
from curator_app.ontology.strings import Arrays


def save_model(folder: Path, method: str, arrays: Arrays) -> None:
    """Write a trained method's files."""
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / f"{method}.npz", allow_pickle=False, **arrays)


def model_folder(folder: Path | None, method: str) -> Path:
    """The folder given as `--model`, which this method cannot do without."""
    if folder is None:
        raise CuratorError(
            f"{method} needs a model. Make one with `curator train --method {method}`, "
            "and give its folder with --model."
        )
    return folder


def load_model(folder: Path, method: str) -> Arrays:
    """Read what `save_model` wrote."""
    try:
        with (folder / f"{method}.npz").open("rb") as file, np.load(file) as saved:
            return dict(saved)
    except (
        FileNotFoundError,
        NotADirectoryError,
        EOFError,
        ValueError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(
            folder,
            f"holds no whole {method} model. Make one with `curator train --method {method}`.",
        ) from error

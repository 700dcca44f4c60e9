"""Fetching MiniLM, which teaches the shipped encoder, as `models/hub.json` pins it."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import tempfile
from pathlib import Path
from typing import Any

from curator_app.errors import Cancelled, CuratorError
from curator_app.locations import cache_folder, shipped_models
from curator_app.progress import Progress

_TASK = "Downloading the sentence encoder"


class EncoderUnavailable(CuratorError):
    """The encoder is not here and cannot be fetched."""


def fetch_encoder(progress: Progress) -> Path:
    """The encoder's folder, after fetching whatever is missing from it or damaged."""
    pin = _pin()
    folder = _folder(pin)
    folder.mkdir(parents=True, exist_ok=True)
    for name, file in pin["files"].items():
        if not _is_whole(folder / name, file):
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                fetched = _download(pin, file["path"], scratch, progress)
                if not _is_whole(fetched, file):
                    raise _unavailable(pin, f"{file['path']} has the wrong checksum")
                fetched.replace(folder / name)
    return folder


def _pin() -> dict[str, Any]:
    pin: dict[str, Any] = json.loads((shipped_models() / "hub.json").read_bytes())["encoder"]
    return pin


def _folder(pin: dict[str, Any]) -> Path:
    return cache_folder() / "models" / str(pin["repository"]).replace("/", "--")


def _is_whole(path: Path, file: dict[str, str]) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == file["sha256"]


def _download(pin: dict[str, Any], path: str, scratch: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc,type-arg,unused-ignore]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(_TASK, int(self.n), int(self.total or 0))

    progress(_TASK, 0, 0)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it logs every retry
    try:
        return Path(
            hf_hub_download(
                pin["repository"],
                path,
                revision=pin["revision"],
                local_dir=scratch,
                endpoint=os.environ.get("HF_ENDPOINT", pin["hub"]),
                token=False,
                tqdm_class=Reporter,
            )
        )
    except Cancelled:
        raise
    except Exception as error:  # the hub passes on the errors of whichever client it uses
        raise _unavailable(pin, "no connection to huggingface.co") from error


def _unavailable(pin: dict[str, Any], cause: str) -> EncoderUnavailable:
    return EncoderUnavailable(
        f"The sentence encoder {pin['repository']} could not be fetched ({cause}). "
        "Try again, or give another one with --encoder."
    )

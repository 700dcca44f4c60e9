"""Where Curator keeps its cache and its user's data, and where the shipped files lie."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent


def cache_folder() -> Path:
    """Holds only what can be rebuilt or fetched again."""
    return Path(os.environ.get("CURATOR_CACHE") or platformdirs.user_cache_dir("curator", False))


def data_folder() -> Path:
    """Holds settings, backups, downloaded ontologies and the user's copy of the sample."""
    return Path(os.environ.get("CURATOR_DATA") or platformdirs.user_data_dir("curator", False))


def shipped_models() -> Path:
    return _shipped("models")


def shipped_resources() -> Path:
    return _shipped("resources")


def shipped_manual() -> Path:
    return _shipped("docs")


def _shipped(name: str) -> Path:
    # A wheel holds these folders inside the package; a checkout has them beside it.
    packaged = _PACKAGE / name
    return packaged if packaged.is_dir() else _PACKAGE.parent / name

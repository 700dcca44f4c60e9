"""Curator: link the mentions in documents to the concepts of an ontology.

The names in `__all__` are the Python API. Every module below this one is internal.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from curator_app.errors import CuratorError
from curator_app.telemetry import switch_off_telemetry

if TYPE_CHECKING:
    from curator_app.api.linker import Linker, Ontology, load_ontology
    from curator_app.api.project import Project, read_project

__all__ = ["CuratorError", "Linker", "Ontology", "Project", "load_ontology", "read_project"]

# Here, because this runs before any other module of the package, in every process.
switch_off_telemetry()


def __getattr__(name: str) -> object:
    # On demand, because the command and the window must start without numpy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "project" if name in ("Project", "read_project") else "linker"
    return getattr(import_module(f"curator_app.api.{module}"), name)


def __dir__() -> list[str]:
    return __all__

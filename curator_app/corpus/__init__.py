"""Documents and their mentions, and the file formats that hold them."""

from importlib import import_module
from typing import TYPE_CHECKING

from curator_app.corpus.model import Curation, Document, Mention, Relation, Span, Statement, Status

if TYPE_CHECKING:
    from curator_app.corpus.destinations import WouldOverwrite
    from curator_app.corpus.reading import read_documents
    from curator_app.corpus.writing import EXPORT_FORMATS, write_documents

__all__ = [
    "EXPORT_FORMATS",
    "Curation",
    "Document",
    "Mention",
    "Relation",
    "Span",
    "Statement",
    "Status",
    "WouldOverwrite",
    "read_documents",
    "write_documents",
]

_MODULES = {
    "EXPORT_FORMATS": "writing",
    "WouldOverwrite": "destinations",
    "read_documents": "reading",
    "write_documents": "writing",
}


def __getattr__(name: str) -> object:
    # On demand, because opening a project needs the model but none of the formats.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

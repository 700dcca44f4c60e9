"""Documents and their mentions, and the file formats that hold them."""

from curator_app.corpus.destinations import WouldOverwrite
from curator_app.corpus.model import Curation, Document, Mention, Span, Status
from curator_app.corpus.reading import read_documents
from curator_app.corpus.writing import EXPORT_FORMATS, write_documents

__all__ = [
    "EXPORT_FORMATS",
    "Curation",
    "Document",
    "Mention",
    "Span",
    "Status",
    "WouldOverwrite",
    "read_documents",
    "write_documents",
]

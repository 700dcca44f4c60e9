"""A project's documents and decisions in other formats, from the project file alone."""

from curator_app.project.exchange.exporting.documents import exported_documents
from curator_app.project.exchange.exporting.formats import PROJECT_FORMATS, export_project
from curator_app.project.exchange.exporting.request import Exported

__all__ = ["PROJECT_FORMATS", "Exported", "export_project", "exported_documents"]

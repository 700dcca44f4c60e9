"""From a file, folder or archive to a draft, through the reader of each file's format."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from curator_app.errors import InputError
from curator_app.files.sources import open_sources
from curator_app.ontology import readers
from curator_app.ontology.draft import Draft
from curator_app.ontology.readers import taxdump
from curator_app.ontology.readers.recognition import format_of
from curator_app.progress import Progress


def read_draft(path: Path, progress: Progress) -> Draft:
    draft = Draft()
    with open_sources(path) as sources:
        dump = {source.path.name.lower(): source for source in sources}
        if dump.keys() & taxdump.FILES:
            taxdump.read(dump, draft, progress)
            return draft
        for source in sources:
            name = format_of(source)
            if name is None:
                raise InputError(source.name, "this is not an ontology.")
            draft.file = source.name
            import_module(f"{readers.__name__}.{name}").read(source, draft, progress)
    return draft

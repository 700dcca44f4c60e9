"""brat: NAME.txt with NAME.ann."""

from __future__ import annotations

from functools import partial

from curator_app.corpus.formats.standoff import reader, writer
from curator_app.corpus.inputs import Inputs
from curator_app.files.sources import Source


def _spell_link(entity: str, concept: str, label: str, resource: str) -> str:
    if resource == "NCBI_Taxonomy" and ":" not in concept:
        concept = f"Taxonomy:{concept}"
    elif ":" not in concept or concept.startswith(f"{reader.BARE_ID_DATABASE}:"):
        concept = f"{reader.BARE_ID_DATABASE}:{concept}"
    return f"Reference {entity} {concept}\t{label}"


DIALECT = reader.StandoffDialect(
    "brat", ".ann", ".ann", "A", _spell_link, "Taxonomy:", splits_at_line_breaks=True
)


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return reader.belongs_to(DIALECT, source, inputs)


read = partial(reader.read, DIALECT)
write = partial(writer.write, DIALECT)

"""BioNLP-ST: NAME.txt, the entities in NAME.a1, and the answers in NAME.a2."""

from __future__ import annotations

import re
from functools import partial

from curator_app.corpus.formats.standoff import reader, writer
from curator_app.corpus.inputs import Inputs
from curator_app.files.sources import Source

_RESOURCES = {"OBT": "OntoBiotope", "NCBITaxon": "NCBI_Taxonomy", "Taxonomy": "NCBI_Taxonomy"}


def _spell_link(entity: str, concept: str, label: str, resource: str) -> str:
    if resource in ("", "Reference"):
        prefix = match[1] if (match := re.match(r"(\w+):", concept)) else reader.BARE_ID_DATABASE
        resource = _RESOURCES.get(prefix, prefix)
    return f"{resource} Annotation:{entity} Referent:{concept}"


DIALECT = reader.StandoffDialect("BioNLP-ST", ".a1", ".a2", "M", _spell_link, "")


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return reader.belongs_to(DIALECT, source, inputs)


read = partial(reader.read, DIALECT)
write = partial(writer.write, DIALECT)

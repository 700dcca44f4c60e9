"""Tasks as JSON: one, a list of them, or one a line. Each record shows which tool wrote it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curator_app.corpus.formats.tasks import label_studio, pubannotation, span_lists
from curator_app.corpus.formats.tasks.task import LabelledText, TaskFile, documents_of_tasks
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document
from curator_app.files.json_values import read_json_values
from curator_app.files.sources import Source

_START = re.compile(r'[\s\[]*\{\s*"')
_FIELD = re.compile(r'"text"\s*:\s*"|"(denotations|result|label|labels|predictions)"\s*:\s*\[')


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return bool(_START.match(head) and _FIELD.search(head))


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    file = TaskFile(source, inputs.notices)
    texts: list[LabelledText] = []
    for line, value in read_json_values(source):
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            file.move_to(line, number if isinstance(value, list) else None)
            if not isinstance(record, dict):
                file.set_aside("a record", "it is not an object")
            elif pubannotation.is_task(record):
                texts += pubannotation.read_record(record, file)
            elif label_studio.is_task(record):
                texts += label_studio.read_record(record, file)
            else:
                texts += span_lists.read_record(record, file)
    return documents_of_tasks(texts, file, inputs)

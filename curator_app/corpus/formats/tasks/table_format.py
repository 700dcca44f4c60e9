"""Tasks as a table, like Label Studio's: a row for each text, with its spans in one cell."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

from curator_app.corpus.formats.tasks import label_studio, span_lists
from curator_app.corpus.formats.tasks.task import LabelledText, TaskFile, documents_of_tasks
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document
from curator_app.files.sources import Source, is_workbook
from curator_app.files.tables import Row, header_fields, read_table
from curator_app.files.workbooks import first_rows

_FIELDS = ("id", "text", "label", "pmid", "annotator", "annotation_id", "lead_time")
_COLUMNS = {name: (name,) for name in (*_FIELDS, "mention", "start")}
_SPANS = re.compile(
    r"""\[\s*(\{\s*["']+(start|end|text|labels?|id)\w*["']+\s*:|[\[(]\d+, ?\d+, ?["'])"""
)


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    if is_workbook(source):
        grids = first_rows(source).values()
        head = "\n".join(cell for grid in grids for _, cells in grid for cell in cells)
    elif "\0" in head.partition("\n")[0] or head.lstrip().startswith(("[", "{", "<")):
        return False
    has_regions = bool(_SPANS.search(head))
    if not has_regions and "lead_time" not in head:
        return False
    fields = header_fields(source, _COLUMNS)
    if fields & {"mention", "start"}:  # a sheet of mentions, whose other cells may hold anything
        return False
    return bool(fields) if has_regions else fields >= {"annotation_id", "lead_time"}


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    file = TaskFile(source, inputs.notices)
    texts: list[LabelledText] = []
    for row in read_table(source, _COLUMNS, notices=inputs.notices):
        file.move_to(row.line)
        record = _record(row, file)
        tool = label_studio if label_studio.is_task(record) else span_lists
        texts += tool.read_record(record, file)
    return documents_of_tasks(texts, file, inputs)


def _record(row: Row, file: TaskFile) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for name, cell in (
        row.others(_FIELDS) | {name: row.raw(name) for name in _FIELDS if name in row}
    ).items():
        try:
            record[name] = _parsed(cell.strip()) if _SPANS.match(cell.strip()) else cell
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            file.set_aside(f"the spans under {name}", "they are not valid JSON")
    return record


def _parsed(cell: str) -> object:
    """pandas writes a list as Python spells it."""
    try:
        return json.loads(cell, strict=False)
    except ValueError:
        return json.loads(json.dumps(ast.literal_eval(cell)))

"""Label Studio's tasks: in full, or cut down to a row as in its JSON-MIN and its tables."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from curator_app.corpus.formats.tasks.task import LabelledText, Record, TaskFile, names_in, objects
from curator_app.corpus.identifiers import looks_like_an_id, split_ids
from curator_app.corpus.spans.raw_mentions import RawMention, offset
from curator_app.files.json_values import as_text

_ABOUT_THE_TASK = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_ADDRESS = re.compile(r"(\w+://|/data/)\S+")
_REMARKS = ("text", "choices", "taxonomy")

Region = tuple[str, Record]
"""The name of the text that it lies in, if known, and its `value`."""


def is_task(record: Record) -> bool:
    """Whether this is a full task, or a row that has Label Studio's own fields."""
    return (
        isinstance(record.get("data"), dict)
        or "annotation_id" in record
        or any("labels" in member for value in record.values() for member in objects(value))
    )


def read_record(record: Record, file: TaskFile) -> list[LabelledText]:
    """The task's text, and any further field of its data in which something is marked."""
    is_full = isinstance(record.get("data"), dict)
    regions = _full_regions(record, file) if is_full else _row_regions(record)
    fields = {
        name: value
        for name, value in (record["data"] if is_full else record).items()
        if isinstance(value, str) and value.strip() and name not in _ABOUT_THE_TASK
    }
    main = max(fields, key=lambda name: (name.lower() == "text", len(fields[name])), default="")
    if not main or _ADDRESS.fullmatch(fields[main]):
        file.set_aside("a task", "it has no text, or only the address of one")
        return []
    places: dict[tuple[str, int, int], list[Record]] = {}
    for target, value in regions:
        if "startOffset" in value:
            file.set_aside("a mention", "it is marked in HTML or a dialogue, not in plain text")
        elif span := file.span(value.get("start"), value.get("end"), _quote(value)):
            name = _field_of(value, [target, main, *fields], fields)
            places.setdefault((name, *span), []).append(value)
    mentions: dict[str, list[RawMention]] = {main: []}
    for (name, start, end), values in places.items():
        mentions.setdefault(name, []).extend(_mentions((start, end), values, file))
    id, paper = names_in(record)
    return [
        LabelledText(fields[name], marked, id, paper)
        if name == main
        else LabelledText(fields[name], marked, id and f"{id}-{name}")
        for name, marked in mentions.items()
    ]


def _full_regions(task: Record, file: TaskFile) -> list[Region]:
    annotations = objects(task.get("annotations") or task.get("completions"))
    done = [
        annotation
        for annotation in annotations
        if not (annotation.get("was_cancelled") or annotation.get("skipped"))
    ]
    chosen = [annotation for annotation in done if annotation.get("ground_truth")] or done
    unused = [*annotations, *objects(task.get("drafts"))]
    if not annotations and (chosen := objects(task.get("predictions"))):
        file.count("took a model's predictions in tasks that nobody has annotated")
    file.count("joined the spans of several annotators in tasks", len(chosen) > 1)
    file.count(
        "left out annotations that are drafts, were skipped or are not the ground truth",
        sum(bool(annotation.get("result")) for annotation in unused if annotation not in chosen),
    )
    results = [result for annotation in chosen for result in objects(annotation.get("result"))]
    file.count("left out relations", sum(result.get("type") == "relation" for result in results))
    return [
        (as_text(result.get("to_name")), result["value"])
        for result in results
        if isinstance(result.get("value"), dict) and _is_region(result["value"])
    ]


def _row_regions(row: Record) -> list[Region]:
    return [
        ("", region) for value in row.values() for region in objects(value) if _is_region(region)
    ]


def _is_region(value: Record) -> bool:
    return not value.keys().isdisjoint(("start", "end", "labels"))


def _quote(value: Record) -> str:
    """Label Studio quotes a line break as a backslash and an n."""
    quote = value.get("text")
    return quote.replace("\\n", "\n") if isinstance(quote, str) else ""


def _field_of(value: Record, names: Sequence[str], fields: Mapping[str, str]) -> str:
    """A tag need not be named like its field, so the quote decides where it can."""
    known = [name for name in names if name in fields]
    quote, start = _quote(value), offset(value.get("start"))
    return next((name for name in known if fields[name].startswith(quote, start)), known[0])


def _mentions(span: tuple[int, int], values: Sequence[Record], file: TaskFile) -> list[RawMention]:
    """A text box or a choice on a region repeats its offsets, and may hold its concept."""
    labels = [label for value in values for label in as_text(value.get("labels")).split("|")]
    remarks = (value.get(key) for value in values for key in _REMARKS)
    typed = (
        id for remark in remarks if isinstance(remark, list) for id in split_ids(as_text(remark))
    )
    quote = next(filter(None, map(_quote, values)), "")
    ids = list(filter(looks_like_an_id, typed))
    return file.mentions([span], quote, list(filter(None, labels)), ids)

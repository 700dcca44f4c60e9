"""A training plan: a TOML file that lists several ontologies, each with what to learn from it."""

from __future__ import annotations

import csv
import io
import os
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from curator_app.corpus.model import Document, Mention
from curator_app.errors import InputError
from curator_app.files.text import decode
from curator_app.linking.examples import resolve_concepts
from curator_app.ontology import Ontology
from curator_app.training.request import TrainingRequest


@dataclass(frozen=True)
class PlannedSource:
    """One `[[source]]` of a plan."""

    ontology: Path
    root: str | None = None
    prefix: str = ""
    """Keep only the concepts whose id starts with this."""
    train: tuple[Path, ...] = ()
    types: tuple[str, ...] = ()
    synonyms: int = 0
    own_terms: bool = False
    field: str = ""
    """Sources of one field are left out together when the ranker is calibrated."""
    values: tuple[Path, ...] = ()
    """Tables of values with their answers, as `read_values` takes them."""


_KINDS = {
    "ontology": str,
    "root": str,
    "prefix": str,
    "train": list,
    "types": list,
    "synonyms": int,
    "own_terms": bool,
    "field": str,
    "values": list,
}

_OPTIONS = {
    "base": str,
    "epochs": int,
    "learning_rate": float,
    "batch_size": int,
    "layers": int,
    "hold_out": bool,
}


def read_plan(path: Path) -> list[PlannedSource]:
    """Paths are relative to the plan, and may hold environment variables."""
    tables = _read_toml(path).get("source")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(path, "lists no sources. Start each with a line `[[source]]`.")

    def located(name: object) -> Path:
        return path.parent / os.path.expandvars(str(name))

    sources = []
    for number, table in enumerate(tables, 1):
        for key in dict.fromkeys(["ontology", *table]):
            if key not in _KINDS or not isinstance(table.get(key), _KINDS[key]):
                kinds = ", ".join(f"{name} ({kind.__name__})" for name, kind in _KINDS.items())
                raise InputError(
                    path, f"source {number} has a missing or bad `{key}`. Use {kinds}."
                )
        table["ontology"] = located(table["ontology"])
        for key in ("train", "values"):
            table[key] = tuple(map(located, table.get(key, ())))
        table["types"] = tuple(map(str, table.get("types", ())))
        sources.append(PlannedSource(**table))
    return sources


def with_planned_options(request: TrainingRequest, path: Path) -> TrainingRequest:
    """The request, with the options at the top of the plan for those that it leaves open."""
    options = {key: value for key, value in _read_toml(path).items() if key != "source"}
    for key, value in options.items():
        too_small = isinstance(value, int | float) and not isinstance(value, bool) and value <= 0
        if too_small or type(value) is not _OPTIONS.get(key):
            kinds = ", ".join(f"{name} ({kind.__name__})" for name, kind in _OPTIONS.items())
            raise InputError(path, f"has a bad `{key}` above its sources. Use {kinds}.")
    return replace(request, **{key: getattr(request, key) or options[key] for key in options})


def read_values(path: Path, ontology: Ontology) -> list[Document]:
    """A document for each row of a TSV file. Any of a value's answers, joined by `|`, is right."""
    rows = csv.DictReader(io.StringIO(decode(path.read_bytes())), delimiter="\t", restval="")
    if not {"value", "answers"} <= set(rows.fieldnames or ()):
        raise InputError(path, "needs the columns `value` and `answers`, with a tab between them.")
    documents = []
    for number, row in enumerate(rows):
        if (text := row["value"]) and row["answers"]:
            mention = Mention(((0, len(text)),), text, "", tuple(row["answers"].split("|")))
            documents.append(Document(str(number), text, (mention,)))
    return resolve_concepts(documents, ontology)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, f"is not TOML: {error}.") from error

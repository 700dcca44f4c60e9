"""The columns and ontologies of earlier projects, which a new one is offered."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.gui.preferences import Preferences
from curator_app.project.exchange.project_setup import OntologyChoice
from curator_app.project.exchange.type_setup import TypeSetup

COLUMNS, ONTOLOGIES = "used columns", "used ontologies"
MOST_KEPT = 60


def used_columns() -> list[ColumnChoice]:
    return [ColumnChoice(*choice) for choices in _read(COLUMNS).values() for choice in choices]


def used_ontologies() -> dict[str, OntologyChoice]:
    """By the type's name in lower case. One whose file has gone is left out."""
    lists = {
        type: [
            OntologyChoice(Path(path), root, tuple(ranks), own) for path, root, ranks, own in its
        ]
        for type, its in _read(ONTOLOGIES).items()
    }
    present = {type: its for type, its in lists.items() if all(each.path.exists() for each in its)}
    return {type: first for type, its in present.items() if (first := OntologyChoice.first_of(its))}


def note_use(columns: Sequence[ColumnChoice], setups: Sequence[TypeSetup]) -> None:
    _add(COLUMNS, {c.name.casefold(): [o for o in columns if o.name == c.name] for c in columns})
    _add(
        ONTOLOGIES,
        {
            setup.name.casefold(): [
                (str(each.path.resolve()), each.root, each.ranks, each.own_terms)
                for each in setup.ontology.listed
            ]
            for setup in setups
            if setup.name and setup.ontology
        },
    )


def _read(name: str) -> dict[str, list[Any]]:
    """The latest first. Each entry is a list of records with four fields."""
    try:
        kept = json.loads(Preferences().text(name, "{}"))
        return {key: its for key, its in kept.items() if all(len(each) == 4 for each in its)}
    except (ValueError, TypeError, AttributeError):
        return {}


def _add(name: str, latest: dict[str, list[Any]]) -> None:
    earlier = [(key, its) for key, its in _read(name).items() if key not in latest]
    Preferences().set(name, json.dumps(dict([*latest.items(), *earlier][:MOST_KEPT])))

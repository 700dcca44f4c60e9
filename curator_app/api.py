"""The Python API. It takes paths and strings, and gives the plain values of the JSON lines."""

from __future__ import annotations

import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from curator_app import ontology as indexes
from curator_app.corpus.model import Document, Mention
from curator_app.errors import CuratorError
from curator_app.linking.link import json_lines
from curator_app.linking.method import Context, Ranking, Settings
from curator_app.linking.methods import DEFAULT_METHOD, create_method
from curator_app.linking.sheet_values import SheetValues, value_document
from curator_app.notices import Notices
from curator_app.progress import silent
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.inputs import read_inputs
from curator_app.project.storage.store import Store

PathName = str | os.PathLike[str]
Line = dict[str, Any]


class Ontology:
    """What `load_ontology` returns."""

    def __init__(self, index: indexes.Ontology) -> None:
        self._index = index

    def __len__(self) -> int:
        return len(self._index)

    def __repr__(self) -> str:
        return repr(self._index)

    def concept(self, concept_id: str) -> dict[str, Any]:
        """`id`, `label`, `synonyms`, `definition`, `parents` and `rank`, by any spelling of id."""
        return asdict(self._index.concept(concept_id))

    def search(self, query: str, limit: int = 20) -> list[dict[str, str]]:
        """The `id`, `label` and `matched` name of concepts that fit a name or id, best first."""
        hits = self._index.search(query, limit)
        return [{"id": hit.id, "label": hit.label, "matched": hit.matched} for hit in hits]


def load_ontology(path: PathName, *, root: str | None = None, own_terms: bool = False) -> Ontology:
    """Open an ontology in any format that Curator reads, or only the branch under `root`.

    `own_terms` leaves out the terms that it imports from other ontologies.
    """
    with _warning() as notices:
        return Ontology(
            indexes.open_ontology(Path(path), root, own_terms=own_terms, notices=notices)
        )


class Linker:
    """A method for one ontology, which has learned from the labelled files or projects in `train`.

    `types` selects mentions, in `train` and in the files that are linked.
    """

    def __init__(
        self,
        ontology: Ontology,
        *,
        train: PathName | Iterable[PathName] = (),
        types: str | Iterable[str] = (),
        method: str = DEFAULT_METHOD,
        model: PathName | None = None,
    ) -> None:
        self._index = ontology._index
        self._types = [types] if isinstance(types, str) else list(types)
        with _warning() as notices:
            settings = Settings(model=None if model is None else Path(model))
            made = create_method(method, self._index, settings, Context(notices=notices))
            self._method = SheetValues(made)
            self._method.learn(self._read(train, notices))

    def link(self, mention: str, *, context: str = "", k: int = 10) -> Line:
        """Proposals for one mention. `context` is a text that holds it."""
        text = context or mention
        start = text.find(mention)
        if start < 0 or not mention.strip():
            raise CuratorError(f"The mention {mention!r} is blank, or is not in its context.")
        marked = Mention(((start, start + len(mention)),), mention, "")
        return next(json_lines(self._method, [Document("", text, (marked,))], k))

    def link_values(self, values: Iterable[object], *, k: int = 5) -> list[Line]:
        """A record for each value, in their order, which `pandas.DataFrame` takes as it is.

        Each has `value`, `id`, `label`, `confidence` and `proposals`. Equal values are ranked once.
        """
        listed = [values] if isinstance(values, str) else list(values)
        texts = list(map(_cell_text, listed))
        distinct = [text for text in dict.fromkeys(texts) if text]
        type = next(iter(self._types), "")
        rankings = self._method.rank_all((value_document(type, text) for text in distinct), k)
        by_text = {text: ranking for text, (ranking,) in zip(distinct, rankings, strict=True)}
        return [
            self._record(value, by_text.get(text, Ranking()))
            for value, text in zip(listed, texts, strict=True)
        ]

    def link_files(self, paths: PathName | Iterable[PathName], *, k: int = 10) -> list[Line]:
        """Proposals for each mention in the files, folders or archives."""
        with _warning() as notices:
            return list(json_lines(self._method, self._read(paths, notices), k))

    def _record(self, value: object, ranking: Ranking) -> Line:
        return {
            "value": value,
            "id": "|".join(ranking.predicted) or None,
            "label": "|".join(map(self._index.label, ranking.predicted)) or None,
            "confidence": ranking.confidence,
            "proposals": [dict(vars(proposal)) for proposal in ranking.proposals],
        }

    def _read(self, paths: PathName | Iterable[PathName], notices: Notices) -> list[Document]:
        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        return read_inputs(list(map(Path, listed)), self._types, self._index, silent, notices)


def read_project(path: PathName) -> list[Line]:
    """Every mention of a project, with its `status` and `concepts`. The window may have it open."""
    with Store.read(Path(path)) as project, tempfile.TemporaryDirectory() as scratch:
        lines = Path(scratch, "mentions.jsonl")
        export_project(project, lines, "jsonl", everything=True)
        return list(map(json.loads, lines.read_bytes().splitlines()))


def _cell_text(value: object) -> str:
    """Empty for None, NaN and pandas's NA, by which a table says that a cell is blank."""
    text = str(value).strip()
    return "" if not isinstance(value, str) and text in ("None", "nan", "<NA>", "NaT") else text


@contextmanager
def _warning() -> Iterator[Notices]:
    notices = Notices()
    yield notices
    for notice in notices.items:
        warnings.warn(str(notice), stacklevel=4)

"""Linking from a script, with no project."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from curator_app import ontology as indexes
from curator_app.api.arguments import (
    Columns,
    Names,
    PathName,
    Paths,
    Split,
    cell_text,
    column_choices,
    listed_names,
    listed_paths,
    path_or_none,
)
from curator_app.api.warning import warning_of
from curator_app.corpus.model import Document, Mention
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.errors import CuratorError
from curator_app.linking.link import json_lines, link_documents
from curator_app.linking.method import Context, Ranking, Settings
from curator_app.linking.methods import DEFAULT_METHOD
from curator_app.linking.sheet_values import value_document
from curator_app.notices import Notices
from curator_app.ontology.organisms import species_root
from curator_app.progress import silent
from curator_app.project.exchange.inputs import field_types, read_inputs
from curator_app.project.exchange.records import Record
from curator_app.project.proposals.preferring import (
    method_by_type,
    method_over,
    ontology_with,
    with_primary_ids,
)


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


def load_ontology(
    path: PathName, *, root: str | None = None, own_terms: bool = False, species: Names = ()
) -> Ontology:
    """Open an ontology in any format that Curator reads, or only the branch under `root`.

    `own_terms` leaves out the terms that it imports from other ontologies.
    `species` keeps only the genes of those taxa.
    """
    root = species_root(listed_names(species), root)
    with warning_of() as notices:
        return Ontology(
            indexes.open_ontology(Path(path), root, own_terms=own_terms, notices=notices)
        )


class Linker:
    """A method that has learned from the labelled files or projects in `train`.

    `ontology` may be a list, in order of preference.
    `types` selects mentions, in `train` and in the files that are linked.
    """

    def __init__(
        self,
        ontology: Ontology | Iterable[Ontology],
        *,
        train: Paths = (),
        types: Names = (),
        method: str = DEFAULT_METHOD,
        model: PathName | None = None,
        rerank: bool = True,
    ) -> None:
        listed = list(ontology) if isinstance(ontology, Iterable) else [ontology]
        if not all(isinstance(given, Ontology) for given in listed):
            raise CuratorError("A Linker takes what `load_ontology` returns, or a list of those.")
        self._indexes = [given._index for given in listed]
        self._types, self._name = listed_names(types), method
        with warning_of() as notices:
            settings = Settings(model=path_or_none(model), rerank=rerank)
            self._method = method_over(self._indexes, method, settings, Context(notices=notices))
            self._examples = self._read(train, notices)
            self._method.learn(self._examples)

    def link(self, mention: str, *, context: str = "", k: int = 10) -> Record:
        """Proposals for one mention. `context` is a text that holds it."""
        text = context or mention
        start = text.find(mention)
        if start < 0 or not mention.strip():
            raise CuratorError(f"The mention {mention!r} is blank, or is not in its context.")
        marked = Mention(((start, start + len(mention)),), mention, "")
        return next(json_lines(self._method, [Document("", text, (marked,))], k))

    def link_values(self, values: Iterable[object], *, k: int = 5) -> list[Record]:
        """A record for each value, in their order, which `pandas.DataFrame` takes as it is.

        Each has `value`, `id`, `label`, `confidence` and `proposals`. Equal values are ranked once.
        """
        listed = [values] if isinstance(values, str) else list(values)
        texts = list(map(cell_text, listed))
        distinct = [text for text in dict.fromkeys(texts) if text]
        type = next(iter(self._types), "")
        rankings = self._method.rank_all((value_document(type, text) for text in distinct), k)
        by_text = {text: ranking for text, (ranking,) in zip(distinct, rankings, strict=True)}
        return [
            self._record(value, by_text.get(text, Ranking()))
            for value, text in zip(listed, texts, strict=True)
        ]

    def link_files(
        self, paths: Paths, *, k: int = 10, columns: Columns = (), split: Split = ""
    ) -> list[Record]:
        """Proposals for each mention in the files, folders or archives, or in sheets' `columns`.

        If a column has several types, they take the ontologies in turn.
        """
        with warning_of() as notices:
            chosen, own = column_choices(columns, split), self._method
            documents = self._read(paths, notices, chosen)
            if types := field_types(documents, chosen):
                context = Context(notices=notices)
                by_type = method_by_type(self._indexes, types, self._name, own.settings, context)
                return list(link_documents(by_type, documents, self._examples, k))
            return list(json_lines(self._method, documents, k))

    def _record(self, value: object, ranking: Ranking) -> Record:
        labels = (ontology_with(self._indexes, id).label(id) for id in ranking.predicted)
        return {
            "value": value,
            "id": "|".join(ranking.predicted) or None,
            "label": "|".join(labels) or None,
            "confidence": ranking.confidence,
            "proposals": [dict(vars(proposal)) for proposal in ranking.proposals],
        }

    def _read(
        self, paths: Paths, notices: Notices, columns: Sequence[ColumnChoice] = ()
    ) -> list[Document]:
        documents = read_inputs(listed_paths(paths), self._types, None, silent, notices, columns)
        return with_primary_ids(documents, self._indexes)

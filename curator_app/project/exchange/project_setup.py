"""Setting up a project in one go: its documents, and an ontology for each mention type."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from curator_app.corpus.model import Document
from curator_app.finding.finder import FinderSettings, class_named
from curator_app.notices import Notices
from curator_app.ontology import Ontology, open_ontology
from curator_app.progress import Progress, silent
from curator_app.project.decisions.mention_types import mention_types
from curator_app.project.exchange.importing import IdsAre, import_documents
from curator_app.project.ontologies.bindings import (
    Binding,
    OntologyList,
    bindings_for,
    list_bindings,
)
from curator_app.project.ontologies.releases import OntologyAdded, set_ontologies
from curator_app.project.storage.searches import set_searches
from curator_app.project.storage.store import Store

IDS_SAMPLED = 50
EVERY_TYPE = ""
"""Stands in for the types of a project that has no mentions yet."""
_HOST_COLUMN = re.compile(r"(specific|lab)?hosts?((common|scientific)?name)?")


@dataclass(frozen=True)
class OntologyChoice:
    """An ontology's file, and which part of it to use."""

    path: Path
    root: str | None = None
    ranks: tuple[str, ...] = ()
    own_terms: bool = False
    fallbacks: tuple[OntologyChoice, ...] = ()
    """The ontologies to fall back on, in order. They have no fallbacks of their own."""

    @classmethod
    def first_of(cls, listed: Sequence[OntologyChoice]) -> OntologyChoice | None:
        """The first, falling back on the others."""
        return replace(listed[0], fallbacks=tuple(listed[1:])) if listed else None

    @property
    def listed(self) -> list[OntologyChoice]:
        """Itself alone, and then its fallbacks."""
        return [replace(self, fallbacks=()), *self.fallbacks]

    def with_release(self, old: Path, new: Path) -> OntologyChoice:
        """The same list, with one file in the place of another."""
        fallbacks = tuple(fallback.with_release(old, new) for fallback in self.fallbacks)
        return replace(self, path=new if self.path == old else self.path, fallbacks=fallbacks)


OntologyChoices = Mapping[str, OntologyChoice | None]


def assignments_of(project: Store) -> dict[str, OntologyChoice | None]:
    """The ontologies of each type, as `assign` takes them."""
    bindings = list_bindings(project)
    types = [mention_type.name for mention_type in mention_types(project)] or [EVERY_TYPE]
    return {
        type: OntologyChoice.first_of(
            [
                OntologyChoice(b.path, b.root, b.ranks, b.own_terms)
                for b in bindings_for(bindings, type)
            ]
        )
        for type in types
    }


def sample_ids(documents: Sequence[Document]) -> dict[str, list[str]]:
    """For each mention type, some of the concept ids that the files give it."""
    found: dict[str, list[str]] = {}
    for mention in (mention for document in documents for mention in document.mentions):
        if len(ids := found.setdefault(mention.type, [])) < IDS_SAMPLED:
            ids += mention.concepts
    return found


def likely_types(
    ontology: Ontology, types: Sequence[str], ids: Mapping[str, Sequence[str]]
) -> list[str]:
    """Those of `types` whose ids are mostly this ontology's.

    Where no id tells, a taxonomy suits the types that are called species or host, and any other
    ontology the rest. Of the types that have no mention yet, only the first is taken.
    """
    known = [
        type
        for type in types
        if (sample := ids.get(type)) and 2 * sum(id in ontology for id in sample) > len(sample)
    ]
    is_taxonomy = len(ontology.rank_names) > 1
    alike = [type for type in types if _names_organisms(type) == is_taxonomy] or types
    return known or [type for type in alike if type in ids] or list(alike[:1])


def _names_organisms(type: str) -> bool:
    letters = "".join(filter(str.isalpha, type.lower()))
    return class_named(type) == "species" or bool(_HOST_COLUMN.fullmatch(letters))


def open_choices(
    wanted: OntologyChoices, *, notices: Notices | None = None, progress: Progress = silent
) -> dict[OntologyChoice, Ontology]:
    """The slow part of `assign`, for a caller to do before its transaction."""
    choices = dict.fromkeys(
        assignment for first in wanted.values() if first for assignment in first.listed
    )
    return {
        assignment: open_ontology(
            assignment.path,
            assignment.root,
            own_terms=assignment.own_terms,
            notices=notices,
            progress=progress,
        )
        for assignment in choices
    }


def assign(
    project: Store,
    wanted: OntologyChoices,
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[OntologyAdded]:
    """Make these all the project's ontologies. Types with the same choice learn together."""
    types_of: dict[OntologyChoice, list[str]] = {}
    for type, choice in wanted.items():
        if choice is not None:
            types_of.setdefault(choice, []).extend([] if type == EVERY_TYPE else [type])
    opened = open_choices(wanted, notices=notices, progress=progress)
    lists = [
        OntologyList(
            types,
            [
                (opened[assignment], assignment.path, assignment.ranks)
                for assignment in choice.listed
            ],
        )
        for choice, types in types_of.items()
    ]
    return set_ontologies(project, lists, notices)


def create_project(
    path: Path,
    documents: Sequence[Document],
    inputs: Sequence[Path],
    ids_are: IdsAre,
    ontologies: OntologyChoices,
    *,
    searches: Mapping[str, FinderSettings] | None = None,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Make a whole project or none, and say in sentences what it holds."""
    project = Store.create(path)
    try:
        with project:
            added = assign(project, ontologies, notices=notices, progress=progress)
            set_searches(project, searches or {})
            imported = import_documents(
                project,
                documents,
                ids_are,
                inputs=inputs,
                undoable=False,
                notices=notices,
                progress=progress,
            )
    except BaseException:
        path.unlink()
        raise
    sentences = [str(imported), *(_served(addition.binding) for addition in added)]
    if searches:
        sentences.append(
            f"Curator is now looking for: {', '.join(searches)}. You can start at once."
        )
    return sentences


def _served(binding: Binding) -> str:
    branch = f", the branch {binding.root}" if binding.root else ""
    ranks = f", only {', '.join(binding.ranks)}" if binding.ranks else ""
    return f"{', '.join(binding.types) or 'Every type'}: {binding.name}{branch}{ranks}."


def index_ontology(
    path: Path,
    root: str | None = None,
    *,
    own_terms: bool = False,
    notices: Notices,
    progress: Progress = silent,
) -> None:
    """Fill the cache from another process, so that the window's own opening takes no time."""
    ontology = open_ontology(path, root, own_terms=own_terms, notices=notices, progress=progress)
    ontology.prepare_search(progress)

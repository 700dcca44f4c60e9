"""Setting up a project in one go: its documents, and an ontology for each mention type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
    binding_for,
    bindings_for,
    list_bindings,
    remove_binding,
)
from curator_app.project.ontologies.releases import OntologyAdded, add_ontology
from curator_app.project.storage.searches import set_searches
from curator_app.project.storage.store import Project

IDS_SAMPLED = 50
EVERY_TYPE = ""
"""Stands in for the types of a project that has no mentions yet."""


@dataclass(frozen=True)
class OntologyChoice:
    """An ontology's file, and which part of it to use."""

    path: Path
    root: str | None = None
    ranks: tuple[str, ...] = ()
    own_terms: bool = False


OntologyChoices = Mapping[str, OntologyChoice | None]


def assignments_of(project: Project) -> dict[str, OntologyChoice | None]:
    """The preferred ontology of each type, as `assign` takes them."""
    bindings = list_bindings(project)
    types = [each.name for each in mention_types(project)] or [EVERY_TYPE]
    served = {type: binding_for(bindings, type) for type in types}
    return {
        type: OntologyChoice(each.path, each.root, each.ranks, each.own_terms) if each else None
        for type, each in served.items()
    }


def sample_ids(documents: Sequence[Document]) -> dict[str, list[str]]:
    """For each mention type, some of the concept ids that the files give it."""
    found: dict[str, list[str]] = {}
    for mention in (each for document in documents for each in document.mentions):
        if len(ids := found.setdefault(mention.type, [])) < IDS_SAMPLED:
            ids += mention.concepts
    return found


def likely_types(
    ontology: Ontology, types: Sequence[str], ids: Mapping[str, Sequence[str]]
) -> list[str]:
    """Those of `types` whose ids are mostly this ontology's.

    Where no id tells, a taxonomy suits the types that are called species, and any other ontology
    the rest. Of the types that have no mention yet, only the first is taken.
    """
    known = [
        type
        for type in types
        if (sample := ids.get(type)) and 2 * sum(id in ontology for id in sample) > len(sample)
    ]
    is_taxonomy = len(ontology.rank_names) > 1
    alike = [type for type in types if (class_named(type) == "species") == is_taxonomy] or types
    return known or [type for type in alike if type in ids] or list(alike[:1])


def open_choices(
    wanted: OntologyChoices, *, notices: Notices | None = None, progress: Progress = silent
) -> None:
    """The slow part of `assign`, for a caller to do before its transaction."""
    for choice in dict.fromkeys(each for each in wanted.values() if each):
        open_ontology(
            choice.path, choice.root, own_terms=choice.own_terms, notices=notices, progress=progress
        )


def assign(
    project: Project,
    wanted: OntologyChoices,
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[OntologyAdded]:
    """Make these the project's preferred ontologies. Types with the same choice learn together.

    Any other is removed, unless it is a fallback for a type that still has an ontology.
    """
    types_of: dict[OntologyChoice, list[str]] = {}
    for type, choice in wanted.items():
        if choice is not None:
            types_of.setdefault(choice, []).extend([] if type == EVERY_TYPE else [type])
    open_choices(wanted, notices=notices, progress=progress)
    with project.transaction():
        added = [
            add_ontology(
                project,
                choice.path,
                choice.root,
                types,
                choice.ranks,
                own_terms=choice.own_terms,
                notices=notices,
            )
            for choice, types in types_of.items()
        ]
        bindings = list_bindings(project)
        kept = {each.binding.id for each in added}
        for type in (type for type, choice in wanted.items() if choice is not None):
            kept.update(each.id for each in bindings_for(bindings, type))
        for binding in bindings:
            if binding.id not in kept:
                remove_binding(project, binding)
    return added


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
    project = Project.create(path)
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
    sentences = [str(imported), *(_served(each.binding) for each in added)]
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

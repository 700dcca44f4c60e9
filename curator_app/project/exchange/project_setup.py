"""Setting up a project in one go: its documents, and an ontology for each mention type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from curator_app.corpus.model import Document
from curator_app.notices import Notices
from curator_app.ontology import Ontology, open_ontology
from curator_app.progress import Progress, silent
from curator_app.project.exchange.importing import IdsAre, import_documents
from curator_app.project.ontologies.bindings import (
    Binding,
    binding_for,
    list_bindings,
    remove_binding,
)
from curator_app.project.ontologies.releases import OntologyAdded, add_ontology
from curator_app.project.storage.store import Project

IDS_SAMPLED = 50
EVERY_TYPE = ""
"""Stands in for the types of a project that has no mentions yet."""


@dataclass(frozen=True)
class OntologyChoice:
    path: Path
    root: str | None = None
    ranks: tuple[str, ...] = ()


OntologyChoices = Mapping[str, OntologyChoice | None]


def assignments_of(project: Project) -> dict[str, OntologyChoice | None]:
    bindings = list_bindings(project)
    named = [*(type for each in bindings for type in each.types), *project.mention_types()]
    types = {type.casefold(): type for type in named}.values() or [EVERY_TYPE]
    served = {type: binding_for(bindings, type) for type in sorted(types)}
    return {
        type: OntologyChoice(each.path, each.root, each.ranks) if each else None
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
    """Those of `types` whose ids are mostly this ontology's; all of them if no id tells."""
    known = [
        type
        for type in types
        if (sample := ids.get(type)) and 2 * sum(id in ontology for id in sample) > len(sample)
    ]
    return known or list(types)


def assign(
    project: Project,
    wanted: OntologyChoices,
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[OntologyAdded]:
    """Make these the project's only ontologies. Types with the same choice learn together."""
    types_of: dict[OntologyChoice, list[str]] = {}
    for type, choice in wanted.items():
        if choice is not None:
            types_of.setdefault(choice, []).extend([] if type == EVERY_TYPE else [type])
    for choice in types_of:  # the slow part comes before the transaction
        open_ontology(choice.path, choice.root, notices=notices, progress=progress)
    with project.transaction():
        added = [
            add_ontology(project, choice.path, choice.root, types, choice.ranks, notices=notices)
            for choice, types in types_of.items()
        ]
        for binding in list_bindings(project):
            if all(binding != each.binding for each in added):
                remove_binding(project, binding)
    return added


def create_project(
    path: Path,
    documents: Sequence[Document],
    inputs: Sequence[Path],
    ids_are: IdsAre,
    ontologies: OntologyChoices,
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Make a whole project or none, and say in sentences what it holds."""
    project = Project.create(path)
    try:
        with project:
            added = assign(project, ontologies, notices=notices, progress=progress)
            imported = import_documents(
                project, documents, ids_are, inputs=inputs, notices=notices, progress=progress
            )
    except BaseException:
        path.unlink()
        raise
    return [str(imported), *(_served(each.binding) for each in added)]


def _served(binding: Binding) -> str:
    branch = f", the branch {binding.root}" if binding.root else ""
    ranks = f", only {', '.join(binding.ranks)}" if binding.ranks else ""
    return f"{', '.join(binding.types) or 'Every type'}: {binding.name}{branch}{ranks}."


def index_ontology(
    path: Path, root: str | None = None, *, notices: Notices, progress: Progress = silent
) -> None:
    """Fill the cache from another process, so that the window's own opening takes no time."""
    open_ontology(path, root, notices=notices, progress=progress).prepare_search(progress)

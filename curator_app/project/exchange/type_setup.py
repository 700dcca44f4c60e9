"""What the curator wants of each mention type, and making a project so."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.finding.finder import FinderSettings
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.mention_types import (
    add_type,
    drop_type,
    mention_types,
    rename_type,
)
from curator_app.project.exchange.importing import IdsAre, Imported, import_documents
from curator_app.project.exchange.project_setup import (
    EVERY_TYPE,
    OntologyChoice,
    assign,
    assignments_of,
    open_choices,
)
from curator_app.project.ontologies.fields import divide_values
from curator_app.project.ontologies.releases import OntologyAdded
from curator_app.project.storage.searches import searches, set_searches
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import unused_name


@dataclass(frozen=True)
class TypeSetup:
    """One mention type, as the curator wants it."""

    name: str
    ontology: OntologyChoice | None = None
    search: FinderSettings | None = None
    """How its mentions are found; None if they are not looked for."""
    was: str | None = None
    """Its name in the project or in the files; None for a type that is being added."""


def type_setups(project: Store) -> list[TypeSetup]:
    """The project's types as they are now."""
    sought = {type.casefold(): settings for type, settings in searches(project).items()}
    return [
        TypeSetup(type, choice, sought.get(type.casefold()), was=type)
        for type, choice in assignments_of(project).items()
    ]


def check_setups(setups: Sequence[TypeSetup]) -> None:
    """Refuse a type with no name, a name used twice, and a search with no ontology."""
    seen: set[str] = set()
    for setup in setups:
        if not setup.name and setup.was != EVERY_TYPE:
            raise CuratorError("Give each type a name, such as Disease or Habitat.")
        if setup.name.casefold() in seen:
            raise CuratorError(f"Two types are called {setup.name}. Rename or drop one.")
        if setup.search and not setup.ontology:
            raise CuratorError(f"Choose an ontology for {setup.name}, or do not look for it.")
        seen.add(setup.name.casefold())


def set_up_types(
    project: Store,
    setups: Sequence[TypeSetup],
    dropped: Sequence[str] = (),
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[OntologyAdded]:
    """Drop, rename and add types, and set their ontologies and searches: all of it or none."""
    check_setups(setups)
    wanted = {setup.name: setup.ontology for setup in setups}
    open_choices(wanted, notices=notices, progress=progress)
    with project.transaction():
        for type in dropped:
            drop_type(project, type)
        _rename(project, {e.was: e.name for e in setups if e.was and e.was != e.name})
        for setup in setups:
            if setup.was is None:
                add_type(project, setup.name)
        added = assign(project, wanted, notices=notices, progress=progress)
        set_searches(project, {setup.name: setup.search for setup in setups if setup.search})
        divide_values(project, progress)
    return added


def import_with_types(
    project: Store,
    documents: Sequence[Document],
    inputs: Sequence[Path],
    ids_are: IdsAre,
    setups: Sequence[TypeSetup] | None,
    *,
    keep_both: bool = False,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Imported:
    """The types come first, so that the files' ids are read as their ontologies spell them."""
    if setups is not None:
        set_up_types(project, setups, notices=notices, progress=progress)
    return import_documents(
        project,
        documents,
        ids_are,
        inputs=inputs,
        keep_both=keep_both,
        notices=notices,
        progress=progress,
    )


def shared_ontology(setups: Sequence[TypeSetup]) -> OntologyChoice | None:
    """The ontology of a project that has not named its types yet."""
    return next((setup.ontology for setup in setups if setup.was == EVERY_TYPE), None)


def with_types_of(known: Sequence[TypeSetup], types: Sequence[str]) -> list[TypeSetup]:
    """`known`, and after them those of a file's `types` that they lack."""
    named = [setup for setup in known if setup.name != EVERY_TYPE]
    shared = shared_ontology(known)
    names = {setup.name.casefold() for setup in named}
    new = {type.casefold(): type for type in types if type.casefold() not in names}
    return [*named, *(TypeSetup(type, shared, was=type) for type in new.values())]


def looked_for(setups: Sequence[TypeSetup]) -> list[TypeSetup]:
    """With a search for each type that has an ontology, as unmarked text calls for."""
    return [replace(e, search=e.search or FinderSettings()) if e.ontology else e for e in setups]


def _rename(project: Store, names: dict[str, str]) -> None:
    """A type steps aside first if another is to have its name, as when two are swapped."""
    wanted = set(map(str.casefold, names.values()))
    for old in [old for old, new in names.items() if old.casefold() in wanted - {new.casefold()}]:
        aside = unused_name(
            old, {*(mention_type.name for mention_type in mention_types(project)), *names.values()}
        )
        rename_type(project, old, aside)
        names[aside] = names.pop(old)
    for old, new in names.items():
        rename_type(project, old, new)

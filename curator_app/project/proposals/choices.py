"""A project remembers its method and its finders. A run names only the choices that differ."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

from curator_app.corpus.model import CONTENT, SectionKind
from curator_app.errors import CuratorError
from curator_app.finding.finder import FinderName, FinderSettings, Lean
from curator_app.linking.method import Context
from curator_app.project.decisions.found import add_found
from curator_app.project.decisions.log import ActionResult
from curator_app.project.proposals.finding import find_mentions, types_to_find
from curator_app.project.storage.finds import documents_with_finds
from curator_app.project.storage.searches import searches, set_searches
from curator_app.project.storage.settings import MethodChoice, method_choice, set_method_choice
from curator_app.project.storage.store import Store


class MethodOptions(NamedTuple):
    """What a user says of the method. What they leave out stays as it was."""

    method: str | None = None
    model: Path | None = None
    vectors: Path | None = None
    encoder: Path | None = None
    train: tuple[Path, ...] = ()

    def over(self, project: Store) -> MethodChoice:
        """The project's choice, with these in its place."""
        last = method_choice(project)
        if self.method:  # one method's model is of no use to another
            last = MethodChoice(self.method, train=last.train)
        return replace(last, **_given(self._asdict()))


class FinderOptions(NamedTuple):
    """The same for a finder."""

    method: str | None = None
    lean: str | None = None
    tagger_class: str | None = None
    model: Path | None = None
    sections: Sequence[str] = ()

    def over(self, earlier: FinderSettings | None = None) -> FinderSettings:
        """The `earlier` settings, or the default ones, with these in their place."""
        for what, value, kind in (("finder", self.method, FinderName), ("lean", self.lean, Lean)):
            if value is not None and value not in get_args(kind):
                known = ", ".join(get_args(kind))
                raise CuratorError(f"There is no {what} {value!r}. Choose from {known}.")
        given = _given(self._asdict() | {"sections": _section_kinds(self.sections)})
        return replace(earlier or FinderSettings(), **given)


def chosen_method(project: Store) -> MethodChoice:
    """The project's method, or else the default one."""
    return method_choice(project)


def choose_method(project: Store, options: MethodOptions) -> None:
    """Remember these options, for all ranking from now on."""
    set_method_choice(project, options.over(project))


def choose_examples(project: Store, paths: Sequence[Path]) -> None:
    """Learn from these corpora and projects, which may be none, in place of the earlier ones."""
    set_method_choice(project, replace(method_choice(project), train=tuple(paths)))


def chosen_finders(project: Store) -> dict[str, FinderSettings]:
    """By type. A type that is not listed is not looked for."""
    return searches(project)


def choose_finders(project: Store, wanted: Mapping[str, FinderSettings]) -> list[tuple[str, str]]:
    """Look for these types alone. Returns each document and type whose finds are now unwanted."""
    dropped = searches(project).keys() - wanted.keys()
    set_searches(project, wanted)
    return [(document, type) for document, type in documents_with_finds(project) if type in dropped]


def find_with(
    project: Store, types: Sequence[str], options: FinderOptions, everywhere: bool, context: Context
) -> ActionResult:
    """Find and add mentions. The options are remembered, but `everywhere` is for this run alone."""
    saved = searches(project)
    wanted = {type: options.over(saved.get(type)) for type in types_to_find(project, types)}
    this_run = {
        type: replace(settings, everywhere=everywhere or settings.everywhere)
        for type, settings in wanted.items()
    }
    finds = find_mentions(project, this_run, context)
    with project.transaction():
        change = add_found(project, finds)
        set_searches(project, saved | wanted)
    return change


def _section_kinds(names: Sequence[str]) -> tuple[SectionKind, ...]:
    """Names may be joined by commas, and be `all` or `default`."""
    kinds = get_args(SectionKind)
    meanings = {"all": kinds, "default": CONTENT, "acknowledgments": ("acknowledgements",)}
    meanings |= {spelt: (kind,) for kind in kinds for spelt in (kind, f"{kind}s")}
    wanted: set[str] = set()
    for name in ",".join(names).replace(",", " ").casefold().split():
        if name not in meanings:
            known = ", ".join(kinds)
            raise CuratorError(f"There is no section {name!r}. Choose from {known}, default, all.")
        wanted.update(meanings[name])
    return tuple(kind for kind in kinds if kind in wanted)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}

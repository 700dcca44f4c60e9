"""Changing the order of a type's ontologies, and taking one from the list."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from curator_app.errors import CuratorError
from curator_app.project.ontologies.bindings import Binding, bindings_for, list_bindings, prefer
from curator_app.project.storage.rankings import forget_rankings
from curator_app.project.storage.store import Store

Lists = dict[str, list[Binding]]
"""By type, its ontologies in order of preference."""


def put_first(project: Store, type: str | None, names: Sequence[str]) -> Lists:
    """Prefer the ontologies of these names, for a type or for every type that has them all."""
    return _rearrange(project, type, names, lambda listed, named: [*named, *listed])


def stop_using(project: Store, type: str | None, name: str) -> Lists:
    """Take an ontology from one type's list, or from every list. Its decisions stay."""

    def without(listed: list[Binding], named: list[Binding]) -> list[Binding]:
        rest = [binding for binding in listed if binding not in named]
        if type and not rest and listed[0].place_for(type) is None:
            raise CuratorError(f"{name} serves {type} as it does all other types. Name no type.")
        return rest

    return _rearrange(project, type, [name], without)


def _rearrange(
    project: Store,
    type: str | None,
    names: Sequence[str],
    order: Callable[[list[Binding], list[Binding]], list[Binding]],
) -> Lists:
    """`order` makes a new list from a type's ontologies and those of them that are named."""
    wanted = [name.casefold() for name in names]
    with project.transaction():
        earlier = list_bindings(project)
        types = [type] if type else [served for binding in earlier for served, _ in binding.places]
        lists = {served: bindings_for(earlier, served) for served in types}
        having = [t for t, of in lists.items() if {b.name.casefold() for b in of} >= set(wanted)]
        if not having:
            present = ", ".join(dict.fromkeys(b.name for of in lists.values() for b in of))
            raise CuratorError(
                f"{f'{type} does not have' if type else 'No type has'} {' and '.join(names)}. "
                f"The ontologies are: {present or 'none'}."
            )
        for served in having:
            named = [b for name in wanted for b in lists[served] if b.name.casefold() == name]
            prefer(project, served, list(dict.fromkeys(order(lists[served], named))))
        now = list_bindings(project)
        changed = {t for t in project.mention_types() if _ids(earlier, t) != _ids(now, t)}
        forget_rankings(
            project, (state.id for state in project.mentions() if state.type in changed)
        )
        return {served: bindings_for(now, served) for served in having}


def _ids(bindings: Sequence[Binding], type: str) -> list[int]:
    return [binding.id for binding in bindings_for(bindings, type)]

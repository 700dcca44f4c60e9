"""Texts that are the name of just one concept."""

from __future__ import annotations

from functools import cache

from curator_app.collector import collector_paused
from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.errors import CuratorError
from curator_app.linking.fields.division import says_more
from curator_app.linking.retrieval.exact import ExactNames
from curator_app.linking.text.group_keys import group_key
from curator_app.notices import Notices
from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind
from curator_app.progress import Progress, silent, tracked
from curator_app.project.decisions.offers import Offer
from curator_app.project.decisions.verdicts import Verdict
from curator_app.project.ontologies.bindings import ontology_of
from curator_app.project.proposals.offers.open_texts import OpenTexts, in_order
from curator_app.project.storage.bindings import Binding, list_bindings
from curator_app.project.storage.mentions import Link
from curator_app.project.storage.store import Store

_EXACT_KINDS = {
    NameKind.LABEL: "label",
    NameKind.SYNONYM: "synonym",
    NameKind.COMMON: "common name",
    NameKind.ACRONYM: "acronym",
}


@collector_paused()
def exact_names(
    project: Store, *, notices: Notices | None = None, progress: Progress = silent
) -> list[Offer]:
    """From the first of a type's ontologies that has the name. A missing-value word is no name."""
    if not list_bindings(project):
        raise CuratorError("The project has no ontology. Add one with `curator ontology add`.")

    @cache
    def names_in(binding: Binding) -> _Names:
        ontology = ontology_of(project, binding, notices=notices, progress=progress)
        return _Names(ontology, binding.ranks, progress)

    texts = OpenTexts(project)
    offers: list[Offer] = []
    for key in tracked(list(texts.groups), "Looking up names", progress):
        first = texts.groups[key][0]
        if isinstance(key.scope, str) or first.meaning == MISSING_VALUE:
            continue
        if first.words == "":
            if not says_more(first.leftover):
                basis = "all its words belong to other fields"
                offers += texts.offers(key, Verdict("no-concept"), (), basis, [first.meaning_text])
            continue
        spellings = {state.meaning_text for state in texts.groups[key]}
        for binding in key.scope:
            names = names_in(binding)
            if named := names.concepts_named(spellings):
                ontology, (row, kind) = names.ontology, next(iter(named.items()))
                if len(named) == 1 and kind in _EXACT_KINDS:
                    verdict = Verdict("accepted", (Link(binding.key, ontology.ids[row]),))
                    basis = f"its {_EXACT_KINDS[kind]}, and no other concept's"
                    known = [text for text in spellings if names.concepts_named({text})]
                    offers += texts.offers(
                        key, verdict, [ontology.label_of(row)], basis, known, whole=True
                    )
                break
    return in_order(offers)


class _Names:
    def __init__(self, ontology: Ontology, ranks: tuple[str, ...], progress: Progress) -> None:
        self.ontology = ontology
        self._lookup = ExactNames(ontology, progress, stemmed=False)
        self._allowed = ontology.rank_mask(ranks)

    def concepts_named(self, spellings: set[str]) -> dict[int, NameKind]:
        """The rows that have one of these names, each with the closest kind of name that it is."""
        ontology = self.ontology
        named: dict[int, NameKind] = {}
        for text in spellings:
            for name in self._lookup.find(text):
                row, kind = int(ontology.name_rows[name]), NameKind(ontology.name_kinds[name])
                # The lookup ignores signs and case, which tell CD4+ from CD4-, and NO from No.
                same = group_key(ontology.names[name], False) == group_key(text, False)
                if same and (self._allowed is None or self._allowed[row]):
                    named[row] = min(kind, named.get(row, kind))
        return named

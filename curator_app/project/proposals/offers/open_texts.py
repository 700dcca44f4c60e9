"""The open mentions, gathered by the text that a rule decides for all of them at once."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.linking.fields.division import says_more
from curator_app.linking.retrieval.exact import ExactNames
from curator_app.ontology import Ontology
from curator_app.progress import silent
from curator_app.project.decisions.offers import Offer
from curator_app.project.decisions.shares import own_open_mentions
from curator_app.project.decisions.verdicts import Verdict, held_back
from curator_app.project.ontologies.bindings import ontology_of
from curator_app.project.storage.bindings import Binding, bindings_for, list_bindings
from curator_app.project.storage.grouping import UNFOLDED, meaning_alone
from curator_app.project.storage.mentions import MentionState, count_mentions
from curator_app.project.storage.sheet_rows import sheet_documents
from curator_app.project.storage.store import Store

_LONGEST_ACRONYM = 6


class TextKey(NamedTuple):
    """Equal for the mentions that the window would put in one group."""

    scope: tuple[Binding, ...] | str
    """The ontologies of their type, or the type where it has none."""
    meaning: str


def meaning_key(meaning: str, text: str) -> str:
    """Missing-value words are one group, but "NA" may have been decided otherwise than "none"."""
    return (
        f"{meaning} {text.casefold()}"
        if meaning == MISSING_VALUE
        else meaning.removesuffix(UNFOLDED)
    )


def as_whole_cell(state: MentionState) -> list[MentionState]:
    """A field under the key of its whole cell, if that is another than its own."""
    if state.words is None or state.words == state.text:
        return []
    suffix = f" ({state.type})" * state.meaning.endswith(f" ({state.type})")
    return [state._replace(meaning=meaning_alone(state.text).key + suffix, meaning_text=state.text)]


class OpenTexts:
    """The open mentions of one's own share by their text, and the offers for them."""

    def __init__(self, project: Store, whole_cells: Container[str] = ()) -> None:
        """A field goes by its words, unless the key of its whole cell is among `whole_cells`."""
        self._project = project
        self._bindings_for = cache(partial(bindings_for, list_bindings(project)))
        self._rows = sheet_documents(project)
        self._names_in = cache(self._exact_names)
        by_type: dict[tuple[str, str], list[MentionState]] = {}
        for state in own_open_mentions(project):
            known = (
                s for s in as_whole_cell(state) if meaning_key(s.meaning, s.text) in whole_cells
            )
            meaning = meaning_key(next(known, state).meaning, state.text)
            by_type.setdefault((state.type, meaning), []).append(state)
        self.groups: dict[TextKey, list[MentionState]] = {}
        for (type, meaning), members in by_type.items():
            self.groups.setdefault(TextKey(self.scope(type), meaning), []).extend(members)

    def scope(self, type: str) -> tuple[Binding, ...] | str:
        """As in a `TextKey`."""
        return tuple(self._bindings_for(type)) or type.casefold()

    def offers(
        self,
        key: TextKey,
        verdict: Verdict,
        labels: Sequence[str],
        basis: str,
        spellings: Collection[str],
        *,
        whole: bool = False,
    ) -> Iterator[Offer]:
        """One for the plain mentions of a text, and one for each kind of doubt among them.

        `spellings` are those for which the verdict is known to hold. It may need the `whole` cell
        to be explained by its fields.
        """
        mistakable = cache(partial(self._mistakable, key, spellings))
        concepts = [link.id for link in verdict.links]
        by_doubt: dict[str, list[MentionState]] = {}
        for state in self.groups[key]:
            if not held_back(state, concepts):
                doubt = self._doubt(state, concepts) or mistakable(state.meaning_text)
                if whole and says_more(state.leftover):
                    doubt = "other words of the cell may change its meaning"
                by_doubt.setdefault(doubt, []).append(state)
        for doubt, states in by_doubt.items():
            first, ids = states[0], tuple(state.id for state in states)
            yield Offer(
                first.meaning_text if first.words is None else first.words or first.text,
                first.type,
                verdict,
                tuple(labels),
                basis,
                ids,
                count_mentions(states),
                doubt,
            )

    def _doubt(self, state: MentionState, concepts: Sequence[str]) -> str:
        if state.given and set(state.given) != set(concepts):
            return "the file suggests something else"
        if state.doubtful and state.document not in self._rows:  # a sheet defines no short forms
            return "a short form that its document does not define"
        return ""

    def _mistakable(self, key: TextKey, spellings: Collection[str], text: str) -> str:
        """A group ignores case and number, but AIDS is no plural of "aid"."""
        word = text.casefold()
        if not word.isalpha() or any(word == spelling.casefold() for spelling in spellings):
            return ""
        for spelling in spellings:
            longer = max(spelling, text, key=len).upper()
            if longer[:-1].casefold() in (word, spelling.casefold()) and (
                (spelling == longer and len(longer) <= _LONGEST_ACRONYM)
                or self._is_name(key, longer)
            ):
                return f"{longer} may be a short form, and no plural"
        return ""

    def _is_name(self, key: TextKey, capitals: str) -> bool:
        at_hand = () if isinstance(key.scope, str) else (b for b in key.scope if b.path.exists())
        return any(
            ontology.names[name] == capitals
            for ontology, names in map(self._names_in, at_hand)
            for name in names.find(capitals)
        )

    def _exact_names(self, binding: Binding) -> tuple[Ontology, ExactNames]:
        ontology = ontology_of(self._project, binding)
        return ontology, ExactNames(ontology, silent, stemmed=False)


def in_order(offers: Iterable[Offer]) -> list[Offer]:
    """The doubtful ones first, and then by how many mentions they decide."""
    return sorted(offers, key=lambda offer: (not offer.doubt, -offer.count))

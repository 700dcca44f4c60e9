"""The keys that put mentions into groups. They are derived, so a better rule can redo them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from curator_app.corpus.model import Document, Mention
from curator_app.corpus.sheets.values import MISSING_VALUE, is_missing_value
from curator_app.linking.text.meaning import KEY_VERSION, Meaning, meanings
from curator_app.project.storage.contents import Contents
from curator_app.project.storage.documents import document_states, stored_documents
from curator_app.project.storage.mention_rows import mentions_of_documents, save_unlogged
from curator_app.project.storage.mentions import MEANING_FIELDS, MentionState

UNSAID = "\N{EMPTY SET}\N{EMPTY SET}"
"""How the key of a field begins if its cell says nothing of it."""
UNFOLDED = " (s)"
"""How the key of a value ends if it may be a short form as well as a plural, as AIDS may."""

_CAPITAL_PLURAL = re.compile("[A-Z]{3,5}S")
_SETTING = "group keys"
_FIRST_FORMATS_VERSION = 1


def meanings_in(document: Document, project: Contents | None = None) -> list[Meaning]:
    """One for each mention. A sheet's value means the same in every row.

    In a `project` that links a type to several species' genes, the species is part of the meaning.
    """
    if document.cells:
        return [meaning_alone(mention.text) for mention in document.mentions]
    types = (mention.type for mention in document.mentions)
    return meanings(document, _types_by_species(project, types) if project else ())


def with_meanings(
    project: Contents, document: Document, states: Sequence[MentionState]
) -> list[MentionState]:
    """The states of all a document's mentions, with the meanings that they have among them."""
    mentions = tuple(Mention(state.spans, state.text, state.type) for state in states)
    return [
        state._replace(meaning=meaning.key, meaning_text=meaning.text, doubtful=meaning.doubtful)
        if state.words is None
        else state
        for state, meaning in zip(
            states, meanings_in(replace(document, mentions=mentions), project), strict=True
        )
    ]


def regroup_if_outdated(project: Contents) -> None:
    """Give every mention today's key. Decided ones too, since any of them may be reopened."""
    if project.setting(_SETTING, _FIRST_FORMATS_VERSION) != KEY_VERSION:
        with project.transaction():
            regroup(project, document_states(project))
            project.set_setting(_SETTING, KEY_VERSION)


def regroup(project: Contents, documents: Iterable[str]) -> None:
    """Work out again the keys of these documents' mentions."""
    save_unlogged(project, _regrouped(project, documents), MEANING_FIELDS)


def _regrouped(project: Contents, documents: Iterable[str]) -> Iterable[MentionState]:
    by_document = mentions_of_documents(project, documents)
    for document in stored_documents(project, by_document):
        states = by_document[document.id]
        yield from set(with_meanings(project, document, states)).difference(states)


def _types_by_species(project: Contents, types: Iterable[str]) -> set[str]:
    """Those of `types` that are linked to the genes of several species."""
    served = project.rows(
        "SELECT json_each.key, several_species FROM ontologies, json_each(places)"
    )
    of_genes = {type.casefold() for type, several_species in served if several_species}
    if not of_genes:
        return set()
    named = {type.casefold() for type, _ in served}
    return {t for t in set(types) if (t.casefold() if t.casefold() in named else "") in of_genes}


def meaning_alone(text: str) -> Meaning:
    """Of a sheet's value."""
    if is_missing_value(text):
        return Meaning(text, MISSING_VALUE)
    mention = Mention(((0, len(text)),), text, "")
    (meaning,) = meanings(Document("", text, (mention,), cells={"value": text}))
    return (
        replace(meaning, key=meaning.key + UNFOLDED) if _CAPITAL_PLURAL.fullmatch(text) else meaning
    )

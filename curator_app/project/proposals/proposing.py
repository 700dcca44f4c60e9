"""Asking a method for proposals for a project's open mentions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from curator_app.corpus.model import Document, Mention
from curator_app.errors import CuratorError
from curator_app.linking.examples import without_answers
from curator_app.linking.method import Context, Method, Ranking, Settings, document_key
from curator_app.linking.methods import create_method
from curator_app.linking.parallel import in_batches
from curator_app.linking.sheet_values import SheetValues
from curator_app.project.ontologies.bindings import (
    Binding,
    binding_for,
    bindings_for,
    list_bindings,
    ontology_of,
)
from curator_app.project.ontologies.fields import divide_values
from curator_app.project.proposals.examples import ProjectDocument, examples, read_labelled
from curator_app.project.proposals.fallback import FallingBack
from curator_app.project.proposals.parts import note_trained_parts
from curator_app.project.proposals.requested import term_proposers
from curator_app.project.proposals.row_rankings import ranked_values
from curator_app.project.storage.file.failures import OntologyMissing
from curator_app.project.storage.mentions import MentionState, count_mentions
from curator_app.project.storage.rankings import store_rankings
from curator_app.project.storage.settings import MethodChoice, set_method_choice
from curator_app.project.storage.sheets import has_fields
from curator_app.project.storage.store import Store

PROPOSALS_KEPT = 10
RANKINGS_PER_TRANSACTION = 1000
TEXTS_RANKED_TOGETHER = 1000


def propose(project: Store, choice: MethodChoice, context: Context) -> int:
    """Rank every open mention that has an ontology, and make `choice` the project's method.

    Returns how many were ranked.
    """
    bindings = list_bindings(project)
    if not bindings:
        raise CuratorError("The project has no ontology. Add one with `curator ontology add`.")
    if unserved := [type for type in project.mention_types() if not binding_for(bindings, type)]:
        context.notices.note(f"no ontology serves {', '.join(unserved)}, so they get no proposals.")
    if has_fields(project):
        trained = read_labelled(choice.train, progress=context.progress)
        note_trained_parts(project, trained, context.progress)
        divide_values(project, context.progress)
    ranked = sum(_rank_open(project, binding, choice, context) for binding in bindings)
    set_method_choice(project, choice)
    return ranked


def method_for(project: Store, binding: Binding, choice: MethodChoice, context: Context) -> Method:
    """The chosen method on the binding's ontology, having learned nothing yet."""
    ontology = ontology_of(project, binding, notices=context.notices, progress=context.progress)
    settings = Settings(choice.model, choice.vectors, choice.encoder, ranks=binding.ranks)
    return SheetValues(create_method(choice.method, ontology, settings, context))


def methods_from(
    project: Store,
    binding: Binding,
    choice: MethodChoice,
    context: Context,
    create: Callable[..., Method] = method_for,
) -> Method:
    """`method_for` the binding, and for each ontology that its types fall back on, as one method.

    A fallback whose file is gone is left out, with a note.
    """
    bindings = list_bindings(project)
    methods = {binding.id: create(project, binding, choice, context)}
    lists = (bindings_for(bindings, type) for type, _ in binding.places)
    for other in dict.fromkeys(
        other for listed in lists if listed[0] == binding for other in listed[1:]
    ):
        try:
            methods[other.id] = create(project, other, choice, context)
        except OntologyMissing as error:
            context.notices.note(error.problem, error.file)

    @cache
    def order(type: str) -> list[int]:
        listed = [other.id for other in bindings_for(bindings, type) if other.id in methods]
        return listed if listed[:1] == [binding.id] else [binding.id]

    return FallingBack(methods, order)


def extra_examples(
    project: Store, binding: Binding, choice: MethodChoice, context: Context
) -> list[Document]:
    """The mentions of `choice.train` that teach about this ontology, whatever their type's name."""
    ontology = ontology_of(project, binding, notices=context.notices, progress=context.progress)
    bindings = list_bindings(project)

    def teaches(mention: Mention) -> bool:
        if server := binding_for(bindings, mention.type):
            return server.id == binding.id
        return any(id in ontology for id in mention.concepts)

    corpus = read_labelled(choice.train, notices=context.notices, progress=context.progress)
    return [
        replace(document, mentions=tuple(filter(teaches, document.mentions))) for document in corpus
    ]


def _taught(
    project: Store,
    binding: Binding,
    documents: Sequence[ProjectDocument],
    choice: MethodChoice,
    context: Context,
) -> Method:
    method = methods_from(project, binding, choice, context)
    extra = extra_examples(project, binding, choice, context)
    taught = set(map(document_key, extra))
    own = [
        document
        for document, states in documents
        if document_key(document) not in taught or any(state.decided for state in states)
    ]
    method.learn([*extra, *own], context.progress)
    return method


def _rank_open(project: Store, binding: Binding, choice: MethodChoice, context: Context) -> int:
    documents = examples(project, binding)
    waiting = [
        example for example in documents if not all(state.decided for state in example.states)
    ]
    if not waiting:
        return 0
    method = _taught(project, binding, documents, choice, context)
    proposer = term_proposers(project)
    alone = [text for text in waiting if text.states[0].example == text.states[0].id]
    values = [states[0] for _, states in alone if states[0].words is None]
    fields = [text for text in alone if text.states[0].words is not None]
    blind = without_answers([document for document, _ in fields])
    of_fields = method.rank_all(blind, PROPOSALS_KEPT, context.progress)
    texts = [text for text in waiting if text.states[0].example != text.states[0].id]
    ranked = chain(
        _ranked_texts(method, texts, context),
        ranked_values(project, method, values, PROPOSALS_KEPT, context.progress),
        ((field.states[0], rankings[0]) for field, rankings in zip(fields, of_fields, strict=True)),
    )
    count = 0
    while batch := list(islice(ranked, RANKINGS_PER_TRANSACTION)):
        rankings = {s.id: proposer(s.type).added_to(ranking, s) for s, ranking in batch}
        store_rankings(project, rankings, choice.method, method.version)
        count += count_mentions(state for state, _ in batch)
    return count


def _ranked_texts(
    method: Method, texts: Sequence[ProjectDocument], context: Context
) -> Iterator[tuple[MentionState, Ranking]]:
    done = 0

    def progress(task: str, in_batch: int, _: int) -> None:
        context.progress(task, done + in_batch, len(texts))

    for batch in in_batches(texts, TEXTS_RANKED_TOGETHER):
        blind = without_answers([document for document, _ in batch])
        waiting = [{n: s for n, s in enumerate(states) if not s.decided} for _, states in batch]
        asked = list(zip(blind, map(list, waiting), strict=True))
        ranked = method.rank_batch(asked, PROPOSALS_KEPT, progress)
        for states, rankings in zip(waiting, ranked, strict=True):
            yield from zip(states.values(), rankings, strict=True)
        done += len(batch)

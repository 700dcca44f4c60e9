"""Running a finder on a project: what it learns from, and which documents it searches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from curator_app.corpus.model import Document, Mention
from curator_app.errors import CuratorError
from curator_app.finding.finder import (
    UNNAMED_TYPE,
    FinderSettings,
    ScoredSpan,
    class_named,
    is_confirmed,
    is_refusal,
)
from curator_app.finding.finders import create_finder
from curator_app.linking.method import Context, document_key
from curator_app.progress import Progress, tracked
from curator_app.project.decisions.found import Finds
from curator_app.project.ontologies.bindings import Binding, binding_for, list_bindings, ontology_of
from curator_app.project.proposals.finder_examples import finder_examples, read_finder_examples
from curator_app.project.storage.finds import find_histories, prose_documents
from curator_app.project.storage.searches import searches
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.store import Store

DOCUMENTS_PER_READ = 50
"""Reading holds up the writer, so no read may be long."""


def are_sister_types(bindings: Sequence[Binding], one: str, other: str) -> bool:
    """Whether two types are found as one: they share an ontology, and name no different things.

    NCBI Disease's SpecificDisease and Modifier are sisters. Disease and Chemical in MeSH are not.
    """
    named = {class_named(one), class_named(other)} - {None}
    return binding_for(bindings, one) == binding_for(bindings, other) and len(named) < 2


def types_to_find(project: Store, asked: Sequence[str] = ()) -> list[str]:
    """One of each set of sister types: of those `asked`, or else the one most in use."""
    bindings, counts = list_bindings(project), Counter(project.mention_types())
    if not bindings:
        raise CuratorError("The project has no ontology. Add one with `curator ontology add`.")
    named = (type for binding in bindings for type in binding.types or [UNNAMED_TYPE])
    known = [*searches(project), *(type for type, _ in counts.most_common()), *named]
    spelt = {type.casefold(): type for type in reversed(known)}
    chosen: list[str] = []
    for type in [spelt.get(name.casefold(), name) for name in asked] or known:
        served = asked or binding_for(bindings, type)
        if served and not any(are_sister_types(bindings, type, other) for other in chosen):
            chosen.append(type)
    return chosen


class ProjectFinder:
    """The finder of one type, which follows what is decided in a project. It never writes."""

    def __init__(
        self,
        project: Store,
        type: str,
        settings: FinderSettings,
        context: Context,
        corpus: Sequence[Document] = (),
    ) -> None:
        bindings = list_bindings(project)
        binding = binding_for(bindings, type)
        if binding is None:
            raise CuratorError(f"No ontology serves the type {type}. Add one, then find it.")
        self.type = type
        self._project = project
        self._everywhere = settings.everywhere
        others = searches(project).keys() - {type}
        self._is_sister = cache(
            lambda other: other not in others and are_sister_types(bindings, type, other)
        )
        notices, progress = context.notices, context.progress
        ontology = ontology_of(project, binding, notices=notices, progress=progress)
        self._finder = create_finder(ontology, type, settings, binding.ranks, progress)
        self.tagger_class = self._finder.tagger_class
        self.was_trained_on = self._finder.was_trained_on

        def teaches(other: str) -> bool:
            if binding_for(bindings, other):
                return self._is_sister(other)
            return class_named(other) is not None and class_named(other) == class_named(type)

        corpora = read_finder_examples(method_choice(project).train, teaches, notices, progress)
        self._corpora = {document_key(document): document for document in (*corpora, *corpus)}
        self._examples: dict[str, Document] = {}
        self._texts: Counter[tuple[str, object]] = Counter()
        self._remembered = False
        self.take_in(list(prose_documents(project)))

    def take_in(self, documents: Sequence[str]) -> set[str]:
        """Read what is now decided in these documents. Returns the texts whose standing changed."""
        earlier = set(+self._texts)
        for at in range(0, len(documents), DOCUMENTS_PER_READ):
            ids = documents[at : at + DOCUMENTS_PER_READ]
            for example in finder_examples(self._project, self._is_sister, ids):
                self._texts.subtract(_texts(self._examples.pop(example.id, None)))
                if example.mentions:
                    self._examples[example.id] = example
                    self._texts.update(_texts(example))
        self._remembered = False
        return {text for text, _ in earlier ^ set(+self._texts)}

    def refit(self, progress: Progress) -> None:
        """Learn from the finished documents, if they have changed."""
        self._remember()
        self._finder.refit(progress)

    def find(self, document: str) -> list[ScoredSpan] | None:
        """All finds beside the mentions that are not the finder's. None if it is not searched."""
        states = [s for s in self._project.mentions_in(document) if self._is_sister(s.type)]
        if not self._everywhere and any(state.origin == "file" for state in states):
            return None
        stored = self._project.document(document)
        if stored.finished or stored.cells:
            return None
        untouched = find_histories(self._project, [document])
        fixed = (s for s in states if s.id not in untouched or s.type != self.type)
        marked = tuple(Mention(state.spans, state.text, self.type) for state in fixed)
        self._remember()
        return next(self._finder.find([replace(stored, mentions=marked)]))

    def _remember(self) -> None:
        if not self._remembered:
            own = {document_key(document): document for document in self._examples.values()}
            self._finder.remember((self._corpora | own).values())
            self._remembered = True


def find_mentions(project: Store, wanted: Mapping[str, FinderSettings], context: Context) -> Finds:
    """Search the project for these types. Nothing is added."""
    finders = [ProjectFinder(project, type, settings, context) for type, settings in wanted.items()]
    for finder in finders:
        finder.refit(context.progress)
    unfinished = [id for id, finished in prose_documents(project).items() if not finished]
    documents = tracked(unfinished, "Finding mentions", context.progress)
    return {id: found for id in documents if (found := find_in(id, finders))}


def find_in(document: str, finders: Iterable[ProjectFinder]) -> dict[str, list[ScoredSpan]]:
    """By type, for the types that this document is searched for."""
    return {
        finder.type: found for finder in finders if (found := finder.find(document)) is not None
    }


def _texts(example: Document | None) -> list[tuple[str, object]]:
    """A text that is marked again changes little. Each refusal may reach further than the last."""
    return [
        (mention.text, (example.id, mention.spans) if is_refusal(mention) else None)
        for mention in (example.mentions if example else ())
        if example and (is_refusal(mention) or is_confirmed(mention))
    ]

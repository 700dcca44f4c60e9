"""Every mention of the open project, in memory and sorted into groups."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from curator_app.corpus.model import Match
from curator_app.corpus.sheets.model import Cell
from curator_app.linking.method import Ranking
from curator_app.project import (
    ConceptKey,
    KnownConcept,
    Link,
    MentionState,
    Prediction,
    Store,
    reading_place,
    tally,
)
from curator_app.project.decisions.cells import set_cell_apart
from curator_app.project.decisions.curators import curator_name
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.shares import read_shares
from curator_app.project.decisions.verdicts import with_match
from curator_app.project.holdings import concepts_in_use, has_only_sheets
from curator_app.project.ontologies.bindings import binding_for, bindings_for, list_bindings
from curator_app.project.ontologies.fields import Divider
from curator_app.project.proposals.choices import chosen_method
from curator_app.project.proposals.kept import KeptRankings
from curator_app.review.marked_text import MarkedText
from curator_app.review.sheet_rows import SheetRows
from curator_app.review.type_colours import mark_number
from curator_app.review.type_concepts import TypeConcepts

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

GroupKey = tuple[tuple[int, ...] | str, str]
"""The ids of the bindings, or the type where it has no ontology; and the meaning."""

NO_PREDICTION = Prediction((), None)
COMMON_WORD_GROUPS = 200
"""A word in more groups than this says little about any of them."""
MEMBERS_TRIED = 20
"""Looking further for an open one would make a key press as slow as the largest group."""
TEXTS_KEPT = 64
SHEET_NOTE = "This is a sheet. Its values and their rows are in the Review tab."


class QueueIndex:
    """Follows the project through `apply`, so that no key press has to search the file."""

    def __init__(self, project: Store) -> None:
        self.project = project
        self.followers: list[Callable[[ActionResult], None]] = []
        """Each is told of every change, once the index has taken it in."""
        self.load_followers: list[Callable[[], None]] = []
        """Each is told when the whole project has been read again."""
        self.revision = 0
        """Goes up with every change."""
        self.load()

    def load(self) -> None:
        """Read the whole project again."""
        project = self.project
        self.revision += 1
        self._loaded_at = self.revision
        self._revisions: dict[str, int] = {}
        self.bindings = list_bindings(project)
        self.document_numbers = {id: number for number, id in enumerate(project.document_ids())}
        states = project.mentions()
        self.states = {state.id: state for state in states}
        self.in_reading_order = True
        """Of `states` and `groups`, until a mention comes, goes or is reshaped."""
        self.method = chosen_method(project).method
        self.outdated = cache(self._outdated)
        """For a type: by id, the concepts that the present releases no longer have."""
        self.shares = read_shares(project)
        self._own_share: Counter[tuple[str, bool]] = Counter()
        self._decided_by_type: Counter[str] = Counter()
        self.type_counts: Counter[str] = Counter()
        self.concepts = TypeConcepts(project, self.bindings, self.uses)
        self.binding = cache(partial(binding_for, self.bindings))
        self.groups: dict[GroupKey, list[str]] = {}
        self.text = lru_cache(TEXTS_KEPT)(project.text)
        self.document = lru_cache(TEXTS_KEPT)(project.document)
        """With its citation, sections and cells, but without its mentions."""
        self._divider = Divider(project)
        self.sheets = SheetRows(project, self.states, self.document)
        self.only_sheets = has_only_sheets(project)
        self._marked_texts = lru_cache(TEXTS_KEPT)(self._marked_text)
        self._reshapings: Counter[str] = Counter()
        # By ontology, not by type: a disease is the same disease as a name and as a modifier.
        self._scope = cache(lambda t: tuple(b.id for b in bindings_for(self.bindings, t)) or t)
        self._by_document: dict[str, list[str]] = defaultdict(list)
        self._by_word: dict[str, list[GroupKey]] = defaultdict(list)
        self._predictions: dict[str, Prediction] = {}
        self._uses: dict[ConceptKey, Counter[str]] = defaultdict(Counter)
        self._matches: dict[tuple[GroupKey, str], Counter[Match]] = defaultdict(Counter)
        self._enter(states)
        self._count(states, 1)
        self._type_numbers: dict[str, int] = {}
        for type in (*(type for binding in self.bindings for type in binding.types), *self.types()):
            self.type_number(type)
        for follower in self.load_followers:
            follower()

    @property
    def total(self) -> int:
        """How many mentions there are to decide. Those of unserved types do not count."""
        return sum(count for type, count in self.type_counts.items() if self.is_served(type))

    @property
    def decided(self) -> int:
        """How many of `total` are decided."""
        return sum(count for type, count in self._decided_by_type.items() if self.is_served(type))

    @property
    def own_progress(self) -> tuple[int, int]:
        """`decided` and `total`, within its owner's share if this copy has one."""
        if not self.shares.owner:
            return self.decided, self.total
        served = {key: n for key, n in self._own_share.items() if self.is_served(key[0])}
        return sum(n for (_, decided), n in served.items() if decided), sum(served.values())

    @property
    def came_marked(self) -> bool:
        """Whether any mention was in an imported file, and not found or marked here."""
        return any(state.origin == "file" for state in self.states.values())

    def is_served(self, type: str) -> bool:
        """Whether a type has an ontology. In a project with none, every type counts as served."""
        return not self.bindings or self.binding(type) is not None

    def unserved_types(self) -> list[str]:
        """The types whose mentions stay out of the queue, because they have no ontology."""
        return sorted(type for type in +self.type_counts if not self.is_served(type))

    def type_number(self, type: str) -> int:
        """Chooses the type's colour and line. Those with an ontology choose first."""
        numbers, name = self._type_numbers, type.casefold()
        if name not in numbers:
            numbers[name] = mark_number(name, numbers.values())
        return numbers[name]

    def types(self) -> list[str]:
        """The types of the mentions, and those that an ontology waits for."""
        bound = (type for binding in self.bindings for type in binding.types)
        present = set(+self.type_counts)
        spelt = {type.casefold() for type in present}
        return sorted(present.union(type for type in bound if type.casefold() not in spelt))

    def curators(self) -> list[str]:
        """The names of those who have decided a mention, and of the curator at work."""
        decided = (state for state in self.states.values() if state.curator or state.disputes)
        names = {name for state in decided for name in curators_of(state)}
        return sorted({*names, curator_name(self.project)} - {""}, key=str.casefold)

    def ontology_for(self, type: str) -> Ontology | None:
        """The preferred ontology of a type, or None until it is indexed."""
        binding = self.binding(type)
        return self.project.open_ontologies.get(binding.id) if binding else None

    def key(self, state: MentionState) -> GroupKey:
        """What the mentions of one group have in common."""
        return self._scope(state.type), state.meaning

    def grouped(self, states: Iterable[MentionState]) -> dict[GroupKey, list[str]]:
        """The ids of `states` by their `key`, in the order in which they come."""
        groups: dict[GroupKey, list[str]] = defaultdict(list)
        scope = self._scope
        for state in states:
            groups[scope(state.type), state.meaning].append(state.id)
        return groups

    def place(self, state: MentionState) -> tuple[int, object]:
        """Sorts into reading order."""
        return self.document_numbers[state.document], reading_place(state)

    def members(self, ids: Iterable[str]) -> list[MentionState]:
        return [self.states[id] for id in ids]

    def mentions_in(self, document: str) -> list[MentionState]:
        """In no useful order. A table has its values, and a row has them as its own mentions."""
        own = self.members(self._by_document.get(document, ()))
        return [*own, *self.sheets.values_in(document)] if self.sheets.is_row(document) else own

    def marked_text(self, document: str) -> MarkedText:
        """The same object for as long as none of the document's mentions comes, goes or moves."""
        if document in self.sheets.tables:
            return MarkedText(SHEET_NOTE)
        if self.sheets.is_row(document):
            row, states = self.document(document), {s.id: s for s in self.mentions_in(document)}
            return MarkedText(row.text, states, states, columns=tuple(row.cells))
        return self._marked_texts(document, self._reshapings[document])

    def revision_of(self, document: str | None) -> int:
        """The `revision` at which a document or one of its mentions last changed."""
        return self._revisions.get(document or "", self._loaded_at)

    def prediction(self, state: MentionState) -> Prediction:
        """The method's answer for a mention, and its confidence."""
        if state.id not in self._predictions:
            self.fetch_predictions([state])
        return self._predictions[state.id]

    def fetch_predictions(self, states: Iterable[MentionState]) -> None:
        """Read in one query what `prediction` would read one by one."""
        if missing := [state.id for state in states if state.id not in self._predictions]:
            self._predictions.update(dict.fromkeys(missing, NO_PREDICTION))
            self._predictions.update(KeptRankings(self.project, self.method).predictions(missing))

    def note_prediction(self, mention: str, ranking: Ranking) -> None:
        self._predictions[mention] = Prediction(ranking.predicted, ranking.confidence)

    def label(self, concept: str, type: str) -> str:
        """From an open ontology of the type, else from the project, else the id itself.

        The type is needed because two ontologies may use the same id.
        """
        for binding in bindings_for(self.bindings, type):
            ontology = self.project.open_ontologies.get(binding.id)
            if ontology is not None and ontology.has_primary(concept):
                return ontology.label(concept)
        known = self._known(type, [concept]).get(concept)
        return (known and known.label) or concept

    def labels(self, concepts: Iterable[str], type: str) -> tuple[str, ...]:
        """`label` for several."""
        return tuple(self.label(concept, type) for concept in concepts)

    def link_labels(self, links: Iterable[Link], type: str) -> tuple[str, ...]:
        """`labels`, each with its match unless that is exact."""
        return tuple(with_match(self.label(link.id, type), link.match) for link in links)

    def in_conflict(self, key: GroupKey) -> bool:
        """Whether a group's mentions are decided in more than one way."""
        states = self.members(self.groups[key])
        return len({state.verdict for state in states if state.decided}) > 1

    def related(self, states: Sequence[MentionState], limit: int) -> list[MentionState]:
        """The lead of each open group that shares words with `states`, the rarer the earlier."""
        closeness: dict[GroupKey, float] = defaultdict(float)
        for meaning in islice(dict.fromkeys(state.meaning for state in states), limit):
            for word in meaning.split():
                keys = self._by_word[word]
                for key in keys if len(keys) <= COMMON_WORD_GROUPS else ():
                    closeness[key] += 1 / len(keys)
        nearest = sorted(closeness, key=lambda key: -closeness[key])
        members = (self.members(islice(self.groups[key], MEMBERS_TRIED)) for key in nearest)
        leads = (lead_of(state for state in group if not state.decided) for group in members)
        return list(islice(filter(None, leads), limit))

    def uses(self, concept: str, type: str) -> list[tuple[str, int]]:
        """The texts that were accepted as a concept of the type's ontology, the commonest first."""
        keys = {"", *(binding.key for binding in bindings_for(self.bindings, type))}
        return sum((self._uses[key, concept] for key in keys), Counter[str]()).most_common()

    def usual_match(self, state: MentionState, concept: str) -> Match | None:
        """The match with which a concept has mostly been accepted for a mention's group."""
        matches = +self._matches.get((self.key(state), concept), Counter())
        return matches.most_common(1)[0][0] if matches else None

    def set_apart(self, value: MentionState, cell: Cell) -> str:
        """Make one of a value's cells a mention of its own, and return its id."""
        change = set_cell_apart(self.project, value, cell)
        mention = change.after[change.mentions[0]]
        self.document_numbers.setdefault(mention.document, len(self.document_numbers))
        self.shares = read_shares(self.project)
        self.apply(change)
        return mention.id

    def apply(self, change: ActionResult) -> None:
        """Take in what one of the project's operations did, and tell the followers."""
        documents = change.document_states.values()
        came_or_went = (
            document.present != (document.id in self.document_numbers) for document in documents
        )
        shared_anew = (
            document.present and document.assigned != self.shares.documents.get(document.id, ())
            for document in documents
        )
        if change.needs_reload or any(came_or_went) or any(shared_anew):
            self.load()
            return
        if divided := self._divider.follow(self.states, change):
            change = replace(
                change,
                before={**divided.before, **change.before},
                after={**change.after, **divided.after},
            )
        if change.revised:
            self.concepts = TypeConcepts(self.project, self.bindings, self.uses)
            self.outdated.cache_clear()
        self.concepts.follow(change)
        before = [self.states[id] for id in change.after if id in self.states]
        after = [state for state in change.after.values() if state.present and state.rows]
        self._count(before, -1)
        self._count(after, 1)
        left = [state for state in before if state.id in change.reshaped]
        self._leave(left)
        joining = [state for state in after if state.id not in self.states]
        self.states.update({state.id: state for state in after})
        self._enter(joining)
        self.in_reading_order &= not (left or joining)
        self._reshapings.update({state.document for state in (*left, *joining)})
        self.revision += 1
        self._revisions.update(dict.fromkeys(change.documents, self.revision))
        for follower in self.followers:
            follower(change)

    def _known(self, type: str, ids: Iterable[str] | None = None) -> dict[str, KnownConcept]:
        own = {binding.key for binding in bindings_for(self.bindings, type)}
        foreign = {binding.key for binding in self.bindings} - own if own else set()
        known = concepts_in_use(self.project, type, ids)
        return {id: concept for id, concept in known.items() if concept.ontology not in foreign}

    def _outdated(self, type: str) -> dict[str, KnownConcept]:
        return {id: concept for id, concept in self._known(type).items() if concept.fate != "live"}

    def _marked_text(self, id: str, reshapings: int) -> MarkedText:
        document = self.document(id)
        return MarkedText(document.text, self._by_document[id], self.states, document.sections)

    def _count(self, states: list[MentionState], sign: int) -> None:
        for type, number in tally((state.type, state) for state in states).items():
            self.type_counts[type] += sign * number
        if owner := self.shares.owner:
            for state in filter(partial(self.shares.includes, owner), states):
                self._own_share[state.type, state.decided] += sign * state.rows
        decided = [state for state in states if state.status != "open"]
        uses = tally(((s.links, s.text, s.type, s.meaning), s) for s in decided)
        for (links, text, type, meaning), number in uses.items():
            self._decided_by_type[type] += sign * number
            for link in links:
                self._uses[link.ontology, link.id][text] += sign * number
                self._matches[(self._scope(type), meaning), link.id][link.match] += sign * number

    def _enter(self, states: Sequence[MentionState]) -> None:
        for state in states:
            self._by_document[state.document].append(state.id)
        for key, ids in self.grouped(states).items():
            if key in self.groups:
                self.groups[key] += ids
                continue
            self.groups[key] = ids
            for word in set(key[1].split()):
                self._by_word[word].append(key)

    def _leave(self, states: Sequence[MentionState]) -> None:
        for state in states:
            del self.states[state.id]
            self._predictions.pop(state.id, None)
        for key in self.grouped(states):
            self.groups[key] = [id for id in self.groups[key] if id in self.states]
        for document in {state.document for state in states}:
            ids = self._by_document[document]
            self._by_document[document] = [id for id in ids if id in self.states]


def lead_of(states: Iterable[MentionState]) -> MentionState | None:
    """The mention whose proposals stand for the rest: the first whose meaning is clear."""
    first = None
    for state in states:
        if not state.doubtful:
            return state
        first = first or state
    return first


def curators_of(state: MentionState) -> list[str]:
    """Whoever decided a mention, and the colleagues who decided it otherwise."""
    others = [opinion.curator for opinion in state.disputes]
    return [state.curator, *others] if state.decided else others

"""A project's decisions as SSSOM mappings: a row for each distinct text, type and concept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from curator_app.corpus.formats.sssom import TextMapping, write_mappings
from curator_app.corpus.model import Match
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.exchange.exporting.documents import ConceptLookup, warn_of_doubts
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.exchange.exporting.unsettled import Unsettled
from curator_app.project.storage.bindings import binding_for, list_bindings
from curator_app.project.storage.cells import Holders
from curator_app.project.storage.mentions import Link, MentionState, count_mentions
from curator_app.project.storage.store import Store

# A row whose mentions were decided in several ways takes the first of these that it has.
_JUSTIFICATIONS = {
    "looked at": "ManualMappingCuration",
    "audited": "MappingReview",
    "reused": "MappingChaining",
    "exact": "LexicalMatching",
    "imported": "UnspecifiedMatching",
    "bulk": "CompositeMatching",
}


class _Statement(NamedTuple):
    text: str
    type: str
    ontology: str = ""
    concept: str = ""
    negated: bool = False


def export_sssom(request: ExportRequest) -> Exported:
    """With `everything`, also the rejected concepts and the texts for which no term was found."""
    states = request.subjects()
    maker = _MappingMaker(request.project)
    statements: dict[_Statement, list[MentionState]] = {}
    for state in states:
        for statement in maker.statements(state, request.everything):
            statements.setdefault(statement, []).append(state)
    # What is wrong in one context and right in another is not wrong for the text as such.
    linked = {
        statement[:2] for statement in statements if statement.concept and not statement.negated
    }
    stand = {
        statement: made
        for statement, made in statements.items()
        if not (statement.negated and statement._replace(negated=False) in statements)
        and (statement.concept or statement[:2] not in linked)
    }
    mappings = [maker.mapping(statement, made) for statement, made in stand.items()]
    with request.file(request.out) as temporary:
        write_mappings(temporary, mappings, request.project.path.stem)
    if mixed := sum(len(_matches(statement, made)) > 1 for statement, made in stand.items()):
        note = f"rows whose mentions match in different ways have the commonest match ({mixed:,})."
        request.notices.note(note, request.out)
    written = list({state.id: state for made in stand.values() for state in made}.values())
    warn_of_doubts(written, request)
    documents = len(Holders(request.project, written).of(written))
    mentions, total = count_mentions(written), count_mentions(states)
    return Exported(request.out, documents, mentions, total - mentions, len(mappings))


class _MappingMaker:
    def __init__(self, project: Store) -> None:
        self._concepts = ConceptLookup(project)
        self._unsettled = Unsettled(project)
        self._links = cache(LinkMaker(project).links)
        self._binding = cache(partial(binding_for, list_bindings(project)))

    def statements(self, state: MentionState, everything: bool) -> Iterator[_Statement]:
        if not (state.decided or state.rejected) or state.status == "not-an-entity":
            return
        if state.words == "" and not state.links:
            return  # the cell says nothing of this field, which is no gap in the ontology
        text = " ".join((state.words or state.text).split())
        for link in self._links(state.type, state.links):
            yield _Statement(text, state.type, link.ontology, link.id)
        if everything:
            for link in self._links(state.type, state.rejected):
                yield _Statement(text, state.type, link.ontology, link.id, negated=True)
            if state.status == "no-concept":
                yield _Statement(text, state.type)

    def mapping(self, statement: _Statement, states: Sequence[MentionState]) -> TextMapping:
        ways = {state.id: "looked at" if statement.negated else _way(state) for state in states}
        way = min(set(ways.values()), key=list(_JUSTIFICATIONS).index)
        deciding = [state for state in states if ways[state.id] == way]
        concept = self._concepts.of(Link(statement.ontology, statement.concept))
        binding = self._binding(statement.type)
        release = (binding.name, binding.version) if binding else ("", "")
        return TextMapping(
            statement.text,
            statement.type,
            statement.concept,
            concept.label,
            next(iter(_matches(statement, states)), "exact"),
            statement.negated,
            _JUSTIFICATIONS[way],
            sorted({state.curator for state in deciding} - {""}),
            max(state.time for state in deciding)[:10],
            *((concept.ontology_name, concept.version) if concept.ontology_name else release),
            unsettled=min(map(self._unsettled.why, states)),  # one settled mention is enough
            is_part=not statement.negated and all(s.links[1:] or s.words == "" for s in states),
        )


def _way(state: MentionState) -> str:
    if state.audit == "right":
        return "audited"
    return state.how if state.how in _JUSTIFICATIONS else "looked at"


def _matches(statement: _Statement, states: Sequence[MentionState]) -> list[Match]:
    """The commonest first."""
    matches: Counter[Match] = Counter()
    for state in states:
        matches.update(
            {link.match: state.rows for link in state.links if link.id == statement.concept}
        )
    return [match for match, _ in matches.most_common()]

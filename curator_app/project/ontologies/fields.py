"""Keeping the words of each field in step with the ontologies and with what has been decided.

Like a group's key, a field's words are derived, and the log does not record them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from curator_app.corpus.sheets.model import column_at, place_of
from curator_app.corpus.sheets.values import is_missing_value
from curator_app.linking.fields.division import Division, divide
from curator_app.linking.fields.field import Field
from curator_app.linking.text.spelling import singular_key
from curator_app.progress import Progress, silent, tracked
from curator_app.project.decisions.log import ActionResult
from curator_app.project.ontologies.bindings import bindings_for, list_bindings, ontology_of
from curator_app.project.storage.documents import document_texts
from curator_app.project.storage.grouping import UNSAID, meaning_alone
from curator_app.project.storage.mention_rows import save_unlogged
from curator_app.project.storage.mentions import MEANING_FIELDS, MentionState
from curator_app.project.storage.rankings import forget_rankings
from curator_app.project.storage.sheet_rows import sheet_documents
from curator_app.project.storage.sheets import has_fields
from curator_app.project.storage.store import Store

TRAINED_PARTS = "parts from other mappings"
"""A setting: by type, the texts that the method's `train` files link, each with its concept."""
DENIALS_TO_FORGET = 2
"""Words are dropped once so many cells were said not to mean them, and none to mean them."""

_Cell = tuple[str, tuple[str, ...]]
"""A text, with the types of its column."""
_Answers = tuple[tuple[str, tuple[str, ...]], ...]
_Lessons = dict[tuple[str, str], str]


def divide_values(project: Store, progress: Progress = silent) -> ActionResult:
    """For a project that may have changed in any way. Quick if no column has several types."""
    if not has_fields(project):
        return ActionResult()
    return Divider(project, progress).divide({state.id: state for state in project.mentions()})


class Divider:
    """Remembers its look-ups, so that following one decision is quick."""

    def __init__(self, project: Store, progress: Progress = silent) -> None:
        self._project, self._progress = project, progress
        self._bindings = list_bindings(project)
        self._field = cache(self._open_field)
        self._untaught = cache(self._divide_untaught)
        self._key = cache(lambda text: f" {singular_key(text)} ")
        self._lessons: _Lessons | None = None

    def follow(self, states: Mapping[str, MentionState], change: ActionResult) -> ActionResult:
        """Divide again what a change may have touched. `states` are as they were before it."""
        pairs = [(change.before[id], new) for id, new in change.after.items()]
        if all(new.words is None or old.verdict == new.verdict for old, new in pairs):
            return ActionResult()
        if self._lessons is None:
            self._lessons = self._learned(self._cells(states)[0], states.values())
        now = {**states, **{id: new for id, new in change.after.items() if new.present}}
        return self.divide(now, {new.text for _, new in pairs})

    def divide(
        self, states: Mapping[str, MentionState], texts: set[str] | None = None
    ) -> ActionResult:
        """All the cells, or those of `texts` and any others that a new lesson bears on."""
        cells, plain = self._cells(states)
        lessons, earlier = self._learned(cells, states.values()), self._lessons or {}
        self._lessons = lessons
        news = {f" {key} " for (_, key), _ in lessons.items() ^ earlier.items()}
        due = [
            cell
            for cell in cells
            if texts is None or cell[0] in texts or any(key in self._key(cell[0]) for key in news)
        ]
        taught: dict[str, dict[str, str]] = defaultdict(dict)
        for (type, key), concept in lessons.items():
            taught[type][key] = concept
        after = [_as_plain(state) for state in plain]
        for text, types in tracked(due, "Dividing the cells", self._progress):
            fields = {type: self._field(type).taught_with(taught[type]) for type in types}
            division = divide(text, fields, dict(_answers(cells[text, types])))
            after += (self._as_field(state, division, types) for state in cells[text, types])
        changed = {state.id: state for state in after if state != states[state.id]}
        if changed:
            with self._project.transaction():
                save_unlogged(self._project, changed.values(), MEANING_FIELDS)
                outdated = (
                    s for s in changed.values() if s.meaning_text != states[s.id].meaning_text
                )
                forget_rankings(self._project, (state.id for state in outdated))
        return ActionResult("", {id: states[id] for id in changed}, changed)

    def _cells(
        self, states: Mapping[str, MentionState]
    ) -> tuple[dict[_Cell, list[MentionState]], list[MentionState]]:
        """The states of columns that have several types, and any that were fields until now."""
        in_sheets = sheet_documents(self._project)
        held = [state for state in states.values() if state.document in in_sheets]
        rows = document_texts(self._project, {s.document for s in held if not s.is_value})
        types: dict[tuple[str, int], dict[str, None]] = defaultdict(dict)
        for value in (state for state in held if state.is_value):
            types[value.document, value.column_number][value.type] = None
        cells: dict[_Cell, list[MentionState]] = defaultdict(list)
        plain = []
        for state in held:
            column = (state.document, state.column_number)
            if not state.is_value:
                column = (
                    place_of(state.document)[0],
                    column_at(rows[state.document], state.start)[0],
                )
            if len(own := types[column]) > 1 and state.type in own:
                cells[state.text, tuple(own)].append(state)
            elif state.words is not None:
                plain.append(state)
        return cells, plain

    def _learned(
        self, cells: Mapping[_Cell, Sequence[MentionState]], states: Iterable[MentionState]
    ) -> _Lessons:
        """By type and words, the concept that curators always gave them, or "" for none."""
        said: dict[tuple[str, str], set[str]] = defaultdict(set)
        denied: dict[tuple[str, str], set[str]] = defaultdict(set)
        for (text, types), its in cells.items():
            for type, concepts in (answers := _answers(its)):
                division = self._untaught(text, types, answers if concepts else ())
                if words := division.parts[type].words:
                    said[type, words].update(concepts)
                    denied[type, words].update([] if concepts else [self._key(text)])
        wanted = {type for _, types in cells for type in types}
        for state in states:
            if state.links and state.words is None and state.type in wanted and not state.unchecked:
                said[state.type, state.text].update(state.concepts)
        for type, texts in self._project.setting(TRAINED_PARTS, {}).items():
            for text, concept in texts.items() if type in wanted else ():
                said[type, text].add(concept)
        concepts_of: dict[tuple[str, str], set[str]] = defaultdict(set)
        denials: dict[tuple[str, str], set[str]] = defaultdict(set)
        for (type, words), linked in said.items():
            concepts_of[type, self._key(words).strip()] |= linked
            denials[type, self._key(words).strip()] |= denied[type, words]
        return {
            key: min(linked, default="")
            for key, linked in concepts_of.items()
            if len(linked) == 1 or (not linked and len(denials[key]) >= DENIALS_TO_FORGET)
        }

    def _divide_untaught(self, text: str, types: tuple[str, ...], answers: _Answers) -> Division:
        return divide(text, {type: self._field(type) for type in types}, dict(answers))

    def _open_field(self, type: str) -> Field:
        bindings = [b for b in bindings_for(self._bindings, type) if b.path.exists()]
        opened = [ontology_of(self._project, b, progress=self._progress) for b in bindings]
        return Field(opened, [binding.ranks for binding in bindings], self._progress)

    def _as_field(
        self, state: MentionState, division: Division, types: Sequence[str]
    ) -> MentionState:
        if is_missing_value(state.text):
            return _as_plain(state)
        words = division.parts[state.type].words
        key = meaning_alone(words).key if words else f"{UNSAID} {meaning_alone(state.text).key}"
        # A group is one ontology's, so two fields with the same ontology need keys of their own.
        serving = [bindings_for(self._bindings, type) for type in types]
        if serving.count(bindings_for(self._bindings, state.type)) > 1:
            key += f" ({state.type})"
        return state._replace(
            meaning=key,
            meaning_text=division.ranked_for(state.type),
            doubtful=False,
            words=words,
            leftover=division.leftover,
        )


def _as_plain(state: MentionState) -> MentionState:
    meaning = meaning_alone(state.text)
    return state._replace(
        meaning=meaning.key,
        meaning_text=meaning.text,
        doubtful=meaning.doubtful,
        words=None,
        leftover="",
    )


def _answers(states: Sequence[MentionState]) -> _Answers:
    """What curators have said of a text, in the types where they agree."""
    said: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for state in states:
        if state.decided and not state.unchecked:
            said[state.type].add(state.concepts)
    return tuple((type, min(answers)) for type, answers in said.items() if len(answers) == 1)

"""The numbered list that Enter accepts from: proposals, search results or relatives."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from curator_app.gui.deciding.match import MatchChooser
from curator_app.gui.deciding.type_tag import TypeTag
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.ontology.concept_list import ConceptList, by_label
from curator_app.gui.ontology.details import ConceptDetails
from curator_app.gui.ontology.search import OntologySearch
from curator_app.gui.widgets.layout import column, panel, row, split
from curator_app.gui.widgets.lazy_rows import LazyRows, Rows
from curator_app.gui.widgets.plain import Label, OneLine, button
from curator_app.ontology import Ontology
from curator_app.project.decisions.chance import chance_of_being_mentions
from curator_app.project.ontologies.concept_sources import ConceptSources
from curator_app.review.choices import NO_CONCEPT, Choice
from curator_app.review.deciding.decider import Decider
from curator_app.review.group import MentionGroup
from curator_app.review.navigator import Navigator

STOPPED = "Ranking is stopped.\nReview > Rank again starts it."
FAILED = "No proposals so far; the warnings say why.\n{} chooses another method."
NOTHING_TO_PROPOSE = "Nothing to propose.\n/ searches the ontology; N says that no concept fits."


class ChoicesView(QWidget):
    """The choices for the group at `navigator`, with the search box and the concept's details."""

    def __init__(self, driver: Driver, navigator: Navigator, decider: Decider) -> None:
        super().__init__()
        self._navigator = navigator
        self.decider = decider
        self._driver = driver
        self.browsing = False
        """The list holds concepts that the curator looked up, in place of the proposals."""
        self._trail: list[tuple[str, Rows[Choice], int]] = []
        """The lists that were left for their children; the proposals have no title."""
        self._described: object = None
        self._group: object = None
        self.title = OneLine("Proposals", "heading")
        self.note = Label("Esc goes back", "muted")
        self.newer = button("U  Newer proposals", self.show_newer, "link")
        self.newer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.type = TypeTag()
        self.search = OntologySearch("/  Search the ontology")
        self.match = MatchChooser(driver, navigator)
        self.list = ConceptList("Proposals")
        self.list.numbered = True
        self.details = ConceptDetails()
        header = row(self.type, self.title, self.note, self.newer, grow=self.title)
        above = panel(
            header, row(self.search, self.match, grow=self.search), self.list, grow=self.list
        )
        below = panel(self.details)
        self.setLayout(column(split("choices", Qt.Orientation.Vertical, (above, 75), (below, 25))))

        self.search.found.connect(self._show_hits)
        self.search.stepped.connect(self.list.step)
        self.search.submitted.connect(self.accept)
        self.search.submitted_with_shift.connect(self.add)
        self.search.escaped.connect(self.back)
        self.list.moved.connect(self._highlight)
        self.list.doubleClicked.connect(lambda: self.accept())
        self.details.concept_clicked.connect(self.visit)

    @property
    def ontology(self) -> Ontology | None:
        """The one that has the highlighted concept."""
        return self.list.sources.ontology_of(choice.id) if (choice := self.concept) else None

    @property
    def concept(self) -> Choice | None:
        """The highlighted choice, unless it is "No concept"."""
        choice = self.list.highlighted
        return choice if choice and choice.id != NO_CONCEPT else None

    def refresh(self) -> None:
        session = self._driver.session
        group = self._navigator.group
        if group is not self._group:
            self._group = group
            self._stop_browsing()
        if group is None:
            self.list.show_rows([])
            return
        self.list.sources = sources = session.index.concepts.sources(group.type)
        self.search.look_in(None if self._why_no_search() else sources)
        self.type.show_type(group.type, session.index.type_number(group.type))
        self.note.setVisible(self.browsing)
        self.newer.setVisible(group.has_newer and not self.browsing)
        if not self.browsing:
            added = [choice.label for choice in group.choices if choice.added]
            self.title.setText(f"{' + '.join(added)} + …" if added else "Proposals")
            self.list.calibrated = group.confidence is not None
            self.list.empty_text = self._why_no_proposals(ranked=group.ranked)
            self.list.show_rows(_as_shown(group), group.highlight)
        self.describe()

    def describe(self, *, afresh: bool = False) -> None:
        choice = self.concept
        group = self._navigator.group
        self.match.show_for(choice.id if choice else NO_CONCEPT)
        uses = self._navigator.index.uses(choice.id, group.type) if choice and group else []
        wanted = (self.list.sources, choice and choice.id, uses)
        if afresh or wanted != self._described:
            self._described = wanted
            if choice is None:
                self.details.clear()
            else:
                self.details.show_concept(self.list.sources, choice.id, uses)

    def accept(self, number: int | None = None) -> None:
        if self._still_searching():
            return
        if not self.browsing:
            self._driver.do(lambda: self.decider.accept(number))
        elif choice := self._looked_up(number):
            self._driver.do(lambda: self.decider.accept_concept(choice.id))

    def add(self) -> None:
        if self._still_searching():
            return
        if not self.browsing:
            self._driver.do(self.decider.add)
        elif choice := self._looked_up(None):
            self._stop_browsing()
            self._driver.do(lambda: self.decider.add_concept(choice.id))

    def reject(self) -> None:
        if self.browsing:
            self._driver.say("Only a proposal can be rejected. Esc goes back to them.")
        else:
            self._driver.do(self.decider.reject)

    def show_newer(self) -> None:
        self._stop_browsing()
        self._driver.do(self._navigator.refresh_choices)

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def search_for(self, words: str) -> None:
        """Put these words in the search box."""
        self.search.setText(words)
        self.start_search()

    def walk(self, *, up: bool) -> None:
        """List the parents or the children. Going up from children retraces that step."""
        if up and self._trail:
            self._retrace()
            return
        if (choice := self.concept) is None:
            return
        kin = "Parents" if up else "Children"
        if not (relatives := _relatives(self.list.sources, choice.id, up=up)):
            self._driver.say(f"{choice.label} has no {kin.lower()}.")
            return
        if not up:
            title = self.title.text() if self.browsing else ""
            self._trail.append((title, self.list.rows, self.list.position))
        self._browse(f"{kin} of {choice.label}", relatives)

    def visit(self, concept_id: str) -> None:
        """List just this concept, ready for Enter."""
        if concept := self.list.sources.concept(concept_id):
            self._trail.clear()
            self._browse("From the ontology", [Choice(concept.id, concept.label)])
            self.list.setFocus()

    def back(self) -> None:
        if self.browsing or self.search.hasFocus():
            self._stop_browsing()
            self.refresh()
        else:
            self._driver.do(self._navigator.back)
        self.list.setFocus()

    def _retrace(self) -> None:
        title, rows, position = self._trail.pop()
        if title:
            self._browse(title, rows, position)
        else:
            self.back()

    def _browse(self, title: str, choices: Rows[Choice], highlight: int = 0) -> None:
        self.browsing = True
        self.list.calibrated = False
        self.title.setText(title)
        self.note.show()
        self.newer.hide()
        self.list.show_rows(choices, highlight)
        self.describe()

    def _stop_browsing(self) -> None:
        self.browsing = False
        self._trail.clear()
        self.search.reset()
        if self.search.hasFocus():
            self.list.setFocus()

    def _show_hits(self, hits: list[Choice]) -> None:
        self._trail.clear()
        if self.search.query:
            self.list.empty_text = self._why_no_search() or "Nothing is called that."
            self._browse("Search results", hits)
        else:
            self.browsing = False
            self.refresh()

    def _still_searching(self) -> bool:
        """The list still answers an earlier keystroke, so Enter would take the wrong concept."""
        if self.search.searching:
            self._driver.say("Still searching. Press the key again when the list is up to date.")
        return self.search.searching

    def _looked_up(self, number: int | None) -> Choice | None:
        number = self.list.position if number is None else number
        return self.list.rows[number] if 0 <= number < len(self.list.rows) else None

    def _highlight(self, number: int) -> None:
        if not self.browsing:
            self._navigator.highlight(number)
        self.describe()

    def _why_no_search(self) -> str:
        session = self._driver.session
        type = self._navigator.group.type if self._navigator.group else ""
        if session.index.binding(type) is None:
            return f"The type {type} has no ontology.\nThe Ontology menu gives it one."
        if not self.list.sources.ontologies and not session.worker.can_rank:
            return STOPPED
        if not self.list.sources.ontologies or (
            session.worker.can_rank and not session.worker.can_search(type)
        ):
            return "The ontology is being indexed…"
        return ""

    def _why_no_proposals(self, *, ranked: bool) -> str:
        if ranked:
            return self._why_no_search() or NOTHING_TO_PROPOSE
        session = self._driver.session
        if session.worker.ranking_failed:
            return FAILED.format(keys.hint("choose_method"))
        return "The proposals are on their way…" if session.worker.can_rank else STOPPED


def _relatives(sources: ConceptSources, id: str, *, up: bool) -> Rows[Choice]:
    """A concept's parents or children by label, after the requested terms among them."""
    if up:
        requested = [term.parent] if (term := sources.terms.get(id)) and term.parent else []
    else:
        requested = [term.id for term in sources.terms.values() if term.parent == id]
    first = [Choice(id, sources.label(id)) for id in requested]
    ontology = sources.ontology_of(id)
    if ontology is None or (start := ontology.row(id)) is None:
        return first
    named = by_label(
        ontology, (ontology.parent_rows if up else ontology.child_rows)(start).tolist()
    )

    def relative(number: int) -> Choice:
        if number < len(first):
            return first[number]
        label, row = named[number - len(first)]
        return Choice(ontology.ids[row], label)

    return LazyRows(len(first) + len(named), relative)


def _as_shown(group: MentionGroup) -> list[Choice]:
    """It takes two or more concepts to be accepted "together"."""
    several = sum(choice.in_answer for choice in group.choices) > 1
    are_mentions = chance_of_being_mentions(group.ticked or [group.focused])
    return [
        replace(
            choice,
            in_answer=several and choice.in_answer,
            score=choice.score and choice.score * are_mentions,
        )
        for choice in group.choices
    ]

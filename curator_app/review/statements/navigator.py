"""Whether the keys reach the statements, which one, and with which sentence. Nothing is decided."""

from __future__ import annotations

from curator_app.corpus.model import Span
from curator_app.project import MentionState
from curator_app.project.statements.grounds import sentences_of
from curator_app.project.statements.listing import ListedStatement
from curator_app.review.background.client import WorkerClient
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.redraw import Redraw
from curator_app.review.statements.listed import PaperStatements, place_of
from curator_app.review.statements.picker import Picker


def waits(row: ListedStatement) -> bool:
    return row.status == "open" or bool(row.unsettled)


class StatementNavigator:
    """The keys come here when the curator asks, or when no mention of the paper is current."""

    def __init__(self, documents: DocumentNavigator, worker: WorkerClient) -> None:
        self.documents = documents
        self.listed = PaperStatements(documents, worker)
        self.picker: Picker | None = None
        self._entered = False
        self._wanted: str | None = None
        """The id of the highlighted statement."""
        self._was: ListedStatement | None = None
        self._stepped: dict[str, Span] = {}
        """By an open statement's id, the sentence that the curator has stepped to."""
        documents.document_followers.append(self._open)

    @property
    def active(self) -> bool:
        no_mention = self.documents.group is None and bool(self.listed.rows)
        return self.listed.has_paper and (self._entered or no_mention)

    @property
    def position(self) -> int:
        """The highlighted row's number: as chosen, else its pair's, else the first that waits."""
        rows, place = self.listed.rows, self._was and place_of(self._was)
        for fits in (lambda r: r.id == self._wanted, lambda r: place_of(r) == place, waits):
            if (number := next((n for n, row in enumerate(rows) if fits(row)), None)) is not None:
                return number
        return 0 if rows else -1

    @property
    def current(self) -> ListedStatement | None:
        return self.as_shown(self.listed.rows[self.position]) if self.listed.rows else None

    def as_shown(self, row: ListedStatement) -> ListedStatement:
        """With the sentence that was stepped to as its best."""
        if row.candidate and (sentence := self._stepped.get(row.id)) and not row.state.evidence:
            return row._replace(candidate=row.candidate._replace(sentences=(sentence,)))
        return row

    def ends_of(self, row: ListedStatement) -> tuple[MentionState, ...]:
        """The two mentions that stand for it on screen. Open ones are accepted with it."""
        pair = self.listed.answers.grounds.nearest_pair(row.state, row.evidence) or ()
        return pair[:: 1 if row.subject.id == row.state.subject else -1]

    def sentences(self) -> list[Span]:
        """All that could be the highlighted statement's evidence, in an order that holds."""
        row = self.listed.rows[self.position]
        offered = [(a, b) for a, b in row.candidate.sentences] if row.candidate else []
        return list(dict.fromkeys([*offered, *row.state.evidence]))

    def lit(self) -> tuple[tuple[Span, ...], tuple[MentionState, ...]]:
        """The stretches of the text and the mentions to highlight."""
        if self.active and self.picker:
            return (), self.picker.ends
        if not self.active or (row := self.current) is None:
            return (), ()
        ends, text = self.ends_of(row), self.documents.marked_text.text
        return row.evidence or sentences_of(text, ends), ends

    def poll(self, ranked: bool) -> bool:
        """True if the statements must be drawn again."""
        revision = self.listed.revision
        self.listed.poll(ranked=ranked, in_use=self.active)
        return revision != self.listed.revision

    def enter(self) -> Redraw:
        if not self.listed.has_paper:
            return Redraw("Open a paper to see its statements")
        self._entered = True
        return Redraw(group=True)

    def leave(self) -> Redraw:
        """Give the keys back to the mentions."""
        self._entered, self.picker = False, None
        if self.listed.newer is not None:
            self.listed.show_newer()
        return Redraw(group=True, choices=True)

    def go_to(self, number: int) -> Redraw:
        if rows := self.listed.rows:
            self._was = rows[min(max(number, 0), len(rows) - 1)]
            self._wanted = self._was.id
        self._entered |= not self.active
        self.picker = None
        return Redraw(group=True)

    def reveal(self, document: str, statement: str) -> Redraw:
        """Highlight a stored statement, in whichever paper it is."""
        if document != self.documents.document:
            self.documents.open_document(document)
        self._wanted, self._entered = statement, self._entered or not self.active
        return Redraw(queue=True, group=True, choices=True)

    def step(self, by: int) -> Redraw:
        """To the next row, or while picking to the next mention."""
        if self.picker:
            self.picker.step(by)
            return Redraw(group=True)
        return self.go_to(self.position + by)

    def advance(self) -> Redraw:
        """To the next row below that waits. After the last, the highlight stays."""
        rows, here = self.listed.rows, self.position
        return self.go_to(next((n for n in range(here + 1, len(rows)) if waits(rows[n])), here))

    def step_sentence(self, by: int) -> Span | None:
        """Show another sentence for the highlighted statement. None if it has no other."""
        if (row := self.current) is None or len(sentences := self.sentences()) < 2:
            return None
        here = sentences.index(row.evidence[0])
        self._stepped[row.id] = sentences[(here + by) % len(sentences)]
        return self._stepped[row.id]

    def show_newer(self) -> Redraw:
        self.listed.show_newer()
        self._wanted = self._was = None
        return Redraw("Showing the latest statements, best first", group=True)

    def start_picking(self) -> Redraw:
        _, ends = self.lit()
        picker = Picker(
            self.listed.answers.grounds, self.listed.relations, ends[0].start if ends else 0
        )
        if len(picker.offered) < 2:
            return Redraw("A statement needs two mentions with concepts, of a relation’s types")
        self.picker, self._entered = picker, self._entered or not self.active
        return Redraw(group=True)

    def back(self) -> Redraw:
        if self.picker is None:
            return self.leave()
        self.picker = None
        return Redraw("Nothing was added", group=True)

    def _open(self, document: str | None) -> None:
        self.picker = self._wanted = self._was = None
        self._stepped.clear()

"""The accepted statements of all papers, each with its evidence, and where papers disagree."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt

from curator_app.files.text import counted
from curator_app.gui.background import Background
from curator_app.gui.driver import Driver
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.statements.rows import paint_claim
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import panel, row, split
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, line_edit
from curator_app.gui.widgets.row_list import RowList
from curator_app.project import Store
from curator_app.project.statements.across import Claim, Evidenced, claims_across


class ClaimRows(RowList[Claim]):
    def paint_row(self, row: Claim, number: int, lines: list[Line]) -> None:
        scheme, line = colours(), lines[0]
        line.text(counted(len(row.papers), "paper"), scheme.muted, small=True, at_end=True)
        line.chip(f"denied by {row.denials:,}" * row.contradicted, scheme.danger, at_end=True)
        paint_claim(line, row.papers[0].statement, row.denials == len(row.papers))

    def describe(self, row: Claim) -> str:
        papers = counted(len(row.papers), "paper")
        return f"{_in_words(row)}: {papers}" + f", denied by {row.denials:,}" * bool(row.denials)


class EvidenceRows(RowList[Evidenced]):
    lines = 4

    def paint_row(self, row: Evidenced, number: int, lines: list[Line]) -> None:
        scheme, (heading, *rest), cited = colours(), lines, row.document.citation
        heading.chip("denies it" * row.statement.negated, scheme.danger)
        places = (f"page {p.page}" if p.page else p.section for p in row.passages)
        heading.text(", ".join(dict.fromkeys(places)), scheme.muted, small=True, at_end=True)
        heading.text(f"PMID {cited.pmid}" if cited.pmid else row.document.id, bold=True)
        heading.text(cited.title, scheme.muted)
        words = _sentences(row)
        for line in rest[:-1]:
            words = line.wrapped(words)
        rest[-1].text(words)

    def describe(self, row: Evidenced) -> str:
        return f"{row.document.id}: {row.statement}\n{_sentences(row)}"


class AcrossDialog(Dialog):
    """`show` is given the ids of a paper and of its statement."""

    def __init__(self, driver: Driver, show: Callable[[str, str], object]) -> None:
        super().__init__(driver.owner, "Statements in all papers")
        self._show, self._all = show, list[Claim]()
        self.filter = line_edit("Filter", "Filter by a concept or a relation")
        self.summary = Label(look="muted")
        self.claims, self.evidence = ClaimRows("Statements"), EvidenceRows("Evidence")
        self.claims.empty_text = "Reading…"
        lists = split(
            "claims", Qt.Orientation.Vertical, (panel(self.claims), 55), (panel(self.evidence), 45)
        )
        self.cancel.setText("Close")
        self.offer("Show in its paper", self._open_paper)
        self.compose(
            row(self.filter, self.summary, grow=self.filter), lists, grow=lists, size=(54, 38)
        )
        self.filter.textChanged.connect(self._list)
        self.claims.moved.connect(self._show_evidence)
        self.evidence.doubleClicked.connect(self._open_paper)
        self.claims.setFocus()
        self._background, path = Background(self), driver.project.path

        def read() -> list[Claim]:
            with Store.read(path, live=True) as project:
                return claims_across(project)

        self._background.run(read, self._take)

    def done(self, result: int) -> None:
        self._background.stop()
        super().done(result)

    def _take(self, claims: list[Claim]) -> None:
        self._all = claims
        self.claims.empty_text = "None fits." if claims else "No statement is accepted yet."
        contradicted = sum(claim.contradicted for claim in claims)
        self.summary.setText(f"{counted(len(claims), 'statement')}, {contradicted:,} contradicted")
        self._list()

    def _list(self) -> None:
        words = self.filter.text().casefold().split()
        described = (
            (c, f"{_in_words(c)} {c.subject.id} {c.object.id}".casefold()) for c in self._all
        )
        self.claims.show_rows([c for c, text in described if all(word in text for word in words)])
        self._show_evidence()

    def _show_evidence(self) -> None:
        claim = self.claims.highlighted
        self.evidence.show_rows(claim.papers if claim else ())
        self.primary.setEnabled(claim is not None)

    def _open_paper(self) -> None:
        if paper := self.evidence.highlighted:
            self.leave(lambda: self._show(paper.document.id, paper.statement.id))


def _in_words(claim: Claim) -> str:
    return f"{claim.subject.label} {claim.relation.name} {claim.object.label}"


def _sentences(paper: Evidenced) -> str:
    return " … ".join(passage.sentence for passage in paper.passages)

"""The document on screen: its citation, its text, and the controls that belong to it."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from curator_app.corpus.model import Document
from curator_app.gui.deciding.contexts import RemarksView
from curator_app.gui.deciding.marked_text import MarkedTextView
from curator_app.gui.documents.original import original_of
from curator_app.gui.documents.scope import ScopeView
from curator_app.gui.documents.text_search import TextSearch
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.widgets.layout import GAP, column, row
from curator_app.gui.widgets.plain import OneLine, button, restyle
from curator_app.ontology.organisms import organism_of
from curator_app.review.group import MentionGroup


class DocumentView(QFrame):
    """It scrolls only when the curator moves to another mention, and never for a click."""

    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self._driver = driver
        self._actions = actions
        self._navigator = navigator = driver.session.documents
        self._statements = driver.session.statements
        self._shown: tuple[str | None, object] = (None, None)
        self._clicking = False
        self.citation = OneLine(look="muted")
        self.original = _mouse_button(actions, "original", "quiet")
        self.attach = _mouse_button(actions, "attach", "quiet")
        self.attach.setText("Attach the full text…")
        self.finish = button("", self._finish_or_reopen, "link")
        self.finish.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.text = MarkedTextView(navigator.index.type_number)
        self.remarks = RemarksView()
        self.scope = ScopeView(driver)
        self.search = TextSearch(self.text)
        header = row(
            self.citation, self.attach, self.original, self.finish, grow=self.citation, gap=4
        )
        footer = row(self.scope, self.search, grow=self.search, gap=12)
        parts = (header, self.text, self.remarks, footer)
        self.setLayout(column(*parts, grow=self.text, margin=GAP, gap=6))
        self.text.mention_clicked.connect(self._go_to_mention)
        self.text.editing_changed.connect(self._show_remarks)

    def refresh(self) -> None:
        navigator, group = self._navigator, self._framed()
        framed = (navigator.focused_id, group.focused.spans) if group else None
        earlier, self._shown = self._shown, (navigator.document, framed)
        if navigator.document != earlier[0]:
            self.search.forget()
        if self._shown == earlier or self._clicking:
            self.text.update_marks(navigator.marked_text, group)
        else:
            self.text.show_text(navigator.marked_text, group)
        evidence, ends = self._statements.lit()
        spans = [span for end in ends for span in end.spans]
        self.text.point_out(evidence, spans, scroll=not self._clicking)
        self._show_remarks(self.text.editing)
        self.scope.setVisible(group is not None)
        self.scope.refresh()
        if navigator.document is not None:
            self._show_header(navigator.index.document(navigator.document))

    def _framed(self) -> MentionGroup | None:
        return None if self._statements.active else self._navigator.group

    def _show_header(self, document: Document) -> None:
        cited, shown = document.citation, self._navigator.documents.describe(document.id)
        named = f"PMID {cited.pmid}" if document.id == cited.pmid else document.id
        has_title = any(section.kind == "title" for section in document.sections[:1])
        facts: tuple[str, ...] = (
            named,
            "" if has_title else cited.title,
            cited.journal,
            str(cited.year or ""),
        )
        if document.organism:
            facts = (f"Genes of: {organism_of(document.organism).title}", *facts)
        self.citation.setText("  ·  ".join(filter(None, facts)))
        is_cited = bool(cited.pmid or cited.doi or cited.pmcid)
        self.attach.setVisible(is_cited and not any(s.kind == "body" for s in document.sections))
        original = original_of(document, self.text.place)
        self.original.setVisible(original is not None)
        self.original.setText(f"{keys.hint('original')}  {original.title}" if original else "")
        self.finish.setText("✓ Finished" if shown.finished else f"{keys.hint('finish')}  Finish")
        self.finish.setToolTip(self._actions["unfinish" if shown.finished else "finish"].toolTip())
        restyle(self.finish, "look", "quiet" if shown.finished else "link")

    def _finish_or_reopen(self) -> None:
        if (document := self._navigator.document) is not None:
            is_finished = self._navigator.documents.describe(document).finished
            self._actions["unfinish" if is_finished else "finish"].trigger()

    def _show_remarks(self, editing: bool) -> None:
        group = self._framed()
        mention = group.occurrence(group.focus) if group else None
        self.remarks.show_remarks(mention, editing=editing)

    def _go_to_mention(self, mention: str) -> None:
        if self._statements.picker:
            return
        self._clicking = True
        self._driver.do(lambda: self._navigator.go_to_mention(mention))
        self._clicking = False


def _mouse_button(actions: Actions, command: str, look: str) -> QPushButton:
    made = button("", actions[command].trigger, look)
    made.setToolTip(actions[command].toolTip())
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made

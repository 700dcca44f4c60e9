"""Fetching papers by their ids or by a PubMed query."""

from __future__ import annotations

import os
from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from curator_app.corpus import Document
from curator_app.corpus.fetching.papers import FetchedBatch, fetch_all
from curator_app.corpus.fetching.services import ADDRESS_VARIABLE, KEY_VARIABLE
from curator_app.corpus.literature.paper_ids import ids_of, parse_paper_ids
from curator_app.files.text import counted
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.layout import form
from curator_app.gui.widgets.plain import Label, button, line_edit, named
from curator_app.notices import Notices
from curator_app.review.background.jobs import Job

PRIVACY = (
    "Curator asks PubMed and Europe PMC, and PubTator3 if you tick it. Only the ids, the query "
    "and your key leave this computer."
)


class FetchDialog(Dialog):
    """`keep` gets the papers of each try at once. `go_on` is called when all is settled."""

    def __init__(
        self,
        parent: QWidget,
        keep: Callable[[list[Document], Notices], object],
        go_on: Callable[[], object],
        ids: str = "",
        reason: str = "",
    ) -> None:
        super().__init__(parent, "Fetch papers")
        self._keep, self._go_on = keep, go_on
        self._arrived: set[str] = set()
        self.status = Label(reason, wrap=True)
        self.status.setVisible(bool(reason))
        self.failures = named(QPlainTextEdit(readOnly=True), "What could not be fetched")
        self.failures.hide()
        self.ids = named(QPlainTextEdit(ids, tabChangesFocus=True), "Ids of papers")
        self.ids.setPlaceholderText("Paste PMIDs, PMCIDs or DOIs")
        self.query = line_edit("PubMed query", "As you would type it in PubMed")
        self.key = line_edit("NCBI key", "Optional, for speed. It is not stored.")
        self.key.setText(os.environ.get(KEY_VARIABLE, ""))
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.full_text = QCheckBox("Get the full text where it is open access")
        self.full_text.setChecked(True)
        self.annotations = QCheckBox("Add PubTator3’s annotations as suggestions")
        self.without = button("", lambda: self.leave(go_on))
        self.without.hide()
        self.buttons.insertWidget(0, self.without)
        fields = form(("Ids", self.ids), ("Or a query", self.query), ("NCBI key", self.key))
        parts = (self.status, self.failures, fields, self.full_text, self.annotations)
        self.compose(*parts, Label(PRIVACY, "muted", wrap=True), grow=fields, size=(42, 30))
        self.offer("Fetch", self._fetch)
        (self.primary if ids else self.ids).setFocus()

    def _fetch(self) -> None:
        job = Job.in_thread(
            fetch_all,
            self.ids.toPlainText(),
            self.query.text(),
            annotations=self.annotations.isChecked(),
            full_text=self.full_text.isChecked(),
            base_url=os.environ.get(ADDRESS_VARIABLE) or None,
            api_key=self.key.text().strip() or None,
        )
        watch(self, "Fetching papers", job, self._show, self.fail)

    def _show(self, fetched: FetchedBatch, notices: Notices) -> None:
        self._arrived.update(paper.id for paper in fetched.documents)
        if fetched.documents:
            self._keep(fetched.documents, notices)
            if not fetched.failed and not fetched.was_cancelled:
                self.leave(self._go_on)
                return
        papers = counted(len(self._arrived), "paper")
        said = ["Stopped."] if fetched.was_cancelled else []
        said += [f"Fetched {papers}."] if self._arrived else map(str, notices.items)
        if fetched.failed:
            said.append(f"{counted(len(fetched.failed), 'id')} failed. You can try again.")
        if fetched.was_cancelled:
            self._strike_out(fetched.documents)
        elif fetched.failed:
            query = self.query.text()
            self.ids.setPlainText("\n".join(id for id in fetched.failed if id != query))
            self.query.setText(query if query in fetched.failed else "")
        self.status.setText(" ".join(said))
        self.status.show()
        self.failures.setPlainText("\n".join(f"{id}: {why}" for id, why in fetched.failed.items()))
        self.failures.setVisible(bool(fetched.failed))
        self.without.setText(f"Go on with {papers}")
        self.without.setVisible(bool(self._arrived))
        (self.without if self._arrived else self.ids).setFocus()

    def _strike_out(self, papers: list[Document]) -> None:
        """Leave the ids that are still to come, so that Fetch goes on where it stopped."""
        arrived = {id for paper in papers for id in ids_of(paper.citation)}
        ids, others = parse_paper_ids(self.ids.toPlainText())
        self.ids.setPlainText("\n".join([*(id.value for id in ids if id not in arrived), *others]))

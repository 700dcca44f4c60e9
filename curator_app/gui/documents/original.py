"""From a document back to what it was read from: a page of its PDF, or its page on the web."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QKeyEvent, QPixmap
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from curator_app.corpus.literature.pdf.pages import page_at
from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.gui.background import Background
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.widgets.plain import button, named
from curator_app.project import Store
from curator_app.project.exchange.input_files import original_pdf
from curator_app.review.documents.page_picture import PagePicture, draw_page


class Original(NamedTuple):
    """Where the original of a passage is."""

    title: str
    page: int | None = None
    address: str = ""


def original_of(document: Document, offset: int) -> Original | None:
    """The PDF's page if the document has pages, else its page at PubMed or its publisher."""
    cited = document.citation
    if page := page_at(document.pages, offset):
        return Original(f"PDF, page {page}", page)
    if cited.pmid:
        return Original("PubMed", address=f"https://pubmed.ncbi.nlm.nih.gov/{quote(cited.pmid)}/")
    if cited.doi:
        return Original("Publisher’s page", address=f"https://doi.org/{quote(cited.doi)}")
    return None


def open_original(
    parent: QWidget, project: Store, document: Document, offset: int, words: str
) -> None:
    """Show the page with the passage at `offset`, with `words` marked on it."""
    original = original_of(document, offset)
    if original is None:
        raise CuratorError("This document was not read from a PDF, and has no PMID or DOI.")
    if original.page is None:
        _hand_to_the_system(QUrl(original.address))
    elif path := original_pdf(project, document.id):
        PdfDialog(parent, path, original.page, len(document.pages), words).open()
    else:
        raise CuratorError(
            f"There is no PDF at {document.source}. To see it, put it there or beside the project."
        )


class PdfDialog(Dialog):
    """Shows the page itself, since there is no common way to tell a PDF viewer which to open."""

    def __init__(self, parent: QWidget, path: Path, page: int, pages: int, words: str) -> None:
        super().__init__(parent, path.name)
        self._path, self._pages, self._words = path, pages, words
        self.page = page
        self._drawing = Background(self)
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._area = named(QScrollArea(widgetResizable=True), "The page")
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setWidget(self.picture)
        self._back = button("←  Page before", lambda: self._turn_pages(-1))
        self._on = button("Next page  →", lambda: self._turn_pages(1))
        elsewhere = button("Open in your PDF viewer", self._open_elsewhere)
        for number, made in enumerate((self._back, self._on, elsewhere)):
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.buttons.insertWidget(number, made)
        self.cancel.hide()
        self.compose(self._area, grow=self._area, size=(60, 70))
        self.finished.connect(self._drawing.stop)
        self.setFocus()
        self._turn_pages(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._turn_pages(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.key() in (
            Qt.Key.Key_Up,
            Qt.Key.Key_Down,
            Qt.Key.Key_PageUp,
            Qt.Key.Key_PageDown,
        ):
            self._area.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _turn_pages(self, by: int) -> None:
        self.page = page = min(max(self.page + by, 1), self._pages)
        self.heading.setText(f"{self._path.name}, page {page} of {self._pages}")
        self._back.setEnabled(page > 1)
        self._on.setEnabled(page < self._pages)
        width = round((self.width() - 4 * self.fontMetrics().height()) * self.devicePixelRatioF())
        self._drawing.run(lambda: draw_page(self._path, page, width, self._words), self._show)

    def _show(self, drawn: PagePicture) -> None:
        image = QImage(
            drawn.pixels, drawn.width, drawn.height, 3 * drawn.width, QImage.Format.Format_RGB888
        )
        image.setDevicePixelRatio(ratio := self.devicePixelRatioF())
        self.picture.setPixmap(QPixmap.fromImage(image))
        self.picture.adjustSize()
        middle = self._area.viewport().height() // 2
        self._area.verticalScrollBar().setValue(round(drawn.first_mark / ratio) - middle)

    def _open_elsewhere(self) -> None:
        try:
            _hand_to_the_system(QUrl.fromLocalFile(str(self._path)))
        except CuratorError as error:
            self.fail(error)


def _hand_to_the_system(address: QUrl) -> None:
    if not QDesktopServices.openUrl(address):
        raise CuratorError(f"No program on this computer opens {address.toDisplayString()}.")

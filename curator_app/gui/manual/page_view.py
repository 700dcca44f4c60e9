"""One page of the manual, with its pictures fitted to the width. It fetches nothing."""

from __future__ import annotations

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QResizeEvent,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QTextBrowser

from curator_app.gui.theme import colours
from curator_app.review.manual import Page, Place, is_on_the_web

MARGIN = 18
_STYLE = """
a[href] {{ color: {0.accent}; }}
p, li {{ line-height: 118%; }}
h2, h3 {{ margin-top: 22px; }}
pre {{ background-color: {0.window}; white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin-top: 8px; margin-bottom: 8px; }}
th, td {{ border: 1px solid {0.border}; padding: 4px 8px; }}
th {{ background-color: {0.window}; text-align: left; }}
"""


class PageView(QTextBrowser):
    place_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("The manual’s page")
        self.setProperty("look", "reading")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.page: Page | None = None
        self._pictures: dict[str, QImage] = {}
        self.anchorClicked.connect(self._follow)

    def show_page(self, page: Page, anchor: str = "") -> None:
        self.page, self._pictures = page, {}
        self.clear()
        self.document().setDefaultStyleSheet(_STYLE.format(colours()))
        self.document().setDocumentMargin(MARGIN)
        self.setHtml(page.html)
        self._fit_pictures()
        self.scrollToAnchor(anchor)

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        return self._picture(QUrl(name).toString())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()

    def _picture(self, link: str) -> QImage:
        if link not in self._pictures and self.page is not None:
            self._pictures[link] = QImage(str(self.page.file_of(link)))
        return self._pictures.get(link, QImage())

    def _fit_pictures(self) -> None:
        """Scaled here, because Qt's own scaling makes the text in them ragged."""
        document, ratio = self.document(), self.devicePixelRatioF()
        room = max(self.viewport().width() - 2 * MARGIN - 2, 100)
        found = document.find("\ufffc")
        while not found.isNull():
            look = found.charFormat().toImageFormat()
            if look.isValid() and not (picture := self._picture(look.name())).isNull():
                width = min(picture.width(), room)
                smoothly = Qt.TransformationMode.SmoothTransformation
                scaled = picture.scaledToWidth(round(width * ratio), smoothly)
                document.addResource(QTextDocument.ResourceType.ImageResource, look.name(), scaled)
                look.setWidth(width)
                found.setCharFormat(look)
                _set_natural_line_height(found)
            found = document.find("\ufffc", found)

    def _follow(self, address: QUrl) -> None:
        link = address.toString()
        place: Place | None = self.page.place_of(link) if self.page else None
        if place is not None:
            self.place_clicked.emit(place)
        elif is_on_the_web(link):
            QDesktopServices.openUrl(address)


def _set_natural_line_height(cursor: QTextCursor) -> None:
    """The leading that suits text would leave a gap in proportion to a picture's height."""
    block = cursor.blockFormat()
    block.clearProperty(QTextFormat.Property.LineHeightType)
    cursor.setBlockFormat(block)

"""Paints one line of a list's row, piece by piece from both ends."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from curator_app.gui.theme import colours
from curator_app.gui.widgets import marks

GAP = 7
SMALL = 0.9
_CENTRED = int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip)
_SPACES = re.compile(r"\s+")
_colour = cache(QColor)


class Lettering:
    """A list's font in each of its styles. Making them anew for each word is slow."""

    def __init__(self, font: QFont) -> None:
        self._font = font
        self.styled = cache(self._styled)

    def _styled(self, bold: bool, small: bool, struck: bool) -> tuple[QFont, QFontMetricsF]:
        font = QFont(self._font)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        font.setStrikeOut(struck)
        if small:
            font.setPointSizeF(font.pointSizeF() * SMALL)
        return font, QFontMetricsF(font)


class Line:
    """Each call paints at one end of the free room, and takes the room it used."""

    def __init__(self, painter: QPainter, room: QRectF, lettering: Lettering) -> None:
        self._painter = painter
        self._room = room
        self._excerpt_mark = room.left() + room.width() * 0.42
        self._lettering = lettering

    def skip(self, width: float) -> None:
        self._take(width, at_end=False)

    def text(
        self,
        text: str,
        colour: str = "",
        *,
        bold: bool = False,
        small: bool = False,
        at_end: bool = False,
    ) -> None:
        if text:
            metrics = self._use(bold=bold, small=small)
            shown, width = _fitted(metrics, text, self._room.width())
            self._write(self._take(width, at_end), shown, colour)

    def wrapped(self, text: str, colour: str = "") -> str:
        """Write as many whole words as fit, and return the rest for the next line."""
        shown, _ = _fitted(self._use(), text, self._room.width())
        if not shown.endswith("…") or " " not in shown:
            self.text(text, colour)
            return ""
        words = shown.rpartition(" ")[0]
        self.text(words, colour)
        return _SPACES.sub(" ", text)[len(words) + 1 :]

    def type_mark(self, type: str, type_number: int, *, at_end: bool = False) -> None:
        """A type's name, marked as its mentions are in a text."""
        metrics = self._use(small=True)
        shown, width = _fitted(metrics, type, self._room.width() - 6)
        box = self._take(width + 6, at_end)
        marks.tint(self._painter, box, type_number)
        marks.underline(self._painter, box.adjusted(0, 0, 0, 1), type_number)
        self._write(box, shown)

    def underlined(
        self, text: str, parts: Sequence[tuple[str, int]], colour: str = "", *, bold: bool = False
    ) -> None:
        """A text, with the line of a type under each of its `parts`. A long one is set smaller."""
        is_long = self._use(bold=bold).horizontalAdvance(text) > self._room.width()
        metrics = self._use(bold=bold, small=is_long)
        shown, width = _fitted(metrics, text, self._room.width())
        box = self._take(width, at_end=False)
        self._write(box, shown, colour)
        for words, type_number in parts:
            spelt = re.escape(_SPACES.sub(" ", words))
            if found := re.search(rf"(?<![^\W_]){spelt}(?![^\W_])", shown, re.IGNORECASE):
                start, end = (metrics.horizontalAdvance(shown[:at]) for at in found.span())
                under = QRectF(box.left() + start, box.top(), end - start, box.height() + 1)
                marks.underline(self._painter, under, type_number)

    def frame(self) -> None:
        """Around all of the free room."""
        self._box(self._room.adjusted(-4, -2, 4, 2), colours().panel, colours().accent)

    def label(self, text: str, chip: str, colour: str = "", *, struck: bool = False) -> None:
        """A concept's name. Long ones often differ only at the end, so the middle is cut."""
        kept = self._chip_width(chip) + GAP + 1 if chip else 0
        metrics = self._use(bold=True, struck=struck)
        room = self._room.width() - kept
        shown, width = _fitted(metrics, text, room, Qt.TextElideMode.ElideMiddle)
        self._write(self._take(width, at_end=False), shown, colour)
        self.chip(chip)

    def cell(self, text: str, width: float) -> None:
        """Text in a column of its own."""
        self.column(width).text(text)

    def column(self, width: float, *, at_end: bool = False) -> Line:
        """A line of its own for the next stretch, or for as much of it as there is room for."""
        room = self._take(max(min(width, self._room.width()), 0), at_end)
        return Line(self._painter, room, self._lettering)

    def marked(self, text: str) -> float:
        """A mention's text on its mark. Returns where it ends."""
        shown, width = _fitted(self._use(), text, self._room.width() - 4)
        box = self._take(width + 4, at_end=False)
        self._box(box, colours().mark, "")
        self._write(box, shown)
        return box.right()

    def chip(self, text: str, colour: str = "", *, at_end: bool = False) -> None:
        if not text:
            return
        if (width := self._chip_width(text)) <= self._room.width():
            box = self._centred(self._take(width, at_end), self._use(small=True).height())
            self._box(box, "", colour or colours().border)
            self._write(box, text, colour or colours().muted)

    def key(self, text: str, *, lit: bool) -> None:
        """A key cap, or the room for one."""
        scheme = colours()
        box = self._take(self._room.height(), at_end=False)
        if text:
            self._use(bold=True, small=True)
            self._box(box, scheme.accent if lit else scheme.window, "" if lit else scheme.border)
            self._write(box, text, scheme.on_accent if lit else scheme.muted)

    def symbol(self, text: str, colour: str) -> None:
        box = self._take(self._room.height() * 0.7, at_end=False)
        if text:
            self._use(bold=True)
            self._write(box, text, colour)

    def tick_box(self, *, ticked: bool) -> None:
        scheme = colours()
        side = self._room.height() * 0.8
        box = self._centred(self._take(side, at_end=False), side)
        self._box(box, scheme.accent if ticked else scheme.panel, "" if ticked else scheme.muted)
        if ticked:
            self._painter.setPen(QPen(QColor(scheme.on_accent), side / 8))
            corners = ((0.22, 0.53), (0.42, 0.72), (0.78, 0.3))
            self._painter.drawPolyline([box.topLeft() + QPointF(x, y) * side for x, y in corners])

    def meter(self, share: float) -> None:
        track = self._centred(self._take(self._room.height() * 2.4, at_end=True), 6)
        self._box(track, colours().border, "")
        track.setWidth(track.width() * share)
        self._box(track, colours().accent, "")

    def excerpt(self, before: str, marked: str, after: str) -> None:
        """The marked text at the same place in every row, so that rows can be scanned."""
        room = self._room
        lead = min(self._excerpt_mark - room.left(), room.width() / 2)
        metrics = self._use()
        shown, width = _fitted(metrics, before, lead, Qt.TextElideMode.ElideLeft)
        self._write(QRectF(room.left() + lead - width, room.top(), width, room.height()), shown)
        room.setLeft(room.left() + lead)
        room.setLeft(self.marked(marked))
        self.text(after)

    def mention(self, before: str, marked: str, after: str, type_number: int) -> None:
        """A small excerpt, centred on a mention that is underlined as it is in the text."""
        metrics, room, muted = self._use(small=True), self._room, colours().muted
        shown, width = _fitted(metrics, marked, room.width())
        spare = room.width() - width
        lead = max(spare / 2, spare - metrics.horizontalAdvance(after))
        opening, taken = _fitted(metrics, before, lead, Qt.TextElideMode.ElideLeft)
        closing, rest = _fitted(metrics, after, spare - taken)
        box = QRectF(room.left(), room.top(), taken, room.height())
        self._write(box, opening, muted)
        box = QRectF(box.right(), room.top(), width, room.height())
        self._write(box, shown)
        marks.underline(self._painter, box, type_number)
        self._write(QRectF(box.right(), room.top(), rest, room.height()), closing, muted)

    def pieces(self, pieces: Sequence[tuple[str, str, bool]], *, small: bool = False) -> None:
        """Texts without gaps, each with its colour and whether it is bold.

        Where room is short, plain pieces at the two edges give way first, and then the longest.
        """
        styles = [self._lettering.styled(bold, small, False)[1] for *_, bold in pieces]
        texts = [_SPACES.sub(" ", text) for text, *_ in pieces]
        widths = [
            style.horizontalAdvance(text) + 1 for style, text in zip(styles, texts, strict=True)
        ]
        edges = [n for n in {0, len(pieces) - 1} if pieces and not pieces[n][2]]
        spare = self._room.width()
        for numbers in (set(range(len(pieces))).difference(edges), edges):
            for done, number in enumerate(sorted(numbers, key=widths.__getitem__)):
                widths[number] = min(widths[number], spare / (len(numbers) - done))
                spare -= widths[number]
        for number, (_, colour, bold) in enumerate(pieces):
            opens = number == 0 and number in edges and len(pieces) > 1
            cut = Qt.TextElideMode.ElideLeft if opens else Qt.TextElideMode.ElideRight
            shown, width = _fitted(
                self._use(bold=bold, small=small), texts[number], widths[number], cut
            )
            box = self._take(width, at_end=False)
            self._write(box, shown, colour)
            self._room.setLeft(box.right())

    def _chip_width(self, text: str) -> float:
        return self._use(small=True).horizontalAdvance(text) + 10

    def _use(
        self, *, bold: bool = False, small: bool = False, struck: bool = False
    ) -> QFontMetricsF:
        font, metrics = self._lettering.styled(bold, small, struck)
        self._painter.setFont(font)
        return metrics

    def _take(self, width: float, at_end: bool) -> QRectF:
        room = self._room
        left = room.right() - width if at_end else room.left()
        taken = QRectF(left, room.top(), width, room.height())
        if at_end:
            room.setRight(left - GAP)
        else:
            room.setLeft(left + width + GAP)
        return taken

    def _write(self, box: QRectF, text: str, colour: str = "") -> None:
        self._painter.setPen(_colour(colour or colours().text))
        self._painter.drawText(box, _CENTRED, text)

    def _box(self, box: QRectF, fill: str, outline: str) -> None:
        self._painter.setPen(_colour(outline) if outline else Qt.PenStyle.NoPen)
        self._painter.setBrush(_colour(fill) if fill else Qt.BrushStyle.NoBrush)
        self._painter.drawRoundedRect(box, 3.5, 3.5)

    @staticmethod
    def _centred(box: QRectF, height: float) -> QRectF:
        return QRectF(box.left(), box.center().y() - height / 2, box.width(), height)


def _fitted(
    metrics: QFontMetricsF,
    text: str,
    width: float,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> tuple[str, float]:
    """As much of the text as there is room for, and its width."""
    shown = metrics.elidedText(_SPACES.sub(" ", text), cut, max(width, 0))
    return shown, metrics.horizontalAdvance(shown)

"""The light and dark looks, and the size of text."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from curator_app.locations import shipped_resources

ZOOM_STEPS = (80, 90, 100, 110, 125, 150, 175, 200)
SMALLEST_POINT_SIZE = 10


@dataclass(frozen=True)
class Colours:
    name: str
    window: str
    panel: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selected: str
    mark: str
    faint_mark: str
    warning: str
    danger: str
    danger_panel: str
    types: tuple[str, ...]
    """For the types of mentions. None is yellow, which marks what the next key decides."""
    tint: float
    """How much of its type's colour lies behind an open mention."""


LIGHT = Colours(
    name="light",
    window="#f1f3f4",
    panel="#ffffff",
    border="#d5dadd",
    text="#1c2427",
    muted="#57646a",
    accent="#14695f",
    on_accent="#ffffff",
    selected="#dff0ec",
    mark="#ffdf85",
    faint_mark="#fff4d4",
    warning="#8a5200",
    danger="#ab2a22",
    danger_panel="#fde9e7",
    types=("#1f6fd0", "#c2367f", "#2e8b3d", "#7a4fd0", "#c8531a", "#0b8a99", "#80603f"),
    tint=0.16,
)
DARK = Colours(
    name="dark",
    window="#15191b",
    panel="#1e2427",
    border="#384146",
    text="#e4e9eb",
    muted="#a0adb3",
    accent="#5fcbbb",
    on_accent="#0e1f1d",
    selected="#233d3b",
    mark="#735a10",
    faint_mark="#3b3520",
    warning="#efbb5e",
    danger="#ff9d94",
    danger_panel="#46221f",
    types=("#6cb0ff", "#ff8cc2", "#74d083", "#b99cff", "#ff9a66", "#4fd0e0", "#c9a988"),
    tint=0.2,
)

_current = LIGHT
_scale = 1.0


def colours() -> Colours:
    """The colours in use, for widgets that paint themselves."""
    return _current


def text_scale() -> float:
    return _scale


def icon_file(name: str) -> Path:
    return shipped_resources() / "icons" / f"{name}.svg"


def apply_theme(choice: str, zoom: int) -> None:
    """Restyle every window. `choice` is light, dark or system; `zoom` is in percent."""
    global _current, _scale
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints = application.styleHints()
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    hints.setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))  # for the title bar
    is_dark = schemes.get(choice, hints.colorScheme()) == Qt.ColorScheme.Dark
    _current = DARK if is_dark else LIGHT
    _scale = zoom / 100
    size = _system_point_size() * _scale
    sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
    application.setPalette(_palette(_current))
    application.setStyleSheet(
        sheet.substitute(
            asdict(_current),
            size=f"{size:.1f}pt",
            reading_size=f"{size * 1.12:.1f}pt",
            title_size=f"{size * 1.4:.1f}pt",
            figure_size=f"{size * 2:.1f}pt",
            tick=icon_file(f"tick-{_current.name}").as_posix(),
            chevron=icon_file("chevron").as_posix(),
        )
    )


@cache
def _system_point_size() -> float:
    return max(QApplication.font().pointSizeF(), SMALLEST_POINT_SIZE)


def _palette(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.panel), QColor(scheme.window))
    for colour, roles in (
        (scheme.panel, (role.Base, role.ToolTipBase)),
        (scheme.window, (role.AlternateBase,)),
        (scheme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (scheme.muted, (role.PlaceholderText,)),
        (scheme.accent, (role.Highlight, role.Link, role.Accent)),
        (scheme.on_accent, (role.HighlightedText,)),
    ):
        for one_role in roles:
            palette.setColor(one_role, QColor(colour))
    return palette

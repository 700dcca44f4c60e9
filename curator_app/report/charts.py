"""Charts as SVG Tiny, which both a browser and QtSvg draw: no CSS, clipping or scripts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

FONT_SIZE = 12
_CHARACTER_WIDTH = 0.6 * FONT_SIZE  # generous, since the viewer's font is not known
_LEGEND_ROW = 20
_MARGIN = 10
# Lines differ in their dashes too, so that none is told by its colour alone.
_DASHES = ("none", "7,4", "2,4", "10,3,2,3", "4,2", "12,6", "2,2")


@dataclass(frozen=True)
class Palette:
    """The colours of a chart in the light or the dark theme."""

    background: str
    text: str
    muted: str
    grid: str
    series: Sequence[str]


LIGHT = Palette(
    "#ffffff",
    "#1c2427",
    "#57646a",
    "#dfe4e6",
    ("#14695f", "#c2700a", "#3b6fc4", "#a8437f", "#6b7d1e", "#7a58c1", "#ab2a22"),
)
DARK = Palette(
    "#1e2427",
    "#e4e9eb",
    "#a0adb3",
    "#384146",
    ("#5fcbbb", "#efbb5e", "#8ab4f8", "#f09ac9", "#bfd36b", "#bfa6f5", "#ff9d94"),
)


@dataclass(frozen=True)
class Series:
    """One line, bar or part of a stack."""

    name: str
    points: Sequence[tuple[float, float]]
    """(x, y), y being a fraction. A bar has one point, of which only y counts."""


@dataclass(frozen=True)
class Chart:
    """What a chart shows, apart from its size and colours."""

    kind: Literal["lines", "bars", "stack"]
    description: str
    """What it shows, for those who cannot see it."""
    series: Sequence[Series]
    x_title: str = ""
    x_ticks: Sequence[tuple[float, str]] = ()
    """The first and last are the ends of the axis."""
    diagonal: bool = False

    @property
    def height(self) -> int:
        """The height that suits it."""
        return {"lines": 260, "bars": 44 * len(self.series) + 8, "stack": 76}[self.kind]


def chart_svg(
    chart: Chart, palette: Palette = LIGHT, *, width: int = 560, height: int | None = None
) -> str:
    """The chart as an SVG element. Its texts are escaped."""
    height = height or chart.height
    draw = {"lines": _lines, "bars": _bars, "stack": _stack}[chart.kind]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" version="1.2" baseProfile="tiny" role="img" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="{FONT_SIZE}">'
        f"<title>{escape(chart.description)}</title>"
        f"{''.join(draw(chart, palette, width, height))}</svg>"
    )


def _lines(chart: Chart, palette: Palette, width: int, height: int) -> Iterator[str]:
    places = _legend_places(chart.series, width) if len(chart.series) > 1 else []
    left, right, top = 44, width - 24, _MARGIN
    bottom = height - 42 - (places[-1][1] + _LEGEND_ROW if places else 0)
    low, high = chart.x_ticks[0][0], chart.x_ticks[-1][0]
    least = min(y for series in chart.series for _, y in series.points)
    floor = 0.0 if chart.diagonal else next(f for f in (0.75, 0.5, 0.0) if least >= f)

    def at(x: float, y: float) -> tuple[float, float]:
        across, up = (x - low) / (high - low), (y - floor) / (1 - floor)
        return round(left + across * (right - left), 1), round(bottom - up * (bottom - top), 1)

    for step in range(6):
        share = floor + (1 - floor) * step / 5
        yield _line([at(low, share), at(high, share)], palette.grid, 1)
        yield _text(left - 6, at(low, share)[1] + 4, f"{share:.0%}", palette.muted, "end")
    for x, label in chart.x_ticks:
        yield _text(at(x, floor)[0], bottom + 17, label, palette.muted, "middle")
    yield _text((left + right) / 2, bottom + 35, chart.x_title, palette.muted, "middle")
    if chart.diagonal:
        yield _line([at(low, 0), at(high, 1)], palette.muted, 1, "3,4")
    for number, series in enumerate(chart.series):
        colour = palette.series[number % len(palette.series)]
        dashes = _DASHES[number % len(_DASHES)]
        points = [at(*point) for point in series.points]
        yield _line(points, colour, 2, dashes)
        for x, y in points:
            yield (
                f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}" stroke="{palette.background}"/>'
            )
        if places:
            x, y = places[number][0], bottom + 56 + places[number][1]
            yield _line([(x, y - 4), (x + 22, y - 4)], colour, 2, dashes)
            yield _text(x + 28, y, series.name, palette.text)


def _bars(chart: Chart, palette: Palette, width: int, height: int) -> Iterator[str]:
    for number, series in enumerate(chart.series):
        top, share = number * (height - 8) / len(chart.series), series.points[0][1]
        yield _text(0, top + 16, series.name, palette.text)
        yield _text(width - 1, top + 16, f"{share:.1%}", palette.text, "end")
        yield _box(0, top + 23, width, 14, palette.grid)
        yield _box(0, top + 23, width * share, 14, palette.series[0])


def _stack(chart: Chart, palette: Palette, width: int, height: int) -> Iterator[str]:
    """Parts of a whole, the last being what remains."""
    colours = [*palette.series[: len(chart.series) - 1], palette.grid]
    start = 0.0
    places = _legend_places(chart.series, width)
    for series, colour, (x, y) in zip(chart.series, colours, places, strict=True):
        length = width * series.points[0][1]
        yield _box(start, 4, length, 20, colour)
        start += length
        yield _box(x, 37 + y, 12, 12, colour)
        yield _text(x + 18, 47 + y, series.name, palette.text)


def _legend_places(series: Sequence[Series], width: int) -> list[tuple[float, float]]:
    places: list[tuple[float, float]] = []
    x = y = 0.0
    for one_series in series:
        length = 40 + len(one_series.name) * _CHARACTER_WIDTH
        if x and x + length > width + _MARGIN:
            x, y = 0, y + _LEGEND_ROW
        places.append((round(x), y))
        x += length
    return places


def _line(
    points: Sequence[tuple[float, float]], colour: str, thickness: int, dashes: str = "none"
) -> str:
    path = " ".join(f"{x},{y}" for x, y in points)
    return (
        f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{thickness}" '
        f'stroke-dasharray="{dashes}" stroke-linejoin="round"/>'
    )


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}"/>' if width >= 0.05 else ""


def _text(x: float, y: float, text: str, colour: str, anchor: str = "start") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(text)}</text>'

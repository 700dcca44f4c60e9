"""Filling the page's template, which holds the papers' figures, with ours."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmarks.papers.corpora import BENCHMARKS
from benchmarks.papers.plan import CUT_EPOCHS, EPOCHS, main_run
from benchmarks.papers.runner import Result, folder, stored

NOT_RUN = "not run"


def points(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def with_interval(estimate: dict[str, float]) -> str:
    return (
        f"{points(estimate['value'])} [{100 * estimate['low']:.0f}, {100 * estimate['high']:.0f}]"
    )


def result_of(method: str, benchmark: str, **options: Any) -> Result | None:
    return stored(method, main_run(method, benchmark, **options).name)


def figure(method: str, benchmark: str, show: str = "accuracy", **options: Any) -> str:
    """One cell: a measure's name, or `interval`, `unseen`, `protocol` or `concepts`."""
    result = result_of(method, benchmark, **options)
    if result is None:
        return NOT_RUN
    if "cannot_run" in result:
        return "cannot run"
    match show:
        case "interval":
            return with_interval(result["measures"]["accuracy"])
        case "unseen":
            return points(result["unseen_accuracy"])
        case "protocol":
            return with_interval(result["bm25_protocol"]["accuracy"])
        case "concepts":
            return f"{result['protocol']['ontology']['concepts_searched']:,}"
    return points(result["measures"][show]["value"])


def minutes_spent() -> int:
    """A run's time includes that of any model it was the first to need."""
    results = folder("results").glob("*/*.json")
    return round(sum(json.loads(path.read_bytes())["seconds"] for path in results) / 60)


def write_page(path: Path) -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["points"] = points
    page = environment.get_template("page.md.jinja").render(
        ours=figure,
        result_of=result_of,
        stored=stored,
        benchmarks=BENCHMARKS,
        epochs=EPOCHS,
        cut_epochs=CUT_EPOCHS,
        minutes=minutes_spent(),
    )
    path.write_text(page, encoding="utf-8", newline="\n")

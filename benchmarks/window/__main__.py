"""Run as `python -m benchmarks.window`, on a desktop or under Xvfb, or Qt paints off screen."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

PARTS = ("start", "open", "spread", "largest", "paper", "list", "book")
LONG_PAPERS = 5


def run(options: argparse.Namespace, folder: Path) -> None:
    # Not at the top, since the ranking process imports this module again.
    from PySide6.QtWidgets import QApplication

    from benchmarks.window import documents_tab, review_tab, starting
    from benchmarks.window.projects import Shape, make_project, ranked
    from curator_app.gui.application import dress

    parts = set(options.parts)
    if "start" in parts:
        starting.time_start(options.runs)
    dress(QApplication([]))
    for size in options.sizes if parts & {"open", "spread", "largest"} else ():
        path = make_project(folder / f"{size}.curator", [Shape(10)] * (size // 10))
        if "open" in parts:
            starting.time_opening(f"{size:,} mentions", path, options.runs)
        for part in sorted(parts & {"spread", "largest"}):
            review_tab.time_enter(f"{size:,} mentions, new", path, spread=part == "spread")
        if "largest" in parts:
            review_tab.time_enter(f"{size:,} mentions, ranked", ranked(path), spread=False)
    abstract, paper, book = Shape(5, 30, True), Shape(1_500, 7, True), Shape(20_000, 17, True)
    if parts & {"paper", "list"}:
        shapes = [abstract, *[paper] * LONG_PAPERS, *[abstract] * (19_999 - LONG_PAPERS)]
        path = make_project(folder / "papers.curator", shapes)
        if "paper" in parts:
            documents_tab.time_long_papers(path, LONG_PAPERS)
        if "list" in parts:
            documents_tab.time_list(path)
    if "book" in parts:
        path = make_project(folder / "book.curator", [abstract, book])
        documents_tab.time_long_papers(path, 1)
        review_tab.time_enter("  in the Review tab", path, spread=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", type=int, nargs="+", default=(1_000, 100_000), help="mentions")
    parser.add_argument("--runs", type=int, default=5, help="starts of each window")
    parser.add_argument("--keep", type=Path, help="a folder in which made projects are kept")
    options = parser.parse_args()
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        os.environ.update(CURATOR_DATA=f"{scratch}/data", CURATOR_CACHE=f"{folder}/cache")
        run(options, folder)


if __name__ == "__main__":
    main()

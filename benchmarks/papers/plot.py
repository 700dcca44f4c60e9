"""Acc@k for every method on the four benchmarks."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from benchmarks.papers.corpora import BENCHMARKS, FOUR
from benchmarks.papers.plan import main_run
from benchmarks.papers.runner import stored
from curator_app.evaluation.summary import RANKS

# A marker for each, so that no line is told by its colour alone.
STYLES = {
    "combined": {"color": "#000000", "marker": "o", "linewidth": 2.4},
    "biosyn": {"color": "#0072b2", "marker": "s"},
    "sieve": {"color": "#009e73", "marker": "^"},
    "c-norm": {"color": "#cc79a7", "marker": "D"},
    "bm25-bert": {"color": "#d55e00", "marker": "v"},
    "bm25": {"color": "#e69f00", "marker": "x"},
    "dictionary": {"color": "#777777", "marker": "+", "linestyle": "--"},
}


def draw_plot(path: Path) -> None:
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    panels = figure.subplots(1, len(FOUR), sharey=True)
    for panel, name in zip(panels, FOUR, strict=True):
        absent = []
        for method, style in STYLES.items():
            result = stored(method, main_run(method, name).name)
            if result and "acc_at" in result:
                panel.plot(RANKS, [100 * result["acc_at"][str(k)] for k in RANKS], **style)
            else:
                absent.append(f"{method}: {'ontology too large' if result else 'not run'}")
        panel.text(0.04, 0.03, "\n".join(absent), transform=panel.transAxes, fontsize=9)
        panel.set(title=BENCHMARKS[name].title, xlabel="k", xticks=RANKS, ylim=(0, 102))
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Acc@k (%)")
    lines = [Line2D([], [], label=method, **style) for method, style in STYLES.items()]
    figure.legend(handles=lines, loc="outside lower center", ncols=len(lines), frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110, metadata={"Software": None})

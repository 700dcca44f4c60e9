"""Opening the window, with nothing imported that it does not need."""

from __future__ import annotations

from pathlib import Path


def show_window(project: Path | None) -> int:
    from curator_app.gui.display import require_display

    require_display()
    from curator_app.gui.application import run

    return run(project)

"""Says in one sentence why a window cannot open, where Qt would abort with a page of text."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from pathlib import Path

from curator_app.errors import CuratorError, missing_windows_runtime

_WITHOUT_A_WINDOW = "`curator --help` lists the commands that need no window"
_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
}


def require_display() -> None:
    """Raise CuratorError unless Qt can be loaded and has a screen to ask for."""
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in named):
        raise CuratorError(
            "There is no display, so start Curator from a desktop or over `ssh -X`; "
            f"{_WITHOUT_A_WINDOW}."
        )
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise CuratorError(missing_library(str(error))) from error


def why_no_platform(plugins: Path) -> str:
    """Explain why Qt could start none of the platforms in its `plugins` folder."""
    x11 = plugins / "platforms" / "libqxcb.so"
    if x11.exists():
        try:
            ctypes.CDLL(str(x11))
        except OSError as error:
            return missing_library(str(error))
    return (
        "Curator cannot reach the display, so start it from a desktop or check DISPLAY and "
        f"QT_QPA_PLATFORM; {_WITHOUT_A_WINDOW}."
    )


def missing_library(loader_error: str) -> str:
    found = re.search(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", loader_error)
    if not found:
        broken = f"Qt could not be loaded ({loader_error}), so install Curator again."
        return missing_windows_runtime(loader_error) or broken
    stem, version = found.groups()
    library = f"{stem}.so.{version}"
    # Debian names a library's package after the file, with a hyphen between two digits.
    package = _PACKAGES.get(library, f"{stem}{'-' if stem[-1].isdigit() else ''}{version}")
    return (
        f"The window needs the system library {library}, so install it "
        f"(on Debian or Ubuntu: sudo apt install {package}) and start Curator again."
    )

"""The one way to PDFium, which is not safe on two threads at once, even with two files."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

_LOCK = threading.Lock()


@contextmanager
def opened_pdf(content: Path | bytes) -> Iterator[Any]:
    """Its pages close with it. Close a bitmap too, or the collector would, outside the lock."""
    import pypdfium2

    with _LOCK, closing(pypdfium2.PdfDocument(content)) as pdf:
        yield pdf

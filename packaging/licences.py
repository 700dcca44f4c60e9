"""The licences of all that a bundle holds, from the packages' own records."""

import ast
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

BASES = {
    "encoder": "sentence-transformers/all-MiniLM-L6-v2",
    "reranker": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "tagger": "sentence-transformers/all-MiniLM-L6-v2",
}
"""The pretrained model that each shipped one started from."""
NOT_PACKAGES = [
    (f"Python {sys.version.split()[0]}", "PSF-2.0", "https://docs.python.org/3/license.html"),
    (
        "Qt 6, as shared libraries that you may replace",
        "LGPL-3.0-only",
        "Source: https://download.qt.io/official_releases/qt/\n"
        "Licence: https://www.gnu.org/licenses/lgpl-3.0.html",
    ),
    ("PyInstaller's bootloader", "GPL-2.0-or-later WITH Bootloader-exception", ""),
    *(
        (
            f"The {model}, trained from {base}",
            "Apache-2.0",
            f"Its card, curator_app/models/{model}/README.md, credits what it learned from.",
        )
        for model, base in BASES.items()
    ),
]
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)

Entry = tuple[str, str, str]
"""A component, its licence's name, and the text or where to find it."""


def write_licences(out: Path, contents: Path) -> None:
    """`contents` is PyInstaller's table of the files that it collected."""
    packages = sorted(map(_entry, _required("curator-app")), key=lambda entry: entry[0].lower())
    entries = [*NOT_PACKAGES, *packages, *_system_libraries(contents)]
    summary = "\n".join(f"{name}: {licence}" for name, licence, _ in entries)
    texts = "".join(f"\n\n{'=' * 79}\n{name}\n\n{text}" for name, _, text in entries if text)
    out.write_text(f"Curator is bundled with:\n\n{summary}{texts}", encoding="utf-8")


def _required(name: str) -> list[Distribution]:
    found: dict[str, Distribution] = {}
    waiting = [name]
    while waiting:
        package = distribution(waiting.pop())
        if found.setdefault(package.name, package) is package:
            needs = map(Requirement, package.requires or ())
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return list(found.values())


def _entry(package: Distribution) -> Entry:
    fields = package.metadata
    classified = [c.split(" :: ")[-1] for c in fields.get_all("Classifier", []) if "License" in c]
    stated = fields.get("License", "").strip().partition("\n")[0]
    licence = fields.get("License-Expression") or ", ".join(classified) or stated or "see its text"
    files = [f for f in package.files or () if _LICENCE_FILE.search(f.name) and ".py" not in f.name]
    text = "\n".join(file.read_binary().decode(errors="replace") for file in files)
    return f"{package.name} {package.version}", licence, text


def _system_libraries(contents: Path) -> Iterator[Entry]:
    """The Debian packages whose libraries were copied in."""
    if not shutil.which("dpkg"):
        return
    (collected,) = ast.literal_eval(contents.read_text())
    sources = [source for _, source, _ in collected if source.startswith(("/lib", "/usr/lib"))]
    patterns = [f"*/{Path(source).parent.name}/{Path(source).name}" for source in sources]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    for name in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        notice = Path("/usr/share/doc", name, "copyright")
        text = notice.read_text(errors="replace") if notice.exists() else ""
        yield f"{name} (system library)", "see its text" if text else "see its package", text

"""Install Curator in a clean environment outside the checkout, and use it there.

With no argument it builds and installs the wheel. Otherwise the argument is what to install,
such as git+file:///path/to/checkout.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from check_bundle import GENES, MOUSE_PAPER

HERE = Path(__file__).resolve().parent

IN_THE_WINDOW = """
import importlib.util, sys, time
from PySide6.QtWidgets import QApplication, QPushButton
from curator_app.gui.window import MainWindow
from curator_app.locations import shipped_manual, shipped_resources

assert importlib.util.find_spec("torch") is None, "torch was installed"
assert "site-packages" in shipped_resources().parts
application, window = QApplication([]), MainWindow()
window.show()
window.start(None)


def until(condition, problem):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, problem
        application.processEvents()
        time.sleep(0.02)


window.commands["manual"].trigger()
assert "Curator" in window.help.manual.view.toPlainText(), "the manual is empty"
assert list(shipped_manual().glob("images/*.png")), "the manual has no pictures"
(sample,) = (b for b in window.findChildren(QPushButton) if b.text() == "Try the sample")
assert sample.isVisible(), "there is no start page"
sample.click()
until(lambda: window.workspace, "the sample did not open")
session = window.workspace.driver.session
assert session.index.sheets.tables, "the sample has no sheet"
until(lambda: session.current.group and session.current.group.choices, "nothing was proposed")
until(lambda: session.statements.listed.rows, "no statement was proposed")
window.close()
print(shipped_resources() / "sample")
"""


def run(*command: str | Path, **options) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def main() -> None:
    uv = (sys.executable, HERE / "uv.py", "--quiet")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if len(sys.argv) == 1:
            run(*uv, "build", "--wheel", "--out-dir", scratch, HERE.parent)
        package = sys.argv[1] if len(sys.argv) > 1 else next(scratch.glob("*.whl"))
        run(*uv, "venv", "--python", sys.executable, scratch / "env")
        run(*uv, "pip", "install", "--python", scratch / "env", package)
        programs = scratch / "env" / ("Scripts" if os.name == "nt" else "bin")
        private = {
            "CURATOR_CACHE": str(scratch / "cache"),
            "CURATOR_DATA": str(scratch / "data"),
            "HF_HUB_OFFLINE": "1",
            "QT_QPA_PLATFORM": "offscreen",
        }
        options = {"cwd": scratch, "env": {**os.environ, **private}}
        sample = Path(run(programs / "python", "-c", IN_THE_WINDOW, **options).strip())
        link = ("link", "--method", "bm25-bert", "--ontology", sample / "vocabulary.obo")
        lines = run(programs / "curator", *link, sample / "texts.pubtator", **options)
        first = json.loads(lines.splitlines()[0])
        if first["predicted"] != first["given"]:
            sys.exit(f"The reranker missed an exact name: {first}")
        (scratch / "small.gene_info").write_text(GENES, encoding="utf-8")
        (scratch / "mouse.pubtator").write_text(MOUSE_PAPER, encoding="utf-8")
        link = ("link", "--ontology", "small.gene_info", "mouse.pubtator")
        gene = json.loads(run(programs / "curator", *link, **options))
        if gene["predicted"] != ["NCBIGene:22059"]:
            sys.exit(f"The gene linker missed the mouse's gene: {gene}")
    print(f"{Path(str(package)).name} installs, shows its manual and sample, and links genes.")


if __name__ == "__main__":
    main()

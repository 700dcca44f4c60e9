"""Do a curator's three jobs on the sample with a built bundle, from empty caches.

The commands fail if `unused.py` leaves out too much. They do not reach the window, or gensim, which
only a trained C-Norm model needs.
The argument is the program to try, by default the one in dist/.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QPdfWriter, QTextDocument

CHECKOUT = Path(__file__).resolve().parents[1]
DISEASES = "vocabulary.obo --root SAMPLE:0100 --type Disease"
TURTLE = """<http://example.org/D_1> a <http://www.w3.org/2002/07/owl#Class> ;
<http://www.w3.org/2000/01/rdf-schema#label> "Wilson disease" ."""

JOBS = {
    "an annotated corpus": [
        ("new corpus.curator", ""),
        (f"ontology add corpus.curator {DISEASES}", ""),
        ("import corpus.curator texts.pubtator", ""),
        ("propose corpus.curator", ""),
        ("split corpus.curator --among Ana --among Ben --overlap 0.5 --to team", ""),
        ("import team/Ana.curator texts.pubtator --as validated", ""),
        ("import team/Ben.curator texts.pubtator --as validated", ""),
        ("merge corpus.curator team/Ana.curator team/Ben.curator", ""),
        ("report corpus.curator --html report.html", ""),
        ("report corpus.curator", "Ana"),
        ("export corpus.curator corpus.xml --format bioc-xml", ""),
        (f"evaluate --ontology {DISEASES} --train earlier.pubtator texts.pubtator", "Acc"),
        (f"link --method bm25-bert --ontology {DISEASES} texts.pubtator", "SAMPLE:0108"),
        (f"link --method sieve --ontology {DISEASES} texts.pubtator", "SAMPLE:0108"),
        ("link --ontology small.ttl --type Disease texts.pubtator", "Wilson disease"),
    ],
    "raw papers": [
        ("new papers.curator", ""),
        (f"ontology add papers.curator {DISEASES}", ""),
        ("ontology add papers.curator taxdump --type Species", ""),
        ("import papers.curator papers printed.pdf", ""),
        ("find papers.curator", "Added"),
        ("accept papers.curator --exact", ""),
        ("finish papers.curator printed", ""),
        ("find papers.curator", ""),
        ("export papers.curator summary.xlsx --format summary", ""),
        ("documents papers.curator --json", "Wilson disease"),
    ],
    "a sheet": [
        ("new survey.curator", ""),
        ("ontology add survey.curator vocabulary.obo --root SAMPLE:0500 --type Habitat", ""),
        ("import survey.curator march.csv --column 'isolation source=Habitat'", ""),
        ("accept survey.curator --exact", ""),
        ("export survey.curator mapped.csv --format sheet", ""),
        ("export survey.curator survey.sssom.tsv --format sssom", ""),
        ("check survey.curator", "sound"),
    ],
}
"""Each command, with something that it must print."""


def print_paper(path: Path) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QGuiApplication([])
    sentences = "Both siblings had Wilson disease, with early liver disease. " * 20
    paper = QTextDocument()
    paper.setHtml(f"<h1>Copper handling in two siblings</h1><p>{sentences}</p>")
    paper.print_(QPdfWriter(str(path)))
    application.shutdown()


def main() -> None:
    program = Path(sys.argv[1]) if len(sys.argv) > 1 else CHECKOUT / "dist" / "curator" / "curator"
    with tempfile.TemporaryDirectory() as name:
        sample = shutil.copytree(CHECKOUT / "resources" / "sample", Path(name, "sample"))
        print_paper(sample / "printed.pdf")
        (sample / "small.ttl").write_text(TURTLE, encoding="utf-8")
        private = {"CURATOR_CACHE": f"{name}/cache", "CURATOR_DATA": f"{name}/data"}
        options = {"cwd": sample, "env": os.environ | private | {"HF_HUB_OFFLINE": "1"}}
        for job, commands in JOBS.items():
            for command, wanted in commands:
                arguments = [program.absolute(), *shlex.split(command)]
                done = subprocess.run(arguments, capture_output=True, encoding="utf-8", **options)
                if done.returncode or wanted not in done.stdout:
                    sys.exit(f"curator {command}\n{done.stdout[:1000]}{done.stderr}")
            print(f"The bundle works on {job}.")


if __name__ == "__main__":
    main()

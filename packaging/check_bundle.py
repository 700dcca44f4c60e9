"""Do a curator's jobs on the sample with a built bundle, from empty caches.

The commands fail if `unused.py` leaves out too much. They do not reach gensim, which only a trained
C-Norm model needs. The window is started, on its start page and on a project, but gets no keys.
The argument is the program to try, by default the one in dist/.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
DISEASES = "vocabulary.obo --root SAMPLE:0100 --type Disease"
TURTLE = """<http://example.org/D_1> a <http://www.w3.org/2002/07/owl#Class> ;
<http://www.w3.org/2000/01/rdf-schema#label> "Wilson disease" ."""
GENES = """#tax_id\tGeneID\tSymbol\tSynonyms\tdescription
9606\t7157\tTP53\tP53\ttumor protein p53
10090\t22059\tTrp53\tp53\ttransformation related protein 53
"""
MOUSE_PAPER = "1|t|p53 in mice\n1|a|The mice lacked it.\n1\t0\t3\tp53\tGene\n"
ISOLATES = "isolate,source\n1,cow milk\n2,human blood\n3,sheep milk\n"
SECONDS_OF_WINDOW = 15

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
    "several fields from one cell": [
        ("new fields.curator", ""),
        ("ontology add fields.curator taxdump --type host", ""),
        ("ontology add fields.curator vocabulary.obo --root SAMPLE:0500 --type specimen", ""),
        ("import fields.curator isolates.csv --column source=host --column source=specimen", ""),
        ("propose fields.curator", ""),
        ("values fields.curator --json", "NCBITaxon:9913"),
    ],
    "screening and searching": [
        ("new pile.curator", ""),
        ("import pile.curator texts.pubtator", ""),
        ("screen pile.curator 1001 --as included", ""),
        ("screen pile.curator 1003 1007 --as excluded --reason 'no copper'", ""),
        ("documents pile.curator --order relevance", "1002"),
        ("documents pile.curator --text copper", "1001"),
        ("attach pile.curator 1016 printed.pdf", ""),
        ("export pile.curator screening.xlsx --format screening", ""),
    ],
    "statements": [
        ("new stated.curator", ""),
        ("ontology add stated.curator vocabulary.obo --root SAMPLE:0500 --type Habitat", ""),
        ("ontology add stated.curator taxdump --type Species", ""),
        ("import stated.curator texts.pubtator --as validated", ""),
        ("relation add stated.curator 'lives in' --subject Species --object Habitat", ""),
        ("statements stated.curator --document 1007", "lives in"),
        ("export stated.curator statements.xlsx --format statements --all", ""),
        ("relate --train causes.pubtator causes.pubtator", '"predicted": true'),
    ],
    "genes": [
        ("link --ontology small.gene_info mouse.pubtator", '"predicted": ["NCBIGene:22059"]')
    ],
}
"""Each command, with something that it must print."""


def print_paper(path: Path) -> None:
    from PySide6.QtGui import QGuiApplication, QPdfWriter, QTextDocument

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QGuiApplication([])
    sentences = "Both siblings had Wilson disease, with early liver disease. " * 20
    paper = QTextDocument()
    paper.setHtml(f"<h1>Copper handling in two siblings</h1><p>{sentences}</p>")
    paper.print_(QPdfWriter(str(path)))
    application.shutdown()


def papers_with_causes() -> str:
    """Enough of them for the model of statements to be fitted."""
    lines = []
    for number in range(100, 400):
        verb = "induced" if number % 2 else "relieved"
        title = f"Drug{number} {verb} ill{number}."
        lines += [f"{number}|t|{title}", f"{number}|a|We studied it."]
        lines.append(f"{number}\t0\t7\tDrug{number}\tChemical\tC{number}")
        lines.append(
            f"{number}\t{len(title) - 7}\t{len(title) - 1}\till{number}\tDisease\tD{number}"
        )
        lines += [f"{number}\tCID\tC{number}\tD{number}"] * (number % 2) + [""]
    return "\n".join(lines)


def write_inputs(folder: Path) -> None:
    print_paper(folder / "printed.pdf")
    for name, text in {
        "small.ttl": TURTLE,
        "small.gene_info": GENES,
        "mouse.pubtator": MOUSE_PAPER,
        "isolates.csv": ISOLATES,
        "causes.pubtator": papers_with_causes(),
    }.items():
        (folder / name).write_text(text, encoding="utf-8")


def check_window(command: list[str | Path], **options) -> None:
    """It must stay up, and report no fault."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as said:
        with subprocess.Popen(command, stderr=said, **options) as window:
            with suppress(subprocess.TimeoutExpired):
                window.wait(SECONDS_OF_WINDOW)
            has_ended = window.poll() is not None
            window.terminate()
        said.seek(0)
        if "Traceback" in (text := said.read()) or has_ended:
            sys.exit(f"{shlex.join(map(str, command))}\n{text}")


def check_manual(program: Path) -> None:
    """Every page and picture is there, and so is the library that draws the pages."""
    bundle = program.parents[1] if sys.platform == "darwin" else program.parent
    if (first := next(bundle.rglob("curator_app/docs/README.md"), None)) is None:
        sys.exit("The bundle has no manual.")
    wanted = (file for kind in ("*.md", "*.png") for file in (CHECKOUT / "docs").rglob(kind))
    names = (file.relative_to(CHECKOUT / "docs") for file in wanted)
    if missing := [str(name) for name in names if not (first.parent / name).is_file()]:
        sys.exit(f"The bundle's manual lacks {', '.join(missing)}.")
    if b"markdown_it.rules_block.table" not in program.read_bytes():  # in its list of modules
        sys.exit("The bundle cannot draw the manual.")


def main() -> None:
    program = Path(sys.argv[1]) if len(sys.argv) > 1 else CHECKOUT / "dist" / "curator" / "curator"
    with tempfile.TemporaryDirectory() as name:
        sample = shutil.copytree(CHECKOUT / "resources" / "sample", Path(name, "sample"))
        write_inputs(sample)
        private = {"CURATOR_CACHE": f"{name}/cache", "CURATOR_DATA": f"{name}/data"}
        options = {"cwd": sample, "env": os.environ | private | {"HF_HUB_OFFLINE": "1"}}
        for job, commands in JOBS.items():
            for command, wanted in commands:
                arguments = [program.absolute(), *shlex.split(command)]
                done = subprocess.run(arguments, capture_output=True, encoding="utf-8", **options)
                if done.returncode or wanted not in done.stdout:
                    sys.exit(f"curator {command}\n{done.stdout[:1000]}{done.stderr}")
            print(f"The bundle works on {job}.")
        for arguments in ((), ("open", "stated.curator")):
            check_window([program.absolute(), *arguments], **options)
    check_manual(program)
    print("The bundle opens its window, and has the manual.")


if __name__ == "__main__":
    main()

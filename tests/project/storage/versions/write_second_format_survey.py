"""How second_format_survey.zip was made. It runs only with the code of commit 22a7c4a.

The archive has a lead's project of sheets, a colleague's copy that is not merged yet, and what that
code exported after each undo and after the merge.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from curator_app.report.figures import as_json

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.linking.method import Context
from curator_app.project import Project
from curator_app.project.decisions import actions, editing
from curator_app.project.decisions.documents import finish_documents, remove_documents
from curator_app.project.decisions.mention_types import rename_type
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.exchange.splitting import split
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.proposals.proposing import propose
from curator_app.project.storage.settings import MethodChoice
from curator_app.report import build_report

TERMS = "id\tname\tsynonyms\nT:1\tcattle\tcow\nT:2\tpig\thog\nT:3\thedgehog\thog\nT:4\tgut\t\n"
TERMS += "T:5\tliver\t\nT:6\tsheep\t\nT:7\tgoat\t\n"
HOSTS = ("cow", "hog", "cow", "wild sheep", "goat", "NA", "Cow", "hog")
SITES = ("gut", "gut; liver", "liver", "", "liver; gut; liver")
COUNTS = ("total", "total_documents", "decided", "statuses", "how", "left_out", "accuracy")


def add(project, name, *columns):
    import_documents(project, read_documents([name], columns=columns))


def cells(project, text, part=slice(None)):
    return [state.id for state in project.mentions() if state.text == text][part]


def shown(project):
    export_project(project, Path("out.jsonl"), "jsonl", everything=True, overwrite=True)
    report = as_json(build_report(project, with_ontologies=False))
    lines = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    return {"lines": lines, "report": {name: report[name] for name in COUNTS}}


def work(lead):
    add_ontology(lead, Path("terms.tsv"))
    add(lead, "march.csv", ColumnChoice("host", "Animal"))
    add(lead, "april.csv", ColumnChoice("n"))
    actions.undo(lead)
    add(lead, "april.csv", ColumnChoice("host", "Animal"))
    add(lead, "march.csv", ColumnChoice("site", "", ";"))
    propose(lead, MethodChoice("bm25"), Context())
    actions.reject(lead, cells(lead, "cow"), "T:2")
    actions.accept(lead, cells(lead, "cow"), ["T:1"])
    actions.accept(lead, cells(lead, "cow", slice(1)), ["T:6"], overwrite=True)
    actions.comment(lead, cells(lead, "cow", slice(3, 4)), "A calf")
    rename_type(lead, "Animal", "Host")
    sheep = lead.mentions(cells(lead, "wild sheep"))
    editing.edit_mention(lead, sheep[0].id, spans=[(sheep[0].start + 5, sheep[0].end)])
    editing.edit_mention(lead, sheep[1].id, type="site")
    editing.add_mention(lead, sheep[2].document, [(0, 2)], "site")
    remove_documents(lead, [lead.document_ids()[4]])
    finish_documents(lead, [lead.document_ids()[5]])
    actions.accept_each(lead, dict.fromkeys(cells(lead, "gut"), ("T:4",)))
    actions.start_audit(lead, cells(lead, "gut", slice(2)), len(cells(lead, "gut")))
    split(lead, ["Ana", "Ben"], Path(), 1.0)
    with Project.open(Path("Ana.curator"), "Ana") as ana:
        actions.accept(ana, cells(ana, "hog"), ["T:2"])
        actions.accept(ana, cells(ana, "goat"), ["T:7"])
    with Project.open(Path("Ben.curator"), "Ben") as ben:
        actions.accept(ben, cells(ben, "hog", slice(2)), ["T:2"])
        actions.accept(ben, cells(ben, "hog", slice(2, None)), ["T:3"])
        actions.accept(ben, cells(ben, "liver", slice(1, None)), ["T:5"])
    actions.no_concept(lead, cells(lead, "goat", slice(2)))
    merge(lead, Path("Ana.curator"))
    actions.not_an_entity(lead, cells(lead, "NA"))
    actions.undo(lead)


def main(archive):
    rows = (f"{n:02},{HOSTS[n % 8]},{SITES[n % 5]}\n" for n in range(32))
    Path("march.csv").write_text("Survey\n\nn,host,site\n" + "".join(rows))
    Path("april.csv").write_text("n,host\n1,cow\n2,hog\n3,cow\n")
    Path("terms.tsv").write_text(TERMS)
    with Project.create(Path("lead.curator")) as lead:
        work(lead)
        export_project(lead, Path("kept", "sheets"), "sheet", everything=True)
    with Project.open(shutil.copy("lead.curator", "merged.curator")) as merged:
        merge(merged, Path("Ben.curator"))
        expected = {"merged": shown(merged)}
    with Project.open(shutil.copy("lead.curator", "undone.curator")) as undone:
        actions.redo(undone)
        expected["steps"] = [shown(undone)]
        while actions.undo(undone) and undone.mentions():
            expected["steps"].append(shown(undone))
    Path("kept", "expected.json").write_text(json.dumps(expected))
    for name in ("lead.curator", "Ben.curator", "terms.tsv", "march.csv"):
        shutil.copy(name, "kept")
    shutil.make_archive(str(archive.with_suffix("")), "zip", "kept")


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(CURATOR_DATA=scratch, CURATOR_CACHE=scratch, LOGNAME="lead")
        os.chdir(scratch)
        main(target)

"""Writes first_format_study.zip. It runs only on the first release's code, commit 54c04ed:

    PYTHONPATH=THAT_CHECKOUT python write_first_format_study.py

The archive holds two copies of a project, their inputs, and what that release printed for them.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from curator_app.project import Store, actions, editing

INPUTS = {
    "diseases.csv": "id,name\n1,Asthma\n2,Gout\n3,HIV infection\n4,Fever\n",
    "habitats.csv": "id,name\n1,cheese\n2,soil\n",
    "texts.pubtator": (
        "10001|t|Asthma among makers of cheese\n10001|a|Gout was rare, and so was soil.\n"
        "10001\t0\t6\tAsthma\tDisease\t1\n10001\t23\t29\tcheese\tHabitat\t1\n"
        "10001\t30\t34\tGout\tDisease\t2\n10001\t56\t60\tsoil\tHabitat\t2\n\n"
        "10002|t|HIV- patients and HIV patients\n10002|a|Fever, gout and asthma were seen.\n"
        "10002\t0\t13\tHIV- patients\tDisease\t\n10002\t18\t30\tHIV patients\tDisease\t3\n"
        "10002\t31\t36\tFever\tDisease\t4\n10002\t38\t42\tgout\tDisease\t2\n"
        "10002\t47\t53\tasthma\tDisease\t1\n"
    ),
    "first.csv": "document,start,end,concepts,comment\n10001,0,6,1,By inhaling?\n10001,23,29,1,\n",
    "second.csv": "document,start,end,concepts\n10002,31,36,4\n10001,56,60,2\n10002,47,53,1\n",
}


def curator(*arguments):
    command = [sys.executable, "-m", "curator_app", *arguments]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def exported(project):
    curator("export", project, "../out.jsonl", "--format", "jsonl", "--all")
    return list(map(json.loads, Path("../out.jsonl").read_text("utf-8").splitlines()))


def work():
    for name, text in INPUTS.items():
        Path(name).write_text(text, "utf-8")
    curator("new", "study.curator")
    curator("ontology", "add", "study.curator", "diseases.csv", "--type", "Disease")
    curator("ontology", "add", "study.curator", "habitats.csv", "--type", "Habitat")
    curator("import", "study.curator", "texts.pubtator", "--as", "reference")
    curator("propose", "study.curator", "--method", "bm25")
    curator("decide", "study.curator", "first.csv")
    shutil.copy("study.curator", "colleague.curator")
    curator("decide", "colleague.curator", "second.csv", "--curator", "second")
    with Store.open(Path("study.curator")) as project:
        ids = {state.text: state.id for state in project.mentions()}
        actions.accept_each(project, {ids["Gout"]: ["2"], ids["gout"]: ["2"]})
        actions.start_audit(project, [ids["Gout"]], population=2)
        actions.accept(project, [ids["Gout"]], ["2"])
        actions.accept(project, [ids["Fever"]], ["3"])
        actions.accept(project, [ids["asthma"]], ["1"])
        actions.reject(project, [ids["soil"]], "1")
        editing.edit_mention(project, ids["cheese"], spans=[(13, 29)])
        actions.no_concept(project, [ids["HIV- patients"]])
    curator("undo", "study.curator")


def printed():
    said = {"report": json.loads(curator("report", "study.curator", "--json")), "undone": []}
    said["export"] = exported("study.curator")
    shutil.copy("study.curator", "trial.curator")
    said["merge"] = json.loads(curator("merge", "trial.curator", "colleague.curator", "--json"))
    said["merged"] = exported("trial.curator")
    shutil.copy("study.curator", "trial.curator")
    while (summary := curator("undo", "trial.curator")).startswith("Undone"):
        said["undone"].append([summary, exported("trial.curator")])
    Path("trial.curator").unlink()
    return said


if __name__ == "__main__":
    target = Path(__file__).resolve().with_name("first_format_study")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(CURATOR_DATA=scratch, CURATOR_CACHE=scratch, LOGNAME="first")
        Path(scratch, "study").mkdir()
        os.chdir(Path(scratch, "study"))
        work()
        Path("printed.json").write_text(json.dumps(printed()), "utf-8")
        shutil.make_archive(str(target), "zip")

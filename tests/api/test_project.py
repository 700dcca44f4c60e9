import csv
import inspect
import json
import shutil
import warnings
from pathlib import Path

import pytest

from curator_app import CuratorError, Project, read_project
from curator_app.locations import shipped_resources
from tests.released import interface

WILSON = ["SAMPLE:0108"]
METHODS = {
    "import": "import_", "ontology add": "add_ontology", "ontology list": "ontologies",
    "ontology prefer": "prefer_ontology", "ontology remove": "remove_ontology",
    "ontology outdated": "outdated", "terms request": "request_term", "terms list": "terms",
    "terms withdraw": "withdraw_term", "relation add": "add_relation",
    "relation list": "relations", "relation remove": "remove_relation",
    "sheet list": "sheets", "sheet remove": "remove_sheet", "sheet replace": "replace_sheet",
}  # fmt: skip
NOT_ON_A_PROJECT = {
    "open", "download", "link", "relate", "evaluate", "indicators", "simulate", "train",
    "export-encoder",
}  # fmt: skip


@pytest.fixture(autouse=True)
def in_the_sample(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(shipped_resources() / "sample", tmp_path / "sample"))


@pytest.fixture
def project():
    with Project.new("p.curator", curator="Ana") as project:
        project.add_ontology("vocabulary.obo", root="SAMPLE:0100", types="Disease")
        project.import_("texts.pubtator")
        yield project


def place(mention):
    return {name: mention[name] for name in ("document", "spans", "type")}


def json_lines(text):
    return list(map(json.loads, text.splitlines()))


def test_every_command_on_a_project_is_a_method_and_every_option_a_keyword():
    for command, arguments in interface.commands().items():
        if command not in NOT_ON_A_PROJECT:
            keywords = inspect.signature(getattr(Project, METHODS.get(command, command))).parameters
            options = {name for name in arguments if name.startswith("--")} - {
                "--json",
                "--list",
                "--curator",
            }
            for option in (name[2:].replace("-", "_") for name in options):
                assert {option, f"{option}s", f"{option}_"} & set(keywords), (command, option)


def test_records_are_what_the_commands_print(project, curator, tmp_path):
    with warnings.catch_warnings(action="ignore"):
        project.propose(method="bm25")
    first, second = project.mentions()[:2]
    project.decide([
        place(first) | {"concepts": WILSON, "match": "close", "flagged": True},
        place(second) | {"status": "no-concept", "comment": "unsure"},
    ])  # fmt: skip
    with warnings.catch_warnings(action="ignore"):
        project.export("all.jsonl", "jsonl", all=True)
    exported = json_lines((tmp_path / "sample" / "all.jsonl").read_text("utf-8"))
    assert project.mentions() == read_project("p.curator") == exported
    assert (exported[0]["match"], exported[0]["flagged"], exported[1]["comment"]) == (
        "close",
        True,
        "unsure",
    )
    assert project.documents() == json_lines(curator("documents", "p.curator", "--json")[1])
    history = project.history(first["document"])
    assert history == json_lines(curator("history", "p.curator", first["document"], "--json")[1])
    assert history[-1]["curator"] == "Ana"
    report, printed = project.report(), json.loads(curator("report", "p.curator", "--json")[1])
    assert report | {"time": ""} == printed | {"time": ""}
    assert report["decided"] == 2


def test_a_script_maps_a_sheet(curator):
    """A missing-value word that is a concept's name has no answer, and still has a confidence."""
    terms = {"1": "soil", "2": "sea water", "3": "unknown"}
    Path("own.tsv").write_text("id\tname\n" + "".join(f"H:{n}\t{t}\n" for n, t in terms.items()))
    Path("own.csv").write_text("sample,source\n1,soil\n2,unknown\n3,soil\n4,\n5,xyzzy\n")
    with Project.new("survey.curator") as project:
        project.add_ontology("own.tsv", types=["Habitat"])
        project.import_("own.csv", columns={"source": "Habitat"})
        project.propose()
        sure = [v for v in project.values() if v["confidence"] > 0.9]
        project.decide([{"value": v["value"], "concepts": v["predicted"]} for v in sure])
        assert project.report()["decided"] == 2
        project.export("mapped.csv", format="sheet")
        values = project.values()
    assert values == json_lines(curator("values", "survey.curator", "--json")[1])
    rows = csv.DictReader(Path("mapped.csv").read_text("utf-8-sig").splitlines())
    assert [row["source id"] for row in rows] == ["H:1", "", "H:1", "", ""]


def test_records_are_decided_as_one_step_or_not_at_all(project):
    first, second = project.mentions()[:2]
    with pytest.raises(CuratorError, match="SAMPLE:9999"):
        project.decide(
            [place(first) | {"concepts": WILSON}, place(second) | {"concepts": "SAMPLE:9999"}]
        )
    assert project.report()["decided"] == 0
    assert project.decide(place(mention) | {"concepts": WILSON} for mention in (first, second))[
        "changed"
    ]
    assert [mention["concepts"] for mention in project.mentions()[:2]] == [WILSON, WILSON]
    project.undo()
    assert project.report()["decided"] == 0
    project.redo()
    assert project.report()["decided"] == 2


def test_a_script_can_change_its_mind_and_change_it_back(project):
    first = place(project.mentions()[0])
    for concepts in (WILSON, ["SAMPLE:0103"], WILSON):
        project.decide(first | {"concepts": concepts})
        assert project.mentions()[0]["concepts"] == concepts


@pytest.mark.parametrize("blank", [[], None, float("nan"), ""])
def test_no_answer_decides_nothing(project, blank):
    assert not project.decide([])["changed"]
    assert not project.decide([place(project.mentions()[0]) | {"concepts": blank}])["changed"]


@pytest.mark.parametrize(
    "call",
    [
        lambda project: project.decide(["document"]),
        lambda project: project.decide([{"concepts": WILSON}]),
        lambda project: project.accept(),
        lambda project: project.accept(above=95),
        lambda project: project.accept(exact=True, train="earlier.pubtator"),
        lambda project: project.import_("march.csv", split=";"),
        lambda project: project.import_("march.csv", columns="host", split={"disease": ";"}),
        lambda project: project.import_("earlier.pubtator", as_="gold"),
        lambda project: project.report(against="gold"),
        lambda project: project.find(lean="more"),
        lambda project: project.merge([]),
        lambda project: project.finish(404),
    ],
)
def test_bad_arguments_are_an_error_that_changes_nothing(project, call):
    before = project.mentions()
    with pytest.raises(CuratorError):
        call(project)
    assert project.mentions() == before


def test_one_writer_at_a_time_and_none_after_closing(project):
    with pytest.raises(CuratorError):
        Project.open("p.curator")
    with Project.read("p.curator") as reader, pytest.raises(CuratorError):
        reader.finish(reader.documents()[0]["id"])
    project.close()
    with pytest.raises(CuratorError):
        project.mentions()
    with Project.open("p.curator") as again:
        assert again.check()["faults"] == []


def test_what_is_set_aside_is_a_warning_at_the_scripts_line(project):
    with pytest.warns(UserWarning, match="Species") as caught:
        project.propose(method="dictionary")
    assert caught[0].filename == __file__
    project.close()
    said, tasks = [], set()
    with Project.open(
        "p.curator", warn=said.append, progress=lambda task, *_: tasks.add(task)
    ) as again:
        again.propose()
    assert (said, bool(tasks)) == ([str(caught[0].message)], True)


def test_a_team_splits_merges_and_disagrees(project):
    shares = project.split(among=["Ben", "Cy"], to="team", overlap=1)["shares"]
    assert [share["name"] for share in shares] == ["Ben", "Cy"]
    first = place(project.mentions()[0])
    for name, concepts in (("Ben", WILSON), ("Cy", ["SAMPLE:0103"])):
        with Project.open(f"team/{name}.curator") as copy:
            copy.decide(first | {"concepts": concepts})
    (disagreement,) = project.merge(["team/Ben.curator", "team/Cy.curator"])["disagreements"]
    assert {disagreement[side]["curator"] for side in ("ours", "theirs")} == {"Ben", "Cy"}


def test_going_back_to_a_backup(project):
    project.close()
    (backup, *_) = Project.backups("p.curator")
    with Project.open("p.curator") as again:
        again.accept(exact=True)
    kept = Project.restore("p.curator", backup["file"])["kept"]
    assert {mention["status"] for mention in read_project("p.curator")} == {"open"}
    assert "accepted" in {mention["status"] for mention in read_project(kept)}

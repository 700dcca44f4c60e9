"""The commands on relations and statements."""

import shutil

from curator_app import Project
from tests.project.statements.pharmacy import ASPIRIN, ULCER, make, row


def test_the_commands_print_statements_their_history_and_their_disagreements(curator, tmp_path):
    with make(tmp_path) as project:
        copy = shutil.copy(project.path, tmp_path / "ana.curator")
        project.decide([row("11111", ASPIRIN, ULCER), row("22222", ASPIRIN, ULCER, "negated")])
    with Project.open(copy, "Ana") as ana:
        ana.decide([row("11111", ASPIRIN, ULCER, "rejected")])

    def cells(*arguments):
        return [line.split("\t") for line in curator(*arguments)[1].splitlines()]

    curator("relation", "remove", project.path, "treats")
    assert cells("relation", "list", project.path) == [["causes", "Chemical", "Disease", "-"]]
    (listed,) = cells("statements", project.path, "--document", "22222")
    assert listed[:5] == ["22222", "aspirin", "NOT causes", "ulcer", "accepted"]
    _, *papers = cells("statements", project.path, "--across")
    assert [paper[1:3] for paper in papers] == [["11111", "asserts"], ["22222", "denies"]]
    sides = ["Lead: accepted", "Ana: rejected"]
    assert cells("merge", project.path, copy)[-1] == ["11111", "aspirin", "causes", "ulcer", *sides]
    assert cells("history", project.path, "11111")[-1][2] == "aspirin causes ulcer"

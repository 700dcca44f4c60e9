import json

import pytest

from tests.project.statements import pharmacy
from tests.relating.papers import corpus


def write(path, papers):
    lines = []
    for paper in papers:
        lines += [f"{paper.id}|t|{paper.text}", f"{paper.id}|a|"]
        for m in paper.mentions:
            lines.append(f"{paper.id}\t{m.start}\t{m.end}\t{m.text}\t{m.type}\t{m.concepts[0]}")
        lines += [f"{paper.id}\tCID\t{s.subject}\t{s.object}" for s in paper.statements] + [""]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def files(tmp_path):
    return write(tmp_path / "train.txt", corpus(30, 0)), write(tmp_path / "new.txt", corpus(2, 1))


def test_it_takes_the_relations_from_the_training_files(curator, files):
    train, new = files
    code, out, _ = curator("relate", "--train", train, new)
    lines, papers = list(map(json.loads, out.splitlines())), corpus(2, 1)
    assert (code, len(lines)) == (0, 50)
    fields = ["document", "relation", "subject", "object", "score", "predicted", "evidence"]
    assert list(lines[0]) == fields
    assert {line["relation"] for line in lines} == {"CID"}
    ((start, end),) = lines[0]["evidence"]
    assert f"Drug{lines[0]['subject'][1:]}" in papers[0].text[start:end]
    predicted = {line["subject"] for line in lines if line["predicted"]}
    assert predicted & {s.subject for paper in papers for s in paper.statements}
    assert len(predicted) < 10


def test_a_relation_can_be_named_and_the_files_own_statements_are_no_hint(curator, files):
    _, out, _ = curator("relate", "--relation", "biolink:causes:chemical:Disease", files[1])
    lines = list(map(json.loads, out.splitlines()))
    assert {line["relation"] for line in lines} == {"biolink:causes"}
    assert sum(line["predicted"] for line in lines) == 10


def test_it_learns_from_a_project(curator, tmp_path, files):
    pharmacy.make(tmp_path).close()
    _, out, _ = curator("relate", "--train", tmp_path / "pharmacy.curator", files[1])
    assert {json.loads(line)["relation"] for line in out.splitlines()} == {"causes", "treats"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "--relation"),
        (("--relation", "causes:Chemical"), "NAME:SUBJECT:OBJECT"),
        (("--relation", "causes:Drug:Disease"), "Drug"),
    ],
)
def test_a_missing_or_wrong_relation_is_named(curator, files, options, cause):
    code, out, error = curator("relate", *options, files[1])
    assert code and not out and cause in error

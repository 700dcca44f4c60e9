import csv

import pytest

from curator_app import Project
from curator_app.project import Store
from curator_app.project.ontologies.bindings import list_bindings, ontology_of

TERMS = """id\tname\tsynonyms
T:1\tcattle\tcow
T:2\tpig\tswine|hog
T:3\tmarine fish\t
T:4\tsodium\tNA
T:5\tmastitis\t
T:6\tbovine mastitis\t
T:7\thedgehog\thog
T:8\tCD4+ cell\t
"""
MARCH = "sample,host\n001,cow\n2,Japanese flounder\n003,missing\n004,NA\n005,\n006,Cow\n007,yeti\n"


class Steward:
    """Works on one project through the command, and decides by the project's own operations."""

    def __init__(self, folder, curator, name):
        self.folder, self.curator, self.path = folder, curator, folder / f"{name}.curator"

    def run(self, command, *arguments):
        code, out, err = self.curator(*command.split(), self.path, *arguments)
        assert code == 0, err
        return out + err

    def add(self, content, *options, name="samples.csv"):
        (self.folder / name).write_text(content, encoding="utf-8")
        return self.run("import", self.folder / name, *(options or ("--column", "host")))

    def decide(self, action, text, *arguments, first=None):
        with Store.open(self.path, "Ana") as project:
            for binding in list_bindings(project):  # as the window does, so that labels are kept
                ontology_of(project, binding)
            ids = [each.id for each in project.mentions() if each.text.lower() == text.lower()]
            action(project, ids[:first], *arguments)

    def states(self):
        with Store.read(self.path) as project:
            return project.mentions()

    def open_texts(self):
        return [each.text for each in self.states() if not each.decided]

    def sheet(self):
        self.run("export", self.folder / "back.csv", "--format", "sheet")
        with (self.folder / "back.csv").open(encoding="utf-8", newline="") as stream:
            return list(csv.reader(stream))


@pytest.fixture
def new_steward(tmp_path, curator):
    def make(name="work", terms=TERMS):
        steward = Steward(tmp_path, curator, name)
        (tmp_path / name).mkdir()
        (tmp_path / name / "terms.tsv").write_text(terms)
        steward.run("new")
        steward.run("ontology add", tmp_path / name / "terms.tsv")
        return steward

    return make


@pytest.fixture
def march(new_steward):
    """A sheet with every kind of decision, and "NA" still open."""
    from curator_app.project.decisions import actions
    from curator_app.project.storage.mentions import Link

    steward = new_steward()
    steward.add(MARCH)
    steward.decide(actions.reject, "cow", "T:2")
    steward.decide(actions.accept, "cow", ["T:1"])
    steward.decide(actions.accept, "Japanese flounder", [Link("", "T:3", "broad")])
    steward.decide(actions.not_an_entity, "missing")
    steward.decide(actions.no_concept, "yeti")
    return steward


HOGS = "n,host\n1,hog\n2,hog\n3,cow\n4,hog\n5,hog\n"


@pytest.fixture
def start(tmp_path):
    opened = []

    def start(content=HOGS, columns=("host",), name="s.csv", **options):
        (tmp_path / "terms.tsv").write_text(TERMS)
        if content:
            (tmp_path / name).write_text(content)
        opened.append(project := Project.new(tmp_path / f"p{len(opened)}.curator", "Ana"))
        project.add_ontology(tmp_path / "terms.tsv")
        project.import_(tmp_path / name, columns=columns, **options)
        return project

    yield start
    for project in opened:
        project.close()


def answers(project):
    assert not project.check()["faults"]
    return ["|".join(line["concepts"]) for line in project.mentions()]


def cell(project, number, concepts):
    line = project.mentions()[number]
    return {"document": line["document"], "spans": line["spans"], "concepts": concepts}


def given_back(project, path):
    project.export(path, format="sheet")
    return path.read_text()

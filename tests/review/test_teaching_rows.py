import pytest

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.linking.sheet_values import SheetValues
from curator_app.project.decisions import actions, log
from curator_app.project.exchange.importing import import_documents
from curator_app.review.background.messages import Changed, OnScreen
from curator_app.review.background.teaching_rows import MOST_NEW_ROWS_PER_CHANGE
from tests.review.test_ranker import Line
from tests.review.tiny import Overlap

ROWS = 300


@pytest.fixture
def project(make_project, tmp_path):
    project, sheet = make_project({"a": "A [cold]."}), tmp_path / "cases.csv"
    values = ["jaundice"] * ROWS + ["severe jaundice"]
    sheet.write_text("n,Disease\n" + "".join(f"{n},{each}\n" for n, each in enumerate(values)))
    import_documents(project, read_documents([sheet], columns=[ColumnChoice("Disease")]))
    return project


class Watched(Line):
    def __init__(self, project):
        self.project, self.read = project, []
        super().__init__(project, self)

    def create(self, *arguments):
        method = SheetValues(Overlap.create(*arguments))
        remember = method.remember
        method.remember = lambda documents: (self.read.extend(documents), remember(documents))
        return method

    def first_proposal(self, change=None):
        wanted = [each for each in self.project.mentions() if each.text == "severe jaundice"]
        self.requests += [Changed(change.documents if change else [], {}, ()), OnScreen(wanted)]
        self.ranker.serve()
        return self.replies[-1].rankings[0][1].proposals[0].id


def accept_jaundice(project):
    ids = [each.id for each in project.mentions() if each.text == "jaundice"]
    return actions.accept(project, ids, ["T:liver"])


def test_a_decision_on_many_rows_is_learned_and_unlearned_from_a_few(project):
    line = Watched(project)
    assert [each.mentions[0].text for each in line.read] == ["cold", "jaundice", "severe jaundice"]
    assert line.first_proposal(accept_jaundice(project)) == "T:liver"
    assert len(line.read) == 3 + 1 + MOST_NEW_ROWS_PER_CHANGE
    assert line.first_proposal(log.undo(project)) != "T:liver"


def test_a_reopened_project_learns_each_answer_from_two_rows(project):
    accept_jaundice(project)
    line = Watched(project)
    assert (line.first_proposal(), len(line.read)) == ("T:liver", 4)
    assert line.first_proposal(log.undo(project)) != "T:liver"

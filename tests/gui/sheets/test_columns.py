import csv
import re

from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.project.exchange.project_setup import OntologyChoice
from tests.gui.sheets.conftest import COLUMNS


def next_step(user):
    user.press("Return")
    user.settle()


def test_a_new_project_guesses_the_columns_and_gives_the_sheet_back(user, sample, tmp_path):
    user.window.new_project([sample / "march.csv"])
    flow = user.dialog
    next_step(user)
    assert list(flow.columns.chosen) == ["host", "isolation source", "disease"]
    assert flow.columns.chosen["disease"].example.text().startswith("“mastitis” + “diarrhoea”")
    user.press("Space")
    flow.columns.chosen["isolation source"].type.setText("Habitat")
    assert flow.columns.choices() == [COLUMNS[0], ColumnChoice("disease", "disease", ";")]
    next_step(user)
    assert flow.found == "18 rows with values in 23 spellings."
    flow.types.add_file(sample / "vocabulary.obo")
    user.settle()
    flow.place.setText(str(tmp_path / "survey.curator"))
    user.click("Create")
    user.until(lambda: user.dialog and user.dialog.windowTitle() == "The project is ready")
    user.click("Accept exact names…")
    user.settle()
    next_step(user)
    user.click("Close")
    user.press("Ctrl+E")
    user.dialog.place.setText(str(tmp_path / "back.csv"))
    next_step(user)
    with (tmp_path / "back.csv").open(encoding="utf-8", newline="") as stream:
        first = list(csv.reader(stream))[3]
    assert first[:4] == ["0001", "02.03.2026", "cow", "raw milk"]
    assert first[7:9] == ["raw milk", "exact"]


def test_no_column_is_no_import_and_a_list_of_names_can_still_be_mentions(user, tmp_path):
    (tmp_path / "names.csv").write_text("name,type\nWilson disease,Disease\n")
    user.workspace.files.import_documents([tmp_path / "names.csv"])
    flow = user.dialog
    next_step(user)
    for name in list(flow.columns.chosen):
        flow.columns.toggle(name)
    next_step(user)
    assert flow.problem.text() == "Choose at least one column, by clicking it."
    before = len(user.saved("Wilson disease"))
    user.click("Read it as a sheet of mentions")
    user.until(lambda: user.dialog and user.dialog.windowTitle() == "Imported")
    assert len(user.saved("Wilson disease")) == before + 1


def test_next_month_has_the_same_columns_and_the_earlier_decisions(steward, sample):
    steward.go("Camembert")
    steward.search("soft cheese")
    steward.review.choices.match.step()
    steward.press("Return")
    steward.go("cloud droplets")
    steward.press("N")
    steward.workspace.files.import_documents([sample / "april.csv"])
    flow = steward.dialog
    next_step(steward)
    assert flow.columns.choices() == [COLUMNS[0], ColumnChoice("disease", "disease", ";")]
    next_step(steward)
    steward.until(lambda: steward.dialog and steward.dialog.windowTitle() == "Imported")
    steward.press("Ctrl+Shift+E")
    steward.until(lambda: hasattr(steward.dialog, "basis"))
    offered = [(each.text, each.answer) for each in steward.dialog.list.rows]
    assert offered == [("Camembert", "soft cheese (broad match)"), ("cloud droplets", "no concept")]
    assert re.match(r"In row \d+: ", steward.dialog.context.text())
    steward.press("Down", "Space")
    assert steward.dialog.primary.text() == "Decide 1 value"
    next_step(steward)
    steward.click("Close")
    reused = [(s.text, s.links[0].match) for s in steward.saved() if s.how == "reused"]
    assert reused == [("Camembert", "broad")]
    steward.press("Ctrl+Z")
    assert [each.decided for each in steward.saved("Camembert")] == [True, False]


def test_a_rule_with_nothing_to_do_says_so(steward):
    steward.press("Ctrl+Shift+E")
    steward.settle()
    assert steward.dialog is None
    assert steward.status == "No open value was always decided one way before."


def test_a_column_is_found_by_its_name_or_a_cell_and_an_empty_one_says_so(user, tmp_path):
    (tmp_path / "wide.csv").write_text("id,kind,site,site note\n1,gout,knee,\n2,rabies,brain,\n")
    user.window.new_project([tmp_path / "wide.csv"])
    flow = user.dialog
    next_step(user)
    for name in list(flow.columns.chosen):
        flow.columns.toggle(name)
    columns = flow.columns.columns
    columns.search.setFocus()
    user.type("rabies")
    assert columns.list.rows == ["kind"]
    columns.search.selectAll()
    user.type("site")
    user.press("Down", "Return")
    assert flow.columns.chosen["site note"].example.text() == "This column is empty"
    user.click("Next")
    assert flow.problem.text() == "The chosen columns are empty. Choose one that has values."


def test_the_next_project_is_offered_a_columns_types_and_their_ontologies(user, sample, tmp_path):
    user.window.new_project([sample / "march.csv"])
    flow = user.dialog
    next_step(user)
    for name in ("host", "disease"):
        flow.columns.toggle(name)
    flow.columns.chosen["isolation source"].type.setText("host, Habitat,, habitat")
    fields = [ColumnChoice("isolation source", type) for type in ("host", "Habitat")]
    assert flow.columns.choices() == fields
    next_step(user)
    assert not flow.types.rows[0].search.isVisible()
    habitats = OntologyChoice((sample / "vocabulary.obo").resolve(), "SAMPLE:0500")
    flow.types.add_file(habitats.path)
    user.settle()
    flow.types.row_of("Habitat").change(ontology=habitats)
    flow.place.setText(str(tmp_path / "first.curator"))
    user.click("Create")
    user.until(lambda: user.dialog and user.dialog.windowTitle() == "The project is ready")
    user.press("Esc")
    user.window.new_project([sample / "april.csv"])
    next_step(user)
    assert user.dialog.columns.choices() == fields
    next_step(user)
    assert user.dialog.types.row_of("Habitat").setup.ontology == habitats

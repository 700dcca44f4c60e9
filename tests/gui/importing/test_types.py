from curator_app.finding.finder import FinderSettings
from curator_app.project.decisions.mention_types import mention_types
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.storage.searches import searches

BORROWING = """ontology: own

[Term]
id: OWN:1
name: cirrhosis

[Term]
id: OTHER:1
name: cattle
"""


def new_project(user, path):
    user.window.new_project([path])
    flow = user.dialog
    user.press("Return")
    user.settle()
    return flow


def create(user, flow, path):
    flow.place.setText(str(path))
    user.click("Create")
    user.settle()
    return user.session.project


def pick_from(box, title):
    box.setCurrentText(title)
    box.activated.emit(box.currentIndex())


def more(row, start):
    row.menu.aboutToShow.emit()
    (action,) = [each for each in row.menu.actions() if each.text().startswith(start)]
    action.trigger()


def counts(user):
    return {each.name: each.mentions for each in mention_types(user.session.project)}


def test_unmarked_text_asks_what_to_look_for(user, sample, paper, tmp_path):
    flow = new_project(user, paper)
    assert flow.heading.text() == "New project: what to look for"
    user.click("Create")
    assert user.dialog.heading.text() == "Look for nothing yet?"
    user.press("Esc")
    user.click("Disease")
    user.click("Species")
    user.drop(flow.types, sample / "taxdump")
    user.settle()
    user.click("Create")
    assert flow.problem.text() == "Choose an ontology for Disease, or do not look for it."
    user.drop(flow.types, sample / "vocabulary.obo")
    user.settle()
    pick_from(flow.types.row_of("Disease").search, "The ontology’s names")

    project = create(user, flow, tmp_path / "mine")
    assert {each.types: each.path.name for each in list_bindings(project)} == {
        ("Disease",): "vocabulary.obo",
        ("Species",): "taxdump",
    }
    assert searches(project) == {
        "Disease": FinderSettings(tagger_class="none"),
        "Species": FinderSettings(),
    }


def test_an_ontology_can_keep_to_its_own_terms(user, paper, tmp_path):
    (tmp_path / "own.obo").write_text(BORROWING)
    flow = new_project(user, paper)
    user.click("Disease")
    user.drop(flow.types, tmp_path / "own.obo")
    user.settle()
    more(flow.types.row_of("Disease"), "Keep only the ontology’s own terms (leave out 1 ")
    (binding,) = list_bindings(create(user, flow, tmp_path / "mine"))
    assert binding.own_terms


def test_going_back_keeps_the_choices(user, sample, paper):
    flow = new_project(user, paper)
    user.click("Species")
    user.drop(flow.types, sample / "taxdump")
    user.settle()
    before = flow.types.setups()
    user.click("Back")
    user.click("Next")
    user.settle()
    assert flow.types.setups() == before


def test_an_import_asks_only_about_a_type_that_is_new(user, tmp_path):
    path = tmp_path / "more.txt"
    path.write_text("7|t|Zinc\n7|a|It helps.\n7\t0\t4\tZinc\tChemical\t\n")
    user.workspace.files.import_documents([path])
    user.press("Return")
    user.settle()
    assert user.dialog.types.row_of("Chemical").setup.ontology is None
    user.click("Import")
    user.settle()
    assert counts(user)["Chemical"] == 1


def test_types_are_added_renamed_and_dropped(user):
    before = counts(user)
    user.choose("edit_ontologies")
    table = user.dialog.types
    user.click("Something else")
    user.type("Gene")
    pick_from(table.row_of("Gene").search, "Do not look")
    habitat = table.row_of("Habitat")
    habitat.name.setFocus()
    habitat.name.selectAll()
    user.type("Place")
    more(table.row_of("Species"), "Drop")
    user.click("Apply")
    assert f"{before['Species']} mentions" in user.dialog.text.text()
    user.click("Drop")
    user.settle()
    assert counts(user) == {"Disease": before["Disease"], "Gene": 0, "Place": before["Habitat"]}
    roots = {each.types: each.root for each in list_bindings(user.session.project)}
    assert roots == {("Disease",): "SAMPLE:0100", ("Place",): "SAMPLE:0500"}

    user.press("Return", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert counts(user) == before
    assert len(list_bindings(user.session.project)) == 3


def test_two_types_can_swap_their_names(user):
    before = counts(user)
    user.choose("edit_ontologies")
    disease, habitat = map(user.dialog.types.row_of, ("Disease", "Habitat"))
    disease.change(name="Habitat")
    user.click("Apply")
    assert "Two types are called Habitat" in user.dialog.problem.text()
    habitat.change(name="Disease")
    user.click("Apply")
    user.settle()
    assert counts(user) == before | {"Disease": before["Habitat"], "Habitat": before["Disease"]}

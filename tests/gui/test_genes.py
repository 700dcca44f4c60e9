"""Saying which organism's genes a paper or a project is about."""

import pytest

from curator_app.project import Store
from curator_app.project.exchange.importing import import_paths
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.ontologies.releases import add_ontology
from curator_app.review import InlineWorker, Session
from tests.linking.methods.test_genes import HUMAN_P53, MOUSE_P53, TABLE, papers

MOUSE = 10090


@pytest.fixture
def geneticist(start, tmp_path):
    """On "p53", in a paper that names no organism."""
    (genes := tmp_path / "All_Data.gene_info").write_text(TABLE)
    with Store.create(tmp_path / "genes.curator") as project:
        add_ontology(project, genes, None, ["Gene"])
        import_paths(project, [papers(tmp_path, "Loss of {p53} raises {MMP-9}.")])
    user = start(project.path, lambda path: Session(Store.open(path), InlineWorker))
    user.press("Ctrl+1")
    user.settle()
    return user


def organism(user):
    with Store.read(user.workspace.path) as copy:
        return copy.document("1").organism


def test_the_key_makes_the_highlighted_genes_organism_the_papers(geneticist):
    user, listed = geneticist, geneticist.documents.choices.list
    ids = [choice.id for choice in listed.rows]
    assert ids[0] == HUMAN_P53
    user.press(*["Down"] * ids.index(MOUSE_P53), "Shift+O")
    assert (organism(user), user.saved()) == (MOUSE, [])
    assert "mouse" in user.documents.document.citation.text()
    index = user.session.index
    (other,) = (state for state in index.states.values() if state.text == "MMP-9")
    user.until(lambda: index.prediction(other).predicted == ("NCBIGene:17395",))
    user.press("Ctrl+Z")
    assert organism(user) == 0
    assert "mouse" not in user.documents.document.citation.text()


def test_the_key_says_what_it_needs_where_no_gene_is_highlighted(user):
    user.press("Shift+O")
    assert user.status == "Highlight a gene of the organism that this paper is about"


def test_a_type_is_limited_to_the_ticked_species(geneticist):
    user = geneticist
    user.choose("edit_ontologies")
    user.dialog.types.row_of("Gene").branch.click()
    user.settle()
    user.dialog.list.keyboardSearch("mouse")
    user.press("Space", "Return")
    user.click("Apply")
    user.settle()
    assert str(MOUSE) in list_bindings(user.session.project)[0].root


def test_a_folder_of_gene_lists_is_one_ontology(geneticist, tmp_path, pick):
    (folder := tmp_path / "lists").mkdir()
    header, *genes = TABLE.splitlines(keepends=True)
    for name, part in (("first", genes[::2]), ("second", genes[1::2])):
        (folder / f"{name}.gene_info").write_text("".join([header, *part]))
    pick(folder)
    geneticist.choose("edit_ontologies")
    dialog = geneticist.dialog
    geneticist.click("Add a folder…")
    geneticist.until(lambda: folder in dialog.types.files.opened)
    assert all(id in dialog.types.files.opened[folder] for id in (HUMAN_P53, MOUSE_P53))

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from curator_app.project import Store
from curator_app.project.ontologies.guidelines import guidelines
from curator_app.project.ontologies.term_requests import pending_terms
from tests.gui.mouse import choose, on_row, titles
from tests.review.tiny import new_project, write_vocabulary

TEXTS = {
    "a": "A [head cold] and [Wilson disease].",
    "b": "Two [head colds] and a [bad head cold] and [sneezing].",
}


@pytest.fixture
def user(start, tmp_path):
    new_project(tmp_path, TEXTS).close()
    user = start(tmp_path / "tiny.curator")
    user.workspace.show_tab("review")
    user.go("head cold")
    user.until(lambda: user.session.worker.can_search("Disease"))
    return user


def on_disk(user, read):
    with Store.read(user.workspace.path) as copy:
        return read(copy)


def shown(user, number=0):
    rows = user.review.choices.list
    return rows.describe(rows.rows[number])


def ask_for_head_cold(user):
    user.press("Shift+N", "Tab")
    user.type("common")
    user.until(lambda: not user.dialog.search.searching)
    user.press("Return")
    user.type("A cold in the nose.")
    user.press("Return")
    (term,) = on_disk(user, pending_terms).values()
    return term


def test_the_page_is_saved_undone_and_never_dropped_unasked(user):
    user.press("Ctrl+G")
    user.type("One.")
    user.press("Return", "Esc")
    assert user.dialog.heading.text() == "Discard what you wrote?"
    user.press("Esc")
    user.type("Two.")
    user.press("Ctrl+Return")
    assert (user.dialog, on_disk(user, guidelines).text) == (None, "One.\nTwo.")
    user.press("Ctrl+Z")
    assert on_disk(user, guidelines).text == ""
    user.press("Ctrl+G", "A", "Esc", "Return")
    assert (user.dialog, on_disk(user, guidelines).text) == (None, "")


def test_a_note_shows_wherever_its_concept_is_listed(user):
    label = user.listed[0]
    user.press("Shift+C")
    user.type("<b>Only</b> if viral.")
    user.press("Return")
    assert "Note: <b>Only</b> if viral." in shown(user)
    assert "<b>Only</b> if viral." in user.review.choices.details.toPlainText()
    user.go("sneezing")
    user.search(label)
    assert "if viral" in shown(user)
    user.press("Esc", "Ctrl+G")
    assert [note.concept.label for note in user.dialog.notes.rows] == [label]
    user.press("Esc", "Ctrl+Z")
    user.go("head cold")
    assert "if viral" not in shown(user)


def test_a_new_term_is_accepted_proposed_found_and_undone(user):
    term = ask_for_head_cold(user)
    assert term[1:4] == ("head cold", "T:virus", "A cold in the nose.")
    assert [each.concepts for each in user.saved()] == [(term.id,)] * 2
    user.go("bad head cold")
    assert "requested" in shown(user, user.listed.index("head cold"))
    user.search("head")
    assert user.listed == ["head cold"]
    user.press("Tab", "Left")
    assert user.listed == ["common cold"]
    user.press("Right")
    assert user.listed == ["head cold"]
    user.press("Esc", "Ctrl+Z")
    assert (user.saved(), on_disk(user, pending_terms)) == ([], {})
    user.go("bad head cold")
    assert "head cold" not in user.listed


def test_a_label_that_exists_is_refused_in_the_dialog(user):
    user.press("Shift+N")
    user.type("Common colds")
    user.press("Return")
    assert "already, as T:virus" in user.dialog.problem.text()


def test_a_request_is_changed_and_withdrawn_from_the_list(user):
    term = ask_for_head_cold(user)
    user.choose("requested_terms")
    user.click("Change…")
    user.type("coryza")
    user.press("Return")
    assert on_disk(user, pending_terms) == {term.id: term._replace(label="coryza")}
    user.click("Withdraw…")
    user.press("Return")
    assert user.dialog.list.rows == []
    user.press("Esc")
    user.show(source="release")
    assert "coryza is no longer requested" in user.review.contexts.remarks.label.text()


def test_the_release_queue_offers_the_real_id(user, tmp_path, pick):
    ask_for_head_cold(user)
    pick(write_vocabulary(tmp_path / "second.obo", more="\n[Term]\nid: T:head\nname: head cold\n"))
    user.choose("new_release")
    user.press("Return")
    user.until(lambda: user.dialog and user.dialog.windowTitle() == "Ontologies")
    user.press("Return")
    user.settle()
    assert "has its real id in this release" in shown(user)
    user.press("Return")
    assert [each.concepts for each in user.saved()] == [("T:head",)] * 2


def test_a_term_is_asked_for_in_the_ontology_tab_without_deciding(user):
    user.press("G")
    tree = user.workspace.ontology.browser.tree
    choose(on_row(tree, 0), "Ask for a new term under it")
    user.type("sneezing")
    user.press("Return")
    (term,) = on_disk(user, pending_terms).values()
    assert (term.parent, user.saved()) == ("T:angelman", [])
    user.press("Ctrl+2")
    user.go("sneezing")
    assert user.listed[0] == "sneezing"


def test_a_fallback_is_added_used_and_preferred_in_the_window(user, tmp_path, pick):
    def change_the_types(*path):
        user.choose("edit_ontologies")
        row = user.dialog.types.row_of("Disease")
        row.menu.popup(row.more.pos())
        choose(row.menu, *path)
        user.until(row.fallbacks.isVisible)
        said = row.fallbacks.text()
        user.settle()
        QTest.mouseClick(user.dialog.primary, Qt.MouseButton.LeftButton)
        user.until(lambda: user.dialog and user.dialog.windowTitle() == "Ontologies")
        user.press("Return")
        user.go("sneezing")
        user.until(lambda: user.session.worker.can_search("Disease"))
        return said

    (tmp_path / "signs.csv").write_text("id,name\nS:1,sneezing\nS:2,cold sweat\n")
    pick(tmp_path / "signs.csv")
    assert change_the_types("Fall back on", "Choose a file") == "then signs.csv"
    assert shown(user).startswith("sneezing  ·  S:1  ·  signs")
    menu = on_row(user.review.choices.list, 0)
    assert "Copy id (S:1)" in titles(menu)
    choose(menu, "Show the concept in the tree")
    assert user.workspace.ontology.browser.tree.currentItem().text(0) == "sneezing"
    user.press("Esc")
    user.search("cold")
    assert {"common cold", "cold sweat"} <= set(user.listed)
    user.press("Esc", "Return")
    assert change_the_types("Fallback 1", "Prefer it") == "then tiny.obo"
    assert user.saved("sneezing")[0].links[0][:2] == ("signs", "S:1")

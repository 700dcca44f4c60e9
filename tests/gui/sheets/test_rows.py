from PySide6.QtCore import Qt

from curator_app.corpus.sheets.model import place_of
from curator_app.project.storage.cells import cell_mentions
from curator_app.project.storage.checking import check
from curator_app.review.sheets.row_columns import RowColumns
from tests.gui.sheets.conftest import add_a_paper


def names(columns):
    return [each.name for each in columns]


def test_a_values_rows_are_a_table_with_the_picked_columns(steward):
    steward.go("mastitis")
    table = steward.review.contexts.list
    assert names(table.columns) == ["disease", "sample", "host", "isolation source"]
    assert [table.rows[n].cells["host"] for n in range(3)] == ["cow", "cow", "sheep"]
    steward.press("Shift+T", "Space", "Down", "Space")
    assert steward.dialog.list.item(1).checkState() == Qt.CheckState.Checked
    steward.press("Return")
    picked = ["disease", "collected", "host", "isolation source"]
    assert names(table.columns) == picked
    later = RowColumns(steward.session.index)
    assert names(later.others(steward.session.navigator.group.in_place)) == picked[1:]


def test_a_row_is_shown_a_cell_a_line_only_while_a_span_is_drawn(steward):
    steward.go("udder swab")
    assert not steward.review.contexts.text.isVisible()
    steward.press("E")
    assert steward.review.contexts.text.isVisible()
    cells = ["0002", "02.03.2026", "cow", "udder swab", "mastitis", "96150"]
    assert steward.review.contexts.text.toPlainText().split("\n") == cells
    assert steward.review.contexts.text.words_at_place() == "udder swab"
    steward.press("Esc")
    assert not steward.review.contexts.text.isVisible()
    assert steward.focused() is steward.review.choices.list


def test_missing_values_are_one_group_that_is_ticked_by_the_word(steward):
    steward.go("NA")
    queue, words = steward.review.queue.table.list, steward.review.contexts.words
    assert (queue.highlighted.text, steward.listed[0]) == ("Missing values", "Missing value")
    assert [(w.text, w.rows) for w in words.rows] == [("NA", 3), ("not applicable", 2)]
    assert not steward.saved()
    words.setFocus()
    steward.press("Space", "Return")
    saved = [(s.text, s.rows, s.status) for s in steward.saved()]
    assert saved == [("not applicable", 2, "not-an-entity")]
    assert [(s.text, s.rows) for s in steward.session.navigator.group.ticked] == [("NA", 3)]


def rows_as_listed(steward):
    table = steward.review.contexts.list
    return [(place_of(row.document)[1], row.ticked) for row in table.rows]


def decided_rows(steward, text):
    project = steward.session.project
    assert check(project) == []
    assert steward.session.index.states == {state.id: state for state in project.mentions()}
    cells = cell_mentions(project, project.mentions())
    return [place_of(cell.document)[1] for cell in cells if cell.text == text and cell.decided]


def test_one_key_decides_all_rows_of_a_value_but_the_unticked_one(steward):
    steward.go("mastitis")
    assert steward.review.queue.table.list.highlighted.rows == 5
    steward.press("Shift+Down", "Space")
    assert rows_as_listed(steward) == [(4, True), (5, False), (7, True), (10, True), (19, True)]
    assert not steward.saved()
    steward.press("Return")
    assert decided_rows(steward, "mastitis") == [4, 7, 10, 19]
    assert rows_as_listed(steward)[0] == (5, True)
    steward.press("Ctrl+Z")
    assert decided_rows(steward, "mastitis") == []


def test_one_row_of_a_decided_value_is_changed_and_both_steps_undo(steward):
    steward.go("mastitis")
    steward.press("Return")
    steward.go("mastitis")
    steward.press("Shift+Down", "Shift+Down", "O", "R")
    assert decided_rows(steward, "mastitis") == [4, 5, 10, 19]
    steward.press("Ctrl+Z")
    assert decided_rows(steward, "mastitis") == [4, 5, 7, 10, 19]
    steward.press("Ctrl+Z")
    assert decided_rows(steward, "mastitis") == []


def test_a_row_that_is_set_apart_stays_on_its_decided_values_line(steward):
    steward.go("mastitis")
    line = steward.review.queue.table.list.position
    steward.press("Return")
    steward.workspace.driver.do(lambda: steward.session.navigator.go_to_line(line))
    steward.press("O")
    assert steward.review.queue.table.list.highlighted.rows == 5


def test_a_span_is_edited_and_a_mention_marked_in_one_row(steward):
    steward.go("udder swab")
    steward.press("E", "Left", "Return")
    assert (steward.mention, rows_as_listed(steward)[0][0]) == ("udder", 5)
    steward.go("mastitis")
    steward.press("M", "Up", "Return")
    if steward.dialog:  # it asks for the type until the ontology can be searched
        steward.press("Return")
    assert (steward.mention, rows_as_listed(steward)[0][0]) == ("milk", 4)
    assert decided_rows(steward, "milk") == []


def test_the_documents_tab_lists_a_sheet_once_and_removes_it(steward):
    add_a_paper(steward)
    steward.go("mastitis")
    steward.press("Space", "Return", "Ctrl+D")
    documents = steward.session.documents.documents
    sheet, _ = map(documents.row, range(len(documents)))
    assert (sheet.title, sheet.mentions, sheet.decided) == ("march.csv", 37, 4)
    steward.workspace.driver.do(lambda: steward.session.documents.open_document(sheet.id))
    steward.documents.documents.list.setFocus()
    steward.press("Delete")
    steward.click("Remove")
    assert [state.text for state in steward.session.project.mentions()] == ["gout"]
    steward.press("Ctrl+Z")
    assert decided_rows(steward, "mastitis") == [5, 7, 10, 19]

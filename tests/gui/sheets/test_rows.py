from PySide6.QtCore import Qt

from curator_app.review.sheets.row_columns import RowColumns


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


def test_a_row_is_shown_a_cell_a_line(steward):
    steward.go("udder swab")
    cells = ["0002", "02.03.2026", "cow", "udder swab", "mastitis", "96150"]
    assert steward.review.contexts.text.toPlainText().split("\n") == cells
    assert steward.review.contexts.text.words_at_place() == "udder swab"


def test_missing_values_are_one_group_that_is_ticked_by_the_word(steward):
    steward.go("NA")
    queue, words = steward.review.queue.list, steward.review.contexts.words
    assert (queue.highlighted.text, steward.listed[0]) == ("Missing values", "Missing value")
    assert [(w.text, w.rows) for w in words.rows] == [("NA", 3), ("not applicable", 2)]
    assert not steward.saved()
    words.setFocus()
    steward.press("Space", "Return")
    saved = [(s.text, s.rows, s.status) for s in steward.saved()]
    assert saved == [("not applicable", 2, "not-an-entity")]
    assert [(s.text, s.rows) for s in steward.session.navigator.group.ticked] == [("NA", 3)]

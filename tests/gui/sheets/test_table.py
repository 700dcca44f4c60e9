import re

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from curator_app.corpus import read_documents
from curator_app.project import Store
from curator_app.project.exchange.importing import import_documents
from tests.gui import mouse
from tests.gui.sheets.conftest import add_a_paper
from tests.review.sheets.sources import FIELDS

LEFT, Held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier


def values(user):
    return user.review.queue.table.list


def x_of(user, field):
    """A little way into the cell of the field with this number."""
    return 12 + next(x for x in range(2000) if values(user).field_at(x, 2)[0] == field)


def click(user, line, field, held=Held.NoModifier):
    point = QPoint(x_of(user, field), values(user).rowViewportPosition(line) + 5)
    QTest.mouseClick(values(user).viewport(), LEFT, held, point)


def selected(user):
    return sorted(index.row() for index in values(user).selectedIndexes())


def saved(user):
    return {(state.text, state.type): state.concepts for state in user.saved()}


def test_keys_select_values_change_the_field_and_decide(mapper):
    mapper.press("J", "Shift+J", "Shift+J", "Shift+K", "Tab")
    assert (selected(mapper), mapper.listed[0]) == ([1, 2], "No concept")
    mapper.press("N")
    assert saved(mapper) == {("pig liver", "specimen"): (), ("frozen sheep", "specimen"): ()}
    assert mapper.status.startswith("No concept fits 2 rows")
    mapper.press("Return")
    assert saved(mapper)["pig liver", "host"] == ("H:pig",) and selected(mapper) == [3]
    mapper.press("Ctrl+A")
    assert len(selected(mapper)) == len(values(mapper).rows)
    mapper.press("Esc")
    assert selected(mapper) == [3]


def test_the_row_follows_the_highlight(mapper):
    mapper.press("Down")
    choice = mapper.review.choices.list.highlighted
    mapper.until(lambda: values(mapper).painted[0].cells[0].label == choice.label != "cow")
    assert values(mapper).painted[0].cells[0].confidence == choice.score


def test_a_search_gives_all_the_selected_values_its_concept(mapper):
    click(mapper, 4, 0)
    click(mapper, 5, 0, Held.ShiftModifier)
    mapper.search("Equus")
    mapper.press("Return")
    assert set(saved(mapper).values()) == {("H:hinny",)} and len(saved(mapper)) == 2
    mapper.press("Ctrl+Z")
    assert saved(mapper) == {}


def test_the_mouse_selects_sorts_and_decides(mapper):
    click(mapper, 1, 1)
    click(mapper, 3, 1, Held.ControlModifier)
    assert (selected(mapper), mapper.listed[0]) == ([1, 3], "lung")
    menu = mouse.on_row(values(mapper), 1)
    mouse.choose(menu, "Accept the proposals of each")
    assert {text for text, _ in saved(mapper)} == {"pig liver", "cow lung"}
    header = mapper.review.queue.table.header
    QTest.mouseClick(header, LEFT, pos=QPoint(20, 5))
    assert [values(mapper).rows[n].text for n in (0, 1)] == ["cow feces", "frozen sheep"]
    QTest.mouseClick(header, LEFT, pos=QPoint(20, 5))
    assert values(mapper).rows[0].text == "pig liver 9"
    QTest.mouseClick(header, LEFT, pos=QPoint(x_of(mapper, 1), 5))
    assert mapper.review.queue.order.currentText() == "By proposal"
    assert values(mapper).rows[0].cells[1].label == "feces"


def test_shift_enter_reaches_as_far_as_the_screen_and_turns_the_page(mapper):
    in_view = values(mapper).in_view
    mapper.until(lambda: all(c.is_ranked for n in in_view for c in values(mapper).rows[n].cells))
    mapper.press(*["J"] * (len(in_view) - 1))
    assert values(mapper).in_view == in_view
    mapper.press("Shift+Return")
    statuses = [values(mapper).rows[n].status for n in range(len(in_view) + 1)]
    assert statuses == ["done"] * len(in_view) + ["open"]
    assert values(mapper).in_view.start == values(mapper).position == len(in_view)
    mapper.press("Ctrl+Z")
    assert saved(mapper) == {}


def test_y_repeats_a_part_for_the_other_values(mapper):
    mapper.press("J", "1")
    assert mapper.review.queue.table.offer.text() == "Y  In 60 more values, “pig” is pig"
    mapper.press("Y")
    assert len(saved(mapper)) == 61 and not mapper.review.queue.table.offer.isVisible()


def test_a_project_of_sheets_hides_what_is_for_papers_until_it_has_one(steward):
    commands, tabs = steward.window.commands, steward.window.tabs

    def for_papers():
        menu = commands.menus["&Documents"].menuAction()
        return {tabs.isTabVisible(0), menu.isVisible(), commands["find_mentions"].isVisible()}

    assert for_papers() == {False} and commands.menus["Shee&t"].menuAction().isVisible()
    steward.press("Ctrl+1", "Ctrl+E")
    assert steward.session.tab == "review"
    assert steward.dialog.formats == ["sheet", "sssom", "term-requests"]
    assert not steward.dialog.finished_only.isVisible()
    steward.press("Esc")
    add_a_paper(steward)
    assert for_papers() == {True} and steward.review.queue.list.isVisible()
    assert tabs.width() >= tabs.sizeHint().width()
    steward.press("Ctrl+T")
    assert values(steward).isVisible() and not steward.review.queue.list.isVisible()
    steward.click("Queue")
    assert steward.review.contexts.text.isVisible() and not values(steward).isVisible()


def test_progress_counts_the_tables_values_and_not_rows_or_fields(mapper):
    progress = mapper.workspace.status.progress
    assert progress.text() == f"0 of {len(values(mapper).rows)} values decided"
    mapper.press("N")
    assert progress.text() == "0 of 67 values decided"
    mapper.press("Ctrl+Z", "Return")
    assert progress.text() == "1 of 67 values decided"
    mapper.press("Ctrl+E")
    assert mapper.dialog.hint.text().startswith("1 of 67 values are decided.")
    mapper.press("Esc", "Ctrl+Z")
    assert progress.text() == "0 of 67 values decided"


def test_the_rules_speak_of_values(mapper):
    mapper.choose("apply_earlier")
    mapper.settle()
    assert mapper.status.startswith("No open value was")
    mapper.choose("accept_exact")
    mapper.settle()
    amount = mapper.dialog.primary.text().removeprefix("Decide ")
    assert re.fullmatch(r"\d+ fields of \d+ values", amount)
    mapper.press("Return")
    mapper.until(lambda: mapper.status.startswith(f"Decided {amount}"))
    mapper.choose("bulk")
    assert re.fullmatch(r"Accept .*\d values?", mapper.dialog.primary.text())


def test_an_import_counts_values_as_the_table_does(mapper, tmp_path):
    with Store.in_memory() as project:
        imported = import_documents(
            project, read_documents([tmp_path / "sources.csv"], columns=FIELDS)
        )
    assert str(imported) == f"Added 68 rows and {len(values(mapper).rows)} values."


def test_the_export_dialog_shrinks_without_the_sheets_options(steward):
    steward.press("Ctrl+E")
    tall, options = steward.dialog.height(), steward.dialog.sheet.height()
    steward.press("Down")
    assert steward.dialog.height() <= tall - options / 2
    assert steward.dialog.place.text().endswith("survey.sssom.tsv")
    steward.press("Up")
    assert steward.dialog.height() == tall


def test_the_question_before_overwriting_speaks_of_the_one_file(steward, tmp_path):
    (mine := tmp_path / "mine.csv").write_text("my own")
    steward.press("Ctrl+E")
    steward.dialog.place.setText(str(mine))
    steward.click("Export")
    steward.settle()
    assert steward.dialog.heading.text() == "Overwrite your own file?"
    steward.press("Esc")
    assert mine.read_text() == "my own"


def test_the_concepts_beside_a_missing_value_take_one_line_each(steward):
    steward.go("not collected")
    listed = steward.review.choices.list
    assert [listed.lines_of(number) for number in range(3)] == [3, 1, 1]

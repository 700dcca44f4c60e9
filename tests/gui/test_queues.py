import shutil

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from curator_app.gui.report.cards import TableView
from curator_app.linking.methods import METHOD_NAMES
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.storage.settings import (
    MethodChoice,
    method_choice,
    set_curator_name,
    set_method_choice,
)
from curator_app.review import InlineWorker, Session
from curator_app.review.sample import sample_project


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())
    box.textActivated.emit(text)


def texts(user):
    return [row.text for row in user.review.queue.list.rows]


def test_order_and_filters(user):
    queue = user.review.queue
    choose(queue.order, "Reading order")
    assert texts(user)[1:3] == ["liver disease", "tremor"]
    user.click("More")
    choose(queue.filters.type, "Habitat")
    assert {row.type for row in queue.list.rows} == {"Habitat"}
    user.click("Fewer")
    assert len({row.type for row in queue.list.rows}) == 3

    user.press("Ctrl+F")
    user.type("no such text")
    user.until(user.review.empty.isVisible)
    assert user.review.empty.text.text() == "No mention matches the filters"
    user.press("Esc", "N")
    assert len(user.saved()) == 9


def test_filtering_by_curator_and_date_turns_to_what_is_decided(user):
    queue, filters = user.review.queue, user.review.queue.filters
    for name in ("Ann", "Bo"):
        set_curator_name(user.session.project, name)
        user.press("N")
    user.click("More")
    choose(filters.curator, "Ann")
    assert (queue.which.currentText(), texts(user)) == ("Everything", ["WD"])
    choose(filters.curator, "Anyone")
    choose(filters.period, "Last 7 days")
    assert len(texts(user)) == 2
    choose(filters.period, "Between two dates")
    for box in (filters.since, filters.until):
        box.setDate(box.date().addDays(-3))
    assert texts(user) == []
    choose(queue.which, "Open")
    assert filters.period.currentText() == "Any time" and len(texts(user)) > 2


def test_conflicts_and_reopening_a_selection(user):
    user.press("O", "2", "Return", "N", "N")
    choose(user.review.queue.which, "Conflicts")
    assert [row.status for row in user.review.queue.list.rows] == ["mixed"]
    choose(user.review.queue.which, "No concept")
    user.review.queue.list.setFocus()
    user.press("Ctrl+A")
    user.choose("reopen_rows")
    assert [state.status for state in user.saved()] == ["accepted"] * 9


def test_bulk_accept_spares_the_unticked_and_ends_in_an_audit(user):
    user.press("Ctrl+B")
    rows, unticked = user.dialog.list.rows, user.dialog.list.unticked
    assert 0 not in unticked
    assert (
        f"[{user.session.project.mention(rows[0].mentions[0]).text}]" in user.dialog.context.text()
    )
    user.press("Space")
    expected = {id for n, row in enumerate(rows) if n and n not in unticked for id in row.mentions}
    assert user.dialog.primary.text() == f"Accept {len(expected)} mentions"
    user.press("Return")
    assert {state.id for state in user.saved() if state.how == "bulk"} == expected
    assert user.review.queue.which.currentText() == "Audit"

    user.press("N")
    queue = user.review.queue.list
    assert ["to be checked" in queue.describe(queue.rows[n]) for n in (0, 1)] == [False, True]
    while user.session.navigator.group is not None:
        user.press("Return")
    assert "1 wrong of all" in user.review.empty.text.text()
    user.press("Tab", "Return")
    assert user.review.queue.which.currentText() == "Open"


def test_a_filter_that_finds_nothing_open_offers_the_decided(user):
    user.press("N", "Ctrl+F")
    user.type("wilson")
    user.press("Return")
    user.click("Filter all mentions")
    assert texts(user) == ["WD"]


def test_replacing_a_concept_everywhere(user):
    user.press("Return", "Ctrl+R", "Return")
    user.type("wilson")
    user.until(lambda: not user.dialog.browser.search.searching)
    user.press("Return")
    assert [state.concepts for state in user.saved()] == [("SAMPLE:0108",)] * 9


def test_merging_queues_the_disagreements(user, tmp_path, pick):
    theirs = shutil.copy(user.workspace.path, tmp_path / "theirs.curator")
    with Store.open(theirs) as copy:
        set_curator_name(copy, "colleague")
        actions.no_concept(copy, [state.id for state in user.saved("WD")])
    user.press("Return")
    pick(theirs)
    user.choose("merge")
    user.settle()
    assert "Disagreements to settle: 6" in user.dialog.text.text()
    user.press("Return")
    assert "no concept: colleague (" in user.review.contexts.remarks.label.text()
    user.press("N")
    assert {state.status for state in user.saved("WD")} == {"no-concept"}


def test_a_new_release_queues_the_outdated_decisions(user, tmp_path, pick, sample):
    user.go("tremor")
    user.press("Return")
    release = (sample / "vocabulary.obo").read_text(encoding="utf-8")
    retired = "id: SAMPLE:0117\nis_obsolete: true\nreplaced_by: SAMPLE:0115"
    (tmp_path / "next.obo").write_text(release.replace("id: SAMPLE:0117", retired), "utf-8")
    pick(tmp_path / "next.obo")
    user.choose("new_release")
    user.press("Return")
    user.settle()
    user.press("Return")
    assert (user.review.queue.which.currentText(), user.mention) == ("Release review", "tremor")
    user.press("Return")
    assert user.saved("tremor")[0].concepts == ("SAMPLE:0115",)


def test_a_correction_in_the_report_leads_to_its_mentions(user, tmp_path, pick):
    user.press("2", "Ctrl+3")
    user.until(lambda: user.workspace.report.sections)
    tables = user.workspace.report.findChildren(TableView)
    (table,) = [each for each in tables if each.accessibleName() == "Commonest corrections"]
    assert not user.workspace.report.grab().isNull()

    pick(tmp_path / "report.html")
    user.click("Save as HTML…")
    user.settle()
    assert "Commonest corrections" in (tmp_path / "report.html").read_text(encoding="utf-8")

    first_row = table.visualItemRect(table.topLevelItem(0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=first_row)
    assert user.review.isVisible()
    assert (texts(user), len(user.review.contexts.list.rows)) == (["WD"], 9)


def choose_method(user, name):
    user.press("Ctrl+P", "Home", *["Down"] * METHOD_NAMES.index(name), "Return")


def test_a_model_serves_only_the_method_it_was_given_to(user, tmp_path, pick):
    pick(tmp_path)
    user.choose("use_model")
    assert method_choice(user.session.project).model == tmp_path
    choose_method(user, "bm25")
    assert method_choice(user.session.project).model is None


def test_a_method_that_cannot_run_says_so_until_another_is_chosen(start):
    with Store.open(sample_project()) as project:
        set_method_choice(project, MethodChoice("dictionary"))
    user = start(sample_project(), lambda path: Session(Store.open(path), InlineWorker))
    choose_method(user, "biosyn")
    user.until(user.workspace.alarm.isVisible)
    assert user.review.choices.list.empty_text.startswith("No proposals so far")
    choose_method(user, "bm25")
    user.settle()
    assert not user.workspace.alarm.isVisible()


def test_the_method_and_what_it_learns_from_are_kept(user, sample):
    choose_method(user, "bm25")
    user.choose("learn")
    user.drop(user.focused().parent(), sample / "earlier.pubtator")
    user.press("Return")
    choice = method_choice(user.session.project)
    assert (choice.method, choice.train) == ("bm25", (sample / "earlier.pubtator",))


def test_the_queue_on_screen_is_never_behind_though_only_changed_rows_are_repainted(user):
    listing = user.review.queue.list.viewport()
    user.window.resize(1366, 600)
    for key in ["Return", "F", "N", "Ctrl+Z", *["Return"] * 14, "Ctrl+Z", "Ctrl+Z"]:
        user.press(key)
        user.settle()
        QApplication.processEvents()
        place = listing.rect().translated(listing.mapTo(user.window, QPoint()))
        on_screen = user.window.screen().grabWindow(user.window.winId(), *place.getRect())
        assert on_screen.toImage() == listing.grab().toImage(), key
    assert user.review.queue.list.verticalScrollBar().value() > 0


def test_the_ctrl_of_a_shortcut_selects_no_further_rows(user):
    listing, held = user.review.queue.list, Qt.Key.Key_Control
    user.press("Return")
    QTest.keyPress(user.window.windowHandle(), held, Qt.KeyboardModifier.ControlModifier)
    user.choose("undo")
    QTest.keyRelease(user.window.windowHandle(), held)
    assert [index.row() for index in listing.selectedIndexes()] == [0]

"""A table that was written before some work must not undo that work."""

import pytest

from curator_app.notices import Notices
from curator_app.project.decisions import actions
from curator_app.project.exchange.decision_table import decide_from_table
from tests.project.clinic import ANEMIA, ASTHMA, FEVER, GOUT, answers, ids
from tests.project.exchange.test_decision_table import decide_rows, exported_rows


def skipped(notices):
    return [(notice.kind, notice.line) for notice in notices.items]


def decide_sheet(project, name, *rows, notices=None):
    path = project.path.with_name(name)
    path.write_text("\n".join(["document,start,end,concepts,flagged,comment", *rows]))
    return decide_from_table(project, path, notices=notices)


@pytest.mark.parametrize("decided", [False, True])
def test_an_unedited_export_brings_back_no_old_comment_or_flag(project, decided):
    first, second, *_ = ids(project)
    if decided:
        actions.accept(project, [first, second], [GOUT])
    actions.comment(project, [first], "Old")
    actions.flag(project, [second])
    rows, notices = exported_rows(project), Notices()
    actions.comment(project, [first], "New")
    actions.flag(project, [second], False)
    assert not decide_rows(project, rows, notices).change
    assert skipped(notices) == [("set aside", 2), ("set aside", 3)]
    assert 'the comment on "gout"' in str(notices.items[0])
    rows[0]["comment"] = "Newest"
    decide_rows(project, rows)
    assert project.mention(first).comment == "Newest"


@pytest.mark.parametrize(
    ("correct", "left"),
    [
        (lambda project, first: actions.accept(project, first, [GOUT], overwrite=True), (GOUT,)),
        (lambda project, first: actions.reopen(project, first), "open"),
        (lambda project, _: decide_sheet(project, "fix.csv", "1,14,18,-1,,"), "no-concept"),
    ],
)
@pytest.mark.parametrize("sheet", ["exported", "own", "own, saved under a new name"])
def test_a_sheet_that_is_filled_in_further_keeps_a_correction(project, sheet, correct, left):
    rows, notices = exported_rows(project), Notices()
    if sheet == "exported":
        rows[0]["concepts"] = FEVER
        decide_rows(project, rows)
        correct(project, ids(project)[:1])
        rows[1]["concepts"] = ASTHMA
        decide_rows(project, rows, notices)
    else:
        decide_sheet(project, "own.csv", "1,14,18,T:4,,")
        correct(project, ids(project)[:1])
        decide_sheet(project, f"{sheet}.csv", "1,14,18,T:4,,", "1,23,29,T:2,,", notices=notices)
    assert answers(project)[:2] == [left, (ASTHMA,)]
    assert skipped(notices) == [("set aside", 2)]


def test_a_sheets_old_remarks_stay_withdrawn(project):
    first = ids(project)[:1]
    decide_sheet(project, "own.csv", "1,14,18,T:1,yes,Old")
    actions.comment(project, first, "")
    actions.flag(project, first, False)
    assert not decide_sheet(project, "own.csv", "1,14,18,T:1,yes,Old").change


def test_a_row_can_be_changed_and_changed_back_on_purpose(project):
    for name, concept in [("a", GOUT), ("a", FEVER), ("a", GOUT), ("b", ANEMIA), ("c", GOUT)]:
        decide_sheet(project, f"{name}.csv", f"1,14,18,{concept},,")
        assert answers(project)[0] == (concept,)


def test_a_new_export_can_put_back_an_earlier_decision(project):
    decide_sheet(project, "own.csv", "1,14,18,T:4,,")
    actions.accept(project, ids(project)[:1], [GOUT], overwrite=True)
    rows = exported_rows(project)
    rows[0]["concepts"] = FEVER
    decide_rows(project, rows)
    assert answers(project)[0] == (FEVER,)


def test_a_table_that_was_undone_can_be_read_again(project):
    rows = exported_rows(project)
    rows[0] |= {"concepts": GOUT, "comment": "Sure", "flagged": "yes"}
    decide_rows(project, rows)
    actions.undo(project)
    decide_rows(project, rows)
    first = project.mentions()[0]
    assert (first.concepts, first.comment, first.flagged) == ((GOUT,), "Sure", True)

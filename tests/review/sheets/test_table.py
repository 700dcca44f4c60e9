import pytest

from curator_app.project import Store
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage.checking import check
from curator_app.project.storage.rankings import frozen_rankings
from curator_app.review import QueueFilter, Session
from curator_app.review.sheet_wording import in_rows
from tests.review.sheets.sources import inline_worker, sources_project
from tests.review.tiny import document

VALUES = [
    "cow feces", "pig liver", "frozen sheep", "cow lung", "hinny feces", "liver of hinny",
    "Missing values",
]  # fmt: skip


@pytest.fixture
def session(tmp_path):
    with Store.open(sources_project(tmp_path)) as project:
        session = Session(project, inline_worker)
        session.navigator.look_at(range(7))
        assert session.poll().errors == []
        yield session
        assert check(project) == []
        assert session.index.states == {state.id: state for state in project.mentions()}


def lines(session):
    table = session.navigator.table
    return [table[line] for line in range(len(table))]


def texts(session):
    return [line.text for line in lines(session)]


def shown(session, text):
    (line,) = (line for line in lines(session) if line.text == text)
    return [cell.label or cell.answer for cell in line.cells]


def go(session, text, type="host"):
    session.navigator.go_to_line(texts(session).index(text), type)


def place(session):
    return session.navigator.group.focused.text, session.navigator.field


def decided(session):
    states = (state for state in session.project.mentions() if state.decided)
    return {(s.text, s.type): "+".join(s.concepts) or s.status for s in states}


def hows(session):
    return {state.how for state in session.project.mentions() if state.decided}


def test_a_value_is_one_line_with_a_cell_for_each_field(session):
    assert texts(session) == VALUES
    first = lines(session)[0]
    assert (first.rows, first.status) == (2, "open")
    assert [(c.type, c.words, c.label) for c in first.cells] == [
        ("host", "cow", "cow"),
        ("specimen", "feces", "feces"),
    ]
    assert shown(session, "frozen sheep") == ["sheep", "no-concept"]
    assert shown(session, "Missing values") == ["not-an-entity"] * 2
    assert session.navigator.summary() == "7 values open"


def test_a_word_that_only_describes_the_rest_casts_no_doubt(session):
    assert lines(session)[2].cells[1].confidence == 0.99


def test_the_current_cell_shows_the_highlighted_choice_and_enter_takes_that(session):
    go(session, "pig liver")
    session.navigator.highlight(1)
    session.navigator.choose_match("broad")
    choice, cell = session.navigator.group.choices[1], lines(session)[1].cells[0]
    assert (cell.label, cell.confidence, cell.match) == (choice.label, choice.score, "broad")
    session.decider.accept()
    assert decided(session) == {
        ("pig liver", "host"): choice.id,
        ("pig liver", "specimen"): "S:liver",
    }
    assert [cell.match for cell in lines(session)[1].cells] == ["broad", "exact"]
    assert place(session) == ("frozen sheep", "host")


def test_enter_gives_each_selected_value_its_own_proposals_in_one_step(session):
    go(session, "pig liver")
    session.navigator.step(1, extend=True)
    assert session.decider.accept().message == "Accepted 2 values"
    assert decided(session) == {
        ("pig liver", "host"): "H:pig",
        ("pig liver", "specimen"): "S:liver",
        ("frozen sheep", "host"): "H:sheep",
        ("frozen sheep", "specimen"): "no-concept",
    }
    assert hows(session) == {"checklist"}
    assert place(session) == ("cow lung", "host") and session.navigator.table.selection == [3]
    session.reviser.undo()
    assert decided(session) == {} and texts(session) == VALUES


def test_a_number_gives_the_selection_one_answer_and_goes_to_its_next_field(session):
    go(session, "frozen sheep")
    session.navigator.toggle_line(1)
    session.decider.accept(0)
    assert decided(session) == {("pig liver", "host"): "H:pig", ("frozen sheep", "host"): "H:pig"}
    assert (session.navigator.field, session.navigator.table.selection) == ("specimen", [1, 2])
    assert lines(session)[1].status == "partly"
    (sheep,) = (s for s in session.project.mentions() if s.decided and "sheep" in s.text)
    frozen = frozen_rankings(session.project, [sheep.id])[sheep.id]
    assert frozen.ranking.predicted == ("H:sheep",)
    session.decider.no_concept()
    assert list(decided(session).values()).count("no-concept") == 2
    assert place(session) == ("cow lung", "specimen")


def test_a_selection_asks_before_it_replaces_a_decision(session):
    session.decider.accept()
    session.navigator.go_to_line(0)
    session.navigator.select_to(1)
    asked = session.decider.no_concept()
    assert asked.question.startswith("Replace the decision on 2 rows?")
    assert ("pig liver", "host") not in decided(session)
    asked.on_yes()
    assert decided(session)["cow feces", "host"] == decided(session)["pig liver", "host"]


def test_enter_leaves_a_decided_field_as_it_is(session):
    go(session, "pig liver")
    session.decider.no_concept()
    session.navigator.step_field(1)
    assert shown(session, "pig liver") == ["no-concept", "liver"]
    assert not session.decider.accept().question
    assert decided(session)["pig liver", "host"] == "no-concept"


def test_values_that_were_never_on_screen_need_leave_and_count_as_unseen(session, monkeypatch):
    session.navigator.show(QueueFilter())
    session.navigator.look_at(range(2))
    session.navigator.select_all()
    assert session.decider.no_concept().question.startswith("5 of the 7 selected values")
    asked = session.decider.accept()
    assert decided(session) == {}
    asked.on_yes()
    assert hows(session) == {"bulk"} and session.navigator.group is None
    session.reviser.undo()
    monkeypatch.setattr("curator_app.review.sheets.decider.MOST_UNSEEN", 3)
    session.navigator.select_all()
    assert "Bulk accept" in session.decider.accept().message


def test_accepting_those_in_view_leaves_the_skipped_the_flagged_and_the_unseen(session):
    session.navigator.look_at(range(4))
    session.navigator.skip()
    session.decider.flag()
    done = session.decider.accept_in_view()
    assert done.message == "Accepted 3 values, and left 2 for you to look at"
    assert [line.status for line in lines(session)[:5]] == [
        "skipped", "partly", "done", "done", "open",
    ]  # fmt: skip
    assert hows(session) == {"checklist"} and place(session) == ("hinny feces", "host")


def test_a_lesson_moves_no_line_marks_what_changed_and_is_offered(session, monkeypatch):
    go(session, "hinny feces")
    session.decider.accept_concept("H:hinny")
    session.poll()
    assert texts(session) == VALUES
    cell = lines(session)[5].cells[0]
    assert (cell.words, cell.label, cell.is_new) == ("hinny", "Equus hybrid", True)
    monkeypatch.setattr("curator_app.review.sheets.value_table.SECONDS_TO_NOTICE", 3600)
    session.decider.accept_in_view()
    assert ("liver of hinny", "host") not in decided(session)
    assert session.part_offer.title == "In 1 more value, “hinny” is Equus hybrid"
    session.part_offer.take(session.navigator)
    assert decided(session)["liver of hinny", "host"] == "H:hinny"
    assert session.part_offer.title == "" and "reused" in hows(session)


def test_two_spellings_of_one_value_do_not_make_a_field_forget_a_word(session):
    session.decider.no_concept()
    assert lines(session)[3].cells[0].words == "cow"


def test_an_offer_outlasts_a_decision_that_has_none_but_not_an_undo(session):
    session.decider.no_concept()
    assert session.part_offer.title == "In 1 more value, “Cow” is no host"
    go(session, "frozen sheep")
    session.decider.accept(0)
    assert session.part_offer.title == "In 1 more value, “Cow” is no host"
    session.reviser.undo()
    assert session.part_offer.title == ""


def test_a_filter_lists_a_value_with_all_its_fields(session):
    go(session, "cow lung")
    session.decider.accept(0)
    session.navigator.show(QueueFilter(status="accepted"))
    assert (texts(session), shown(session, "cow lung")) == (["cow lung"], ["cow", "lung"])
    session.navigator.show(QueueFilter(concept="S:liver"))
    assert texts(session) == ["pig liver", "liver of hinny"]
    session.navigator.show(QueueFilter(type="specimen", text="cow"))
    assert shown(session, "cow lung") == ["lung"]


def test_an_undo_brings_a_value_back_whole_and_between_two_others(session):
    go(session, "pig liver")
    session.decider.accept()
    session.navigator.show(QueueFilter())
    session.reviser.undo()
    assert sorted(texts(session)) == sorted(VALUES)
    assert shown(session, "pig liver") == ["pig", "liver"]


def test_the_table_sorts_by_a_field_and_again_in_reverse(session):
    wanted = QueueFilter(text="liver").sorted_by("value")
    session.navigator.show(wanted)
    assert texts(session) == ["liver of hinny", "pig liver"]
    session.navigator.show(wanted.sorted_by("value"))
    assert texts(session) == ["pig liver", "liver of hinny"]
    session.navigator.show(QueueFilter().sorted_by("proposal", "specimen"))
    assert [line.cells[1].label for line in lines(session)][:5] == [
        "feces", "feces", "liver", "liver", "lung",
    ]  # fmt: skip
    session.navigator.show(QueueFilter().sorted_by("confidence", "specimen"))
    assert texts(session)[0] == "frozen sheep"


def test_the_lines_in_view_are_ranked_first(session, monkeypatch):
    asked = []
    monkeypatch.setattr(session.worker, "rank_first", asked.append)
    monkeypatch.setattr(session.navigator, "_groups_ahead", 0)
    session.navigator.look_at(range(4, 5))
    assert [state.text for state in asked[-1][1:]] == ["hinny feces"] * 2


def test_with_papers_too_the_table_is_a_view_to_choose(session):
    import_documents(session.project, [document("paper", "A [goat|host].")])
    session.reload()
    navigator = session.navigator
    assert navigator.table is None
    navigator.toggle_table()
    assert texts(session) == VALUES
    (goat,) = (state for state in session.index.states.values() if state.text == "goat")
    assert navigator.go_to_mention(goat.id).queue
    assert navigator.table is None and navigator.focused_id == goat.id


def test_a_message_speaks_of_rows_but_keeps_the_users_words():
    assert in_rows("Flagged 2 mentions of “1 mention”") == "Flagged 2 rows of “1 mention”"

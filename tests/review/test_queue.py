from datetime import UTC, datetime

import pytest

from curator_app.project import Store
from curator_app.project.decisions import actions, log
from curator_app.project.decisions.editing import add_mention
from curator_app.project.decisions.mention_types import rename_type
from curator_app.project.ontologies.bindings import list_bindings, remove_binding
from curator_app.project.storage.settings import set_curator_name
from curator_app.review import QueueFilter
from tests.review.tiny import go, occurrences, rows, texts


def test_an_abbreviation_joins_its_long_form_across_types_of_one_ontology(session):
    go(session, "Wilson disease")
    assert sorted(each.text for each in occurrences(session)) == ["WD"] * 2 + ["Wilson disease"] * 2
    assert {each.type for each in occurrences(session)} == {"Disease", "Modifier"}


def test_one_abbreviation_in_two_senses_is_two_groups(session):
    session.navigator.show(QueueFilter(text="AS"))
    senses = {}
    for sense in ("Angelman syndrome", "Ankylosing spondylitis"):
        go(session, sense)
        senses[sense] = [each.document for each in occurrences(session) if each.text == "AS"]
    assert senses == {"Angelman syndrome": ["b"], "Ankylosing spondylitis": ["c"]}


def test_one_text_under_types_with_different_ontologies_is_two_groups(make_project, sit):
    session = sit(make_project({"a": "A [cold] in the [cold|Habitat]."}))
    assert [(row.count, row.type) for row in rows(session)] == [(1, "Disease")]
    session.navigator.show(QueueFilter(type="Habitat"))
    assert [(row.count, row.type) for row in rows(session)] == [(1, "Habitat")]
    assert (session.navigator.group.ranked, session.navigator.group.choices) == (True, [])


def test_the_three_orders(session):
    assert [row.count for row in rows(session)] == [4, 3, 2, 2, 1, 1, 1, 1]
    session.navigator.show(QueueFilter(order="reading"))
    assert texts(session)[:4] == ["cold", "Wilson disease", "liver disease", "Angelman syndrome"]
    session.navigator.show(QueueFilter(order="confidence"))
    confidences = [row.confidence for row in rows(session)]
    assert confidences == sorted(confidences)
    assert texts(session)[:2] == ["PQ", "hepatopathy"]


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (QueueFilter(type="modifier"), ["Wilson disease"]),
        (QueueFilter(document="d"), ["PQ", "hepatopathy"]),
        (QueueFilter(text="  LIVER  dis"), ["liver disease"]),
        (QueueFilter(text="%"), []),
        (QueueFilter(flagged=True), ["PQ"]),
        (QueueFilter(status="accepted"), ["cold"]),
        (QueueFilter(status="no-concept"), []),
        (QueueFilter(status=None, concept="T:virus"), ["cold"]),
        (QueueFilter(status=None, concept="Common"), ["cold"]),
        (QueueFilter(status=None, concept="T:vir"), []),
        (QueueFilter(concept="T:liver"), ["liver disease"]),
    ],
)
def test_filters(session, view, expected):
    go(session, "cold")
    session.decider.accept_concept("T:virus")
    go(session, "PQ")
    session.decider.flag()
    session.navigator.show(view)
    assert texts(session) == expected


def test_filters_by_who_decided_and_on_which_local_day(session, monkeypatch):
    for text, name, when in (("cold", "Ann", "2031-03-01 23:59"), ("PQ", "Bo", "2031-03-02 00:00")):
        logged = datetime.fromisoformat(when).astimezone(UTC).isoformat(timespec="microseconds")
        monkeypatch.setattr(log, "now", lambda logged=logged: logged)
        set_curator_name(session.project, name)
        go(session, text)
        session.decider.no_concept()

    def listed(**asked):
        session.navigator.show(QueueFilter(status=None, **asked))
        return texts(session)

    assert session.index.curators() == ["Ann", "Bo"]
    assert listed(curator="Ann") == listed(until="2031-03-01") == ["cold"]
    assert listed(since="2031-03-02", until="2031-03-02") == ["PQ"]
    assert listed(curator="Ann", since="2031-03-02") == []
    assert listed(curator="Bo") == ["PQ"]
    session.reviser.reopen()
    assert listed(curator="Bo") == listed(since="2031-03-02") == []


def test_undoing_a_change_of_types_reaches_the_queue(session):
    rename_type(session.project, "Modifier", "Adjective")
    session.reload()
    session.reviser.undo()
    assert session.index.binding("Modifier") and "Adjective" not in session.index.types()


def test_a_group_stands_where_its_first_remaining_mention_is(make_project, sit):
    project = make_project({"a": "A cold.", "b": "No [gout], but a [cold]."})
    add_mention(project, "a", [(2, 6)], "Disease")
    session = sit(project)
    session.navigator.show(QueueFilter(order="reading"))
    assert texts(session) == ["cold", "gout"]
    session.reviser.undo()
    session.navigator.show(QueueFilter(order="reading", status=None))
    assert texts(session) == ["gout", "cold"]


def test_a_text_filter_keeps_the_abbreviations_of_that_text(session):
    session.navigator.show(QueueFilter(text="wilson"))
    assert [row.count for row in rows(session)] == [4]


def test_a_selection_lists_decided_mentions_too(session):
    chosen = tuple(session.navigator.group.mentions[:2])
    session.decider.accept()
    session.navigator.show(QueueFilter("selection", mentions=chosen))
    assert [(row.count, row.status) for row in rows(session)] == [(2, "accepted")]


def test_decided_rows_keep_their_place(session):
    before = texts(session)
    change = session.decider.accept()
    assert (texts(session), change.queue) == (before, False)
    assert (rows(session)[0].status, session.navigator.queue.position) == ("accepted", 1)
    assert (session.index.decided, session.index.total, session.navigator.summary()) == (
        4,
        15,
        "7 groups open",
    )


def test_a_skipped_group_comes_round_again_and_then_the_work_is_done(session):
    session.navigator.skip()
    for _ in range(7):
        session.decider.no_concept()
    assert session.navigator.queue.position == 0
    assert session.navigator.skip().message == "No other group is waiting"
    session.decider.no_concept()
    assert session.navigator.group is None
    assert (
        session.decider.accept().message == "Every mention is decided. Read the report, or export"
    )
    session.navigator.previous_group()
    assert session.navigator.group.focused.meaning_text == "Wilson disease"


def test_looking_decides_nothing(session):
    (
        session.navigator.next_group(),
        session.navigator.toggle(0),
        session.navigator.focus(1),
        session.navigator.highlight(3),
    )
    (
        session.navigator.previous_group(),
        session.navigator.previous_group(),
        session.navigator.skip(),
        session.navigator.back(),
    )
    session.close()
    assert actions.undo(session.project).summary == "Nothing to undo"


def test_a_session_opens_where_the_last_one_left_with_enter_ready(make_project, sit):
    project = make_project()
    first = sit(project)
    first.navigator.show(QueueFilter(order="reading", document="b"))
    go(first, "cold")
    first.close()
    project.close()
    with Store.open(project.path) as again:
        second = sit(again, poll=False)
        assert second.navigator.queue.filter == QueueFilter(order="reading", document="b")
        assert second.decider.accept().message == "Accepted 1 as cold exposure"


def test_a_finished_view_gives_way_to_the_open_mentions(session, sit):
    session.navigator.show(QueueFilter(text="cold"))
    session.decider.accept()
    session.close()
    assert sit(session.project).navigator.queue.filter == QueueFilter()


def test_going_to_a_hidden_mention_drops_the_filters(session):
    mention = session.navigator.group.mentions[2]
    session.navigator.show(QueueFilter(text="cold"))
    assert session.navigator.go_to_mention(mention).queue
    assert session.navigator.group.focused.id == mention
    focused = session.navigator.group.focused
    assert session.index.marked_text(focused.document).mention_at(focused.start) == focused


def test_empty_states_say_what_to_do(make_project, sit, session):
    assert "no documents" in sit(make_project({}, "empty")).navigator.summary()
    assert "no mentions" in sit(make_project({"a": "Nothing."}, "plain")).navigator.summary()
    assert (
        session.navigator.show(QueueFilter(text="zzz")).message == "No mention matches the filters"
    )
    assert (
        session.navigator.show(QueueFilter("conflicts")).message == "No text is decided in two ways"
    )
    remove_binding(session.project, *list_bindings(session.project))
    session.reload()
    assert session.control.restart_ranking().message == "Add an ontology to get proposals"


def test_a_context_is_cut_between_words_and_kept_on_one_line(make_project, sit):
    session = sit(make_project({"a": f"{'before ' * 30}a\r\n[cold]\tand{' afterwards' * 30}"}))
    (only,) = occurrences(session)
    assert only.before.startswith("…before ") and only.before.endswith("before a ")
    assert only.after.startswith(" and ") and only.after.endswith(" afterwards…")

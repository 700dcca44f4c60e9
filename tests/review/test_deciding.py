import random
from dataclasses import replace

import pytest

from curator_app.errors import CuratorError
from curator_app.project.storage.rankings import frozen_rankings
from curator_app.review import QueueFilter
from curator_app.review.queue_index import QueueIndex
from tests.review.tiny import (
    Overlap,
    concepts_on_disk,
    go,
    listed,
    occurrences,
    on_disk,
    rows,
    texts,
)


def test_one_key_decides_a_group_and_one_undo_takes_it_back(session):
    change = session.decider.accept()
    assert (change.message, change.saved) == ("Accepted 4 as Wilson disease", True)
    assert change.undoable
    assert [(each.concepts, each.how) for each in on_disk(session, "WD")] == [
        (("T:wilson",), "group")
    ] * 2
    session.reviser.undo()
    assert concepts_on_disk(session, "WD") == [(), ()]
    assert (
        session.navigator.queue.position,
        session.navigator.group.ticked_count,
        session.index.decided,
    ) == (0, 4, 0)
    session.reviser.redo()
    assert session.index.decided == 4


def test_unticked_mentions_stay_open_and_come_next(session):
    go(session, "cold")
    session.navigator.toggle(2)
    session.decider.accept(listed(session).index("T:virus"))
    assert [(each.document, each.ticked) for each in occurrences(session)] == [
        ("c", True),
        ("a", False),
        ("b", False),
    ]
    session.decider.accept(listed(session).index("T:chill"))
    assert concepts_on_disk(session, "cold") == [("T:virus",), ("T:virus",), ("T:chill",)]
    assert [each.how for each in on_disk(session, "cold")] == ["group", "group", "single"]


def test_undo_restores_the_ticks(session):
    session.navigator.toggle(1)
    session.decider.accept()
    session.reviser.undo()
    assert session.navigator.group.ticked_count == 3


def test_with_nothing_ticked_or_no_such_proposal_nothing_is_decided(session):
    assert "no such proposal" in session.decider.accept(8).message
    session.navigator.tick_all(False)
    assert session.decider.accept().message == "Tick at least one mention first"
    assert session.index.decided == 0


def test_doubtful_contexts_come_first_and_say_why(make_project, sit):
    marked = {
        "a": "[cold||T:virus], [cold||T:virus], [cold||T:chill]",
        "b": "[Wilson disease] ([WD])",
        "c": "[Wilson disease] and, undefined, [WD]",
    }
    session = sit(make_project(marked))
    go(session, "cold")
    assert [each.doubt for each in occurrences(session)] == [
        "the file suggests cold exposure here",
        "",
        "",
    ]
    session.navigator.go_to(0)
    assert session.navigator.group.lead.text == "Wilson disease"
    doubts = {(each.document, each.text): each.doubt for each in occurrences(session)}
    assert doubts["c", "WD"] and not doubts["b", "Wilson disease"]
    assert not occurrences(session)[-1].doubt


@pytest.mark.parametrize(
    "press",
    [
        lambda session: session.decider.accept(1),
        lambda session: session.decider.accept_concept("T:liver"),
        lambda session: session.decider.no_concept(),
        lambda session: session.decider.not_an_entity(),
        lambda session: session.decider.reject(),
    ],
)
def test_a_decision_is_overwritten_only_after_a_yes(session, press):
    session.decider.accept()
    session.navigator.go_to(0)
    change = press(session)
    assert "Replace the decision on 4 mentions?" in change.question and not change.saved
    assert concepts_on_disk(session, "WD") == [("T:wilson",)] * 2
    assert session.decider.confirm().saved
    assert ("T:wilson",) not in concepts_on_disk(session, "WD")


def test_a_yes_counts_only_for_the_group_that_was_asked_about(session):
    session.decider.accept()
    session.navigator.go_to(0)
    session.decider.no_concept()
    session.navigator.next_group()
    assert not session.decider.confirm().saved


def test_a_decided_mention_among_open_ones_starts_unticked(make_project, sit):
    session = sit(make_project({"a": "[cold||T:virus], [cold]"}, ids_are="validated"))
    session.navigator.show(QueueFilter(status=None))
    session.decider.accept_concept("T:chill")
    assert concepts_on_disk(session, "cold") == [("T:virus",), ("T:chill",)]


def test_enter_on_a_decided_group_changes_nothing(session):
    session.decider.accept()
    session.navigator.go_to(0)
    change = session.decider.accept()
    assert (change.message, change.saved) == ("The decision stands", False)


def test_plus_saves_a_concept_and_the_next_accept_adds_to_it(session):
    group = go(session, "breast and ovarian cancer")
    session.decider.add()
    assert session.navigator.group is group and group.choices[0].added
    assert concepts_on_disk(session, "breast and ovarian cancer") == [("T:breast",)]
    session.decider.add_concept("T:liver")
    session.decider.reject(listed(session).index("T:liver"))
    session.decider.accept(1)
    assert concepts_on_disk(session, "breast and ovarian cancer") == [("T:breast", "T:ovary")]
    assert session.navigator.group is not group


def test_one_key_accepts_an_answer_of_several_concepts(session):
    go(session, "breast and ovarian cancer")
    assert session.decider.accept_answer().message.startswith(
        "Accepted 1 as breast cancer + ovarian"
    )


def test_the_files_suggestion_can_be_accepted_before_anything_is_ranked(make_project, sit):
    session = sit(make_project({"a": "[x||T:liver,T:wilson]", "b": "[cold||T:spine]"}), poll=False)
    assert [(each.label, each.source) for each in session.navigator.group.choices] == [
        ("liver disease", "file"),
        ("Wilson disease", "file"),
    ]
    session.decider.accept_answer()
    assert concepts_on_disk(session, "x") == [("T:liver", "T:wilson")]
    assert session.poll().choices
    assert listed(session)[:3] == ["T:spine", "T:chill", "T:virus"]


def test_a_rejected_proposal_keeps_its_number_and_the_mention_stays_open(session):
    group = go(session, "cold")
    before = listed(session)
    session.decider.reject()
    assert (listed(session), group.highlight, group.choices[0].rejected) == (before, 1, True)
    assert [(each.status, each.rejected) for each in on_disk(session, "cold")] == [
        ("open", ("T:chill",))
    ] * 3
    session.reviser.undo()
    assert session.navigator.group is group and not group.choices[0].rejected
    session.reviser.redo()
    assert go(session, "cold").highlight == 1


def test_proposals_on_screen_wait_to_be_refreshed_and_enter_means_what_was_seen(make_project, sit):
    session = sit(make_project({"a": "[hepatopathy], [toxic hepatopathy], [mild hepatopathy]"}))
    session.decider.accept_concept("T:liver")
    seen = listed(session)
    assert session.poll().choices and session.navigator.group.has_newer
    assert listed(session) == seen and seen[0] != "T:liver"
    mention = session.navigator.group.focused.id
    session.decider.accept()
    assert concepts_on_disk(session, "toxic hepatopathy") == [(seen[0],)]
    frozen = frozen_rankings(session.project, [mention])[mention].ranking
    assert [proposal.id for proposal in frozen.proposals] == seen
    assert listed(session)[0] == "T:liver"


def test_a_first_confidence_is_offered_though_the_order_stays(make_project, sit, monkeypatch):
    rank = Overlap._ranking
    with monkeypatch.context() as patch:
        patch.setattr(Overlap, "_ranking", lambda *given: replace(rank(*given), confidence=None))
        session = sit(make_project({"a": "[common cold], [liver disease]"}))
    session.decider.accept()
    seen = listed(session)
    session.poll()
    assert (session.navigator.group.confidence, session.navigator.group.has_newer) == (None, True)
    session.navigator.refresh_choices()
    assert (session.navigator.group.confidence, listed(session)[:3]) == (1.0, seen[:3])


def test_refreshing_shows_the_newer_proposals_and_undo_unlearns(make_project, sit):
    session = sit(make_project({"a": "[hepatopathy], [toxic hepatopathy]"}))
    session.decider.accept_concept("T:liver")
    session.poll()
    session.navigator.refresh_choices()
    assert (listed(session)[0], session.navigator.group.has_newer) == ("T:liver", False)
    session.reviser.undo()
    session.poll()
    go(session, "toxic hepatopathy")
    assert listed(session)[0] != "T:liver"


def test_flags_and_comments_leave_the_group_on_screen(session):
    group = session.navigator.group
    session.decider.flag(), session.decider.comment(" ask <b>Q</b> ")
    assert session.navigator.group is group and rows(session)[0].flagged
    assert {(each.flagged, each.comment) for each in occurrences(session)} == {
        (True, "ask <b>Q</b>")
    }
    assert session.decider.flag().message.startswith("Unflagged 4")


def test_reopening_rows(session):
    session.decider.accept(), session.decider.accept(), session.decider.accept()
    assert session.reviser.reopen([0, 2]).message.startswith("Reopened 6 mentions")
    assert [row.status for row in rows(session)[:3]] == ["open", "accepted", "open"]
    assert (session.navigator.queue.position, session.navigator.group.ticked_count) == (0, 4)


def test_undo_after_a_restart_brings_the_group_back(session, sit):
    session.decider.accept()
    later = sit(session.project)
    assert "Wilson disease" not in texts(later)
    assert later.reviser.undo().queue
    assert (later.navigator.group.ticked_count, later.navigator.queue.waiting) == (4, 8)


def test_replacing_a_concept_and_listing_its_uses(session):
    session.decider.accept()
    session.reviser.replace_concept("T:wilson", "T:liver", "Disease")
    assert dict(session.index.uses("T:liver", "Disease")) == {"Wilson disease": 2, "WD": 2}
    assert session.index.uses("T:wilson", "Disease") == []
    assert (
        session.reviser.replace_concept("T:wilson", "T:liver", "Disease").message
        == "No mention has Wilson disease"
    )


def test_an_edited_mention_moves_to_the_group_of_its_new_text(make_project, sit):
    session = sit(make_project({"a": "[liver disease]; liver [disease]"}))
    go(session, "disease")
    assert session.editor.edit_mention(spans=[(15, 28)]).queue
    assert [(row.text, row.count) for row in rows(session)] == [("liver disease", 2)]
    assert (session.navigator.group.focused.start, session.navigator.group.ticked_count) == (15, 2)
    session.reviser.undo()
    assert (texts(session), session.navigator.group.focused.text) == (
        ["disease", "liver disease"],
        "disease",
    )


def test_an_added_mention_is_shown_and_ranked_and_its_undo_removes_it(make_project, sit):
    session = sit(make_project({"a": "A common cold."}))
    session.editor.add_mention("a", [(2, 13)], "Disease")
    assert session.decider.accept().message == "The proposals are not here yet"
    session.poll()
    assert listed(session)[0] == "T:virus"
    session.reviser.undo()
    assert (len(session.navigator.queue), session.index.total, session.navigator.group) == (
        0,
        0,
        None,
    )


def test_a_failed_save_raises_and_shows_nothing_as_decided(session):
    session.project.rows("PRAGMA query_only = ON")
    group = session.navigator.group
    with pytest.raises(CuratorError, match="not saved"):
        session.decider.accept()
    assert (session.navigator.group, session.index.decided, rows(session)[0].status) == (
        group,
        0,
        "open",
    )


@pytest.mark.parametrize("seed", range(2))
def test_any_run_of_keys_keeps_the_session_true_to_the_file(session, seed):
    session.project.rows("PRAGMA synchronous = OFF")
    dice = random.Random(seed)
    views = [
        QueueFilter(),
        QueueFilter(status=None),
        QueueFilter("conflicts"),
        QueueFilter(status="accepted"),
        QueueFilter(text="d"),
    ]
    keys = [
        *(
            session.decider.accept,
            session.decider.accept_answer,
            session.decider.add,
            session.decider.reject,
            session.decider.no_concept,
        ),
        *(
            session.decider.not_an_entity,
            session.navigator.skip,
            session.decider.flag,
            session.reviser.reopen,
            session.decider.confirm,
        ),
        *(
            session.reviser.undo,
            session.reviser.undo,
            session.reviser.redo,
            session.navigator.next_group,
            session.navigator.previous_group,
        ),
        session.poll,
        lambda: session.decider.accept(dice.randrange(9)),
        lambda: session.navigator.toggle(dice.randrange(3)),
        lambda: session.navigator.show(dice.choice(views)),
        lambda: session.reviser.replace_concept("T:wilson", "T:liver", "Disease"),
        lambda: session.editor.edit_mention(type=dice.choice(["Disease", "Other"])),
        lambda: session.editor.add_mention("d", [(0, dice.randrange(1, 30))], "Disease"),
    ]
    for _ in range(250):
        try:
            dice.choice(keys)()
        except CuratorError as error:
            assert "already a mention" in str(error)
        fresh = QueueIndex(session.project)
        assert (session.index.states, session.index.decided) == (fresh.states, fresh.decided)
        assert dict(session.index.uses("T:liver", "Disease")) == dict(
            fresh.uses("T:liver", "Disease")
        )
        assert +session.index.type_counts == fresh.type_counts
        assert session.navigator.queue.waiting == sum(row.waiting > 0 for row in rows(session))
        if session.navigator.group:
            members = session.navigator.queue.members(session.navigator.queue.position)
            assert {each.mention for each in occurrences(session)} == {each.id for each in members}

import random
from dataclasses import replace

import pytest

from curator_app.errors import CuratorError
from curator_app.project.proposals.finding import find_mentions
from curator_app.project.storage.rankings import frozen_rankings
from curator_app.review import View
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
    change = session.accept()
    assert (change.message, change.saved) == ("Accepted 4 as Wilson disease (Ctrl+Z undoes)", True)
    assert [(each.concepts, each.how) for each in on_disk(session, "WD")] == [
        (("T:wilson",), "group")
    ] * 2
    session.undo()
    assert concepts_on_disk(session, "WD") == [(), ()]
    assert (session.queue.position, session.group.ticked_count, session.decided) == (0, 4, 0)
    session.redo()
    assert session.decided == 4


def test_unticked_mentions_stay_open_and_come_next(session):
    go(session, "cold")
    session.toggle(2)
    session.accept(listed(session).index("T:virus"))
    assert [(each.document, each.ticked) for each in occurrences(session)] == [
        ("c", True),
        ("a", False),
        ("b", False),
    ]
    session.accept(listed(session).index("T:chill"))
    assert concepts_on_disk(session, "cold") == [("T:virus",), ("T:virus",), ("T:chill",)]
    assert [each.how for each in on_disk(session, "cold")] == ["group", "group", "single"]


def test_undo_restores_the_ticks(session):
    session.toggle(1)
    session.accept()
    session.undo()
    assert session.group.ticked_count == 3


def test_with_nothing_ticked_or_no_such_proposal_nothing_is_decided(session):
    assert "no such proposal" in session.accept(8).message
    session.tick_all(False)
    assert session.accept().message == "Tick at least one mention first"
    assert session.decided == 0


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
    session.go_to(0)
    assert session.group.lead.text == "Wilson disease"
    doubts = {(each.document, each.text): each.doubt for each in occurrences(session)}
    assert doubts["c", "WD"] and not doubts["b", "Wilson disease"]
    assert not occurrences(session)[-1].doubt


@pytest.mark.parametrize(
    "press",
    [
        lambda session: session.accept(1),
        lambda session: session.accept_concept("T:liver"),
        lambda session: session.no_concept(),
        lambda session: session.not_an_entity(),
        lambda session: session.reject(),
    ],
)
def test_a_decision_is_overwritten_only_after_a_yes(session, press):
    session.accept()
    session.go_to(0)
    change = press(session)
    assert "Replace the decision on 4 mentions?" in change.question and not change.saved
    assert concepts_on_disk(session, "WD") == [("T:wilson",)] * 2
    assert session.confirm().saved
    assert ("T:wilson",) not in concepts_on_disk(session, "WD")


def test_a_yes_counts_only_for_the_group_that_was_asked_about(session):
    session.accept()
    session.go_to(0)
    session.no_concept()
    session.next_group()
    assert not session.confirm().saved


def test_a_decided_mention_among_open_ones_starts_unticked(make_project, sit):
    session = sit(make_project({"a": "[cold||T:virus], [cold]"}, ids_are="validated"))
    session.show(View(status=None))
    session.accept_concept("T:chill")
    assert concepts_on_disk(session, "cold") == [("T:virus",), ("T:chill",)]


def test_enter_on_a_decided_group_changes_nothing(session):
    session.accept()
    session.go_to(0)
    change = session.accept()
    assert (change.message, change.saved) == ("The decision stands", False)


def test_plus_saves_a_concept_and_the_next_accept_adds_to_it(session):
    group = go(session, "breast and ovarian cancer")
    session.add()
    assert session.group is group and group.choices[0].added
    assert concepts_on_disk(session, "breast and ovarian cancer") == [("T:breast",)]
    session.add_concept("T:liver")
    session.reject(listed(session).index("T:liver"))
    session.accept(1)
    assert concepts_on_disk(session, "breast and ovarian cancer") == [("T:breast", "T:ovary")]
    assert session.group is not group


def test_one_key_accepts_an_answer_of_several_concepts(session):
    go(session, "breast and ovarian cancer")
    assert session.accept_answer().message.startswith("Accepted 1 as breast cancer + ovarian")


def test_the_files_suggestion_can_be_accepted_before_anything_is_ranked(make_project, sit):
    session = sit(make_project({"a": "[x||T:liver,T:wilson]", "b": "[cold||T:spine]"}), poll=False)
    assert [(each.label, each.source) for each in session.group.choices] == [
        ("liver disease", "file"),
        ("Wilson disease", "file"),
    ]
    session.accept_answer()
    assert concepts_on_disk(session, "x") == [("T:liver", "T:wilson")]
    assert session.poll().choices
    assert listed(session)[:3] == ["T:spine", "T:chill", "T:virus"]


def test_a_rejected_proposal_keeps_its_number_and_the_mention_stays_open(session):
    group = go(session, "cold")
    before = listed(session)
    session.reject()
    assert (listed(session), group.highlight, group.choices[0].rejected) == (before, 1, True)
    assert [(each.status, each.rejected) for each in on_disk(session, "cold")] == [
        ("open", ("T:chill",))
    ] * 3
    session.undo()
    assert session.group is group and not group.choices[0].rejected
    session.redo()
    assert go(session, "cold").highlight == 1


def test_proposals_on_screen_wait_to_be_refreshed_and_enter_means_what_was_seen(make_project, sit):
    session = sit(make_project({"a": "[hepatopathy], [toxic hepatopathy], [mild hepatopathy]"}))
    session.accept_concept("T:liver")
    seen = listed(session)
    assert session.poll().choices and session.group.has_newer
    assert listed(session) == seen and seen[0] != "T:liver"
    mention = session.group.focused.id
    session.accept()
    assert concepts_on_disk(session, "toxic hepatopathy") == [(seen[0],)]
    frozen = frozen_rankings(session.project, [mention])[mention].ranking
    assert [proposal.id for proposal in frozen.proposals] == seen
    assert listed(session)[0] == "T:liver"


def test_a_first_confidence_is_offered_though_the_order_stays(make_project, sit, monkeypatch):
    rank = Overlap._ranking
    with monkeypatch.context() as patch:
        patch.setattr(Overlap, "_ranking", lambda *given: replace(rank(*given), confidence=None))
        session = sit(make_project({"a": "[common cold], [liver disease]"}))
    session.accept()
    seen = listed(session)
    session.poll()
    assert (session.group.confidence, session.group.has_newer) == (None, True)
    session.refresh_choices()
    assert (session.group.confidence, listed(session)[:3]) == (1.0, seen[:3])


def test_refreshing_shows_the_newer_proposals_and_undo_unlearns(make_project, sit):
    session = sit(make_project({"a": "[hepatopathy], [toxic hepatopathy]"}))
    session.accept_concept("T:liver")
    session.poll()
    session.refresh_choices()
    assert (listed(session)[0], session.group.has_newer) == ("T:liver", False)
    session.undo()
    session.poll()
    go(session, "toxic hepatopathy")
    assert listed(session)[0] != "T:liver"


def test_flags_and_comments_leave_the_group_on_screen(session):
    group = session.group
    session.flag(), session.comment(" ask <b>Q</b> ")
    assert session.group is group and rows(session)[0].flagged
    assert {(each.flagged, each.comment) for each in occurrences(session)} == {
        (True, "ask <b>Q</b>")
    }
    assert session.flag().message.startswith("Unflagged 4")


def test_reopening_rows(session):
    session.accept(), session.accept(), session.accept()
    assert session.reopen([0, 2]).message.startswith("Reopened 6 mentions")
    assert [row.status for row in rows(session)[:3]] == ["open", "accepted", "open"]
    assert (session.queue.position, session.group.ticked_count) == (0, 4)


def test_undo_after_a_restart_brings_the_group_back(session, sit):
    session.accept()
    later = sit(session.project)
    assert "Wilson disease" not in texts(later)
    assert later.undo().queue
    assert (later.group.ticked_count, later.queue.waiting) == (4, 8)


def test_replacing_a_concept_and_listing_its_uses(session):
    session.accept()
    session.replace_concept("T:wilson", "T:liver")
    assert dict(session.uses("T:liver")) == {"Wilson disease": 2, "WD": 2}
    assert session.uses("T:wilson") == []
    assert session.replace_concept("T:wilson", "T:liver").message == "No mention has Wilson disease"


def test_an_edited_mention_moves_to_the_group_of_its_new_text(make_project, sit):
    session = sit(make_project({"a": "[liver disease]; liver [disease]"}))
    go(session, "disease")
    assert session.edit_mention(spans=[(15, 28)]).queue
    assert [(row.text, row.count) for row in rows(session)] == [("liver disease", 2)]
    assert (session.group.focused.start, session.group.ticked_count) == (15, 2)
    session.undo()
    assert (texts(session), session.group.focused.text) == (["disease", "liver disease"], "disease")


def test_an_added_mention_is_shown_and_ranked_and_its_undo_removes_it(make_project, sit):
    session = sit(make_project({"a": "A common cold."}))
    session.add_mention("a", [(2, 13)], "Disease")
    assert session.accept().message == "The proposals are not here yet"
    session.poll()
    assert listed(session)[0] == "T:virus"
    session.undo()
    assert (len(session.queue), session.total, session.group) == (0, 0, None)


def test_found_mentions_join_the_queue(make_project, sit):
    session = sit(make_project({"a": "Liver disease follows Wilson disease."}))
    session.add_found(find_mentions(session.project, "Disease"))
    assert texts(session) == ["Liver disease", "Wilson disease"]


def test_a_failed_save_raises_and_shows_nothing_as_decided(session):
    session.project.rows("PRAGMA query_only = ON")
    group = session.group
    with pytest.raises(CuratorError, match="not saved"):
        session.accept()
    assert (session.group, session.decided, rows(session)[0].status) == (group, 0, "open")


@pytest.mark.parametrize("seed", range(2))
def test_any_run_of_keys_keeps_the_session_true_to_the_file(session, seed):
    session.project.rows("PRAGMA synchronous = OFF")
    dice = random.Random(seed)
    views = [View(), View(status=None), View("conflicts"), View(status="accepted"), View(text="d")]
    keys = [
        *(session.accept, session.accept_answer, session.add, session.reject, session.no_concept),
        *(session.not_an_entity, session.skip, session.flag, session.reopen, session.confirm),
        *(session.undo, session.undo, session.redo, session.next_group, session.previous_group),
        session.poll,
        lambda: session.accept(dice.randrange(9)),
        lambda: session.toggle(dice.randrange(3)),
        lambda: session.show(dice.choice(views)),
        lambda: session.replace_concept("T:wilson", "T:liver"),
        lambda: session.edit_mention(type=dice.choice(["Disease", "Other"])),
        lambda: session.add_mention("d", [(0, dice.randrange(1, 30))], "Disease"),
    ]
    for _ in range(250):
        try:
            dice.choice(keys)()
        except CuratorError as error:
            assert "already a mention" in str(error)
        fresh = QueueIndex(session.project)
        assert (session.roster.states, session.decided) == (fresh.states, fresh.decided)
        assert dict(session.uses("T:liver")) == dict(fresh.uses("T:liver"))
        assert +session.roster.types == fresh.types
        assert session.queue.waiting == sum(row.waiting > 0 for row in rows(session))
        if session.group:
            members = session.queue.members(session.queue.position)
            assert {each.mention for each in occurrences(session)} == {each.id for each in members}

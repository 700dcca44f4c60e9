import random
import shutil

import pytest

from curator_app.errors import InputError
from curator_app.notices import Notices
from curator_app.project import Store
from curator_app.project.decisions import actions, log
from curator_app.project.decisions.audits import audits
from curator_app.project.decisions.editing import add_mention, edit_mention
from curator_app.project.exchange.agreement import agreement, cohen
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import disagreements, merge
from curator_app.project.storage.checking import check
from curator_app.project.storage.rankings import frozen_rankings
from curator_app.project.storage.settings import current_curator
from tests.project.clinic import ANEMIA, ASTHMA, FEVER, GOUT, answers, document, ids, shown
from tests.project.decisions.test_any_sequence import play, seen


def copy_of(project):
    return Store.open(shutil.copy(project.path, project.path.with_stem("copy")), "colleague")


def decide(project, *concepts):
    for id, concept in zip(ids(project), concepts, strict=False):
        if concept and not project.mention(id).decided:
            actions.accept(project, [id], [concept], shown=shown(GOUT))


def test_a_merge_takes_what_is_open_and_queues_what_differs(project):
    decide(project, GOUT)  # before the copy, so it is no independent agreement
    with copy_of(project) as copy:
        decide(project, None, ASTHMA, GOUT, ANEMIA)
        decide(copy, None, ASTHMA, FEVER, ANEMIA, FEVER)
    merged = merge(project, copy.path)
    assert answers(project)[:5] == [(GOUT,), (ASTHMA,), (GOUT,), (ANEMIA,), (FEVER,)]
    assert (merged.decisions, merged.agreement.compared, merged.agreement.agreed) == (1, 3, 2)
    assert merged.agreement.kappa == pytest.approx((2 / 3 - 2 / 9) / (1 - 2 / 9))
    (disputed,) = disagreements(project)
    assert [(each.curator, each.concepts) for each in disputed.disputes] == [
        ("colleague", (FEVER,))
    ]
    taken = project.mentions()[4]
    assert (taken.curator, frozen_rankings(project, [taken.id])) == (
        "colleague",
        {taken.id: shown(GOUT)},
    )
    assert [event.action for event in log.history(project, taken.id)] == ["accept", "merge"]

    before = project.path.read_bytes()
    assert merge(project, copy.path).agreement == merged.agreement
    assert project.path.read_bytes() == before

    actions.accept(project, [disputed.id], [GOUT])
    assert merge(project, copy.path).disagreements == 0
    assert agreement(project) == merged.agreement
    assert check(project) == []


def test_an_undone_merge_can_be_made_again(project):
    with copy_of(project) as copy:
        decide(copy, GOUT, ASTHMA)
    merge(project, copy.path)
    merged = project.mentions()
    actions.undo(project)
    assert answers(project) == ["open"] * 7
    merge(project, copy.path)
    assert project.mentions() == merged
    assert check(project) == []


def test_a_colleague_cannot_overwrite_or_reopen_a_shared_decision(project):
    decide(project, GOUT, ASTHMA)
    with copy_of(project) as copy:
        actions.accept(copy, ids(copy)[:1], [FEVER], overwrite=True)
        actions.reopen(copy, ids(copy)[1:2])
    assert merge(project, copy.path).disagreements == 2
    assert answers(project)[:2] == [(GOUT,), (ASTHMA,)]


def test_remarks_spans_mentions_and_documents_come_along(project):
    first, second, third, *_ = ids(project)
    with copy_of(project) as copy:
        actions.comment(project, [first], "ours")
        actions.reject(project, [first], FEVER)
        edit_mention(project, third, spans=[(31, 39)])
        import_documents(project, [document("5", "One [text]")])
        actions.comment(copy, [first], "theirs")
        actions.reject(copy, [first], ANEMIA)
        actions.flag(copy, [first])
        edit_mention(copy, second, spans=[(19, 29)])
        edit_mention(copy, third, spans=[(35, 44)])
        add_mention(copy, "1", [(0, 6)], "Disease")
        import_documents(copy, [document("4", "[fever=T:4]"), document("5", "[Two]")], "validated")
    notices = Notices()
    merged = merge(project, copy.path, notices=notices)
    assert (merged.documents, merged.mentions, merged.decisions) == (1, 2, 1)
    state = project.mention(first)
    assert (state.comment, state.rejected, state.flagged) == ("ours\ntheirs", (FEVER, ANEMIA), True)
    assert [s.text for s in project.mentions_in("1")] == [
        "Joints",
        "gout",
        "and asthma",
        "the gout",
    ]
    assert [notice.kind for notice in notices.items] == ["set aside"]
    assert [dict(side.fields)["text"] for side in project.mention(third).disputes] == ["gout came"]
    assert check(project) == []


def test_a_colleagues_audit_counts_here(project):
    actions.accept_each(project, {id: [GOUT] for id in ids(project)})
    with copy_of(project) as copy:
        actions.start_audit(copy, ids(copy)[:2], population=7)
        for id, concept in zip(ids(copy), (GOUT, ASTHMA), strict=False):
            actions.accept(copy, [id], [concept])
    merge(project, copy.path)
    assert [(each.checked, each.wrong) for each in audits(project)] == [(2, 1)]


@pytest.mark.parametrize("seed", range(4))
def test_merging_random_work_both_ways_loses_no_decision(project, seed):
    chance = random.Random(seed)
    with copy_of(project) as copy:
        for receiver, sender in [(project, copy), (copy, project)] * 2:
            for each in (receiver, sender) * 6:
                play(each, seen(each), {}, chance)
            own = current_curator(receiver).name
            held = {s.id: s.verdict for s in receiver.mentions() if s.decided and s.curator == own}
            merge(receiver, sender.path)
            assert {state.id: state.verdict for state in receiver.mentions(held)} == held
            assert not merge(receiver, sender.path).change
            assert check(receiver) == []
            actions.no_concept(receiver, [state.id for state in disagreements(receiver)])


def test_a_project_is_not_merged_into_itself(project):
    with pytest.raises(InputError, match="the project itself"):
        merge(project, project.path)


def test_kappa_equals_scikit_learns():
    from sklearn.metrics import cohen_kappa_score

    chance = random.Random(1)
    pairs = [(a, chance.choice([a, "x", "y"])) for a in chance.choices("vwxy", k=200)]
    assert cohen(pairs).kappa == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert cohen([("x", "x")] * 3).kappa is None


def test_merging_back_gives_the_colleague_the_same_agreement(project):
    decide(project, GOUT)
    with copy_of(project) as copy:
        decide(project, None, ASTHMA, GOUT)
        decide(copy, None, ASTHMA, FEVER)
        there = merge(project, copy.path).agreement
        assert (there.compared, there.agreed) == (2, 1)
        assert merge(copy, project.path).agreement == there

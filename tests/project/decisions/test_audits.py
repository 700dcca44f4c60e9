import pytest

from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.decisions.audits import audits
from curator_app.project.proposals.examples import as_example
from curator_app.project.storage.checking import check
from curator_app.report import as_text, build_report
from tests.project.clinic import ASTHMA, FEVER, GOUT, answers, ids, propose_for_all


@pytest.fixture
def batch(project):
    """The three mentions of gout, accepted in bulk and all drawn for the audit."""
    propose_for_all(project, GOUT)
    actions.accept_in_bulk(project, {id: [GOUT] for id in ids(project, "gout")})
    return ids(project, "gout")


def test_the_undo_command_takes_back_a_bulk_accept_with_its_audit(project, batch, curator):
    project.close()
    assert curator("undo", project.path)[1] == "Undone: Accepted 3 as gout.\n"
    with Store.read(project.path) as after:
        assert (answers(after), audits(after)) == (["open"] * 7, [])
    curator("redo", project.path)
    with Store.read(project.path) as after:
        assert [state.audit for state in after.mentions(batch)] == ["drawn"] * 3
        assert check(after) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda project, id: (
            actions.reopen(project, [id]),
            actions.accept_in_bulk(project, {id: [FEVER]}),
        ),
        lambda project, id: actions.accept_each(project, {id: [FEVER]}, overwrite=True),
    ],
)
def test_a_check_does_not_vouch_for_a_later_bulk_accept(project, batch, change):
    actions.accept(project, batch[:1], [GOUT])
    assert as_example(project.mention(batch[0])).concepts == (GOUT,)
    change(project, batch[0])
    state = project.mention(batch[0])
    assert (state.concepts, state.unchecked, as_example(state).concepts) == ((FEVER,), True, ())
    assert [each.checked for each in audits(project)] == [0]
    assert build_report(project).left_out["unaudited_bulk"] == 3


def test_an_audit_of_the_whole_batch_gives_its_rate_and_no_bound(project, batch):
    actions.accept(project, batch[:2], [GOUT])
    (partial,) = audits(project)
    assert partial.upper_bound > partial.error_rate == 0
    assert "95%" in audit_lines(project)
    actions.accept(project, batch[2:], [ASTHMA])
    (whole,) = audits(project)
    assert whole.upper_bound == whole.error_rate == 1 / 3
    assert "95%" not in audit_lines(project)


def audit_lines(project):
    parts = as_text(build_report(project)).split("\n\n")
    return "".join(part for part in parts if "audit" in part.partition("\n")[0].lower())

from datetime import date

import pytest
from PySide6.QtWidgets import QFileDialog

from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.decisions.shares import read_shares
from curator_app.project.exchange.splitting import split
from curator_app.review.deciding import bulk

TEAM = ("Ana", "Ben", "Cleo")
WILSON = "SAMPLE:0108"


def queued(user):
    queue = user.session.navigator.queue
    return [state for row in range(len(queue)) for state in queue.members(row)]


def open_copy(user, path):
    user.window.open_project(path)
    user.settle()


def test_the_menu_shares_out_the_work_and_a_copy_opens_on_its_share(user, tmp_path):
    user.choose("split")
    user.settle()
    user.type("Ana, Ben, ana")
    user.until(lambda: "Two curators are called" in user.dialog.problem.text())
    user.dialog.names.setText("Ana, Ben, Cleo,")
    user.until(lambda: len(user.dialog.list.rows) == 3)
    promised = user.dialog.list.rows[1].mentions
    user.dialog.folder.setText(str(tmp_path / "team"))
    user.press("Return")
    user.settle()
    assert "in common, to decide blind" in user.dialog.text.text()
    user.press("Return")
    assert len(queued(user)) == 128

    open_copy(user, tmp_path / "team" / "Ben.curator")
    assert user.workspace.status.progress.text() == f"0 of {promised} decided in Ben’s share"
    user.review.queue.order.activated.emit(0)
    shares = read_shares(user.session.project)
    assert [("Ben" in shares.of(state)) for state in queued(user)] == [True] * promised
    while user.session.navigator.group is not None:
        user.press("N")
    assert {state.curator for state in user.saved()} == {"Ben"}
    assert user.workspace.status.progress.text().startswith(f"{promised} of {promised} ")
    user.click("Show the others’ shares")
    assert len(queued(user)) == 128 - promised
    assert user.review.queue.filters.share.currentText() == "Everyone"


def test_undoing_a_split_takes_the_shares_off_the_filters(user, tmp_path):
    split(user.session.project, TEAM, tmp_path)
    user.workspace.driver.do(user.session.reload)
    user.show(share="Ana")
    assert 0 < len(queued(user)) < 128
    user.press("Ctrl+Z")
    assert user.session.index.shares.names == []


@pytest.fixture
def merged(user, tmp_path, monkeypatch):
    """Ana and Cleo took "WD" for Wilson disease, and Ben for no concept."""
    split(user.session.project, TEAM, tmp_path, 1.0)
    copies = [tmp_path / f"{name}.curator" for name in TEAM]
    ids = [state.id for state in user.saved("WD")]
    for path in copies:
        with Store.open(path) as copy:
            actions.no_concept(copy, ids) if path.stem == "Ben" else actions.accept(
                copy, ids, [WILSON]
            )
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, copies)), ""))
    user.choose("merge")
    user.settle()
    user.press("Return")
    return user


def test_a_disagreement_shows_every_side_with_its_curators_and_their_days(merged):
    user, day = merged, date.today().isoformat()
    label = user.session.index.label(WILSON, "Disease")
    assert user.review.contexts.remarks.label.text().splitlines()[1:] == [
        f"•  {label}: Ana ({day}) and Cleo ({day})",
        f"•  no concept: Ben ({day})",
    ]
    assert f"accepted by Ana ({day})" in user.review.choices.list.rows[0].reason
    user.session.project.guest = "RowTarget"
    user.press("Return")
    user.show(status="accepted")
    assert user.review.contexts.remarks.label.text().startswith(f"Decided by RowTarget ({day})")
    queue = user.review.queue.list
    assert f"decided by RowTarget ({day})" in queue.describe(queue.rows[0])


def test_the_history_panel_follows_the_mention_and_decides_nothing(merged):
    user, panel = merged, merged.workspace.history

    def shown():
        return [(entry.event.curator, entry.description) for entry in panel.list.rows]

    before = user.saved()
    user.press("I")
    user.until(lambda: ("Ben", "No concept, with its group") in shown())
    assert {curator for curator, _ in shown()} >= set(TEAM)
    user.press("Shift+I")
    user.until(lambda: any("Assigned to Ana, Ben, Cleo" in text for _, text in shown()))
    user.press("Shift+F6", "Down", "Return", "Esc", "I")
    assert user.saved() == before
    user.show()
    user.press("F", "Ctrl+D")
    user.until(lambda: [text for _, text in shown()] == ["Flagged"])
    user.press("I")
    assert not panel.isVisible()


def test_a_copy_accepts_in_bulk_only_its_own_share_whatever_it_shows(user, tmp_path):
    split(user.session.project, TEAM, tmp_path)
    open_copy(user, tmp_path / "Ben.curator")
    user.show(share="")
    index = user.session.index
    offered = [id for row in bulk.preview(user.session.navigator, 0) for id in row.mentions]
    assert {index.shares.of(index.states[id]) for id in offered} == {("Ben",)}

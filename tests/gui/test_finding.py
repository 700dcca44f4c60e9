"""Finding mentions in unmarked papers, and correcting the finder, by keyboard."""

import pytest

from curator_app.corpus.model import CONTENT
from curator_app.finding.finder import FinderSettings, ScoredSpan
from curator_app.gui.dialogs.mentions.finding import DICTIONARY
from curator_app.project.decisions.found import refresh_found
from curator_app.project.storage.searches import searches
from tests.review.finding.conftest import PAPERS
from tests.review.tiny import new_project


@pytest.fixture
def user(start, tmp_path):
    new_project(tmp_path, PAPERS).close()
    return start(tmp_path / "tiny.curator")


def find_by_name(user):
    user.choose("find_mentions")
    user.dialog.rows[0].kind.setCurrentText(DICTIONARY)
    user.press("Return")
    user.until(lambda: user.session.index.total == 7)


def test_finds_appear_in_the_paper_and_one_key_repeats_a_refusal(user):
    assert user.documents.no_mention.title.text() == "Nothing is marked here"
    find_by_name(user)
    assert user.workspace.status.progress.text() == "0 of 7 decided"
    user.session.worker.stop("finding")  # or it would withdraw the others by itself
    user.press("D")
    offer = user.workspace.status.offer
    user.until(offer.isVisible)
    assert offer.text() == "Y  Turn down “breast cancer” in 1 more place"
    user.press("Y")
    assert [state.status for state in user.saved("breast cancer")] == ["not-an-entity"] * 3
    user.until(offer.isHidden)


def test_finds_fill_an_empty_queue(user):
    user.press("Ctrl+2")
    find_by_name(user)
    assert user.review.choices.isVisible()
    assert len(user.review.queue.list.rows) == 3


def test_the_class_and_the_lean_are_kept(user, monkeypatch):
    monkeypatch.setattr(user.session.worker, "start", lambda *_: None)
    user.choose("find_mentions")
    (row,) = user.dialog.rows
    row.kind.setCurrentText("Anatomy")
    row.lean.setCurrentText("Miss less")
    user.press("Return")
    wanted = FinderSettings(lean="miss-less", tagger_class="anatomy")
    assert searches(user.session.project) == {"Disease": wanted}
    user.choose("find_mentions")
    assert user.dialog.rows[0].settings(everywhere=False, sections=None) == wanted
    user.dialog.rows[0].wanted.click()
    user.press("Return")
    assert searches(user.session.project) == {}


def test_doubtful_finds_are_turned_down_in_a_list(user):
    finds = [ScoredSpan((0, 3), 0.42), ScoredSpan((4, 17), 0.6), ScoredSpan((18, 21), 0.45)]
    user.session.index.apply(refresh_found(user.session.project, {"a": {"Disease": finds}}))
    user.until(lambda: user.documents.navigator.group)
    user.press("Ctrl+Shift+D")
    assert user.dialog.primary.text() == "Turn down 2 mentions"
    user.press("Space", "Return")
    assert [(state.text, state.status) for state in user.saved()] == [("was", "not-an-entity")]


def test_withdrawn_finds_are_counted_and_one_key_brings_a_text_back(user):
    project, notice = user.session.project, user.workspace.status.find_changes
    for finds in ([ScoredSpan((2, 13), 0.9), ScoredSpan((29, 42), 0.9)], []):
        user.session.index.apply(refresh_found(project, {"b": {"Disease": finds}}))
    user.until(notice.isVisible)
    user.press("Ctrl+Shift+U")
    assert [row.text for row in user.dialog.list.rows] == ["breast cancer", "common cold"]
    user.press("Down", "Return")
    assert [state.text for state in project.mentions_in("b")] == ["common cold"]


def test_the_sections_are_chosen_and_kept(user, monkeypatch):
    monkeypatch.setattr(user.session.worker, "start", lambda *_: None)
    user.choose("find_mentions")
    for kind, box in user.dialog.sections.items():
        assert box.isChecked() == (kind in CONTENT)
        box.setChecked(kind in ("abstract", "funding"))
    user.press("Return")
    assert searches(user.session.project)["Disease"].sections == ("abstract", "funding")

"""Screening and searching in the Documents tab, by keyboard and by mouse."""

import shutil

import pytest

from curator_app.project import Store
from curator_app.project.decisions.screening import screen_papers, screened_papers
from curator_app.project.exchange.importing import import_paths


@pytest.fixture
def reader(user):
    user.press("Ctrl+1")
    user.settle()
    return user.session.documents


def saved(user):
    with Store.read(user.workspace.path) as copy:
        return [(state.screening, state.reason) for state in screened_papers(copy)]


def test_one_key_screens_a_paper_and_opens_the_next(user, reader):
    ids, total = list(reader.documents.ids), user.session.index.total
    user.press("Q", ",", "Z")
    assert saved(user) == [("included", ""), ("maybe", ""), ("excluded", "")]
    assert (reader.document, reader.documents.ids) == (ids[3], ids)
    assert user.session.index.total < total
    user.press("Ctrl+Z")
    assert (reader.document, user.session.index.total, len(saved(user))) == (ids[2], total, 2)
    assert reader.group is not None
    user.press("K", "Shift+Q")
    assert (reader.document, len(saved(user))) == (ids[1], 1)


def test_a_reason_is_typed_once_and_then_taken_by_its_number(user, reader):
    user.press("Shift+Z")
    user.type("1 patient only")
    user.press("Return", "Shift+Z")
    user.type("1")
    user.press("Return", "Shift+Z")
    user.type("1 week")
    user.click("Maybe")
    user.press("Shift+Z", "Esc", "K", ",")
    assert saved(user) == [("excluded", "1 patient only")] * 2 + [("maybe", "1 week")]


def test_a_paper_with_decisions_is_excluded_only_after_a_question(user, reader):
    user.press("Return", "Z")
    assert user.dialog is not None and saved(user) == []
    user.click("Exclude")
    assert (saved(user), user.saved()) == ([("excluded", "")], [])


def test_a_search_shows_its_hits_in_the_list_and_in_the_text(user, reader):
    user.press("Ctrl+Shift+F")
    user.type("tremo")
    user.press("Return")
    rows, text = user.documents.documents.list.rows, user.documents.document.text
    assert 0 < len(rows) < reader.documents.total
    assert rows[0].excerpt.text.lower() == text.source[slice(*text.selected())].lower() == "tremor"


def test_a_merge_opens_the_disagreements_and_a_key_settles_one(user, reader, tmp_path):
    paper = reader.documents.ids[0]
    with Store.open(shutil.copy(user.workspace.path, tmp_path / "Ana.curator"), "Ana") as ana:
        screen_papers(ana, [paper], "excluded")
    user.press("Q")
    user.workspace.team.merge([ana.path])
    user.until(lambda: reader.documents.ids == [paper])
    user.settle()
    user.dialog.reject()
    assert reader.document == paper and "Ana: excluded" in user.documents.screening.standing.text()
    user.press("Q")
    assert not reader.documents.row(0).disputed


@pytest.fixture
def abstracts(start, sample, tmp_path):
    """On the first of three abstracts, in a project with no type."""
    with Store.create(tmp_path / "pile.curator") as project:
        import_paths(project, sorted((sample / "papers").glob("*.ris")))
    return start(project.path)


def test_another_papers_file_is_attached_only_after_a_question(abstracts, sample, pick):
    user, ids = abstracts, list(abstracts.session.documents.documents.ids)
    abstract = user.session.project.text(ids[0])
    pick(next((sample / "papers").glob("*xml")))
    user.click("Attach the full text…")
    user.settle()
    assert "Mastitis in cattle" in user.dialog.text.text()
    assert user.session.project.text(ids[0]) == abstract
    user.click("Attach it")
    user.settle()
    assert user.session.project.text(ids[0]).startswith("Mastitis in cattle")
    assert user.session.documents.documents.ids == ids
    assert not user.documents.document.attach.isVisible()


def test_a_pile_with_no_mentions_shows_no_counts_and_exports_its_screening(abstracts):
    assert not abstracts.documents.checklist.isVisible()
    assert not abstracts.workspace.status.progress.isVisible()
    abstracts.press("Q", "Ctrl+E")
    assert abstracts.dialog.formats[abstracts.dialog.format.currentIndex()] == "screening"


def test_the_key_for_statements_asks_for_a_relation_where_there_is_none(user, reader):
    user.press("Shift+S")
    assert user.dialog.heading.text() == "Relations"

import shutil

import pytest

from curator_app.corpus import read_documents
from curator_app.notices import Notices
from curator_app.project import Store
from curator_app.project.decisions import actions, editing
from curator_app.project.decisions.documents import (
    assign_documents,
    finish_documents,
    remove_documents,
)
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.storage.checking import check
from tests.project.clinic import ASTHMA, FEVER, GOUT, answers, document, ids, paper

PMID, DOI = "22663011", "10.1000/twins"
TITLE = "Joints in two siblings"
PLAIN, MARKED = "Both of them had podagra for years.", "Both of them had [podagra=T:1] for years."
BODY = "Neither of the two ever had a pyrexia."
ABSTRACT = paper(TITLE, PLAIN, pmid=PMID, doi=DOI, year=2012, journal="Joints")
ANNOTATED = paper(TITLE, MARKED, pmid=PMID)
FULL = paper(f"{TITLE}.", PLAIN, BODY, pmid=PMID, pmcid="PMC1")
PDF = paper(TITLE.upper(), PLAIN, BODY, doi=DOI, pages=(0,))


@pytest.fixture
def project():
    with Store.in_memory() as made:
        yield made
        assert check(made) == []


def import_each(project, *documents, notices=None):
    return [import_documents(project, [each], notices=notices) for each in documents][-1]


def held(project):
    return {id: project.text(id) for id in project.document_ids()}, project.mentions()


@pytest.mark.parametrize(
    "copies", [(ABSTRACT, PDF, FULL), (FULL, ABSTRACT, PDF), (PDF, ABSTRACT, FULL)]
)
def test_copies_of_a_paper_are_one_document_with_the_best_text(project, copies):
    import_each(project, *copies)
    assert project.document_ids() == [PMID]
    kept = project.document(PMID)
    assert (kept.text, kept.sections) == (FULL.text, FULL.sections)
    cited = kept.citation
    assert (cited.doi, cited.pmcid, cited.year) == (DOI, "PMC1", 2012)
    assert cited.title.startswith(TITLE)


def test_papers_that_share_a_doi_but_not_a_pmid_stay_two(project):
    import_each(project, ABSTRACT, paper("Another poster", "On fever.", pmid="22663012", doi=DOI))
    assert project.document_ids() == [PMID, "22663012"]


@pytest.mark.parametrize(
    "work",
    [
        lambda project: actions.accept(project, ids(project), [GOUT]),
        lambda project: actions.reject(project, ids(project), GOUT),
        lambda project: actions.comment(project, ids(project), "Is it?"),
        lambda project: editing.edit_mention(project, *ids(project), spans=[(0, 6)]),
        lambda project: editing.add_mention(project, PMID, [(0, 6)], "Anatomy"),
        lambda project: finish_documents(project, [PMID]),
        lambda project: assign_documents(project, {PMID: ["Second"]}),
        lambda project: import_documents(project, [ANNOTATED], "reference"),
    ],
)
def test_a_text_that_was_worked_on_never_changes(project, work):
    import_each(project, ANNOTATED)
    work(project)
    before, notices = held(project), Notices()
    assert import_each(project, FULL, notices=notices).changed_documents == [PMID]
    assert held(project) == before
    assert "--keep-both" in str(notices.items[0])
    assert project.document(PMID).citation.pmcid == "PMC1"
    import_documents(project, [FULL], keep_both=True)
    assert project.document_ids() == [PMID, f"{PMID}-2"]


@pytest.mark.parametrize("copies", [(ANNOTATED, FULL), (FULL, ANNOTATED)])
def test_annotations_move_to_the_fuller_text(project, copies):
    import_each(project, *copies)
    (state,) = project.mentions()
    assert (project.text(PMID), state.text, state.given) == (FULL.text, "podagra", (GOUT,))
    assert state.start == FULL.text.index("podagra")
    assert import_each(project, *copies).mentions == 0
    assert project.mentions() == [state]


def test_a_new_text_is_undone_and_redone_under_the_same_ids(project):
    import_each(project, ANNOTATED)
    before = held(project)
    imported = import_each(project, FULL)
    assert (imported.documents, imported.fuller_texts, imported.new_texts) == (0, 1, [PMID])
    actions.accept(project, ids(project), [GOUT])
    after = held(project)
    for _ in range(2):
        actions.undo(project)
        assert actions.undo(project).needs_reload
        assert held(project) == before
        assert actions.redo(project).needs_reload
        actions.redo(project)
        assert held(project) == after


def test_a_removed_document_gets_its_id_back_from_the_text_that_took_it(project):
    import_each(project, document("1", "[Gout]"))
    actions.accept(project, ids(project), [GOUT])
    before = held(project)
    remove_documents(project, ["1"])
    import_each(project, document("1", "[Pain]"))
    assert answers(project) == ["open"]
    actions.undo(project)
    actions.undo(project)
    assert held(project) == before


def test_a_removed_document_comes_back_by_import_or_with_a_colleagues_work(tmp_path):
    texts = [document("1", "[Asthma]"), document("2", "[Fever]")]
    with Store.create(tmp_path / "ours.curator") as ours:
        import_documents(ours, texts)
        actions.accept(ours, ids(ours, "Asthma"), [ASTHMA])
        with Store.open(shutil.copy(ours.path, tmp_path / "theirs.curator"), "second") as theirs:
            actions.accept(theirs, ids(theirs, "Fever"), [FEVER])
        remove_documents(ours, ["1", "2"])
        merge(ours, theirs.path)
        assert ours.document_ids() == ["2"]
        import_documents(ours, texts)
        assert answers(ours) == [(ASTHMA,), (FEVER,)]
        assert check(ours) == []


@pytest.mark.parametrize("format", ["bioc-xml", "bioc-json"])
def test_bioc_hands_on_the_sections_and_the_ids_of_all_copies(project, tmp_path, format):
    import_each(project, ABSTRACT, ANNOTATED, FULL)
    actions.accept(project, ids(project), [GOUT])
    export_project(project, tmp_path / "out", format)
    (read,) = read_documents([tmp_path / "out"])
    assert (read.text, read.sections) == (FULL.text, FULL.sections)
    assert (read.citation.pmid, read.citation.doi, read.citation.pmcid) == (PMID, DOI, "PMC1")
    assert [(each.text, each.concepts) for each in read.mentions] == [("podagra", (GOUT,))]

import json
import shutil

import pytest

import curator_app
from curator_app.corpus import read_documents
from curator_app.notices import Notices
from curator_app.project import Store
from curator_app.project.decisions import actions, editing
from curator_app.project.decisions.documents import (
    assign_documents,
    finish_documents,
    remove_documents,
)
from curator_app.project.exchange.document_records import DocumentRecords
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.storage.checking import check
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.mentions import standing_of
from curator_app.project.storage.rankings import frozen_rankings
from tests.project.clinic import ASTHMA, FEVER, GOUT, answers, document, ids, paper, shown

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
        lambda project: assign_documents(project, {PMID: ["Second"]}),
        lambda project: actions.accept(project, ids(project), [GOUT], how="exact"),
    ],
)
def test_the_full_text_takes_over_the_work_on_the_abstract_in_one_step(project, work):
    def said():
        mentions = [(s.text, s.type, s.given, *standing_of(s)) for s in project.mentions()]
        return mentions, document_states(project)[PMID].assigned

    import_each(project, ANNOTATED)
    work(project)
    before, was_said = held(project), said()
    assert import_each(project, FULL).fuller_texts == 1
    assert (held(project)[0], said()) == ({PMID: FULL.text}, was_said)
    after = held(project)
    actions.undo(project)
    assert held(project) == before
    actions.redo(project)
    assert held(project) == after


def test_a_carried_decision_outranks_the_files_and_keeps_its_proposals(project):
    import_each(project, ANNOTATED)
    actions.accept(project, ids(project), [FEVER], shown=shown(ASTHMA))
    finish_documents(project, [PMID])
    import_documents(project, [paper(f"{TITLE}.", MARKED, BODY, pmid=PMID)], "validated")
    assert (answers(project), project.document(PMID).finished) == ([(FEVER,)], False)
    assert list(frozen_rankings(project, ids(project)).values()) == [shown(ASTHMA)]


def test_a_decision_with_no_place_in_the_full_text_is_kept_and_listed(project):
    import_each(project, paper(TITLE, f"{MARKED} Keywords: [chill]", pmid=PMID))
    actions.accept(project, ids(project), [GOUT])
    notices = Notices()
    import_each(project, FULL, notices=notices)
    assert [(state.text, *state.concepts) for state in project.mentions()] == [("podagra", GOUT)]
    assert ["chill" in str(notice) for notice in notices.items] == [True]
    (unplaced,) = DocumentRecords(project).listed()[0]["unplaced"]
    assert (unplaced["text"], unplaced["concepts"]) == ("chill", [GOUT])
    actions.undo(project)
    assert (answers(project), DocumentRecords(project).listed()[0]["unplaced"]) == (
        [(GOUT,)] * 2,
        [],
    )


def test_a_file_with_no_ids_is_attached_and_a_papers_ids_are_corrected(curator, tmp_path):
    def listed(*names):
        lines = map(json.loads, curator("documents", path, "--json")[1].splitlines())
        return [tuple(line[name] for name in names) for line in lines]

    path = tmp_path / "study.curator"
    with Store.create(path) as project:
        import_each(project, ANNOTATED, paper("Another", "On fever.", pmid="77"))
        actions.accept(project, ids(project), [GOUT])
    (tmp_path / "scan.txt").write_text(f"{PLAIN}\n{BODY}")
    assert curator("attach", path, PMID, tmp_path / "scan.txt")[0] == 0
    assert (PMID, f"{PLAIN}\n{BODY}", TITLE, 1, 0) in listed(
        "id", "text", "title", "mentions", "open"
    )

    doi = f"https://doi.org/{DOI.upper()}"
    assert curator("correct", path, "77", "--doi", doi, "--title", "On fever")[0] == 0
    assert ("77", DOI, "On fever") in listed("id", "doi", "title")
    for wrong in (("--pmid", PMID), ("--year", "soon"), ("--doi", "77")):
        assert curator("correct", path, DOI, *wrong)[0] == 1
    curator("undo", path)
    assert ("77", None, "Another") in listed("id", "doi", "title")
    assert curator("check", path)[0] == 0


def test_a_text_with_hidden_answers_never_changes(project):
    import_documents(project, [ANNOTATED], "reference")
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


def test_a_pubtator_abstract_gives_way_with_its_decisions_and_statements(tmp_path):
    text = f"{PMID}|t|{TITLE}\n{PMID}|a|{PLAIN}\n{PMID}\t0\t6\tJoints\tAnatomy\tA:1\n"
    (tmp_path / "a.txt").write_text(f"{text}{PMID}\t40\t47\tpodagra\tDisease\t{GOUT}\n")
    with curator_app.Project.new(tmp_path / "p.curator") as project:
        project.import_(tmp_path / "a.txt", as_="validated")
        project.add_relation("affects", subject="Disease", object="Anatomy")
        statement = {"document": PMID, "relation": "affects", "subject": GOUT, "object": "A:1"}
        project.decide([statement | {"status": "accepted"}])
    full = paper(f"Review: {TITLE}", PLAIN, BODY, pmid=PMID)
    with Store.open(project.path) as store:
        assert import_each(store, full).fuller_texts == 1
    with curator_app.Project.read(project.path) as project:
        assert [line["concepts"] for line in project.mentions()] == [["A:1"], [GOUT]]
        (line,) = project.statements()
        assert (line["status"], project.check()["faults"]) == ("accepted", [])
        assert any("podagra" in full.text[start:end] for start, end in line["evidence"])


def test_a_decision_in_the_title_is_carried_to_a_pdf_that_repeats_its_title(project):
    title = "Gout in two siblings who lived by the sea"
    import_documents(project, [paper(title.replace("Gout", "[Gout]"), PLAIN, doi=DOI)])
    actions.accept(project, ids(project, "Gout"), [GOUT])
    full = paper(title, f"By Ann Marsh. Cite as: {title}. {PLAIN}", BODY, doi=DOI, pages=(0,))
    import_documents(project, [full])
    assert [(state.start, state.concepts) for state in project.mentions()] == [(0, (GOUT,))]

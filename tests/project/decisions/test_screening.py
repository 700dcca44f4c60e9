"""An excluded paper leaves the work, and brings all of it back when it is included."""

import csv
import shutil

import pytest

import curator_app
from curator_app.errors import CuratorError
from curator_app.finding.finder import ScoredSpan
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.decisions.documents import finish_documents
from curator_app.project.decisions.editing import add_mention
from curator_app.project.decisions.found import refresh_found
from curator_app.project.decisions.history import whole_history
from curator_app.project.decisions.screening import screen_papers, screening_disagreements
from curator_app.project.exchange.exporting import PROJECT_FORMATS, export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.exchange.records import merge_record
from curator_app.project.exchange.splitting import split
from curator_app.project.figures.report import build_report
from curator_app.project.proposals.examples import examples
from curator_app.project.proposals.finder_examples import finder_examples
from curator_app.project.proposals.offers.earlier import earlier_decisions
from curator_app.project.storage.checking import check
from curator_app.project.storage.documents import document_states
from curator_app.report.wording import sections
from tests.project.clinic import ANEMIA, GOUT, TEXTS, document, ids, paper


def screenings(project):
    return {s.id: (s.screening, s.reason) for s in document_states(project).values() if s.present}


def test_an_excluded_paper_takes_its_mentions_away_and_brings_them_back(project):
    actions.accept(project, ids(project, "anaemia"), [ANEMIA])
    before = project.mentions()
    change = screen_papers(project, ["2"], "excluded", " wrong\norgan ")
    assert {state.document for state in project.mentions()} == {"1", "3"}
    assert [state.present for state in change.after.values()] == [False, False]
    assert screenings(project)["2"] == ("excluded", "wrong organ")
    assert all(state.present for state in actions.undo(project).after.values())
    assert project.mentions() == before
    actions.redo(project)
    assert len(screen_papers(project, ["2"], "maybe").after) == 2
    assert (project.mentions(), check(project)) == (before, [])
    assert not screen_papers(project, ["2"], "maybe")


def test_nothing_learns_from_an_excluded_paper(project):
    actions.accept(project, [ids(project, "gout")[2]], [GOUT])
    finish_documents(project, ["3"])
    assert earlier_decisions(project, [])
    screen_papers(project, ["3"], "excluded")
    assert not earlier_decisions(project, [])
    assert not any(m.concepts for text, _ in examples(project) for m in text.mentions)
    assert not any(text.mentions or text.finished for text in finder_examples(project, bool))


def test_nothing_is_found_or_marked_in_an_excluded_paper(project):
    screen_papers(project, ["2"], "excluded")
    assert not refresh_found(project, {"2": {"Disease": [ScoredSpan((0, 5), 0.9)]}})
    with pytest.raises(CuratorError):
        add_mention(project, "2", [(0, 5)], "Disease")


@pytest.mark.parametrize("format", sorted(PROJECT_FORMATS.keys() - {"screening", "sheet", "xlsx"}))
def test_no_export_has_an_excluded_paper(project, tmp_path, format):
    actions.accept(project, ids(project, "anaemia"), [ANEMIA])
    actions.accept(project, ids(project, "gout"), [GOUT])
    screen_papers(project, ["2"], "excluded")
    out = tmp_path / "out" / ("table.tsv" if PROJECT_FORMATS[format].suffix else "folder")
    out.parent.mkdir()
    try:
        export_project(project, out, format, everything=True)
    except CuratorError:
        assert not out.exists()  # there is nothing of its kind to write
    written = "".join(file.read_text() for file in out.parent.rglob("*") if file.is_file())
    assert "anaemia" not in written and "Blood" not in written


def test_neither_an_import_nor_the_full_text_brings_it_back(project):
    parts = ("Toes", "Of [gout=T:1] in toes.")
    import_documents(project, [paper(*parts, pmid="77")])
    screen_papers(project, ["2", "77"], "excluded", "off topic")
    before = ids(project)
    import_documents(project, [*TEXTS, paper(*parts, "More [fever] here.", pmid="77")])
    assert "More fever" in project.text("77")
    assert screenings(project)["2"] == screenings(project)["77"] == ("excluded", "off topic")
    assert (ids(project), check(project)) == (before, [])


def test_bad_wishes_change_nothing(project, tmp_path):
    (tmp_path / "s.csv").write_text("id,illness\n1,gout\n")
    script = curator_app.Project(project)
    script.import_(tmp_path / "s.csv", columns={"illness": "Disease"})
    row, before = script.documents()[-1]["id"], document_states(project)
    for names, wish, reason in (
        (["1"], "dropped", ""),
        (["1", "9"], "included", ""),
        (["1"], "unscreened", "why"),
        (["1", row], "excluded", ""),
    ):
        with pytest.raises(CuratorError):
            script.screen(names, as_=wish, reason=reason)
    assert document_states(project) == before


def test_the_report_and_the_table_give_the_counts_and_reasons(project, tmp_path):
    import_documents(project, [document(str(number), f"Text {number}") for number in (4, 5, 6)])
    screen_papers(project, ["1"], "included")
    screen_papers(project, ["2"], "excluded", "=Review")
    screen_papers(project, ["3"], "excluded", "=review")
    screen_papers(project, ["4"], "excluded")
    report = build_report(project, with_ontologies=False)
    counts = report.screening
    assert (counts.papers, counts.included, counts.excluded, counts.unscreened) == (6, 1, 3, 2)
    assert [(given.reason, given.papers) for given in counts.reasons] == [("=Review", 2), ("", 1)]
    assert (counts.excluded_in_a_row, report.total, report.actions) == (3, 3, 0)
    assert [progress.document for progress in report.by_document] == ["1", "5", "6"]
    (section,) = (section for section in sections(report) if section.key == "screening")
    assert section.table.rows[0] == ("=Review", "excluded", "2")
    export_project(project, tmp_path / "s.tsv", "screening")
    with (tmp_path / "s.tsv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert [row["screening"][:2] for row in rows] == ["in", "ex", "ex", "ex", "un", "un"]
    assert rows[2]["reason"].endswith("=Review")


def test_a_blind_overlap_hides_the_screening_and_the_merge_lists_disagreements(project, tmp_path):
    screen_papers(project, ["1", "2"], "included", "secret")
    split(project, ["Ana", "Ben"], tmp_path / "team", overlap=1)
    with Store.open(tmp_path / "team" / "Ana.curator", "Ana") as ana:
        assert set(screenings(ana).values()) == {("unscreened", "")}
        told = " ".join(entry.description for entry in whole_history(ana, "1")).lower()
        assert "secret" not in told and "included" not in told
        screen_papers(ana, ["1", "3"], "excluded", "no patients")
        screen_papers(ana, ["2"], "included")
    merged = merge(project, ana.path, tmp_path / "team" / "Ben.curator")
    assert (merged.screened, merged.screening_disagreements) == (1, 1)
    (listed,) = merge_record(project, merged)["screening_disagreements"]
    assert (listed["document"], listed["ours"]["screening"]) == ("1", "included")
    assert listed["theirs"] == {"curator": "Ana", "screening": "excluded"}
    assert screenings(project)["3"] == ("excluded", "no patients")
    assert {state.document for state in project.mentions()} == {"1", "2"}
    assert screen_papers(project, ["1"], "included", "secret")
    assert not merge(project, ana.path).change
    assert (screening_disagreements(project), check(project)) == ([], [])


def test_a_colleagues_work_in_an_excluded_paper_is_kept_for_its_return(project):
    with Store.open(shutil.copy(project.path, project.path.with_stem("Ana")), "Ana") as ana:
        actions.accept(ana, ids(ana, "anaemia"), [ANEMIA])
    screen_papers(project, ["2"], "excluded")
    merge(project, ana.path)
    assert not any(state.present for state in actions.undo(project).after.values())
    actions.redo(project)
    screen_papers(project, ["2"], "included")
    assert project.mentions_in("2")[0].concepts == (ANEMIA,)


def test_an_excluded_paper_takes_its_statements_along(project, tmp_path):
    script = curator_app.Project(project)
    script.add_relation("causes", subject="Disease", object="Disease")
    said = {"relation": "causes", "subject": GOUT, "object": ANEMIA, "status": "accepted"}
    script.decide([{"document": "2", **said}])
    for screening, count in (("excluded", 0), ("included", 1)):
        script.screen("2", as_=screening)
        assert len(script.statements()) == count
        script.export(tmp_path / f"{screening}.tsv", "statements")
        assert (tmp_path / f"{screening}.tsv").read_text().count(ANEMIA) == count

"""The part of the report that a team's lead reads."""

from datetime import UTC, datetime, timedelta

import pytest

from curator_app.linking.method import Proposal, Ranking
from curator_app.project import Store
from curator_app.project.decisions import actions, log
from curator_app.project.decisions.documents import finish_documents, remove_documents
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.exchange.splitting import split
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.storage.rankings import MethodRanking
from curator_app.project.storage.settings import set_curator_name
from curator_app.report import as_html, as_json, as_text, build_report, sections
from tests.project.clinic import ASTHMA, FEVER, GOUT, document, ids, shown, vocabulary


def rows(project, key):
    (section,) = [each for each in sections(build_report(project)) if each.key == key]
    return [tuple(row) for row in section.table.rows]


def keys(project):
    return [section.key for section in sections(build_report(project))]


@pytest.fixture
def clock(monkeypatch):
    """Noon, so that the day is the same wherever the test runs."""
    time = [datetime(2031, 3, 3, 12).astimezone(UTC)]
    monkeypatch.setattr(log, "now", lambda: time[0].isoformat(timespec="microseconds"))

    def wait(**passing):
        time[0] += timedelta(**passing)

    return wait


def test_done_and_left_by_type_and_document(project):
    import_documents(project, [document("4", "[soil] and [gout]", "Habitat")])
    actions.accept(project, ids(project, "gout")[:3], [GOUT])
    actions.no_concept(project, ids(project, "asthma"))
    finish_documents(project, ["2"])
    assert rows(project, "types") == [
        ("Disease", "clinic", "4", "3"),
        ("Habitat", "clinic", "0", "2"),
    ]
    assert rows(project, "documents") == [
        ("3", "Begun", "1", "1"),
        ("4", "Not begun", "0", "2"),
        ("1", "Ready to finish", "3", "0"),
        ("2", "Finished", "0", "2"),
    ]
    remove_documents(project, ["4"])
    assert [each.document for each in build_report(project).by_document] == ["1", "2", "3"]


def test_a_type_with_no_ontology_is_counted_in_the_json_but_is_no_work_left(tmp_path):
    (tmp_path / "clinic.obo").write_text(vocabulary())
    with Store.create(tmp_path / "p.curator") as project:
        add_ontology(project, tmp_path / "clinic.obo", None, ["Disease", "Symptom"])
        marked = [
            ("1", "[gout] [gout] [fever]"),
            ("2", "[gout]", "Symptom"),
            ("3", "[p53]", "Gene"),
        ]
        import_documents(project, [document(*each) for each in marked])
        report = build_report(project)
    assert (as_json(report)["total"], report.open_groups) == (5, 2)
    assert "0 of 4 mentions decided; 4 left, in 2 groups" in as_text(report)
    assert "for lack of an ontology: 1 mention of Gene" in as_text(report)


def test_each_curator_is_left_with_the_overlap_until_they_have_answered(project, tmp_path):
    split(project, ["Ana", "Ben", "Cleo"], tmp_path / "team", 1.0)
    for name, answers in (("Ana", [GOUT, ASTHMA, GOUT]), ("Ben", [GOUT, FEVER])):
        with Store.open(tmp_path / "team" / f"{name}.curator") as copy:
            for id, concept in zip(ids(copy), answers, strict=False):
                actions.accept(copy, [id], [concept])
        merge(project, tmp_path / "team" / f"{name}.curator")
    assert [row[:3] for row in rows(project, "curators")] == [
        ("Ana", "3", "4 of 7"),
        ("Ben", "2", "5 of 7"),
        ("Cleo", "0", "7 of 7"),
    ]
    assert [row[:2] for row in rows(project, "agreement")] == [("Ana and Ben", "1 of 2")]
    assert build_report(project).pace.decisions == 5


def test_the_pace_leaves_out_breaks_imports_bulk_accepts_and_what_was_undone(clock):
    project = Store.in_memory()
    set_curator_name(project, "Ana")
    import_documents(project, [document("1", " ".join(f"[text {n}]" for n in range(40)))])
    import_documents(project, [document("2", "[gout=T:1]")], "validated")
    mentions = ids(project)
    for day in (mentions[:10], mentions[10:21]):
        clock(days=1)
        for id in day:
            actions.accept(project, [id], [GOUT])
            clock(seconds=30)
    actions.undo(project)
    actions.accept_each(project, dict.fromkeys(mentions[20:30], (GOUT,)))
    report = build_report(project)
    assert rows(project, "pace") == [
        ("2031-03-05", "20", "10", "6 min"),
        ("2031-03-04", "10", "10", "4 min"),
    ]
    assert (report.pace.minutes, report.pace.decisions_per_hour) == (10, 120)
    assert (report.open_groups, report.pace.minutes_left) == (10, 5)
    (chart,) = [each.chart for each in sections(report) if each.key == "pace"]
    assert [share for _, share in chart.series[0].points] == [11 / 41, 31 / 41]
    assert rows(project, "curators") == [("Ana", "30", "10 min", "2031-03-05")]


def test_the_commonest_concepts_come_first_and_loose_matches_are_counted(project):
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    actions.accept(project, ids(project, "gout"), [GOUT])
    assert rows(project, "concepts") == [("gout (T:1)", "3", "2"), ("asthma (T:2)", "1", "1")]
    assert "matches" not in keys(project)
    actions.set_match(project, ids(project, "asthma"), "broad")
    assert rows(project, "matches") == [("Exact", "3"), ("Broad", "1")]


def test_two_vocabularies_with_the_same_ids_keep_their_own_labels(tmp_path):
    with Store.create(tmp_path / "p.curator") as project:
        for type, names in (("Disease", "1,Asthma\n2,Gout"), ("Habitat", "1,cheese\n2,soil")):
            (tmp_path / f"{type}.csv").write_text(f"id,label\n{names}\n")
            add_ontology(project, tmp_path / f"{type}.csv", None, [type])
            import_documents(project, [document(type, "[a] [b]", type)])
            second = Proposal("2", names.rpartition(",")[2], "", 1.0)
            on_screen = MethodRanking(Ranking((second,), ("2",)), "combined", "1")
            actions.accept(project, [project.mentions_in(type)[0].id], ["1"], shown=on_screen)
        assert [row[1:3] for row in rows(project, "corrections")] == [
            ("Gout (2)", "Asthma (1)"),
            ("soil (2)", "cheese (1)"),
        ]
        assert len(rows(project, "concepts")) == 2


def test_a_card_with_nothing_to_show_takes_no_room(project):
    assert keys(project) == ["progress", "types", "documents"]
    assert keys(Store.in_memory()) == ["progress"]


def test_the_work_comes_first_and_the_papers_measures_last(project):
    actions.accept(project, ids(project, "gout"), [GOUT], shown=shown(GOUT))
    report = build_report(project)
    for page in (as_text(report), as_html(project, report)):
        headings = ("By type", "Commonest concepts", "Acc@1", "The measures of Ferré", "equation 4")
        assert sorted(headings, key=page.index) == list(headings)

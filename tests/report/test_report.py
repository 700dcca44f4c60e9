import json
import re
from xml.etree import ElementTree

import pytest

from curator_app import report as reports
from curator_app.errors import CuratorError, InputError
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.exchange.importing import import_documents
from curator_app.report import build_report
from tests.project.clinic import (
    ANEMIA,
    ASTHMA,
    FEVER,
    GOUT,
    document,
    ids,
    propose_for_all,
    shown,
)


def test_accuracy_is_equation_4_over_the_decisions_that_are_evidence(project):
    import_documents(project, [document("4", "[fever=T:4]")], "validated")
    mentions = ids(project)
    actions.accept(project, mentions[6:7], [ASTHMA])
    propose_for_all(project, GOUT, FEVER, ASTHMA)
    actions.accept(project, mentions[0:1], [GOUT, FEVER])
    actions.accept(project, mentions[1:2], [ASTHMA])
    actions.accept_each(project, {mentions[2]: [GOUT], mentions[5]: [GOUT]})
    actions.start_audit(project, mentions[5:6], population=2)
    actions.accept(project, mentions[5:6], [GOUT])
    actions.no_concept(project, mentions[3:4])
    actions.not_an_entity(project, mentions[4:5])
    actions.flag(project, mentions)
    report = json.loads(json.dumps(reports.as_json(build_report(project))))
    assert (report["mentions"], report["decided"], report["actions"]) == (4, 8, 8)
    assert report["accuracy"] == (0.5 + 0 + 1 + 0) / 4
    assert report["acc_at"] == {"1": 0.5, "3": 0.75, "5": 0.75, "10": 0.75}
    assert set(report["left_out"].values()) == {1}
    assert report["how"] == {"single": 5, "group": 0, "bulk": 2, "imported": 1}
    assert [gap["text"] for gap in report["no_concept"]] == ["anaemia"]


def test_an_error_found_by_an_audit_counts_against_the_bulk_accept(project):
    propose_for_all(project, GOUT)
    right, wrong, *_ = mentions = ids(project)
    actions.accept(project, mentions, [GOUT], how="bulk")
    actions.start_audit(project, [right, wrong], population=7)
    actions.accept(project, [right], [GOUT])
    actions.accept(project, [wrong], [ASTHMA])
    report = build_report(project)
    assert (report.scores_by_how["bulk"].mentions, report.scores_by_how["bulk"].accuracy) == (
        2,
        0.5,
    )
    assert re.search(r"7 +2 of 2 +1 +50.0% +97.5%", reports.as_text(report))


def test_each_method_gets_a_curve_but_never_from_a_ranking_that_knew_the_answer(project):
    propose_for_all(project, FEVER, GOUT, method="bm25")
    propose_for_all(project, ASTHMA)
    actions.accept(project, ids(project, "gout"), [GOUT])
    propose_for_all(project, GOUT)
    propose_for_all(project, GOUT, method="sieve")
    report = build_report(project, "reference")
    assert (report.summary["mentions"], report.summary["accuracy"]) == (7, 0)
    assert {c.method: (c.mentions, c.acc_at[:2]) for c in report.curves} == {
        "bm25": (7, [1 / 7, 4 / 7]),
        "combined": (7, [0, 0]),
        "sieve": (4, [0, 0]),
    }
    assert report.decisions_against_reference.accuracy == 1
    ahead = report.comparisons[0]
    assert (ahead.first, ahead.second, ahead.difference["value"]) == ("bm25", "combined", 1 / 7)
    assert [each.mentions for each in report.comparisons] == [7, 4, 4]
    assert re.search(r"bm25 minus combined +7 +\+14.3%", reports.as_text(report))


def test_a_text_is_seen_only_by_proposals_made_after_it_was_decided(project):
    first, second, third = ids(project, "gout")
    propose_for_all(project, FEVER)
    actions.accept(project, [first], [GOUT])
    actions.accept(project, [second], [GOUT])
    actions.accept(project, [third], [GOUT], shown=shown(GOUT))
    report = build_report(project)
    groups = report.summary["breakdown"]
    assert (groups["seen_text"]["mentions"], groups["unseen_text"]["mentions"]) == (1, 2)
    (correction,) = report.corrections
    assert (correction.proposed, correction.answer) == ((FEVER,), (GOUT,))
    assert correction.mentions == [first, second]


def test_learning_and_calibration_follow_the_order_of_the_decisions():
    project = Store.in_memory()
    import_documents(project, [document("1", "[gout] " * 20)])
    mentions = ids(project)
    actions.accept(project, mentions[10:], [GOUT], shown=shown(ANEMIA, confidence=0.25))
    actions.accept(project, mentions[:10], [GOUT], shown=shown(GOUT, confidence=1.0))
    report = build_report(project)
    assert [(each.last, each.accuracy) for each in report.over_time] == [(10, 0), (20, 1)]
    assert [(each.confidence, each.right) for each in report.calibration] == [(0.25, 0), (1, 1)]
    charts = [section.chart for section in reports.sections(report) if section.chart]
    assert len(charts) == 5
    for chart in charts:
        drawn = ElementTree.fromstring(reports.chart_svg(chart, reports.DARK))
        tags = {each.tag.partition("}")[2] for each in drawn}
        assert tags <= {"title", "text", "rect", "circle", "polyline"}


def test_an_empty_project_has_a_report_but_none_against_the_reference():
    project = Store.in_memory()
    report = build_report(project)
    assert reports.as_json(report)["accuracy"] is None
    assert "no mentions yet" in reports.as_text(report)
    with pytest.raises(InputError, match="--as reference"):
        build_report(project, "reference")


def test_the_page_needs_nothing_else_and_keeps_text_as_text(project, tmp_path):
    import_documents(project, [document("<i>", "<script>[<b>{{ 7 * 7 }}\x1b]</script>")])
    actions.no_concept(project, ids(project)[-1:], shown=shown("<img src=x>"))
    actions.comment(project, ids(project)[-1:], "<iframe>")
    report = build_report(project)
    reports.write_html(project, report, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<mark>&lt;b&gt;{{ 7 * 7 }}" in page
    assert "not blind accuracy" in page
    assert not re.search(r"<(script|img|iframe|i|link)\b|href=|url\(", page)
    assert "\x1b" not in reports.as_text(report)


@pytest.mark.parametrize("name", ["clinic.curator", "clinic.obo"])
def test_the_page_is_not_written_over_the_project_or_an_input(project, tmp_path, name):
    before = (tmp_path / name).read_bytes()
    with pytest.raises(CuratorError, match="another name"):
        reports.write_html(project, build_report(project), tmp_path / name)
    assert (tmp_path / name).read_bytes() == before

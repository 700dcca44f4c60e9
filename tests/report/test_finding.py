from curator_app.finding.finder import FinderSettings, ScoredSpan
from curator_app.project.decisions import actions, editing
from curator_app.project.decisions.documents import finish_documents
from curator_app.project.decisions.found import refresh_found
from curator_app.project.figures.report import build_report
from curator_app.project.storage.searches import set_searches
from curator_app.report.wording import sections
from tests.review.tiny import new_project


def test_the_report_counts_what_the_curator_did_in_finished_documents(tmp_path):
    texts = {"a": "cold, mild gout, rain, pox", "b": "cold"}
    with new_project(tmp_path, texts) as project:
        set_searches(project, {"Disease": FinderSettings()})
        spans = {"a": [(0, 4), (11, 15), (17, 21)], "b": [(0, 4)]}
        refresh_found(
            project, {d: {"Disease": [ScoredSpan(s, 1) for s in spans[d]]} for d in spans}
        )
        cold, gout, rain = (state.id for state in project.mentions_in("a"))
        actions.accept(project, [cold], ["T:virus"])
        editing.edit_mention(project, gout, spans=[(6, 15)])
        actions.not_an_entity(project, [rain])
        editing.add_mention(project, "a", [(23, 26)], "Disease")
        assert build_report(project).finding is None
        finish_documents(project, ["a"])
        report = build_report(project)
    found, spans = report.finding, report.finding.scores["spans"]
    assert (found.documents, found.kept, found.fixed, found.removed, found.added) == (1, 1, 1, 1, 1)
    assert (spans["right"], spans["found"], spans["expected"]) == (1, 3, 3)
    assert found.scores["document_concepts"]["expected"] == 1
    assert "finding" in [section.key for section in sections(report)]

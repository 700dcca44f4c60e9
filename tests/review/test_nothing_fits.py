from dataclasses import replace

import pytest

from curator_app.project.figures.report import build_report
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.proposals.examples import examples
from curator_app.review.choices import NO_CONCEPT
from curator_app.review.deciding import bulk
from tests.review.tiny import Overlap, go, listed, on_disk


@pytest.fixture
def session(make_project, sit, monkeypatch):
    """The method is nearly sure that nothing fits "PQ"."""
    rank = Overlap._ranking

    def ranking(method, words, k):
        ranked = replace(rank(method, words, k), calibration="general")
        return replace(ranked, predicted=(), confidence=0.97) if words == {"pq"} else ranked

    monkeypatch.setattr(Overlap, "_ranking", ranking)
    session = sit(make_project())
    go(session, "PQ")
    return session


@pytest.mark.parametrize("key", ["accept", "accept_answer"])
def test_enter_says_no_concept_and_the_report_counts_it_right(session, key):
    first = session.navigator.group.choices[session.navigator.group.highlight]
    assert (first.label, first.score) == ("No concept", 0.97)
    getattr(session.decider, key)()
    assert [(each.status, each.concepts) for each in on_disk(session, "PQ")] == [("no-concept", ())]
    report = build_report(session.project)
    assert [(each.confidence, each.right) for each in report.calibration] == [(0.97, 1)]
    assert report.calibrated_on == {"general": 1, "project": 0}


def test_no_concept_is_never_saved_as_a_concept(session):
    assert not session.decider.add().saved
    assert not session.decider.reject().saved
    assert listed(session)[0] == NO_CONCEPT
    second = listed(session)[1]
    session.decider.accept()
    assert [(each.concepts, each.rejected) for each in on_disk(session, "PQ")] == [((second,), ())]


def test_bulk_accept_leaves_it_to_the_curator(session):
    texts = [row.text for row in bulk.preview(session.navigator, 0.9)]
    assert "Wilson disease" in texts
    assert "PQ" not in texts


def test_not_an_entity_teaches_the_method_nothing_and_is_no_part_of_the_corpus(session):
    session.decider.not_an_entity()
    (binding,) = list_bindings(session.project)
    (taught,), (corpus,) = (examples(session.project, each, ["d"]) for each in (binding, None))
    assert not any(mention.labelled or mention.rejected for mention in taught.document.mentions)
    assert [each.text for each in corpus.document.mentions] == ["hepatopathy"]

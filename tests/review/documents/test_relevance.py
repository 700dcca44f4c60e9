"""The order by likelihood, which learns without moving what has been on screen."""

import time

import pytest

import curator_app
from curator_app.project.decisions.screening import screen_papers
from curator_app.project.exchange.importing import import_documents
from curator_app.project.papers.features import weighed_words
from curator_app.project.papers.relevance import likeliest_first, relevance
from curator_app.review.documents import likelihoods
from curator_app.review.documents.document_list import DocumentFilter
from curator_app.review.documents.screener import screen
from tests.review.tiny import document

TOPICS = ("Soil erosion on steep slopes", "Steel bridges rust", "Listeria grows in soft cheese")
CHEESE = [f"p{number}" for number in range(2, 30, 3)]


@pytest.fixture
def pile(session, reader):
    papers = [document(f"p{n}", f"{TOPICS[n % 3]}, part {n}.") for n in range(30)]
    import_documents(session.project, papers)
    session.reload()
    reader.open_document("p0")
    return reader


def learn(reader):
    while not reader.likelihoods.is_current:
        reader.documents.follow_learning(reader.document)
        time.sleep(0.01)


def test_a_script_gets_the_unscreened_papers_first_and_the_likeliest_on_top(session, pile):
    script = curator_app.Project(session.project)
    assert script.documents(order="relevance") == script.documents()
    screen_papers(session.project, ["p0"], "excluded")
    screen_papers(session.project, ["p2"], "included")
    order = [record["id"] for record in script.documents(order="relevance")]
    assert (set(order[:9]), order[-2:]) == (set(CHEESE[1:]), ["p2", "p0"])


@pytest.mark.parametrize("texts", [[], ["one"], ["one", "two"], ["a b", "a", ""]])
def test_a_list_too_small_to_learn_from_has_an_order_too(texts):
    ids = list(map(str, range(len(texts))))
    scores = relevance(weighed_words(ids, texts), {"0": "included"})
    assert likeliest_first(ids, {}, scores) == ids


@pytest.mark.parametrize("in_a_thread", [300, 0])
def test_asking_for_the_order_keeps_the_paper_on_screen(pile, monkeypatch, in_a_thread):
    monkeypatch.setattr(likelihoods, "MOST_PAPERS_IN_A_THREAD", in_a_thread)
    screen(pile, ["p2"], "included")
    pile.show_documents(DocumentFilter(order="relevance"))
    learn(pile)
    assert pile.document == pile.documents.ids[0] == "p3"
    assert set(pile.documents.ids[1:10]) == set(CHEESE[1:])


def test_only_the_rows_that_were_never_on_screen_follow_the_learning(pile):
    pile.show_documents(DocumentFilter(order="relevance", text="part"))
    learn(pile)
    shown = [pile.documents.row(number).id for number in range(5)]
    for screening in ("excluded", "excluded", "included"):
        screen(pile, [pile.document], screening)
    learn(pile)
    assert (pile.documents.ids[:5], pile.document) == (shown, "p3")
    assert set(pile.documents.ids[5:14]) == set(CHEESE[1:])
    assert list(pile.place()["scores"])[:11] == pile.documents.ids[3:14]

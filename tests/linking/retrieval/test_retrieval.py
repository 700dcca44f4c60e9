import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from curator_app.errors import Cancelled
from curator_app.linking.arrays import best_first
from curator_app.linking.methods import create_method
from curator_app.linking.retrieval import name_index
from curator_app.linking.retrieval.bm25_index import Bm25Index
from curator_app.linking.retrieval.name_index import NameIndex
from curator_app.linking.text.spelling import tokens
from curator_app.locations import shipped_resources
from curator_app.ontology import open_ontology
from tests.linking.texts import marked, vocabulary


def assert_scores_equal_rank_bm25(ontology, queries):
    documents = [tokens(" ".join(ontology.names_of(row))) for row in range(len(ontology))]
    reference, index = BM25Okapi(documents, k1=1.2, b=0.75), Bm25Index(ontology)
    for query in queries:
        rows, scores = index.top(query, len(ontology))
        ours = np.zeros(len(ontology))
        ours[rows] = scores
        assert len(rows)
        np.testing.assert_allclose(ours, reference.get_scores(tokens(query)), rtol=1e-12)


def test_bm25_scores_equal_rank_bm25s():
    ontology = open_ontology(shipped_resources() / "sample" / "vocabulary.obo")
    assert_scores_equal_rank_bm25(ontology, ["Liver disease", "milk milk cheese", "soil of Mars"])


def test_bm25_scores_equal_rank_bm25s_for_a_word_in_most_concepts(tmp_path):
    ontology = vocabulary(tmp_path, "blue cheese|blue", "goat cheese", "cheese", "soil")
    assert_scores_equal_rank_bm25(ontology, ["cheese", "blue cheese"])


def test_bm25_scores_equal_rank_bm25s_on_ontobiotope(corpora):
    ontology = open_ontology(next((corpora / "ontobiotope").glob("*.obo")))
    assert_scores_equal_rank_bm25(ontology, ["raw milk cheese", "part of the human gut"])


def test_bm25_breaks_ties_by_order_and_proposes_nothing_unrelated(tmp_path):
    ontology = vocabulary(tmp_path, "wet soil", "dry soil", "milk", "air", "sea")
    tied, unrelated = create_method("bm25", ontology).rank(marked("[soil] [zzz]"))
    assert [each.id for each in tied.proposals] == ["T:1", "T:2"]
    assert unrelated.proposals == unrelated.predicted == ()


def test_the_shipped_reranker_mends_bm25s_order(tmp_path):
    names = ["kidney failure|renal failure|renal insufficiency|uraemia", "acute heart failure"]
    ontology = vocabulary(tmp_path, *names, "asthma", "gout", "rickets", "scurvy")
    document = marked("[acute kidney failure]")
    (by_words,) = create_method("bm25", ontology).rank(document)
    (reranked,) = create_method("bm25-bert", ontology).rank(document)
    assert (by_words.predicted, reranked.predicted) == (("T:2",), ("T:1",))
    assert {each.id for each in reranked.proposals} == {each.id for each in by_words.proposals}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 5000), st.integers(1, 12), st.integers(1, 50))
def test_best_first_is_the_start_of_a_stable_sort(size, k, levels):
    scores = np.random.default_rng(size).integers(0, levels, size).astype(float)
    assert best_first(scores, k).tolist() == np.argsort(-scores, kind="stable")[:k].tolist()


@pytest.mark.parametrize(("text", "name"), [("chese", "cheese"), ("сыры", "сыр")])
def test_trigrams_find_a_misspelt_name_across_chunks(tmp_path, monkeypatch, text, name):
    monkeypatch.setattr(name_index, "_NAMES_PER_CHUNK", 2)
    ontology = vocabulary(tmp_path, "soil", "chest", "?", "сыр", "cheese", text[::-1])
    index = NameIndex(ontology)
    hits = index.trigrams.nearest(index.trigram_sets(["soils", "", text]), 2)
    assert name in ontology.names.take(hits.names[hits.texts == 2][:2])


def test_indexing_that_was_stopped_goes_on_where_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(name_index, "_NAMES_PER_CHUNK", 2)
    names = ["Type II", "Type III", "Type IV", "Type VI", "Type VII"]
    spelt = []
    monkeypatch.setattr(name_index, "canonical", lambda name: spelt.append(name) or name.lower())

    def stop(task, done, total):
        if (task, done) == ("Reading names", 2):
            raise Cancelled

    with pytest.raises(Cancelled):
        NameIndex(vocabulary(tmp_path, *names), stop)
    assert spelt == names[:4]
    index = NameIndex(open_ontology(tmp_path / "terms.obo"))
    assert spelt == names
    assert list(index.canonical) == [name.lower() for name in names]

from dataclasses import replace

import pytest

from curator_app.errors import CuratorError
from curator_app.evaluation.experiment import Experiment, assign_folds, score_method
from curator_app.evaluation.protocol import describe_documents
from curator_app.evaluation.studies import evaluate
from curator_app.linking.method import Context, Method, Ranking, Settings
from tests.evaluation.habitats import document, habitats


class Cheat(Method):
    """Answers with whatever labels it can lay its hands on."""

    def rank(self, document, k=10):
        within_reach = [document, *self.examples.values()]
        labels = {m.text: m.concepts for each in within_reach for m in each.mentions if m.concepts}
        return [Ranking(predicted=labels.get(mention.text, ())) for mention in document.mentions]


def test_a_method_gets_the_scored_texts_but_never_their_answers(tmp_path):
    method = Cheat(habitats(tmp_path), Settings(), Context())
    scored = document("2", ("brie", "H:4"), ("mud", "H:7"), "unlabelled")
    mentions = score_method(method, [document("1", ("mud", "H:7"))], [scored])
    assert [(m.predicted, m.seen_text) for m in mentions] == [((), False), (("H:7",), True)]
    assert scored.text in [each.text for each in method.examples.values()]


def test_folds_are_even_and_keep_copies_together():
    documents = [document(str(number), ("soil", "H:7")) for number in range(9)]
    folds = assign_folds([*documents, replace(documents[0], id="copy")], 3, seed=0)
    assert sorted(folds[:9]) == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert folds[9] == folds[0]
    assert assign_folds(documents, 3, seed=1) != folds[:9]
    with pytest.raises(CuratorError, match="10 folds from 9"):
        assign_folds(documents, 10, seed=0)


def test_cross_validation_learns_from_the_other_folds_only(tmp_path):
    documents = [document(word, ("mud", "H:7"), (word, "H:404")) for word in ("aa", "bb", "cc")]
    result = evaluate(Experiment("sieve", habitats(tmp_path), documents, folds=3))
    assert result["fold_accuracies"] == [0.5, 0.5, 0.5]
    assert result["breakdown"]["unseen_text"]["mentions"] == 3
    assert "3 of the 6 scored mentions have a concept that" in result["warnings"][0]


def test_the_checksum_follows_the_labels_and_not_the_order():
    first, second = document("1", ("mud", "H:7")), document("2", ("brie", "H:4"))
    assert describe_documents([first, second]) == describe_documents([second, first])
    assert describe_documents([first]) != describe_documents([document("1", ("mud", "H:8"))])

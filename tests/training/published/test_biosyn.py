import json
import math

import pytest

from curator_app.errors import CuratorError
from curator_app.linking.method import Settings
from curator_app.linking.methods import create_method
from curator_app.linking.methods.published import names
from curator_app.linking.text.preprocessing import NO_PREPROCESSING
from curator_app.training.request import TrainingRequest, TrainingSource
from curator_app.training.trainers import train_method
from tests.evaluation.habitats import answers, document, habitats, write_habitats, write_pubtator
from tests.training.tiny_bert import curator_without_torch, write_tiny_bert

torch = pytest.importorskip("torch", reason="training needs the train extra")

EXAMPLES = document("1", ("mud", "H:7"), ("brine", "H:8"), ("feta", "H:4"))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    words = ["mud", "brine", "feta", "soil", "sea", "water", "cheese", "milk", "goat", "cow"]
    return str(write_tiny_bert(tmp_path_factory.mktemp("bert"), words))


@pytest.fixture(scope="module")
def model(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("biosyn")
    sources = [TrainingSource(habitats(folder), [EXAMPLES])]
    summary = train_method("biosyn", TrainingRequest(sources, folder / "model", base, 40, 5e-3))
    assert summary["losses"][-1] < summary["losses"][0] / 5
    assert summary["weight"] != 0.25
    return folder / "model"


def test_what_the_encoder_learned_is_predicted_without_torch_or_examples(model, tmp_path):
    scored = write_pubtator(tmp_path / "scored.txt", EXAMPLES)
    options = ("--ontology", write_habitats(tmp_path), "--method", "biosyn", "--model", model)
    result = json.loads(curator_without_torch("evaluate", *options, "--json", scored))
    assert result["accuracy"] == 1


def test_an_example_is_a_name_for_all_its_concepts_until_withdrawn(model, tmp_path):
    method = create_method("biosyn", habitats(tmp_path), Settings(model))
    method.learn([document("2", ("Soil", "H:7", "H:8"))])
    assert answers(method, "soil") == [("H:7", "H:8")]
    method.remember([document("2", "Soil")])
    assert answers(method, "soil") == [("H:7",)]


def test_a_composite_is_split_unless_that_step_is_off_or_it_is_known_whole(model, tmp_path):
    text = "goat and cow milk"
    method = create_method("biosyn", habitats(tmp_path), Settings(model))
    assert answers(method, text) == [("H:5", "H:6")]
    method.learn([document("2", (text, "H:2"))])
    assert answers(method, text) == [("H:2",)]
    plain = Settings(model, preprocessing=NO_PREPROCESSING)
    assert len(answers(create_method("biosyn", habitats(tmp_path), plain), text)[0]) == 1


def test_a_large_ontology_is_searched_through_a_shortlist(model, tmp_path, monkeypatch):
    monkeypatch.setattr(names, "MOST_NAMES_TO_EMBED", 3)
    method = create_method("biosyn", habitats(tmp_path), Settings(model))
    milk, nothing = method.rank(document("2", "goat milk", "zzz"))
    assert [proposal.id for proposal in milk.proposals] == ["H:5", "H:6"]
    assert nothing.predicted == ()


def test_the_loss_sums_the_probabilities_of_all_right_names():
    from curator_app.training.published.biosyn import marginal_loss

    scores = torch.tensor([0.1, 0.2, 0.3, 0.4]).log()
    right = torch.tensor([True, False, True, False])
    assert marginal_loss(scores, right).item() == pytest.approx(-math.log(0.4))


def test_half_the_candidates_come_from_each_score():
    import numpy as np

    from curator_app.linking.methods.published.characters import Characters, fit_characters
    from curator_app.progress import silent
    from curator_app.training.published.biosyn import Task, retrieve

    class LikesSoil:
        def embed(self, texts, progress=silent):
            return torch.tensor([[float(text == "mud" or "soil" in text)] for text in texts])

    listed = [f"{word} {number}" for word in ("mud", "soil") for number in range(30)]
    task = Task(["mud"], [[30]], listed, np.arange(60), [0])
    (found,) = retrieve(task, LikesSoil(), Characters(fit_characters(listed)), silent)
    assert [name.split()[0] for name in found.names] == ["mud"] * 10 + ["soil"] * 10
    assert "mud 0" not in found.names  # a synonym that plays the mention is not its own candidate
    assert found.right.sum() == 1


def test_synonyms_can_stand_in_for_a_corpus(base, tmp_path):
    def train(synonyms):
        sources = [TrainingSource(habitats(tmp_path), synonyms=synonyms)]
        return train_method("biosyn", TrainingRequest(sources, tmp_path / "m", base, 1))

    with pytest.raises(CuratorError, match="nothing to learn from"):
        train(0)
    assert train(99)["mentions"] == 4

import json

import numpy as np
import pytest

from curator_app.errors import CuratorError
from curator_app.linking.method import Settings
from curator_app.linking.methods import create_method
from curator_app.linking.methods.published import concept_space
from curator_app.ontology import open_ontology
from curator_app.training.request import TrainingRequest, TrainingSource
from curator_app.training.trainers import train_method
from tests.evaluation.habitats import (
    answers,
    document,
    habitats,
    write_habitats,
    write_pubtator,
    write_vectors,
)
from tests.training.tiny_bert import curator_without_torch

torch = pytest.importorskip("torch", reason="training needs the train extra")

WORDS = ["mud", "soil", "sea", "water", "goat", "cow", "milk", "brie"]


@pytest.fixture
def vectors(tmp_path):
    return write_vectors(tmp_path / "vectors.txt", dict(zip(WORDS, np.eye(8), strict=True)))


@pytest.fixture
def model(vectors, tmp_path):
    sources = [TrainingSource(habitats(tmp_path), [document("1", ("mud", "H:7"))])]
    train_method(
        "c-norm", TrainingRequest(sources, tmp_path / "model", settings=Settings(vectors=vectors))
    )
    return tmp_path / "model"


def test_it_trains_from_the_command_line_and_predicts_without_torch(curator, tmp_path):
    training = write_pubtator(tmp_path / "train.txt", document("1", ("wet mud", "H:7")))
    options = ("--ontology", write_habitats(tmp_path), "--method", "c-norm")
    code, out, err = curator("train", *options, "--train", training, "--out", tmp_path / "m")
    assert code == 0, err
    assert json.loads(out)["examples"] == 13  # the mention, and every name
    scored = document("2", ("mud", "H:7"), ("the milk of the goat", "H:5"), ("zzz", "H:1"))
    path = write_pubtator(tmp_path / "scored.txt", scored)
    out = curator_without_torch("link", *options, "--model", tmp_path / "m", path)
    assert [json.loads(line)["predicted"] for line in out.splitlines()] == [["H:7"], ["H:5"], []]


def test_one_epoch_learns_every_name_from_vectors_that_nearly_coincide(tmp_path):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bcdfgkmp"), 8)) for _ in range(200)]
    terms = (
        f"[Term]\nid: T:{n}\nname: {word}\n" + (f"is_a: T:{n // 4}\n" if n else "")
        for n, word in enumerate(words)
    )
    (tmp_path / "tree.obo").write_text("format-version: 1.2\n\n" + "\n".join(terms))
    ontology = open_ontology(tmp_path / "tree.obo")
    alike = 1 + 0.03 * random.normal(size=(200, 32))
    settings = Settings(
        vectors=write_vectors(tmp_path / "v.txt", dict(zip(words, alike, strict=True)))
    )
    request = TrainingRequest(
        [TrainingSource(ontology)], tmp_path / "m", epochs=1, settings=settings
    )
    train_method("c-norm", request)
    method = create_method("c-norm", ontology, Settings(tmp_path / "m"))
    assert answers(method, *words) == [(f"T:{n}",) for n in range(200)]


def test_a_concept_is_itself_and_its_ancestors_by_the_shortest_path(tmp_path):
    ontology = habitats(tmp_path)
    axes = ["H:9", "H:3", "H:7", "H:2", "H:1", "H:0", "H:4"]
    cave = concept_space.concept_vectors(ontology, axes).toarray()[ontology.row("H:9")]
    assert cave == pytest.approx([1, 0.65, 0.65, 0.65**2, 0.65**2, 0.65**3, 0])


def test_numpy_computes_what_torch_does(model, tmp_path):
    from curator_app.training.published.c_norm import CNormNetwork

    network = CNormNetwork(8, 10)
    with np.load(model / "c-norm.npz") as saved:
        network.load_state_dict({name: torch.tensor(saved[name]) for name in network.state_dict()})
    words = np.random.default_rng(0).normal(size=(3, 8)).astype(np.float32)
    expected = network(torch.tensor(words[None, [0, 1, 2, 0]]), torch.tensor([[1, 1, 1, 0]]))
    method = create_method("c-norm", habitats(tmp_path), Settings(model))
    assert method.project([words]) == pytest.approx(expected.detach().numpy(), abs=1e-4)


def test_a_model_insists_on_the_vectors_it_was_trained_with(model, vectors, tmp_path):
    moved = vectors.rename(tmp_path / "moved.txt")
    other = write_vectors(tmp_path / "other.txt", {"mud": [1] * 8})
    for wrong in (None, other):
        with pytest.raises(CuratorError, match="Give that same file"):
            create_method("c-norm", habitats(tmp_path), Settings(model, wrong))
    method = create_method("c-norm", habitats(tmp_path).branch("H:1"), Settings(model, moved))
    assert answers(method, "mud", "brie") == [("H:7",), ("H:4",)]


def test_an_unsuitable_ontology_is_refused_with_the_reason(tmp_path, monkeypatch):
    (tmp_path / "flat.txt").write_text("D000001||Gout\nD000002||Mumps\n")
    with pytest.raises(CuratorError, match="needs a hierarchy"):
        create_method("c-norm", open_ontology(tmp_path / "flat.txt"))
    monkeypatch.setattr(concept_space, "MOST_CONCEPTS", 9)
    with pytest.raises(CuratorError, match=r"too large for c-norm.*10 concepts.*--root"):
        train_method(
            "c-norm", TrainingRequest([TrainingSource(habitats(tmp_path))], tmp_path / "m")
        )

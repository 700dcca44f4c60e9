import json

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from transformers import AutoModel  # noqa: E402

from curator_app.errors import Cancelled, CuratorError  # noqa: E402
from curator_app.linking.method import Context, Settings  # noqa: E402
from curator_app.linking.methods import create_method  # noqa: E402
from curator_app.linking.models.encoder import Encoder  # noqa: E402
from curator_app.linking.models.reranker import Reranker, fingerprint  # noqa: E402
from curator_app.locations import shipped_resources  # noqa: E402
from curator_app.training import checkpoint, export  # noqa: E402
from curator_app.training.libraries import load_pretrained  # noqa: E402
from curator_app.training.request import TrainingRequest, TrainingSource  # noqa: E402
from curator_app.training.trainers import train_method  # noqa: E402
from tests.linking.texts import marked, vocabulary  # noqa: E402
from tests.training.tiny_bert import curator_without_torch, write_tiny_bert  # noqa: E402

SAMPLE = shipped_resources() / "sample"
EXAMPLE = marked("[ripe cheese=T:3] and [old cheese=T:3]")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    words = ["cheese", "blue", "goat", "hard", "ripe", "old"]
    return str(write_tiny_bert(tmp_path_factory.mktemp("bert"), words))


@pytest.fixture(scope="module")
def cheeses(tmp_path_factory):
    names = ["blue cheese", "goat cheese", "hard cheese", "air", "soil", "sea", "milk"]
    return vocabulary(tmp_path_factory.mktemp("terms"), *names)


def fine_tune(base, ontology, out, progress=lambda *report: None):
    sources = [TrainingSource(ontology, [EXAMPLE])]
    request = TrainingRequest(sources, out, base, 40, 5e-3, 10, context=Context(progress))
    return train_method("bm25-bert", request)


def test_fine_tuning_changes_the_answer(base, cheeses, tmp_path):
    summary = fine_tune(base, cheeses, tmp_path / "model")
    method = create_method("bm25-bert", cheeses, Settings(model=tmp_path / "model"))
    assert create_method("bm25", cheeses).rank(EXAMPLE)[0].predicted == ("T:1",)
    assert method.rank(EXAMPLE)[0].predicted == ("T:3",)
    assert summary["float_error"] < 1e-4
    reranker = Reranker(tmp_path / "model")
    assert reranker.has_seen(fingerprint(EXAMPLE.text))
    assert not reranker.has_seen(fingerprint("another text"))


def test_a_trained_model_is_a_base_for_the_next(base, cheeses, tmp_path):
    fine_tune(base, cheeses, tmp_path / "first")
    sources, first = [TrainingSource(cheeses, [EXAMPLE])], str(tmp_path / "first" / "torch")
    train_method("bm25-bert", TrainingRequest(sources, tmp_path / "second", first, 40, 1e-9))
    pairs = [("ripe cheese", "hard cheese"), ("ripe cheese", "blue cheese")]
    before, after = (Reranker(tmp_path / name).scores(pairs) for name in ("first", "second"))
    np.testing.assert_allclose(after, before, atol=0.2)


def test_a_stopped_run_goes_on_to_the_same_model(base, cheeses, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    steps = []

    def stop_once(task, done, total):
        if task.startswith("Fine-tuning"):
            steps.append(done)
            if steps == list(range(21)):
                raise Cancelled

    with pytest.raises(Cancelled):
        fine_tune(base, cheeses, tmp_path / "resumed", stop_once)
    assert not (tmp_path / "resumed").exists()
    fine_tune(base, cheeses, tmp_path / "resumed", stop_once)
    fine_tune(base, cheeses, tmp_path / "whole")
    assert steps[19:23] == [19, 20, 20, 21]
    assert Reranker(tmp_path / "resumed").checksum == Reranker(tmp_path / "whole").checksum


def test_it_learns_from_a_project_and_synonyms_and_runs_without_torch(curator, base, tmp_path):
    project, model, terms = tmp_path / "p.curator", tmp_path / "model", SAMPLE / "vocabulary.obo"
    curator("new", project)
    curator("import", project, SAMPLE / "earlier.pubtator", "--as", "validated")
    options = ("train", "--ontology", terms, "--base", base, "--train", project)
    alone = json.loads(curator(*options, "--out", tmp_path / "alone")[1])
    both = json.loads(curator(*options, "--synonyms", 10, "--out", model)[1])
    assert 0 < alone["pairs"] < both["pairs"]
    for method in ("bm25-bert", "combined"):
        link = ("link", "--ontology", terms, "--method", method, "--model", model)
        first = json.loads(curator_without_torch(*link, SAMPLE / "texts.pubtator").splitlines()[0])
        assert "SAMPLE:0108" in [each["id"] for each in first["proposals"]]


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_an_exported_encoder_pools_as_torch_does_and_plugs_in(
    curator, base, cheeses, tmp_path, pooling
):
    assert curator("export-encoder", base, tmp_path / "encoder", "--pooling", pooling)[0] == 0
    model, tokenizer = load_pretrained(AutoModel, base)
    texts = ["old goat cheese from the hills", "air"]
    for text, vector in zip(texts, Encoder(tmp_path / "encoder").embed(texts), strict=True):
        states = model(**tokenizer(text, return_tensors="pt"))[0][0].detach().numpy()
        pooled = states[0] if pooling == "cls" else states.mean(axis=0)
        assert vector @ pooled / np.linalg.norm(pooled) > 0.995
    method = create_method("combined", cheeses, Settings(encoder=tmp_path / "encoder"))
    method.learn([EXAMPLE])
    assert "encoder none" not in method.version
    assert method.rank(marked("[goat cheeses]", "2"))[0].predicted == ("T:2",)


def test_an_export_that_strays_from_torch_is_not_saved(base, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "LARGEST_INT8_ERROR", 1e-6)
    with pytest.raises(CuratorError, match="int8 ONNX export differs"):
        export.export_encoder(*load_pretrained(AutoModel, base), tmp_path / "encoder")
    assert not (tmp_path / "encoder").exists()


def test_a_model_with_huge_activations_keeps_those_layers_in_floats(base, tmp_path, monkeypatch):
    model, tokenizer = load_pretrained(AutoModel, base)
    for layer in model.encoder.layer:
        layer.intermediate.dense.bias.data[0] = 1e4
        layer.output.dense.weight.data.normal_(generator=torch.Generator().manual_seed(0)).mul_(10)
        layer.output.dense.weight.data[:, 0] = 0
    assert export.export_encoder(model, tokenizer, tmp_path / "spared")["int8_error"] < 0.05
    monkeypatch.setattr(export, "GOOD_INT8_ERROR", 1e9)
    with pytest.raises(CuratorError, match="int8 ONNX export differs"):
        export.export_encoder(model, tokenizer, tmp_path / "all-int8")

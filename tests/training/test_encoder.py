import json

import numpy as np
import pytest

from curator_app.errors import InputError
from curator_app.linking.models.static_encoder import FILE, StaticEncoder, shipped_encoder
from tests.linking.texts import vocabulary


def likeness(encoder, one, other):
    return float(np.dot(*encoder.embed([one, other])))


def test_the_shipped_encoder_is_small_and_knows_synonyms():
    encoder = shipped_encoder()
    assert (encoder.folder / FILE).stat().st_size < 30e6
    assert likeness(encoder, "hepatic", "liver") > likeness(encoder, "hepatic", "hepcidin")


def test_a_text_is_the_sum_of_its_words():
    encoder, words = shipped_encoder(), ["renal", "qzxv", "cysts"]
    summed = encoder.word_vectors(words).sum(axis=0)
    (whole,) = encoder.embed([" ".join(words)])
    np.testing.assert_allclose(whole, summed / np.linalg.norm(summed), atol=1e-5)


def test_training_teaches_an_ontologys_synonyms(curator, tmp_path):
    pairs = [("zorbic", "quaffle"), ("mimsy", "tove"), ("brillig", "wabe"), ("frumious", "snark")]
    vocabulary(tmp_path, *map("|".join, pairs))
    code, out, err = curator(
        *("train", "--method", "encoder", "--ontology", tmp_path / "terms.obo", "--synonyms", 160),
        *("--batch-size", 4, "--base", shipped_encoder().folder, "--out", tmp_path / "mine"),
    )
    assert (code, json.loads(out)["steps"]) == (0, 40), err
    mine = StaticEncoder(tmp_path / "mine")
    assert all(likeness(mine, *pair) > likeness(shipped_encoder(), *pair) + 0.1 for pair in pairs)


def test_a_damaged_encoder_is_named(tmp_path):
    (tmp_path / FILE).write_bytes(b"half")
    with pytest.raises(InputError, match="damaged"):
        StaticEncoder(tmp_path)


def test_training_teaches_a_plans_values(curator, tmp_path):
    pairs = [("zorbic", "milk"), ("mimsy", "soil"), ("brillig", "air"), ("frumious", "sea")]
    vocabulary(tmp_path, *(name for _, name in pairs))
    rows = [f"{value}\tT:{number}" for number, (value, _) in enumerate(pairs, 1)]
    (tmp_path / "values.tsv").write_text("\n".join(["value\tanswers", *rows]))
    (tmp_path / "plan.toml").write_text(
        'batch_size = 4\n[[source]]\nontology = "terms.obo"\n'
        'values = ["values.tsv"]\nsynonyms = 160'
    )
    code, _, err = curator(
        *("train", "--method", "encoder", "--plan", tmp_path / "plan.toml"),
        *("--base", shipped_encoder().folder, "--out", tmp_path / "mine"),
    )
    assert code == 0, err
    mine = StaticEncoder(tmp_path / "mine")
    assert all(likeness(mine, *pair) > likeness(shipped_encoder(), *pair) + 0.1 for pair in pairs)

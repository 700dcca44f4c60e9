import gzip
import os
import struct
import subprocess
import sys

import pytest

from curator_app.errors import Cancelled, InputError
from curator_app.linking.method import Settings
from curator_app.linking.methods import create_method
from curator_app.linking.methods.published import names
from tests.evaluation.habitats import (
    answers,
    document,
    habitats,
    write_habitats,
    write_pubtator,
    write_vectors,
)

VECTORS = {
    "Soil": [1, 0, 0, 0],
    "dirt": [0.9, 0.1, 0, 0],
    "water": [0, 1, 0, 0],
    "brine": [0.1, 0, 1, 0],
    "brines": [0.1, 0, 1, 0],
    "ocean": [0.1, 0, 1, 0.1],
}


def sieve(folder, *examples, **settings):
    method = create_method("sieve", habitats(folder), Settings(**settings))
    method.learn(examples)
    return method


def test_the_dictionary_matches_stems_learns_nothing_and_never_guesses(tmp_path):
    method = create_method("dictionary", habitats(tmp_path))
    method.learn([document("1", ("mud", "H:7"))])
    assert answers(method, "Soft-Cheeses", "mud", "old cheese", "?") == [("H:4",), (), (), ()]


def test_without_examples_the_second_sieve_fills_the_list(tmp_path):
    method = create_method("sieve", habitats(tmp_path))
    exact, near, unknown = method.rank(document("1", "Soils", "goat", "zzz"), k=3)
    assert [each.source for each in exact.proposals] == ["exact name", *["word vectors"] * 2]
    assert (exact.predicted, near.predicted, unknown.proposals) == (("H:7",), ("H:5",), ())


def test_an_example_is_a_name_of_its_most_frequent_concept_until_it_is_withdrawn(tmp_path):
    twice = [document(name, ("Cheeses", "H:4", "H:404")) for name in "12"]
    method = sieve(tmp_path, document("0", ("cheese", "H:9")), *twice)
    assert answers(method, "cheese") == [("H:4",)]
    method.remember(document(name, "Cheeses") for name in "12")
    assert answers(method, "cheese") == [("H:9",)]
    method.remember([document("0", "cheese")])
    assert answers(method, "cheese") == [("H:3",)]


def test_the_projection_carries_examples_over_to_similar_words(tmp_path):
    vectors = write_vectors(tmp_path / "vectors.txt", VECTORS)
    assert answers(sieve(tmp_path, vectors=vectors), "ocean") == [("H:7",)]
    examples = document("1", ("brine", "H:8"), ("brines", "H:8"))
    assert answers(sieve(tmp_path, examples, vectors=vectors), "ocean") == [("H:8",)]


def test_vectors_read_alike_as_text_binary_and_gzip(tmp_path):
    text = write_vectors(tmp_path / "text.bin", VECTORS)
    entries = (word.encode() + b" " + struct.pack("<4f", *row) for word, row in VECTORS.items())
    files = {
        "binary.txt": b"\n".join([b"6 4", *entries, b""]),
        "windows.vec": text.read_bytes().replace(b"\n", b"\r\n"),
        "packed.gz": gzip.compress(text.read_bytes()),
    }
    expected = sieve(tmp_path, vectors=text).rank(document("1", "dirt"))
    assert expected[0].predicted == ("H:7",)
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        assert sieve(tmp_path, vectors=tmp_path / name).rank(document("1", "dirt")) == expected


@pytest.mark.parametrize(
    "content", [b"", b"soil 0.1 0.2\n", b"3 2\nsoil 0.1 0.2\n", b"\x89PNG\0", b"1 2\nsoil nan 1\n"]
)
def test_a_file_that_holds_no_vectors_is_named(tmp_path, content):
    (tmp_path / "bad.vec").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.vec.*word2vec"):
        sieve(tmp_path, vectors=tmp_path / "bad.vec")


def test_a_large_ontology_is_searched_through_a_shortlist(tmp_path, monkeypatch):
    monkeypatch.setattr(names, "MOST_NAMES_TO_EMBED", 3)
    method = sieve(tmp_path, document("1", ("mud", "H:7")), document("2", "raw goat milk"))
    (ranking,) = method.rank(document("2", "raw goat milk"))
    assert ranking.predicted == ("H:5",)
    assert {proposal.id for proposal in ranking.proposals} == {"H:5", "H:6", "H:7"}


def test_it_ranks_during_its_first_fit_and_survives_a_cancelled_one(tmp_path):
    method = create_method("sieve", habitats(tmp_path))
    method.remember([document("never seen before", "goat")])
    meanwhile = []

    def impatient(task, done, total):
        meanwhile.append(answers(method, "brie"))
        raise Cancelled

    with pytest.raises(Cancelled):
        method.refit(impatient)
    assert meanwhile == [[("H:4",)]]
    assert answers(method, "goat") == [("H:5",)]


def test_two_fresh_processes_agree(tmp_path):
    texts = write_pubtator(tmp_path / "texts.txt", document("1", "old cheese", "raw milk"))
    command = [sys.executable, "-m", "curator_app", "link", "--method", "sieve", str(texts)]
    command += ["--ontology", str(write_habitats(tmp_path))]
    first, second = (
        subprocess.check_output(
            command,
            env={**os.environ, "PYTHONHASHSEED": seed, "CURATOR_CACHE": str(tmp_path / seed)},
        )
        for seed in "12"
    )
    assert b"word vectors" in first
    assert first == second

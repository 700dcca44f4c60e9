import json

import pytest

from tests.evaluation.habitats import document, write_pubtator


def test_indicators_by_hand(curator, tmp_path):
    training = document(
        "1", ("flu", "D007251"), ("flu", "MESH:D007251"), ("Flu", "D007251"), ("AS", "D000001")
    )
    scored = document(
        "2",
        ("flu", "D007251"),
        ("AS", "D000002"),
        ("both", "D000001", "D000002"),
        ("lag", "-1"),
        "x",
    )
    paths = [write_pubtator(tmp_path / f"{each.id}.txt", each) for each in (training, scored)]
    figures = json.loads(curator("indicators", "--json", "--train", *paths)[1])
    assert figures.pop("protocol")["scored"]["mentions"] == 4
    assert figures == {
        "fsl_mean": 2,
        "fsl_median": 2,
        "fsl_max": 3,
        "fsl_mean_distinct": 1.5,
        "fsl_median_distinct": 1.5,
        "fsl_max_distinct": 2,
        "multi_normalization": 1 / 8,
        "nil": 1 / 8,
        "ambiguity": 2 / 8,
        "redundancy": 1 / 4,
        "zero_shot": 1 / 3,
    }
    assert "33.3%" in curator("indicators", "--train", *paths)[1]
    assert "--train" in curator("indicators", paths[1])[2]


@pytest.mark.parametrize(
    ("arguments", "published"),
    [
        ("--type Habitat --train @bb4/train @bb4/dev", (5.1, 2, 133, 3.1, 2, 34, 8.1, 0, 24.6)),
        (
            "--train @ncbi-disease/NCBItrainset_corpus.txt "
            "--train @ncbi-disease/NCBIdevelopset_corpus.txt @ncbi-disease/NCBItestset_corpus.txt",
            (8.8, 2, 235, 2.9, 1, 61, 2.3, 0, 63.3),
        ),
    ],
)
def test_tables_4_to_6_of_the_paper(curator, corpora, arguments, published):
    listed = [corpora / each[1:] if each[0] == "@" else each for each in arguments.split()]
    figures = json.loads(curator("indicators", "--json", *listed)[1])
    few_shot = [value for name, value in figures.items() if name.startswith("fsl")]
    shares = [100 * figures[name] for name in ("multi_normalization", "nil", "redundancy")]
    assert few_shot + shares == pytest.approx(published, abs=0.15)

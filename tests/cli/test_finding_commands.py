import json

import pytest

from tests.review.tiny import write_vocabulary

CORPUS = """1|t|Wilson disease and gout.
1|a|The common cold is no liver disease.
1\t0\t14\tWilson disease\tDisease\tT:wilson
1\t19\t23\tgout\tDisease\tT:spine
1\t47\t60\tliver disease\tDisease\tT:wilson

"""
BY_NAME = ("--ontology", "tiny.obo", "--method", "sieve", "--find", "--finder", "dictionary")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_vocabulary(tmp_path / "tiny.obo")
    (tmp_path / "corpus.txt").write_text(CORPUS)
    (tmp_path / "note.txt").write_text("Her gout came with liver disease.")


def test_link_ignores_the_marked_mentions(curator):
    _, out, _ = curator("link", "corpus.txt", *BY_NAME)
    lines = list(map(json.loads, out.splitlines()))
    assert [(each["text"], each["type"], each["given"]) for each in lines] == [
        (text, "Entity", []) for text in ("Wilson disease", "common cold", "liver disease")
    ]


def test_train_teaches_both_the_finder_and_the_linker(curator):
    _, out, _ = curator("link", "note.txt", *BY_NAME, "--train", "corpus.txt", "--type", "Disease")
    first = json.loads(out.splitlines()[0])
    assert (first["text"], first["type"], first["predicted"]) == ("gout", "Disease", ["T:spine"])


def test_evaluate_scores_three_levels(curator):
    result = json.loads(curator("evaluate", "corpus.txt", *BY_NAME, "--json")[1])
    levels = ("spans", "spans_with_concepts", "document_concepts")
    counts = [[result[level][n] for n in ("right", "found", "expected")] for level in levels]
    assert counts == [[2, 3, 3], [1, 3, 3], [1, 3, 2]]
    assert result["document_concepts"]["f1"] == pytest.approx(0.4)
    assert "Exact spans" in curator("evaluate", "corpus.txt", *BY_NAME)[1]


def test_evaluate_says_when_it_has_learned_from_the_scored_documents(curator):
    assert "too well" in curator("evaluate", "corpus.txt", *BY_NAME, "--train", "corpus.txt")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("link", "note.txt", "--ontology", "tiny.obo", "--lean", "balanced"), "need --find"),
        (("link", "note.txt", *BY_NAME, "--lean", "much"), "Choose from miss-less"),
        (("evaluate", "note.txt", *BY_NAME), "no marked mention"),
        (("evaluate", "corpus.txt", *BY_NAME, "--ablate"), "goes with none"),
    ],
)
def test_refusals(curator, arguments, message):
    code, _, err = curator(*arguments)
    assert code and message in err


def test_find_lists_the_texts_that_it_added(curator):
    curator("new", "p.curator")
    curator("ontology", "add", "p.curator", "tiny.obo", "--type", "Disease")
    curator("import", "p.curator", "note.txt")
    _, out, _ = curator("find", "p.curator", "--method", "dictionary", "--list")
    assert out.splitlines()[1:] == ["added\t1\tDisease\tliver disease"]

import json

import pytest

NAMES = ("brucellosis", "psoriasis", "insulin-dependent diabetes", "liver cancer")


@pytest.mark.parametrize("finder", ["dictionary", "learning"])
@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "We saw bru\xadcel\xadlosis and pso\u200briasis in them.",
            ["bru\xadcel\xadlosis", "pso\u200briasis"],
        ),
        ("Some had brucel-\r\nlosis, and others had psoriasis.", ["brucel-\r\nlosis", "psoriasis"]),
        ("Most had insulin-\ndependent diabetes by then.", ["insulin-\ndependent diabetes"]),
        ("Finding\tn\nPsoriasis\t4\nBrucellosis\t9", ["Psoriasis", "Brucellosis"]),
    ],
)
def test_a_name_is_found_whole_and_within_its_cell(curator, tmp_path, finder, text, found):
    (names := tmp_path / "names.csv").write_text("\n".join(("name", *NAMES)))
    (paper := tmp_path / "paper.txt").write_bytes(text.encode())
    options = ("--find", "--type", "Disease", "--finder", finder)
    code, out, _ = curator("link", "--ontology", names, *options, paper)
    mentions = [json.loads(line) for line in out.split("\n") if line]
    assert (code, [mention["text"] for mention in mentions]) == (0, found)
    assert all(mention["predicted"][0] in NAMES for mention in mentions)


def test_the_dictionary_joins_no_name_from_two_cells(curator, tmp_path):
    (names := tmp_path / "names.csv").write_text("\n".join(("name", *NAMES)))
    (paper := tmp_path / "paper.txt").write_text("Organ\tFinding\nliver\tcancer\n")
    options = ("--find", "--type", "Disease", "--finder", "dictionary")
    assert curator("link", "--ontology", names, *options, paper)[:2] == (0, "")

import random

import pytest
from rapidfuzz.distance import OSA

from curator_app.ontology import SearchHit
from curator_app.ontology.search.word_index import WordIndex, word_arrays
from curator_app.ontology.strings import StringTable
from curator_app.progress import silent
from tests.ontology.helpers import read

DISEASES = """id\tname\tsynonyms
MESH:D000001\tBreast Neoplasms\tbreast cancer|cancer of the breast
MESH:D000002\tmale breast cancer
MESH:D000003\tSjögren's syndrome
MESH:D000004\tTNF-α deficiency
MESH:D000005\thepatitis A
MESH:D000006\thepatitis B
MESH:D000007\tCAT
MESH:D000008\tcat
MESH:D000009\t+/-
MESH:D000110\tdiabetes mellitus
"""


@pytest.fixture
def diseases(tmp_path):
    return read(tmp_path, DISEASES)[0]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("breast ca", "breast cancer"),
        ("CANCER  breast", "breast cancer"),
        ("brea can ma", "male breast cancer"),
        ("braest cancre", "breast cancer"),
        ("diabtes mel", "diabetes mellitus"),
        ("iabetis mellitus", "diabetes mellitus"),
        ("severe diabetes mellitus", "diabetes mellitus"),
        ("sjogren", "Sjögren's syndrome"),
        ("tnf alpha", "TNF-α deficiency"),
        ("hepatitis b", "hepatitis B"),
        ("hepatitisB", "hepatitis B"),
        ("CAT", "CAT"),
        ("cat", "cat"),
        ("+/-", "+/-"),
        (" MESH:D000003\n", "MESH:D000003"),
        ("d00011", "MESH:D000110"),
    ],
)
def test_the_first_hit(diseases, query, first):
    assert diseases.search(query)[0].matched == first


@pytest.mark.parametrize("query", ["", "  ", "zzzz", ".*", '" OR 1', "\ud800", "x y " * 5000])
def test_queries_that_match_nothing(diseases, query):
    assert diseases.search(query) == []


def test_a_concept_comes_once_with_its_label(diseases):
    assert diseases.search("cancer") == [
        SearchHit("MESH:D000001", "Breast Neoplasms", "breast cancer"),
        SearchHit("MESH:D000002", "male breast cancer", "male breast cancer"),
    ]


def test_an_exact_name_beats_any_number_of_near_ones(tmp_path):
    near = "".join(f"{n},cheese {n},a|b|c|d|e|f|g|h\n" for n in range(300))
    ontology, _ = read(tmp_path, f"id,name,synonyms\n{near}last,cheese,\n")
    assert ontology.search("Cheese", limit=1)[0].id == "last"
    assert len({hit.id for hit in ontology.search("chees", limit=500)}) == 301


def test_an_old_id_finds_its_successor(foods):
    assert foods.search("F:20")[0] == SearchHit("F:2", "cheese", "F:20")
    assert foods.search("F:5")[0].id == "F:2"


def test_taxa_by_rank(taxa):
    assert [hit.rank for hit in taxa.search("bacteria")[:2]] == ["superkingdom", "genus"]
    assert [hit.id for hit in taxa.search("esch", ranks=["strain"])] == ["NCBITaxon:83333"]
    assert taxa.search("E. coli")[0].label == "Escherichia coli"


def test_the_sieve_for_typos_loses_no_word():
    chance = random.Random(0)
    words = sorted({"".join(chance.choices("abcé", k=chance.randint(3, 9))) for _ in range(1500)})
    index = WordIndex(word_arrays(StringTable.from_strings(words), silent))
    words = list(index.words)
    for typed in chance.sample([word for word in words if len(word) > 3], 15):
        for edits in (1, 2):
            expected = [
                word
                for word in words
                if any(OSA.distance(typed, word[:end]) <= edits for end in range(len(word) + 1))
            ]
            assert index.words.take(index.near(typed, edits)[0]) == expected

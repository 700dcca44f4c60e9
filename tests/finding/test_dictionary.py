import pytest

from curator_app.corpus import Document, Mention
from curator_app.finding.finder import SEVERAL_PAPERS, FinderSettings, ScoredSpan
from curator_app.finding.finders import create_finder
from curator_app.ontology import open_ontology
from tests.finding.helpers import decided, texts_found
from tests.ontology.helpers import TAXA, dump_files, read, write_dump

DICTIONARY = FinderSettings("dictionary")
DISEASES = """id,name,synonyms
1,breast cancer,
2,cancer,tumor
3,Wilson disease,
4,Angelman syndrome,AS
5,cat eye syndrome,CES
6,von Hippel-Lindau disease,VHL
"""


@pytest.fixture
def diseases(tmp_path):
    return read(tmp_path, DISEASES)[0]


def found(ontology, text, known=(), refused=(), ranks=()):
    finder = create_finder(ontology, "Thing", DICTIONARY, ranks)
    finder.learn([decided(known, refused)] * SEVERAL_PAPERS)
    return texts_found(finder, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("😀 Breast cancers and two tumours.", ["Breast cancers", "tumours"]),
        ("Wilson's disease, or Wilson\ndisease", ["Wilson's disease", "Wilson\ndisease"]),
        ("It was in the breast. Cancer is not precancer.", ["Cancer"]),
        ("In the breast\n\ncancer", ["cancer"]),
        ("CES, as ces is not", ["CES"]),
        ("Wilson disease (WD) is rare. WD runs", ["Wilson disease", "WD", "WD"]),
        ("The cost of each step (CES) grows. CES falls.", []),
        ("The von Hippel-Lindau (VHL) locus", ["VHL"]),
        ("", []),
    ],
)
def test_names_in_text(diseases, text, expected):
    assert found(diseases, text) == expected


def test_decisions_add_and_remove_texts(diseases):
    text = "Copper overloads, a tumor, a cancer, and AS as before."
    known, refused = ["copper overload", "AS", "cancer", "cancer"], ["Tumors", "cancer"]
    assert found(diseases, text, known, refused) == ["Copper overloads", "cancer", "AS"]


def test_marked_mentions_are_left_alone(diseases):
    document = Document(
        "d", "breast cancer, and tumor", (Mention(((7, 13),), "cancer", "Disease"),)
    )
    finder = create_finder(diseases, "Disease", DICTIONARY)
    assert list(finder.find([document])) == [[ScoredSpan((19, 24), None)]]


def test_taxa(tmp_path):
    taxa = [*TAXA, (7, 1, "genus", "Data"), (8, 1, "species", "Pekania pennanti")]
    names = [(10090, "mouse", "common name"), (8, "fisher", "common name")]
    taxonomy = open_ontology(write_dump(tmp_path, dump_files(taxa, names)))
    text = "Data on E. coli and Mus, by Fisher's test. The data name a fisher and a mouse's root."
    assert found(taxonomy, text) == ["E. coli", "Mus", "fisher", "mouse"]
    assert found(taxonomy, text, [], ["E. coli"], ranks=["species"]) == ["fisher", "mouse"]

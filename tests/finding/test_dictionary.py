import pytest

from curator_app.corpus import Document, Mention
from curator_app.finding.dictionary import MentionFinder
from curator_app.ontology import open_ontology
from tests.ontology.helpers import TAXA, dump_files, read, write_dump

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


def found(ontology, text, *decisions, **options):
    mentions = MentionFinder(ontology, "Thing", *decisions, **options).find(Document("d", text))
    assert all(text[each.start : each.end] == each.text for each in mentions)
    return [each.text for each in mentions]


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


def test_marked_mentions_of_the_type_are_left_alone(diseases):
    marked = (Mention(((7, 13),), "cancer", "Disease"), Mention(((19, 24),), "tumor", "Tissue"))
    document = Document("d", "breast cancer, and tumor", marked)
    assert MentionFinder(diseases, "Disease").find(document) == [
        Mention(((19, 24),), "tumor", "Disease")
    ]


def test_taxa(tmp_path):
    taxa = [*TAXA, (7, 1, "genus", "Data"), (8, 1, "species", "Pekania pennanti")]
    names = [(10090, "mouse", "common name"), (8, "fisher", "common name")]
    taxonomy = open_ontology(write_dump(tmp_path, dump_files(taxa, names)))
    text = "Data on E. coli and Mus, by Fisher's test. The data name a fisher and a mouse's root."
    assert found(taxonomy, text) == ["E. coli", "Mus", "fisher", "mouse"]
    assert found(taxonomy, text, [], ["E. coli"], ranks=["species"]) == ["fisher", "mouse"]

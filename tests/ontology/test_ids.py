import pytest

from curator_app.ontology import Fate
from tests.ontology.helpers import read

MEDIC = """D003110||Colonic Neoplasms|Colon Cancer
C000001|215600||Claims it too
215600|C566123||Cirrhosis, Familial
D010190|260350||Pancreatic Neoplasms
260350||Pancreatic Carcinoma
"""


@pytest.mark.parametrize(
    "spelling",
    [
        "562",
        " 562 ",
        "469598",
        "Taxonomy:562",
        "NCBI_Taxonomy:562",
        "species:ncbi:562",
        "ncbitaxon:562",
        "NCBITaxon_562",
        "NCBI:txid562",
        "taxid 562",
        "http://purl.obolibrary.org/obo/NCBITaxon_562",
        "https://identifiers.org/taxonomy:562",
        "https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?mode=Info&id=562",
    ],
)
def test_spellings_of_a_taxon(taxa, spelling):
    assert taxa.resolve(spelling) == "NCBITaxon:562"


@pytest.mark.parametrize(
    ("spelling", "primary"),
    [
        ("D003110", "MESH:D003110"),
        ("MeSH:d003110", "MESH:D003110"),
        ("http://id.nlm.nih.gov/mesh/D003110", "MESH:D003110"),
        ("215600", "MESH:C566123"),
        ("MIM:215600", "MESH:C566123"),
        ("OMIM:260350", "OMIM:260350"),
        ("D999999", "MESH:D999999"),
        ("999999", "OMIM:999999"),
    ],
)
def test_spellings_of_a_disease(tmp_path, spelling, primary):
    assert read(tmp_path, MEDIC)[0].curie(spelling) == primary


def test_an_id_that_several_concepts_claim_names_them_all(tmp_path):
    medic, _ = read(tmp_path, MEDIC)
    assert medic.fate("215600") == Fate("merged", ("MESH:C566123", "MESH:C000001"))


def test_an_unknown_id_gets_its_usual_spelling(taxa, foods):
    assert taxa.curie("4932") == "NCBITaxon:4932"
    assert foods.curie("http://purl.obolibrary.org/obo/GO_0008150") == "GO:0008150"
    assert foods.curie("4932") == "4932"


def test_a_users_ids_stay_as_typed(tmp_path):
    ontology, _ = read(tmp_path, "id,name\n007,a\nD003110,b\ntaxon 5,c\nab,d\nAB,e\n")
    for typed in ("007", "D003110", "taxon 5", "ab", "AB"):
        assert ontology.resolve(typed) == typed
    assert (ontology.resolve("7"), ontology.curie("D000001")) == (None, "D000001")


def test_a_bare_number_that_fits_two_prefixes_names_neither(tmp_path):
    ontology, _ = read(tmp_path, "id,name\nA:1,a\nB:1,b\nB:2,c\n")
    assert (ontology.resolve("1"), ontology.resolve("2")) == (None, "B:2")


@pytest.mark.parametrize("primary", ["CVCL_A030", "CVCL:A030"])
@pytest.mark.parametrize(
    "spelling",
    [
        "CVCL:A030",
        "CVCL_A030",
        "cvcl:a030",
        "RRID:CVCL_A030",
        "cellosaurus:CVCL_A030",
        "https://www.cellosaurus.org/CVCL_A030",
    ],
)
def test_a_colon_and_an_underscore_find_each_other(tmp_path, primary, spelling):
    ontology, _ = read(tmp_path, f"id,name\n{primary},a cell line\n")
    assert ontology.resolve(spelling) == primary
    assert [hit.id for hit in ontology.search("CVCL:A0")] == [primary]


@pytest.mark.parametrize(
    ("header", "found"),
    [
        ("id", {"NCBIGene:30", "GeneID:30"}),
        ("HGNC ID", {"HGNC:30"}),
        ("tax id", {"NCBITaxon:30", "Taxonomy:30"}),
    ],
)
def test_bare_numbers_take_only_the_prefix_that_they_can_have(tmp_path, header, found):
    ontology, _ = read(tmp_path, f"{header},name\n30,ACAA1\n31,ACACA\n")
    given = {"NCBIGene:30", "GeneID:30", "HGNC:30", "DOID:30", "NCBITaxon:30", "Taxonomy:30"}
    assert {each for each in given if ontology.resolve(each) == "30"} == found


def test_a_gene_is_never_a_taxon(tmp_path, taxa):
    ranked, _ = read(tmp_path, "id,name,rank\n562,Escherichia coli,species\n")
    assert ranked.resolve("NCBITaxon:562") == "562"
    assert ranked.resolve("NCBIGene:562") is taxa.resolve("NCBIGene:562") is None

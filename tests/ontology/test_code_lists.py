"""Published ontologies and code lists as they are today, through `curator link`."""

import json

import pytest

from curator_app.ontology import open_ontology
from tests.ontology.helpers import dump_files, write, write_dump

EFO = "http://www.ebi.ac.uk/efo/EFO_0000002"


@pytest.fixture
def proposed(curator, tmp_path):
    def run(ontology, value, *options):
        values = write(tmp_path, f"sample,value\n1,{value}\n", "values.csv")
        code, out, err = curator(
            "link", "--ontology", ontology, "--column", "value", values, *options
        )
        assert code == 0, err
        return [proposal["id"] for proposal in json.loads(out)["proposals"]]

    return run


@pytest.mark.parametrize(
    ("column", "retired", "in_use"),
    [
        ("invalid_reason", "U", ""),
        ("INVALID_REASON", "D", "NULL"),
        ("Status", "Retired", "Active"),
        ("STATUS", "DEPRECATED", "TRIAL"),
        ("active", "0", "1"),
        ("Is active", "No", "Yes"),
        ("Retired", "x", ""),
        ("valid_end_date", "20190131", "20991231"),
        ("Valid to", "43496", "73050"),
        ("active", "0.0", "1.0"),
        ("Valid to", "31/01/2019", ""),
        ("valid_end_date,invalid_reason", "20991231,D", "20190131,"),
    ],
)
def test_a_retired_code_is_never_proposed(tmp_path, proposed, column, retired, in_use):
    rows = f"id,name,{column}\n1,sprained ankle,{retired}\n2,ankle sprain,{in_use}\n"
    codes = write(tmp_path, rows, "codes.csv")
    assert proposed(codes, "sprained ankle", "--method", "bm25") == ["2"]
    assert open_ontology(codes).fate("1").status == "obsolete"


def test_a_code_that_only_lost_a_name_stays(tmp_path):
    rows = "id,name,active,replaced by\n1,dropsy,0,\n1,oedema,1,\n2,swelling,0,1\n"
    codes = open_ontology(write(tmp_path, rows, "codes.csv"))
    assert (codes.exact_names("1"), codes.fate("2").successors) == (["oedema"], ("1",))


@pytest.mark.parametrize(
    "content",
    [
        "format-version: 1.2\nidspace: efo http://www.ebi.ac.uk/efo/\n\n"
        "[Term]\nid: efo:EFO_0000002\nname: ankle width\n",
        f"<{EFO}> a <http://www.w3.org/2002/07/owl#Class> .\n",
        json.dumps({"graphs": [{"nodes": [{"id": EFO, "lbl": "ankle width", "type": "CLASS"}]}]}),
        f"id,name\n{EFO},ankle width\n",
    ],
    ids=["obo", "owl", "json", "sheet"],
)
def test_efos_ids_are_curies_and_every_spelling_resolves(tmp_path, content):
    efo = open_ontology(write(tmp_path, content))
    spellings = ("EFO:0000002", "EFO_0000002", "efo:0000002", "efo:EFO_0000002", EFO)
    assert {efo.resolve(spelling) for spelling in spellings} == {"EFO:0000002"}


@pytest.mark.parametrize(("value", "virus"), [("Zika virus", 32), ("HIV-1", 42)])
def test_a_virus_leads_to_its_species_only_where_species_are_asked_for(
    tmp_path, proposed, value, virus
):
    taxa = [
        (1, 1, "no rank", "root"),
        (31, 1, "species", "Orthoflavivirus zikaense"),
        (32, 31, "no rank", "Zika virus"),
        (35, 1, "species", "Zika-like fly virus"),
        (41, 1, "species", "Lentivirus humimdef1"),
        (42, 41, "no rank", "Human immunodeficiency virus 1"),
        (562, 1, "species", "Escherichia coli"),
        (563, 562, "no rank", "Escherichia coli K-12"),
    ]
    dump = write_dump(tmp_path, dump_files(taxa, [(42, "HIV-1", "acronym")]))
    assert proposed(dump, value, "--rank", "species")[0] == f"NCBITaxon:{virus - 1}"
    assert proposed(dump, value)[0] == f"NCBITaxon:{virus}"
    assert open_ontology(dump).concept("562").synonyms == ()

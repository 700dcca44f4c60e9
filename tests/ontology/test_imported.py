import gzip
import json

import pytest

from curator_app.errors import CuratorError
from curator_app.notices import Notices
from curator_app.ontology import open_ontology
from tests.ontology.helpers import write

PURL = "http://purl.obolibrary.org/obo/"
TERMS = [
    ("BFO:1", "entity", ""),
    ("CHEBI:1", "water", "BFO:1"),
    ("HAB:1", "habitat", "BFO:1"),
    ("PO:1", "leaf", "HAB:1"),
    ("HAB:2", "leaf litter", "PO:1"),
    ("HAB:3", "water", "HAB:1"),
    ("NCBITaxon:9606", "Homo sapiens", "BFO:1"),
]


def address(id):
    return PURL + id.replace(":", "_")


def obo(header="ontology: hab/hab-basic\n", terms=TERMS):
    stanzas = (f"[Term]\nid: {i}\nname: {n}\n" + f"is_a: {p}\n" * bool(p) for i, n, p in terms)
    return header + "".join(stanzas)


def turtle():
    lines = [
        "@prefix owl: <http://www.w3.org/2002/07/owl#> .",
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        f'<{PURL}hab.owl> a owl:Ontology; rdfs:label "The Habitat Ontology" .',
    ]
    for id, name, parent in TERMS:
        above = f"; rdfs:subClassOf <{address(parent)}>" * bool(parent)
        lines.append(f'<{address(id)}> a owl:Class; rdfs:label "{name}"{above} .')
    return "\n".join(lines)


def graphs():
    nodes = [{"id": address(id), "lbl": name, "type": "CLASS"} for id, name, _ in TERMS]
    edges = [{"sub": address(i), "pred": "is_a", "obj": address(p)} for i, _, p in TERMS if p]
    return json.dumps({"graphs": [{"id": f"{PURL}hab.json", "nodes": nodes, "edges": edges}]})


@pytest.mark.parametrize(
    "content",
    [obo(), obo() + "stray\n", obo("default-namespace: HAB\n"), turtle(), graphs()],
    ids=["obo", "untidy obo", "namespace", "owl", "graphs"],
)
def test_own_terms_are_kept_under_their_nearest_own_ancestor(tmp_path, content):
    path = write(tmp_path, content)
    whole, own = open_ontology(path), open_ontology(path, own_terms=True)
    assert (whole.imported_count, whole.own_terms, own.own_terms) == (4, False, True)
    assert list(own.ids) == ["HAB:1", "HAB:2", "HAB:3"]
    assert (own.roots(), own.parents("HAB:2")) == (["HAB:1"], ["HAB:1"])
    assert [hit.id for hit in whole.search("water")] == ["HAB:3", "CHEBI:1"]
    assert [hit.id for hit in whole.search("lea")] == ["HAB:2", "PO:1"]


def test_addresses_outside_the_foundry(tmp_path):
    text = turtle().replace(f"{PURL}hab.owl", "http://example.org/hab/hab.owl")
    text = text.replace(f"{PURL}HAB_", "http://example.org/hab/HAB_")
    own = open_ontology(write(tmp_path, text), own_terms=True)
    assert (len(own), own.label("HAB:2")) == (3, "leaf litter")


def test_the_root_may_be_an_imported_term(tmp_path):
    path = write(tmp_path, obo())
    part = open_ontology(path, "PO:1", own_terms=True)
    assert (list(part.ids), part.root) == (["HAB:2"], "PO:1")
    with pytest.raises(CuratorError, match="under CHEBI:1 are imported"):
        open_ontology(path, "CHEBI:1", own_terms=True)


def test_a_sheet_beside_it_is_its_own_and_an_import_module_is_not(tmp_path):
    write(tmp_path, obo(), "hab.obo")
    write(tmp_path, obo("ontology: hab/imports/go_import\n", [("GO:1", "cell", "")]), "go.obo")
    write(tmp_path, "id,name,parent\nLAB:1,our pond,HAB:1\n", "ours.csv")
    own = open_ontology(tmp_path, own_terms=True)
    assert list(own.ids) == ["HAB:1", "HAB:2", "HAB:3", "LAB:1"]


def test_a_file_that_does_not_say_keeps_all_and_says_so(tmp_path):
    notices = Notices()
    own = open_ontology(write(tmp_path, obo("")), own_terms=True, notices=notices)
    assert len(own) == len(TERMS)
    assert "all are kept" in notices.items[0].message


@pytest.mark.parametrize("header", ["ontology: hab\n", ""])
def test_one_taxon_makes_no_taxonomy(tmp_path, header):
    path = write(tmp_path, obo(header) + "property_value: has_rank NCBITaxon:species\n")
    assert not open_ontology(path).is_taxonomy
    assert open_ontology(path, "NCBITaxon:9606").is_taxonomy


def test_many_imported_taxa_make_no_taxonomy(tmp_path):
    taxa = [(f"NCBITaxon:{number}", f"taxon {number}", "") for number in range(20)]
    assert not open_ontology(write(tmp_path, obo(terms=TERMS + taxa))).is_taxonomy


def test_envo_with_an_imported_species_is_no_taxonomy(tmp_path, corpora):
    text = gzip.decompress((corpora / "vocabularies" / "envo.obo.gz").read_bytes())
    text += b"[Term]\nid: NCBITaxon:9606\nname: man\nproperty_value: has_rank NCBITaxon:species\n"
    envo = open_ontology(write(tmp_path, text))
    assert not envo.is_taxonomy
    assert {id.partition(":")[0] for id in envo.without_imports().ids} == {"ENVO"}


@pytest.fixture
def places(tmp_path):
    corpus = (
        "1|t|water on a leaf\n1|a|\n1\t0\t5\twater\tPlace\tHAB:3\n1\t11\t15\tleaf\tPlace\tPO:1\n"
    )
    (tmp_path / "places.pubtator").write_text(corpus)
    return write(tmp_path, obo()), tmp_path / "places.pubtator"


def proposed(lines):
    return [[each["id"] for each in json.loads(line)["proposals"]] for line in lines.splitlines()]


@pytest.mark.parametrize("method", ["combined", "sieve", "bm25"])
def test_an_own_term_is_proposed_before_an_imported_namesake(curator, places, method):
    ontology, corpus = places
    _, out, _ = curator("link", "--method", method, "--ontology", ontology, corpus)
    assert [ids[0] for ids in proposed(out)] == ["HAB:3", "PO:1"]


def test_a_project_remembers_to_keep_only_own_terms(curator, places, tmp_path):
    (ontology, corpus), project, out = places, tmp_path / "p.curator", tmp_path / "out.jsonl"
    curator("new", project)
    assert "(3 concepts)" in curator("ontology", "add", project, ontology, "--own-terms")[1]
    curator("import", project, corpus)
    curator("propose", project, "--method", "bm25")
    curator("export", project, out, "--format", "jsonl", "--all")
    assert proposed(out.read_text()) == [["HAB:3"], ["HAB:2"]]


def test_evaluating_on_own_terms_cannot_answer_with_an_imported_one(curator, places):
    ontology, corpus = places
    command = ("evaluate", "--method", "bm25", "--json", "--ontology", ontology, corpus)
    whole, own = (json.loads(curator(*command, *flag)[1]) for flag in ([], ["--own-terms"]))
    assert (whole["accuracy"], own["accuracy"]) == (1, 0.5)

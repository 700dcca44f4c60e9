import gzip
import json
import shutil

import pytest
import rdflib

from curator_app.errors import InputError
from curator_app.notices import Notices
from curator_app.ontology import Concept, Fate, NameKind, open_ontology
from tests.ontology import samples
from tests.ontology.helpers import FOODS, concepts, dump_files, read, write, write_dump


def converted(text, source, target):
    return rdflib.Graph().parse(data=text, format=source).serialize(format=target)


def unordered(ontology):
    return {
        key: (concept.label, set(concept.synonyms), concept.definition, set(concept.parents))
        for key, concept in concepts(ontology).items()
    }


SAME_AS_FOODS = {
    "OWL in RDF/XML": samples.RDF_XML,
    "OWL in Turtle": converted(samples.RDF_XML, "xml", "turtle"),
    "OWL in N-Triples": converted(samples.RDF_XML, "xml", "nt"),
    "OWL/XML": samples.OWL_XML,
    "SKOS in Turtle": samples.SKOS_TURTLE,
    "SKOS in RDF/XML": converted(samples.SKOS_TURTLE, "turtle", "xml"),
    "OBO Graphs": samples.OBO_GRAPHS,
    "sheet": samples.SHEET,
}
SAVINGS = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "Notepad": lambda text: ("\n" + text).replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", SAME_AS_FOODS)
def test_every_format_gives_the_same_ontology(tmp_path, foods, format, saving):
    ontology, warnings = read(tmp_path, SAVINGS[saving](SAME_AS_FOODS[format]), "foods.txt")
    assert unordered(ontology) == unordered(foods)
    assert ontology.fate("F:5") == Fate("obsolete", ("F:2",))
    assert (ontology.name, ontology.resolve("F:20"), warnings) == ("foods", "F:2", [])
    assert format == "sheet" or ontology.version == "2024-01-31"


def test_a_home_made_owl_file(tmp_path):
    ontology, warnings = read(
        tmp_path,
        "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix ex: <http://example.org/x#> .\n"
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
        "<http://example.org/x> a owl:Ontology ; owl:imports <upper.owl> .\n"
        "ex:BlueCheese a owl:Class ; rdfs:subClassOf ex:Imported . <#Brie> a owl:Class .\n",
    )
    assert [(each.id, each.label) for each in concepts(ontology).values()] == [
        ("http://example.org/x#BlueCheese", "Blue Cheese"),
        ("#Brie", "Brie"),
    ]
    assert ontology.resolve("ex:BlueCheese") == "http://example.org/x#BlueCheese"
    assert "upper.owl is not followed" in warnings[0][1]
    assert "x#Imported, which is not in the file" in warnings[1][1]


@pytest.mark.parametrize("text", [samples.RDF_XML, samples.OWL_XML])
@pytest.mark.parametrize("kind", ["bomb", "external"])
def test_dangerous_entities_are_refused(tmp_path, text, kind):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    entities = {
        "bomb": f'<!ENTITY e0 "ha">{laughs}',
        "external": f'<!ENTITY e9 SYSTEM "{write(tmp_path, "private", "other").as_uri()}">',
    }
    body = text[text.find("]>") + 2 :] if "]>" in text else text
    hostile = f'<!DOCTYPE x [<!ENTITY obo "x">{entities[kind]}]>{body.replace("curd", "&e9;")}'
    with pytest.raises(InputError, match="line 1: declares an XML entity"):
        read(tmp_path, hostile)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.7\n\xe2\xe3 stream", "is a PDF"),
        ("<!DOCTYPE html>\n<html></html>", "is a web page"),
        ("", "is empty"),
        ("Prefix(:=<http://example.org/>)\nOntology(<http://example.org/>)", "functional syntax"),
        ("Prefix: : <http://example.org/>\nOntology: <http://example.org/>", "Manchester"),
        ('{"@context": {}, "@graph": []}', "JSON-LD"),
        ("1|t|A title.\n1|a|An abstract.\n", "no ontology format"),
        ("007,Comté\n008,Brie\n", 'headers "id" and "name"'),
        ("id,wording,parent\n1,Brie,\n", 'none headed "name"'),
        ("format-version: 1.2\n", "no live concept"),
        (samples.RDF_XML[:-200], "line 29: is not valid RDF/XML"),
        (samples.OWL_XML[:-20], r"line \d+: is not well-formed"),
        (samples.SKOS_TURTLE.replace(":F_4 ", "nope:F_4 "), "line 11: is not valid Turtle"),
        (samples.SKOS_TURTLE[:-8], "line 12: is not valid Turtle"),
        (samples.OBO_GRAPHS[:-50], r"line \d+: is not valid JSON"),
        pytest.param('{"graphs":' + "[" * 100_000, "nesting", id="deep JSON"),
        pytest.param(samples.SKOS_TURTLE + ":a :b " + "(" * 9000, "too deeply", id="deep Turtle"),
    ],
)
def test_a_wrong_or_broken_file_is_named_with_its_fault(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"wrong\.obo.*{message}"):
        read(tmp_path, content, "wrong.obo")


@pytest.mark.parametrize("text", [samples.CTD_TSV, samples.CTD_CSV])
def test_ctd(tmp_path, text):
    medic, warnings = read(tmp_path, text)
    assert (medic.name, medic.version, warnings) == ("MEDIC", "6 Jun 2017", [])
    assert medic.concept("DOID:14250") == Concept(
        "MESH:D004314", "Trisomy #21, Part", ("T21", "+21"), '"Down\'s", in part', ("MESH:C",)
    )


def test_flat_medic(tmp_path):
    medic, warnings = read(tmp_path, samples.MEDIC_FLAT + "\na stray line\n")
    assert list(medic.ids) == ["MESH:C", "MESH:D004314", "OMIM:260350"]
    assert medic.concept("190685") == Concept("MESH:D004314", "Down Syndrome", ("Trisomy 21",))
    assert (medic.has_hierarchy, [line for line, _ in warnings]) == (False, [5])


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_taxdump(tmp_path, packing):
    path = write_dump(tmp_path)
    if packing:
        path = shutil.make_archive(tmp_path / "packed", packing, tmp_path, path.name)
    taxa = open_ontology(path)
    assert taxa.concept("562") == Concept(
        "NCBITaxon:562", "Escherichia coli", ("Bacterium coli",), "", ("NCBITaxon:561",), "species"
    )
    assert [taxa.label(each) for each in taxa.lineage("10090")] == ["root", "Mus", "Mus musculus"]
    assert taxa.name_kinds[list(taxa.names).index("mouse")] == NameKind.COMMON


def test_merged_ids_are_followed_to_the_end_but_never_from_a_live_taxon(tmp_path):
    files = dump_files(merged=[(7, 8), (8, 562), (561, 562), (9, 9)])
    taxa = open_ontology(write_dump(tmp_path, files))
    assert [taxa.resolve(old) for old in ("7", "561", "9")] == [
        "NCBITaxon:562",
        "NCBITaxon:561",
        None,
    ]


def test_faults_in_a_dump_name_their_file_and_line(tmp_path):
    files = dump_files(taxa=[(1, 1, "no rank", "root"), (562, 561, "species", "E. coli")])
    notices = Notices()
    assert len(open_ontology(write_dump(tmp_path, files), notices=notices)) == 2
    assert [(each.file[-9:], each.line) for each in notices.items] == [
        ("names.dmp", 4),
        ("nodes.dmp", 2),
    ]
    with pytest.raises(InputError, match=r"also needs nodes\.dmp"):
        open_ontology(tmp_path / "taxdump" / "names.dmp")
    with pytest.raises(InputError, match=r"names\.dmp: names no taxon"):
        open_ontology(write_dump(tmp_path, files | {"names.dmp": ""}))


def test_a_folder_of_files_is_one_ontology(tmp_path):
    write(tmp_path, "id,name,parent\nmine-1,Brie,F:2\nmine-2,Tofu,F:404\n", "extra.csv")
    write(tmp_path, FOODS, "foods.obo")
    write(tmp_path, "Read me first.", "README")
    notices = Notices()
    ontology = open_ontology(tmp_path, notices=notices)
    assert ontology.lineage("mine-1") == ["F:1", "F:2", "mine-1"]
    assert [each.file for each in notices.items] == [
        str(tmp_path / "README"),
        str(tmp_path / "extra.csv"),
    ]


@pytest.mark.parametrize(
    ("path", "root", "size"),
    [
        ("medic/medic_06Jul2012.txt", None, 11_915),
        ("medic/CTD_diseases.tsv.gz", None, 11_865),
        ("ontobiotope/OntoBiotope_BioNLP-OST-2019.obo", "OBT:000000", 3_602),
        ("taxonomy/sample-2022", None, 3_793),
    ],
)
def test_real_ontologies_are_read_whole(corpora, path, root, size):
    notices = Notices()
    assert len(open_ontology(corpora / path, root, notices=notices)) == size
    assert notices.items == []


@pytest.mark.parametrize("gap", ["\t", "\n"])
def test_ctd_saved_by_a_spreadsheet_with_a_separator_in_a_cell(tmp_path, gap):
    saved = samples.CTD_TSV.replace('"Down\'s", in part', f'"In{gap}""part"""')
    ontology, warnings = read(tmp_path, saved)
    concept = ontology.concept("MESH:D004314")
    assert (concept.definition, concept.parents, warnings) == (f'In{gap}"part"', ("MESH:C",), [])


def test_ctd_that_stops_within_a_row_gets_a_warning(tmp_path):
    _, ((line, message),) = read(tmp_path, samples.CTD_TSV + "Gout\tMESH:D00")
    assert line == 7
    assert "cut short" in message


@pytest.mark.parametrize(
    "slip",
    [
        '<owl:Class rdf:ID="007"><rdfs:label>cheese</rdfs:label></owl:Class>',
        '<owl:Class rdf:about="#007"><rdfs:label xml:lang="en_GB">cheese</rdfs:label></owl:Class>',
        '<owl:Class rdf:about="#007"><rdfs:label><i>chee</i><b>se</b></rdfs:label></owl:Class>',
    ],
)
def test_one_slip_does_not_refuse_a_whole_owl_file(tmp_path, slip):
    prefixes = f'xmlns:rdf="{rdflib.RDF}" xmlns:rdfs="{rdflib.RDFS}" xmlns:owl="{rdflib.OWL}"'
    ontology, warnings = read(tmp_path, f"<rdf:RDF {prefixes}>\n{slip}</rdf:RDF>")
    assert (ontology.label("#007"), [line for line, _ in warnings]) == ("cheese", [2])


def test_untyped_nodes_that_only_annotate_are_no_concepts(tmp_path):
    meta = {"synonyms": [{"val": "curd", "synonymType": "X:brand"}], "subsets": ["X:slim"]}
    others = ["X:brand", "X:slim", "http://purl.obolibrary.org/obo/t#unused"]
    nodes = [{"id": "T:1", "lbl": "cheese", "meta": meta}, *({"id": i, "lbl": i} for i in others)]
    assert list(read(tmp_path, json.dumps({"nodes": nodes}))[0].ids) == ["T:1"]

import json
from dataclasses import replace

import pytest

from curator_app.corpus import EXPORT_FORMATS, Curation, read_documents
from tests.corpus.support import document, export, found, load, mention
from tests.corpus.test_bioc import annotation, collection, piece


def relinked(read, *concepts):
    """Each mention gets one concept; None leaves the mention out."""
    pairs = zip(read.mentions, concepts, strict=True)
    return replace(read, mentions=tuple(replace(m, concepts=(id,)) for m, id in pairs if id))


@pytest.mark.parametrize(
    ("infons", "concepts"),
    [
        ({"NCBI Gene": "30;31"}, ("NCBIGene:30", "NCBIGene:31")),
        ({"NCBI Gene": "30(Tax:9606)"}, ("NCBIGene:30",)),
        ({"NCBI Gene": "30", "NCBI Taxonomy": "9606", "type": "Gene"}, ("NCBIGene:30",)),
        ({"identifier": "30", "database": "ncbi_gene"}, ("NCBIGene:30",)),
        ({"NCBI Taxonomy": "*21"}, ("NCBITaxon:21",)),
        ({"identifier": "*21,*22"}, ("21", "22")),
        ({"OMIM": "104300"}, ("OMIM:104300",)),
        ({"identifier": "CVCL_0112;NCBITaxID:9606"}, ("CVCL_0112",)),
        ({"identifier": "CVCL:J260;NCBITaxID:10090"}, ("CVCL:J260",)),
    ],
)
def test_an_id_means_what_its_file_says_and_is_written_back_as_it_came(tmp_path, infons, concepts):
    markup = collection(piece(0, "Abc1", annotation(0, 0, "Abc1", **infons)))
    documents, _ = load(tmp_path, {"in.xml": markup})
    assert found(documents) == [("Abc1", concepts)]
    export(documents, tmp_path / "out", "bioc-json")
    (passage,) = json.loads((tmp_path / "out").read_text())["documents"][0]["passages"]
    assert passage["annotations"][0]["infons"] == {"type": "D"} | infons


def species(format, id):
    if format == "pubtator":
        return {"in": f"1|t|rats mice\n1\t0\t4\trats\tD\t{id}\n"}
    if format == "brat":
        return {"1.txt": "rats mice", "1.ann": f"T1\tD 0 4\trats\nN1\tReference T1 {id}\n"}
    key, _, id = id.rpartition("=")
    return {"in": collection(piece(0, "rats mice", annotation(0, 0, "rats", **{key: id})))}


@pytest.mark.parametrize(
    ("format", "old", "concept", "written"),
    [
        ("pubtator", "9606", "NCBITaxon:10090", "D\t10090\n"),
        ("pubtator", "TaxID:9606", "NCBITaxon:10090", "D\tTaxID:10090\n"),
        ("pubtator", "NCBITaxon:9606", "NCBITaxon:10090", "D\tNCBITaxon:10090\n"),
        ("pubtator", "CVCL:0030", "CVCL_0112", "D\tCVCL:0112\n"),
        ("bioc-xml", "identifier=9606", "NCBITaxon:10090", '"identifier">10090<'),
        ("bioc-xml", "NCBI Taxonomy=*9606", "NCBITaxon:10090", '"NCBI Taxonomy">10090<'),
        ("bioc-xml", "NCBI Gene=30", "NCBIGene:31", '"NCBI Gene">31<'),
        ("bioc-xml", "NCBI Gene=30", "NCBITaxon:31", '"identifier">NCBITaxon:31<'),
        ("brat", "Taxonomy:9606", "NCBITaxon:10090", " Taxonomy:10090\t"),
        ("brat", "NCBITaxon:9606", "NCBITaxon:10090", " NCBITaxon:10090\t"),
    ],
)
def test_corrected_and_new_ids_are_spelt_as_the_file_spells_them(
    tmp_path, format, old, concept, written
):
    (read,), _ = load(tmp_path, species(format, old))
    corrected = replace(read.mentions[0], concepts=(concept,))
    added = mention(read.text, (5, 9), type="D", concepts=(concept,))
    export([replace(read, mentions=(corrected, added))], tmp_path / "out", format)
    out = tmp_path / "out" / "1.ann" if format == "brat" else tmp_path / "out"
    assert out.read_text().count(written) == 2


RELATED = {
    "pubtator": "1|t|gout gout\n1\t0\t4\tgout\tD\tD01\n1\t5\t9\tgout\tD\tD01\n1\tCID\tD09\tD01\n",
    "bioc-xml": collection(
        piece(0, "gout gout", *(annotation(at, at, "gout", MESH="D01") for at in (0, 5))),
        '<relation><infon key="Chemical">D09</infon><infon key="Disease">D01</infon></relation>',
    ),
}


@pytest.mark.parametrize("format", RELATED)
@pytest.mark.parametrize(
    ("concepts", "withheld", "named", "warns"),
    [
        (("MESH:D01", "MESH:D01"), None, "D01", False),
        (("MESH:D02", "MESH:D02"), None, "D02", False),
        (("MESH:D02", None), "MESH:D02", "D02", False),
        (("MESH:D02", None), "MESH:D01", "D01", True),
        (("MESH:D02", "MESH:D01"), None, "D01", True),
        (("MESH:D02", "MESH:D03"), None, "D01", True),
    ],
)
def test_a_relation_follows_its_mentions_only_if_they_agree(
    tmp_path, format, concepts, withheld, named, warns
):
    (read,), _ = load(tmp_path, {"in": RELATED[format]})
    changed = replace(relinked(read, *concepts), withheld=relinked(read, None, withheld).mentions)
    messages = export([changed], tmp_path / "out", format)
    written = (tmp_path / "out").read_text()
    assert f"CID\tD09\t{named}\n" in written or f'"Disease">{named}<' in written
    assert ["check those relations" in each for each in messages] == [True] * warns


def test_pubtator3s_relations_follow_and_drop_the_old_name(tmp_path):
    gout = {"infons": {"identifier": "MESH:D1"}, "locations": [{"offset": 0, "length": 4}]}
    roles = {"role1": {"identifier": "MESH:D1", "name": "Old"}, "role2": "Disease|MESH:D1"}
    served = {"passages": [{"offset": 0, "text": "gout", "annotations": [gout]}]}
    served |= {"relations": [{"infons": roles}], "relations_display": [{"name": "Old"}]}
    (read,), _ = load(tmp_path, {"in.json": json.dumps(served)})
    export([relinked(read, "MESH:D2")], tmp_path / "out", "bioc-json")
    (written,) = json.loads((tmp_path / "out").read_text())["documents"]
    assert written["relations"][0]["infons"] == {
        "role1": {"identifier": "MESH:D2"},
        "role2": "Disease|MESH:D2",
    }
    assert "Old" not in json.dumps(written)


@pytest.mark.parametrize("format", EXPORT_FORMATS)
@pytest.mark.parametrize("match", ["exact", "broad"])
def test_a_match_makes_the_round_trip_or_is_reported(tmp_path, format, match):
    source = document(
        "flounder", (0, 8), concepts=("T:1",), curation=Curation("accepted", match=match)
    )
    messages = export([source], tmp_path / "out", format)
    (read,) = read_documents([tmp_path / "out"])
    is_lost = format == "pubtator" and match != "exact"
    assert ["not exact" in each for each in messages] == [True] * is_lost
    assert read.mentions[0].match == ("exact" if is_lost else match)
    exact = replace(read.mentions[0], curation=Curation("accepted"))
    export([replace(read, mentions=(exact,))], tmp_path / "again", format)
    assert read_documents([tmp_path / "again"])[0].mentions[0].match == "exact"

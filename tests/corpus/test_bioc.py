import json
from dataclasses import replace

import pytest
from lxml import etree

from curator_app.corpus import read_documents
from curator_app.errors import InputError
from tests.corpus.support import export, found, load, mention, places


def annotation(id, offset, text, length=None, **infons):
    fields = "".join(f'<infon key="{k}">{v}</infon>' for k, v in {"type": "D", **infons}.items())
    location = f'<location offset="{offset}" length="{length or len(text)}"/>'
    return f'<annotation id="{id}">{fields}{location}<text>{text}</text></annotation>\n'


def piece(offset, text, *annotations, tag="passage"):
    return f"<{tag}><offset>{offset}</offset><text>{text}</text>{''.join(annotations)}</{tag}>"


def collection(*parts):
    head = '<source>S</source><date>D</date><key>K</key><infon key="c">1</infon>'
    return f"<collection>{head}<document><id>1</id>{''.join(parts)}</document></collection>"


def relation(id, *refids):
    nodes = "".join(f'<node refid="{refid}" role="r"/>' for refid in refids)
    return f'<relation id="{id}"><infon key="type">R</infon>{nodes}</relation>'


RICH = collection(
    '<infon key="year">2020</infon><infon key="by">A</infon><infon key="by">B</infon>',
    piece(
        0,
        "eye and ear pain",
        annotation("a", 0, "eye and ear pain", CompositeRole="CompositeMention", MESH="D1|D2"),
        annotation("b", 8, "ear pain", CompositeRole="IndividualMention", MESH="D2"),
    ),
    '<passage><infon key="type">body</infon><offset>17</offset>',
    piece(17, "Gout &amp; flu.", annotation("c", 17, "Gout", MESH="D3", by="me"), tag="sentence"),
    piece(29, "No fever.", annotation("d", 32, "fever", MESH="-1"), tag="sentence"),
    f"{relation('R1', 'c', 'd')}</passage>{relation('R2', 'a', 'R1')}{relation('R3', 'a', 'c')}",
)


def canonical(markup):
    root = etree.fromstring(markup, etree.XMLParser(remove_blank_text=True))
    return etree.tostring(root, method="c14n")


def test_sentences_make_one_text_and_parts_of_composites_are_not_mentions(tmp_path):
    documents, notices = load(tmp_path, {"in.xml": RICH})
    assert documents[0].text == "eye and ear pain\nGout & flu. No fever."
    assert found(documents) == [
        ("eye and ear pain", ("D1", "D2")),
        ("Gout", ("D3",)),
        ("fever", ()),
    ]
    assert notices == []


def test_everything_survives_a_trip_through_json_and_back(tmp_path):
    documents, _ = load(tmp_path, {"in.xml": RICH})
    assert export(documents, tmp_path / "a.json", "bioc-json") == []
    assert export(read_documents([tmp_path / "a.json"]), tmp_path / "b.xml", "bioc-xml") == []
    assert canonical((tmp_path / "b.xml").read_bytes()) == canonical(RICH)


def test_a_partial_export_with_edits_leaves_no_relation_dangling(tmp_path):
    (read,), _ = load(tmp_path, {"in.xml": RICH})
    whole, gout, _ = read.mentions
    mentions = (
        replace(whole, concepts=("MESH:D9",)),
        replace(gout, concepts=("OMIM:5",)),
        mention(read.text, (24, 27), concepts=("MESH:D4",)),
    )
    messages = export(
        [replace(read, mentions=mentions, statements=())], tmp_path / "out.xml", "bioc-xml"
    )
    root = etree.parse(tmp_path / "out.xml")
    assert root.xpath("//annotation/@id") == ["a", "c", "0"]
    assert root.xpath("//relation/@id") == ["R3"]
    assert root.xpath("//infon[@key='MESH']/text()") == ["D9"]
    assert root.xpath("//infon[@key='identifier']/text()") == ["OMIM:5", "MESH:D4"]
    assert ["composite" in messages[0], "not exported (2," in messages[1]] == [True, True]


@pytest.mark.parametrize(
    ("title_at", "body_at", "gout_at", "start", "repair"),
    [
        (0, 6, 8, 8, None),
        (100, 106, 108, 108, None),
        (0, 7, 10, 8, "UTF-8 bytes"),
        (0, 6, 2, 8, "start of their passage"),
        (0, 0, 2, 8, "overlap"),
        (0, 10**12, 10**12 + 2, 8, "far apart"),
    ],
)
def test_passage_offsets(tmp_path, title_at, body_at, gout_at, start, repair):
    body = piece(body_at, "β gout", annotation("0", gout_at, "gout"))
    (read,), notices = load(tmp_path, {"in.xml": collection(piece(title_at, "TNF-α"), body)})
    assert read.mentions[0].spans == ((start, start + 4),)
    assert [repair in notice.message for notice in notices] == [True] * bool(repair)


def test_a_bad_annotation_is_set_aside_with_its_line(tmp_path):
    annotations = [annotation(0, 0, "gout"), annotation(1, "x", "flu"), annotation(2, 50, "flu")]
    documents, notices = load(tmp_path, {"in.xml": collection(piece(0, "gout flu", *annotations))})
    assert found(documents) == [("gout", ())]
    assert places(notices) == [("set aside", 2), ("set aside", 3)]


SERVED = {
    "_id": "7|None",
    "id": "7",
    "infons": {},
    "passages": [
        {
            "infons": {"type": "title"},
            "offset": 0,
            "text": "Gout in mice",
            "sentences": [],
            "annotations": [
                {
                    "id": "0",
                    "infons": {"identifier": "10090", "type": "Species", "valid": True}
                    | {"normalized": [10090], "normalized_id": 10090, "accession": None},
                    "text": "mice",
                    "locations": [{"offset": 8, "length": 4}],
                }
            ],
            "relations": [],
        }
    ],
    "relations": [
        {
            "id": "R1",
            "infons": {"role1": {"type": "Gene"}},
            "nodes": [{"refid": "0", "role": "1,2"}],
        }
    ],
    "pmid": 7,
}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"PubTator3": [SERVED]}, indent=2),
        json.dumps([{"source": "PMC", "documents": [SERVED]}]),
        json.dumps([SERVED]),
        f"{json.dumps(SERVED)}\n{json.dumps({'id': 8, 'passages': []})}\n",
    ],
)
def test_json_as_pubtator3_serves_it_comes_back_whole(tmp_path, text):
    documents, notices = load(tmp_path, {"export": text})
    assert (found(documents), notices) == ([("mice", ("10090",))], [])
    export(documents, tmp_path / "out", "bioc-json")
    written = json.loads((tmp_path / "out").read_text())["documents"][0]
    assert written == SERVED | {"annotations": []}


def test_infons_about_the_old_concept_do_not_stay_on_a_new_one(tmp_path):
    (read,), _ = load(tmp_path, {"in.json": json.dumps(SERVED)})
    changed = replace(read, mentions=(replace(read.mentions[0], concepts=("NCBITaxon:1",)),))
    (message,) = export([changed], tmp_path / "out", "bioc-json")
    (passage,) = json.loads((tmp_path / "out").read_text())["documents"][0]["passages"]
    assert passage["annotations"][0]["infons"] == {"identifier": "1", "type": "Species"}
    assert "concept that was changed" in message


@pytest.mark.parametrize("text", [RICH[:-40], json.dumps({"documents": [SERVED]}, indent=1)[:-40]])
def test_a_file_that_is_cut_short_is_refused_with_its_line(tmp_path, text):
    with pytest.raises(InputError, match=r"cut, line \d+: .*download it again"):
        load(tmp_path, {"cut": text}, "cut")


def test_exports_are_valid_against_the_dtd(tmp_path, corpora):
    dtd = etree.DTD(corpora / "bc5cdr" / "BioC.dtd")
    files = {"a.xml": RICH, "b.json": json.dumps(SERVED), "c.json": '{"passages": []}'}
    documents, _ = load(tmp_path / "in", files | {"d.txt": "form\ffeed <b>"})
    documents += read_documents([corpora / "linnaeus" / "dev", corpora / "bb4" / "dev"])
    export(documents, tmp_path / "out.xml", "bioc-xml")
    assert dtd.validate(etree.parse(tmp_path / "out.xml")), dtd.error_log


def test_text_that_a_formatter_indented_keeps_its_mentions(tmp_path):
    markup = collection(piece(0, "\n    Mild gout\n  ", annotation(1, 5, "gout", TaxID="9")))
    documents, notices = load(tmp_path, {"in.xml": markup})
    assert found(documents) == [("gout", ("NCBITaxon:9",))]
    assert [notice.kind for notice in notices] == ["repaired"]

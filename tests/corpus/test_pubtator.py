from dataclasses import replace

import pytest

from tests.corpus.support import document, export, found, load, mention, places

FILE = (
    "1|t|Liver and skin cancer\n"
    "1|a|Gout, asthma | odd fever.\n"
    "1\t0\t21\tLiver and skin cancer\tDisease\tD01|D02\tLiver cancer|skin cancer\n"
    "1\t22\t26\tGout\tDisease\tD03+OMIM:4\n"
    "1\t28\t34\tasthma\tDisease\t\n"
    "1\t37\t46\todd fever\tDisease\t-1\n"
    "1\tCID\tD09\tD01\n"
    "1\tAssociation\t3630\tD03\tNovel\n"
    "\n"
)


@pytest.mark.parametrize(
    "saved",
    [
        FILE,
        "\ufeff" + FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r").encode("utf-16"),
        "\n\n" + FILE.replace("\n", "\n\n").replace("asthma\tDisease\t", "asthma\tDisease").strip(),
    ],
)
def test_mentions_are_told_from_relations_however_the_file_was_saved(tmp_path, saved):
    documents, notices = load(tmp_path, {"any.name": saved}, "any.name")
    assert found(documents) == [
        ("Liver and skin cancer", ("D01", "D02")),
        ("Gout", ("D03", "OMIM:4")),
        ("asthma", ()),
        ("odd fever", ()),
    ]
    assert [each.no_concept for each in documents[0].mentions] == [False, False, False, True]
    assert notices == []


@pytest.mark.parametrize(
    ("field", "concepts", "no_concept"),
    [
        (" D01 ", ("D01",), False),
        ('"D01,D02"', ("D01", "D02"), False),
        ("D01; D02;", ("D01", "D02"), False),
        ("672;675,9", ("672", "675", "9"), False),
        ("D01|-1", ("D01",), False),
        ("MESH:-1", (), True),
        ("-", (), False),
        ("CD4+", ("CD4+",), False),
        ("tmVar:p|SUB|V|600|E;RS#:1", ("tmVar:p|SUB|V|600|E;RS#:1",), False),
    ],
)
def test_the_id_column(tmp_path, field, concepts, no_concept):
    (read,), _ = load(tmp_path, {"in.txt": f"1|t|gout\n1\t0\t4\tgout\tDisease\t{field}\n"})
    assert (read.mentions[0].concepts, read.mentions[0].no_concept) == (concepts, no_concept)


@pytest.mark.parametrize(
    "line", ["1 gout Disease", "1\tx\t4\tgout\tDisease", "1\t0\t\tgout\tD", "9\t0\t4\tgout\tD"]
)
def test_a_bad_line_is_set_aside_with_its_number(tmp_path, line):
    documents, notices = load(tmp_path, {"in.txt": f"1|t|gout\n1|a|flu\n{line}\n1\t5\t8\tflu\tD\n"})
    assert found(documents) == [("flu", ())]
    assert places(notices) == [("set aside", 3)]


def test_mentions_find_their_document_wherever_they_stand(tmp_path):
    text = "2\t0\t3\tflu\tD\n1|t|gout\n2|t|flu\n1\t0\t4\tgout\tD\n"
    documents, _ = load(tmp_path, {"in.txt": text})
    assert [(each.id, each.mentions[0].text) for each in documents] == [("1", "gout"), ("2", "flu")]


def test_a_file_comes_back_as_it_was_even_with_ids_made_curies(tmp_path):
    (read,), _ = load(tmp_path, {"in.txt": FILE})
    curies = [
        replace(each, concepts=tuple(id if ":" in id else f"MESH:{id}" for id in each.concepts))
        for each in read.mentions
    ]
    assert export([replace(read, mentions=tuple(curies))], tmp_path / "out", "pubtator") == []
    assert (tmp_path / "out").read_text() == FILE


def test_a_changed_composite_loses_its_parts_and_says_so(tmp_path):
    (read,), _ = load(tmp_path, {"in.txt": FILE})
    changed = replace(read.mentions[0], concepts=("MESH:D07", "NCBITaxon:9606"))
    message, doubt = export([replace(read, mentions=(changed,))], tmp_path / "out", "pubtator")
    lines = (tmp_path / "out").read_text().splitlines()
    assert lines[2:4] == ["1\t0\t21\tLiver and skin cancer\tDisease\tD07|9606", "1\tCID\tD09\tD01"]
    assert "parts of composite mentions" in message
    assert "check those relations" in doubt


def test_a_file_that_prefixes_mesh_ids_gets_new_ones_prefixed(tmp_path):
    (read,), _ = load(tmp_path, {"in.txt": "1|t|gout flu\n1|a|\n1\t0\t4\tgout\tD\tMESH:D01\n"})
    added = mention(read.text, (5, 8), concepts=("MESH:D02",))
    export([replace(read, mentions=(added,))], tmp_path / "out", "pubtator")
    assert "flu\tDisease\tMESH:D02\n" in (tmp_path / "out").read_text()


def test_what_the_format_cannot_hold_is_reported_and_no_offset_moves(tmp_path):
    source = document("One\r\ntwo\nliver and skin cancer", (9, 14), (24, 30), id="a|b")
    messages = export([source], tmp_path / "out", "pubtator")
    assert (tmp_path / "out").read_text().splitlines()[:3] == [
        "a_b|t|One ",
        "a_b|a|two liver and skin cancer",
        "a_b\t9\t30\tliver and skin cancer\tDisease\t",
    ]
    for message, words in zip(messages, ["document ids", "texts", "discontinuous"], strict=True):
        assert words in message


@pytest.mark.parametrize(
    ("saved", "repair"),
    [
        ("1|t|Title\n1|a|A, liver cancer\n1 9 21 liver cancer Disease T:1\n", "spaces for tabs"),
        ("1|t|Title\n1|a|A, liver cancer\n1   9   21  liver cancer  Disease  T:1", "spaces for"),
        ("1|t|Title\n1|a|A, liver cancer\n1\t3\t15\tliver cancer\tDisease\tT:1", "the abstract"),
        ("1|t|Title\n1|a|A, liver cancer\n1\t9\t20\tliver cancer\tDisease\tT:1", "their end"),
        (
            '1|t|Title\t\t\n"1|a|A, liver cancer"\t\t\n1\t9\t21\tliver cancer\tDisease\tT:1',
            "a line",
        ),
    ],
    ids=["typed", "tabs expanded", "from the abstract", "inclusive", "saved by a spreadsheet"],
)
def test_a_slip_of_the_whole_file_is_repaired_and_named(tmp_path, saved, repair):
    (read,), (notice,) = load(tmp_path, {"in.txt": saved})
    assert read == document("Title\nA, liver cancer", (9, 21), id="1", concepts=("T:1",))
    assert (notice.kind, notice.line) == ("repaired", 3)
    assert repair in notice.message


@pytest.mark.parametrize("blank", ["N/A", "#N/A", "null", "nan"])
def test_a_programs_word_for_a_missing_id_is_no_id(tmp_path, blank):
    (read,), _ = load(tmp_path, {"in.txt": f"1|t|gout\n1\t0\t4\tgout\tDisease\t{blank}\n"})
    assert not read.mentions[0].labelled

import itertools
import json

import pytest

from curator_app.corpus import EXPORT_FORMATS, Document, read_documents
from curator_app.corpus.model import Citation, Section
from tests.corpus.support import export, facts, load, mention

PARTS = [
    ("title", "", "Gout in mice\n"),
    ("abstract", "AIM", "AIM: To see gout.\n\n"),
    ("body", "Methods", "Methods\nWe fed mice.\n\nSome had skin\ncancer.\n"),
    ("body", "Diet", "Diet\nOats.\n"),
    ("caption", "", "Figure 1. A toe.\n"),
    ("caption", "", "Figure 2. A paw.\n"),
    ("table", "", "dose\tgout\n1\t2\n"),
    ("references", "References", "References\nOne.\nTwo.\n"),
]
TEXT = "".join(text for *_, text in PARTS)
ENDS = list(itertools.accumulate(len(text) for *_, text in PARTS))
PAPER = Document(
    "123",
    TEXT,
    tuple(
        mention(TEXT, (TEXT.index(words), TEXT.index(words) + len(words)), concepts=("T:1",))
        for words in ("Gout", "skin\ncancer", "paw")
    ),
    citation=Citation("Gout in mice", 2020, "J. Toes", "123", "PMC9", "10.1/x"),
    sections=tuple(
        Section(kind, end - len(text), end, heading)
        for (kind, heading, text), end in zip(PARTS, ENDS, strict=True)
    ),
)


def outline(document):
    return [(s.kind, s.heading, document.text[s.start : s.end].strip()) for s in document.sections]


@pytest.mark.parametrize("format", ["bioc-xml", "bioc-json"])
def test_bioc_keeps_a_papers_text_sections_and_ids(tmp_path, format):
    assert export([PAPER], tmp_path / "out", format) == []
    (read,) = read_documents([tmp_path / "out"])
    assert (read, read.sections, read.citation) == (PAPER, PAPER.sections, PAPER.citation)


def test_each_annotation_lies_within_its_passage(tmp_path):
    export([PAPER], tmp_path / "out", "bioc-json")
    passages = json.loads((tmp_path / "out").read_text())["documents"][0]["passages"]
    holding = [(p["infons"]["section_type"], p["text"]) for p in passages if p["annotations"]]
    assert holding == [
        ("TITLE", "Gout in mice"),
        ("METHODS", "Some had skin\ncancer."),
        ("FIG", "Figure 2. A paw."),
    ]


@pytest.mark.parametrize("format", ["pubtator", "brat", "bionlp"])
def test_other_formats_say_what_they_lose_of_a_paper(tmp_path, format):
    messages = "\n".join(export([PAPER], tmp_path / "out", format))
    assert "the sections of papers" in messages
    assert "bibliographic ids" in messages


@pytest.mark.parametrize("format", sorted(EXPORT_FORMATS.keys() - {"brat"}))
def test_no_mention_of_a_paper_moves(tmp_path, format):
    export([PAPER], tmp_path / "out", format)
    assert facts(read_documents([tmp_path / "out"])) == facts([PAPER])


def test_pubtator_gives_a_title_an_id_and_sections(tmp_path):
    named = "PMC5|front|Flu\nPMC5|title_1|Methods\nPMC5|paragraph|We\nPMC5|ref|One\n"
    (short, full), _ = load(tmp_path, {"in.txt": f"77001|t|Gout\n77001|a|It hurts.\n\n{named}"})
    assert short.citation == Citation("Gout", pmid="77001")
    assert short.sections == (Section("title", 0, 5), Section("abstract", 5, 14))
    assert full.citation == Citation("Flu", pmcid="PMC5")
    assert outline(full)[1:] == [("body", "Methods", "Methods\nWe"), ("references", "", "One")]


def test_bioc_pmc_gives_sections_and_its_number_is_no_pmid(tmp_path):
    rows = [
        ("Flu", "TITLE", "front", {"article-id_pmc": "55", "year": "2018"}),
        ("Results", "RESULTS", "title_1", {}),
        ("Many.", "RESULTS", "paragraph", {}),
        ("Doses", "TABLE", "table_caption", {"id": "T1"}),
        ("1 2", "TABLE", "table", {"id": "T1"}),
        ("References", "REF", "title", {}),
        ("Old.", "REF", "ref", {"year": "1950"}),
    ]
    passages = [
        {"text": text, "infons": {"section_type": section, "type": kind, **more}}
        for text, section, kind, more in rows
    ]
    (read,), _ = load(tmp_path, {"in.json": json.dumps({"id": "55", "passages": passages})})
    assert read.citation == Citation("Flu", 2018, pmcid="PMC55")
    assert outline(read) == [
        ("title", "", "Flu"),
        ("body", "Results", "Results\nMany."),
        ("caption", "", "Doses"),
        ("table", "", "1 2"),
        ("references", "References", "References\nOld."),
    ]


def test_pubtator3s_reply_gives_the_whole_citation(corpora):
    (read,) = read_documents([corpora / "literature" / "api" / "pubtator-export_20516115.json"])
    cited = read.citation
    assert (cited.pmid, cited.pmcid, cited.year) == ("20516115", "PMC3040717", 2010)
    assert (cited.journal, cited.doi) == ("Cancer Res", "10.1158/0008-5472.CAN-09-4563")
    assert [section.kind for section in read.sections] == ["title", "abstract"]

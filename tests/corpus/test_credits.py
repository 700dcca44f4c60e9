"""Authors, funding and thanks are sections of their own, whatever the file."""

import pytest

from curator_app.corpus import read_documents, write_documents
from curator_app.corpus.credits import with_credits_apart
from curator_app.corpus.model import CONTENT, Document, Section
from tests.corpus.literature.printing import lines, pdf
from tests.corpus.literature.test_pdf import ABSTRACT, LEFT, RIGHT, TITLE, of_kind, read
from tests.corpus.support import load

JATS = """<article><front><article-meta><title-group><article-title>Gout</article-title>
</title-group><abstract><p>Mice had gout.</p></abstract></article-meta></front>
<body><sec><title>Funding Gaps in Care</title><p>Funding for oats fell.</p></sec></body><back>
<ack><p>Ann Marsh fed them.</p></ack>
<sec><title>Authors' contributions</title><p>Bo Field wrote.</p></sec>
<fn-group><fn fn-type="financial-disclosure"><p>The Dairy Board paid.</p></fn>
<fn><p>Competing interests: Bo owns a farm.</p></fn></fn-group>
<app><title>Appendix</title><p>The straw was soft.</p></app></back></article>"""
KINDS = {
    "Gaps": "body", "oats": "body", "Marsh": "acknowledgements", "Field": "authors",
    "Dairy": "funding", "farm": "declarations", "straw": "body",
}  # fmt: skip


def kinds(document, words):
    return {word: document.kind_at(document.text.index(word)) for word in words}


def test_jats_tells_them_by_tag_heading_or_label_and_bioc_keeps_them(tmp_path):
    (paper,), _ = load(tmp_path, {"paper.xml": JATS}, "paper.xml")
    assert kinds(paper, KINDS) == KINDS
    write_documents([paper], tmp_path / "out.xml", "bioc-xml")
    assert read_documents([tmp_path / "out.xml"])[0].sections == paper.sections


def test_a_pdfs_names_and_addresses_are_set_apart_but_not_its_keywords(tmp_path):
    first = [
        *lines(TITLE, y=60, size=16, bold=True),
        *lines(["Ann Marsh and Bo Field"], y=110, size=12),
        *lines(["Department of Zoology, Lake University"], y=130, size=8),
        *lines(["Keywords: Gout, Oats, Cold Cages"], y=150, size=9),
        *lines(["Abstract"], y=170, bold=True),
        *lines(ABSTRACT, y=186),
        *lines(["Introduction"], y=240, size=12, bold=True),
        *lines([*LEFT, *RIGHT, "month in all."], y=260),
        *lines(["Write to marsh@pond.example"], y=700, size=7),
    ]
    last = [*lines(["Acknowledgments"], size=12, bold=True), *lines(["We thank the zoo."], y=120)]
    expected = {"Marsh": "authors", "Lake": "authors", "pond": "authors", "Cages": "body"}
    expected |= {"crystals": "body", "zoo.": "acknowledgements", "forty": "abstract"}
    assert kinds(read(tmp_path, pdf(first, last)), expected) == expected


def test_a_note_in_the_margin_does_not_take_the_running_text_after_it():
    prose = "The mice were fed on oats and kept in the cold for a winter. " * 7
    text = f"Correspondence\nAnn Marsh\n{prose}\n{prose}"
    paper = with_credits_apart(Document("d", text, sections=(Section("body", 0, len(text)),)))
    assert of_kind(paper, "authors") == "Correspondence\nAnn Marsh\n"


def test_a_first_page_of_names_with_no_address_stays_in_the_body():
    text = "Escherichia Coli\nGray Wolf\n" + "These are the species that we have seen here. " * 9
    listed = Document("d", text, sections=(Section("body", 0, len(text)),), pages=(0,))
    assert with_credits_apart(listed).sections == listed.sections


def test_a_table_with_no_caption_is_no_run_of_headings(tmp_path):
    rows = [("Diet", "Outcome"), ("Oats", "Swollen"), ("Barley", "Healthy"), ("Rye", "Lame")]
    table = [
        line
        for number, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        for line in lines([cell], 50 + 150 * column, 330 + 30 * number, bold=True)
    ]
    first = [*lines(TITLE, size=16, bold=True), *lines([*LEFT, *RIGHT, "month."], y=200)]
    second = [*lines(["Results"], y=280, size=12, bold=True), *table]
    paper = read(tmp_path, pdf(first, second))
    assert [section.heading for section in paper.sections if section.heading] == ["Results"]
    assert set(of_kind(paper, "table").split()) == {cell for row in rows for cell in row}


@pytest.mark.parametrize("ending", ["pdf", "xml"])
def test_a_real_papers_authors_are_not_among_its_content(corpora, ending):
    (paper,) = read_documents([corpora / f"literature/pdf-with-jats/10_1002_ece3_71422.{ending}"])
    content = "".join(of_kind(paper, kind) for kind in CONTENT)
    assert "Millspaugh:" in paper.text and "Millspaugh" not in content and "@" not in content

"""Titles and abstracts: every format gives the same document for the same paper."""

import pytest

from curator_app.corpus import read_documents
from curator_app.corpus.literature.id_list import NoAbstracts, ids_without_abstracts
from curator_app.corpus.literature.paper_ids import parse_paper_ids
from curator_app.corpus.model import Citation
from curator_app.errors import InputError
from curator_app.notices import Notices
from tests.corpus.support import load, save

CITED = Citation("Gout in Mus musculus.", 2020, "Toes", "77001", "PMC9", "10.5555/toes.1")
ABSTRACT = "AIM: To see gout (p<0.05). RESULTS: We saw it."
XML = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>77001</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2020 Jan-Feb</MedlineDate></PubDate></JournalIssue>
<Title>Toes</Title></Journal><ArticleTitle>Gout in <i>Mus musculus</i>.</ArticleTitle><Abstract>
<AbstractText Label="AIM">To see gout (p&lt;0.05).</AbstractText>
<AbstractText Label="RESULTS">We <b>saw</b> it.</AbstractText></Abstract></Article>
</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="pmc">PMC9</ArticleId>
<ArticleId IdType="doi">10.5555/Toes.1</ArticleId></ArticleIdList><ReferenceList><Reference>
<ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference>
</ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>"""
MEDLINE = """PMID- 77001
DP  - 2020 Jan
TI  - Gout in Mus musculus.
AB  - AIM: To see gout (p<0.05). RESULTS:
      We saw it.
JT  - Toes
PMC - PMC9
AID - S1 [pii]
AID - 10.5555/toes.1 [doi]
"""
TEXT = """1. Toes. 2020 Jan;1(1):2-3. doi: 10.5555/toes.1.

Gout in Mus musculus.

[No authors listed]

AIM: To see gout (p<0.05).
RESULTS: We saw it.

Copyright © 2020 Toes.

DOI: 10.5555/toes.1
PMCID: PMC9
PMID: 77001 [Indexed for MEDLINE]
"""
RIS = f"""TY  - JOUR
TI  - Gout in <i>Mus musculus</i>.
T2  - Toes
AB  - {ABSTRACT}
DA  - 2020/01//
DO  - https://doi.org/10.5555/toes.1
UR  - https://www.ncbi.nlm.nih.gov/pmc/articles/PMC9/
{{}}
ER  - \n"""
TABLE = (
    "Article Title;Abstract;Year;Source title;PubMed ID;PMCID;DOI\n"
    f"{CITED.title};{ABSTRACT};2020;Toes;77001.0;PMC9;{CITED.doi}\n"
)
FILES = {
    "PubMed XML": XML,
    "MEDLINE": MEDLINE,
    "abstract text": TEXT,
    "Zotero": RIS.format("N1  - PMID: 77001"),
    "EndNote": RIS.format("AN  - 77001\nDP  - NLM"),
    "Embase": RIS.format("AN  - 123456\nC5  - 77001\nDB  - Embase"),
    "Scopus": RIS.format("C2  - 77001\nDB  - Scopus"),
    "typeset RIS": RIS.format("PM  – 77001").replace("AB  - ", "AB\xa0\xa0-\xa0"),
    "table": TABLE,
    "table with thousands": TABLE.replace("77001.0", "77,001"),
}
PUBMED_CSV = "PMID,Title,Journal/Book\n77001,Gout,Toes\n77002,Flu,Noses\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("format", FILES)
def test_each_format_gives_the_same_paper(tmp_path, format, ending):
    (paper,), notices = load(tmp_path, {"in.txt": FILES[format].replace("\n", ending)}, "in.txt")
    assert (paper.id, paper.citation, notices) == ("77001", CITED, [])
    assert paper.text == f"{CITED.title}\n{ABSTRACT}"
    assert [section.kind for section in paper.sections] == ["title", "abstract"]


def test_one_paper_in_many_files_is_one_document(tmp_path):
    files = {f"{name}.txt": text for name, text in FILES.items()} | {"A.ris": RIS.format("")}
    (paper,), _ = load(tmp_path, files)
    assert (paper.id, paper.citation) == ("77001", CITED)


def test_papers_that_share_a_doi_stay_apart_by_their_pmids(tmp_path):
    papers, _ = load(tmp_path, {"in.nbib": f"{MEDLINE}\n{MEDLINE.replace('77001', '77002')}"})
    assert [each.id for each in papers] == ["77001", "77002"]


def test_a_pmid_that_a_spreadsheet_has_rounded_is_named(tmp_path):
    (paper,), (notice,) = load(tmp_path, {"in.csv": TABLE.replace("77001.0", "7.7E+04")})
    assert (paper.id, notice.line) == (CITED.doi, 2)
    assert "7.7E+04" in notice.message


def test_a_books_record_is_read(tmp_path):
    book = (
        "<PubmedArticleSet><PubmedBookArticle><BookDocument><PMID>77003</PMID><Book>"
        "<BookTitle>Joints</BookTitle><PubDate><Year>1993</Year></PubDate></Book>"
        "<ArticleTitle>Gout</ArticleTitle><Abstract><AbstractText>It hurts.</AbstractText>"
        "</Abstract></BookDocument></PubmedBookArticle></PubmedArticleSet>"
    )
    (paper,), _ = load(tmp_path, {"in.xml": book})
    assert (paper.text, paper.citation) == (
        "Gout\nIt hurts.",
        Citation("Gout", 1993, "Joints", "77003"),
    )


def test_a_ris_file_that_is_cut_short_keeps_its_last_record_and_says_so(tmp_path):
    (paper,), (notice,) = load(tmp_path, {"in.ris": RIS.partition("DA  -")[0]})
    assert paper.text.endswith(ABSTRACT)
    assert "cut short" in notice.message


def test_a_pubmed_csv_names_the_papers_to_fetch(tmp_path):
    with pytest.raises(NoAbstracts, match="curator fetch") as refusal:
        load(tmp_path, {"list.csv": PUBMED_CSV}, "list.csv")
    assert ids_without_abstracts(Notices(), refusal.value) == ["77001", "77002"]
    save(tmp_path, {"other.nbib": MEDLINE})
    assert len(read_documents([tmp_path], notices=(notices := Notices()))) == 1
    assert ids_without_abstracts(notices) == ["77001", "77002"]


@pytest.mark.parametrize(
    ("name", "listed", "ids"),
    [
        ("pmid-gout-set.txt", "22663011\r\n77001\r\n20516115", ["22663011", "77001", "20516115"]),
        ("list.csv", "PMID\n22663011\n20516115\n", ["22663011", "20516115"]),
        ("dois.txt", "https://doi.org/10.5555/A1, PMC3040717", ["10.5555/a1", "PMC3040717"]),
    ],
)
def test_a_bare_list_of_ids_names_the_papers_to_fetch(tmp_path, name, listed, ids):
    with pytest.raises(NoAbstracts) as refusal:
        load(tmp_path, {name: listed}, name)
    assert ids_without_abstracts(Notices(), refusal.value) == ids


@pytest.mark.parametrize(
    ("listed", "format"),
    [
        ("Scopus\n\n@ARTICLE{Toe2020,\n\ttitle = {Gout},\n}\n", "BibTeX"),
        ("%0 Journal Article\r\n%T Gout\r\n%X We saw it.\r\n", "EndNote's tagged"),
        ('<?xml version="1.0"?><xml><records><record></record></records></xml>', "EndNote's XML"),
        ("RT Journal Article\nSR Electronic(1)\nT1 Gout\nAB We saw it.\n", "RefWorks"),
        ("FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nTI Gout\nER\n", "Web of Science"),
    ],
)
def test_another_kind_of_reading_list_is_not_taken_for_one_text(tmp_path, listed, format):
    with pytest.raises(InputError, match=f"{format}.*Export it as RIS"):
        load(tmp_path, {"list.txt": listed}, "list.txt")


@pytest.mark.parametrize(
    "text", ["1 2 3\n2020\n", "22663011\nGout in mice.", "RT PCR showed gout.\nIL6 was high.\n"]
)
def test_a_text_that_begins_like_a_list_is_still_a_text(tmp_path, text):
    save(tmp_path, {"note.txt": text})
    assert [each.text for each in read_documents([tmp_path / "note.txt"])] == [text]


@pytest.mark.parametrize(
    ("pasted", "ids", "others"),
    [
        ("PMID: 77001, 77002;77001", ["77001", "77002"], []),
        ("1. https://pubmed.ncbi.nlm.nih.gov/77001/\n2. pmc 9", ["77001", "PMC9"], []),
        (
            "(doi:10.5555/A(1)b), https://doi.org/10.5555/c%2Fd.",
            ["10.5555/a(1)b", "10.5555/c/d"],
            [],
        ),
        ("77001 gout", ["77001"], ["gout"]),
    ],
)
def test_ids_are_read_as_people_paste_them(pasted, ids, others):
    found, rest = parse_paper_ids(pasted)
    assert ([each.value for each in found], rest) == (ids, others)


@pytest.mark.parametrize(
    ("pattern", "opening"),
    [("medline/*.nbib", "PMID- "), ("ris/*", "TY  - "), ("pubmed-xml/*", "<PubmedArticle>")],
)
def test_real_files_give_a_document_for_each_record(corpora, pattern, opening):
    paths = sorted((corpora / "literature").glob(pattern))
    assert paths
    for path in paths:
        papers = read_documents([path])
        assert len(papers) == path.read_text(encoding="utf-8").count(opening), path.name
        assert all(each.citation.title and each.citation.year for each in papers), path.name


@pytest.mark.parametrize(
    "tag", ["{}  -  ", "{} - ", "{}- ", "{}\t-\t", "{}\xa0\xa0–\xa0", "  {}  - ", "{}  -"]
)
@pytest.mark.parametrize("order", ["TY TI AB KW DO ER", "DO TY TI AB KW ER", "TI AB KW DO ER"])
def test_ris_is_read_however_its_tags_are_spaced_and_ordered(tmp_path, tag, order):
    def record(number):
        fields = {"TY": "JOUR", "TI": f"Trial {number}", "AB": "We saw\nIL-6 rise.", "KW": "gout"}
        fields |= {"DO": f"10.5555/{number}", "ER": ""}
        tagged = "".join(f"{tag.format(name)}{fields[name]}\n" for name in order.split())
        return f"Record #{number} of 2\nProvider: A Publisher\n\n{tagged}\n"

    papers, notices = load(tmp_path, {"in.txt": record(1) + record(2)}, "in.txt")
    assert [(paper.id, paper.text) for paper in papers] == [
        (f"10.5555/{number}", f"Trial {number}\nWe saw IL-6 rise.") for number in (1, 2)
    ]
    assert notices == []


@pytest.mark.parametrize(
    "listed",
    [
        "@article{ WOS:1,\nAuthor = {Doe, J},\n}",
        "% Saved today\n  @Article (a b,\n title = {Gout})",
        "@article{,\n title = {Gout}}",
        '[{"id": "a", "title": "Gout", "container-title": "Toes"}]',
        "%A Doe, J\n%T Gout\n%X We saw it.\n",
        "Reference Type:  Journal Article\nRecord Number: 1\nTitle: Gout\n",
        "PT J\nAU Doe, J\nTI Gout\nER\n",
        "Record #1 of 2\nID: CN-1\nAU: Doe J\nTI: Gout\n",
        "Search for: gout\n\n<1>\nVN  - Ovid Technologies\nTI  - Gout\n",
        "<1>\r\nAccession Number\r\n  1\r\nTitle\r\n  Gout\r\n",
        "RECORD 1\nTITLE\n  Gout\n",
        "Scopus\nEXPORT DATE: 1 May 2024\n\nDoe J.\nGout\n",
        "TI: Gout\nAU: Doe J\nAB: We saw it.\n",
    ],
)
def test_the_lists_of_other_databases_are_refused(tmp_path, listed):
    with pytest.raises(InputError, match="RIS"):
        load(tmp_path, {"list.txt": listed}, "list.txt")


@pytest.mark.parametrize(
    "record", ["Title: Gout\nAbstract: We saw it.\n\n", "Doe J. Gout. 2020. PMID: 77001.\n\n"]
)
def test_a_list_in_no_known_format_is_one_text_with_a_warning(tmp_path, record):
    assert len(load(tmp_path, {"list.txt": record * 3}, "list.txt")[1]) == 1
    assert load(tmp_path, {"list.txt": record}, "list.txt")[1] == []


def test_refworks_table_is_a_table_of_papers(tmp_path):
    table = "Title Primary\tPeriodical Full\tAbstract\nGout\tToes\tIt hurts<sup>1,2</sup>.\n"
    (paper,), _ = load(tmp_path, {"in.tsv": table})
    assert (paper.text, paper.citation.journal) == ("Gout\nIt hurts [1,2].", "Toes")

"""Papers that share a DOI or a file's name stay apart, and copies of one paper do not."""

import pytest

from curator_app.corpus.literature.titles import titles_differ
from curator_app.project import Store
from tests.corpus.literature.printing import lines, pdf
from tests.corpus.support import load

TITLE = "Tumour necrosis factor-α in the joints of mice"
PLAIN_TITLE = "Gout in mice that were fed on oats"
DOI = "10.5555/toes.1"
PROSE = ["We fed forty mice on oats for one winter, and looked each week for signs of"] * 6


def ris(title, abstract="We saw it.", doi=DOI, more=""):
    return f"TY  - JOUR\nTI  - {title}\nDO  - {doi}\nAB  - {abstract}\n{more}ER  - \n"


def printed(title, above="", below=""):
    return pdf(
        [
            *lines([above], y=60, size=12),
            *lines([title], y=100, size=16, bold=True),
            *lines([below], y=130, size=12),
            *lines([f"doi:{DOI}"], y=160, size=8),
            *lines(["Introduction"], y=200, size=12, bold=True),
            *lines(PROSE, y=220),
        ]
    )


@pytest.fixture
def imported(curator, tmp_path):
    """Import each content under the same name, one after another; gives the papers by id."""

    def run(*contents, name="papers"):
        curator("new", project := tmp_path / "p.curator")
        for content in contents:
            file = tmp_path / name
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
            assert curator("import", project, file)[0] == 0
        with Store.read(project) as saved:
            return {id: saved.document(id) for id in saved.document_ids()}

    return run


@pytest.mark.parametrize(
    "other",
    [
        "TUMOR NECROSIS FACTOR-ALPHA IN THE JOINTS OF MICE.",
        "Tumour necrosis factor-a in the joints of mice1",
        "Tumour necrosis factor- in the joints of mice: a cohort",
        "RETRACTED: Tumour necrosis factor α in the joints of mice",
        "Tumour necrosis factor-α in the join",
        "[A translation by PubMed].",
        "",
    ],
)
def test_one_title_may_be_spelt_in_many_ways(other):
    assert not titles_differ(TITLE, other)
    assert not titles_differ(other, TITLE)


@pytest.mark.parametrize(
    "other",
    [
        "Milking routines",
        "The joints of mice and how they age",
        TITLE.replace("mice", "rats"),
        TITLE.replace("α", "β"),
        TITLE.replace("the joints", "the skin and the joints"),
        f"Comment on “{TITLE}”",
        f"Correction: {TITLE}",
        f"Re: {TITLE}",
        f"{TITLE}: authors' reply",
        f"{TITLE}. Part II",
        f"Supplementary material for {TITLE}",
    ],
)
def test_other_titles_are_other_papers(other):
    assert titles_differ(TITLE, other)
    assert titles_differ(other, TITLE)


@pytest.mark.parametrize("doi", [DOI, ""])
def test_abstracts_under_one_doi_or_file_name_each_come_once(imported, doi):
    first, second, third = (ris(f"On {what}", f"{what}.", doi) for what in ("gout", "flu", "mumps"))
    papers = imported(first, second, second + third, third + first + second, first + third)
    texts = {paper.text for paper in papers.values()}
    assert texts == {"On gout\ngout.", "On flu\nflu.", "On mumps\nmumps."}
    assert all(paper.text.startswith(paper.citation.title) for paper in papers.values())
    assert len(papers) == 3


@pytest.mark.parametrize("paper_first", [True, False])
@pytest.mark.parametrize(
    "other",
    [
        printed(PLAIN_TITLE, above="Supplementary Information"),
        printed(PLAIN_TITLE, below="Supporting information"),
        printed("Comment on Gout in mice that were fed on oats"),
        printed("Oats are not to blame for it"),
    ],
    ids=["supplement", "supplement below", "comment", "letter"],
)
def test_a_pdf_that_only_cites_the_doi_does_not_replace_the_paper(imported, other, paper_first):
    paper = ris(PLAIN_TITLE)
    papers = imported(*((paper, other) if paper_first else (other, paper))).values()
    assert sorted(bool(paper.pages) for paper in papers) == [False, True]


def test_the_papers_own_pdf_does(imported):
    (paper,) = imported(ris(f"{PLAIN_TITLE}."), printed(PLAIN_TITLE)).values()
    assert (paper.id, len(paper.pages)) == (DOI, 1)


def test_a_note_about_another_paper_gives_no_pmid(tmp_path):
    comment = ris("Not so", doi="", more="N1  - Comment on: Toes. 2020;1:2. PMID: 77001\n")
    papers, _ = load(tmp_path, {"in.ris": ris("Gout", more="N1  - PMID: 77001\n") + comment})
    assert [paper.citation.pmid for paper in papers] == ["77001", ""]


def test_a_file_name_that_looks_like_a_pmid_takes_no_papers_title(imported):
    note, paper = "Swabs taken from cattle.", ris("Gout", more="N1  - PMID: 20240\n")
    papers = imported(note, paper, name="20240.txt")
    assert [(each.citation.title, each.text[:5]) for each in papers.values()] == [
        ("", "Swabs"),
        ("Gout", "Gout\n"),
    ]

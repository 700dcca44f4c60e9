import pytest

from curator_app.corpus import Document
from curator_app.corpus.literature.moved_mentions import moved_mentions
from curator_app.corpus.model import Citation
from tests.corpus.literature.test_records import MEDLINE
from tests.corpus.support import load, mention
from tests.corpus.test_papers import outline

ARTICLE = """<article><front><journal-meta><journal-title>Toes</journal-title></journal-meta>
<article-meta><article-id pub-id-type="pmc">9</article-id>
<article-id pub-id-type="doi">10.5555/toes.1</article-id>
<title-group><article-title>Gout in <italic>mice</italic><xref>*</xref></article-title>
</title-group><pub-date pub-type="epub"><year>2019</year></pub-date>
<pub-date pub-type="ppub"><year>2020</year></pub-date>
<abstract><p>We saw gout.</p></abstract></article-meta></front>
<body><sec><label>1</label><title>Results</title><p>Paws swelled
<fig><label>Figure 1.</label><caption><p>A paw.</p></caption></fig>with Ca<sup>2+</sup>.</p>
<table-wrap><label>Table 1.</label><table><tr><th>dose</th><th>gout</th></tr>
<tr><td>1</td><td>2</td></tr></table></table-wrap></sec></body>
<back><ref-list><title>References</title><ref><element-citation><article-title>Flu</article-title>
<year>1999</year></element-citation></ref></ref-list></back>
<sub-article><body><p>A review.</p></body></sub-article></article>"""


def test_sections_captions_tables_and_references_are_told_apart(tmp_path):
    (paper,), _ = load(tmp_path, {"in.nxml": ARTICLE})
    assert paper.citation == Citation("Gout in mice", 2020, "Toes", "", "PMC9", "10.5555/toes.1")
    assert outline(paper) == [
        ("title", "", "Gout in mice"),
        ("abstract", "", "We saw gout."),
        ("body", "1 Results", "1 Results\nPaws swelled with Ca2+."),
        ("caption", "", "Figure 1. A paw."),
        ("caption", "", "Table 1."),
        ("table", "", "dose\tgout\n1\t2"),
        ("references", "References", "References\nFlu 1999"),
    ]


def test_the_full_text_takes_the_pmid_of_its_abstract(tmp_path):
    (paper,), _ = load(tmp_path, {"a.nbib": MEDLINE, "b.nxml": ARTICLE})
    assert (paper.id, paper.sections[-1].kind) == ("77001", "references")


def test_mentions_move_to_another_copy_of_the_text_or_are_counted_as_lost():
    theirs = "TNF-alpha rose in gout, and CD4+ cells in gout too. Nothing of flu."
    ours = "Results\nTNF‐α rose in  gout, and CD4+ cells in gout too."
    spans = [(0, 9), (28, 32), (42, 46), (63, 66)]
    moved, lost = moved_mentions(
        Document("1", theirs, tuple(mention(theirs, e) for e in spans)), ours
    )
    assert [(e.text, e.start) for e in moved] == [("TNF‐α", 8), ("CD4+", 33), ("gout", 47)]
    assert lost == 1


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ('gout<sup><xref ref-type="bibr">12</xref></sup>', "gout [12]"),
        ('<italic>HIV</italic><xref ref-type="bibr"><sup>3</sup></xref>', "HIV [3]"),
        ('gout<xref ref-type="table-fn">b</xref>', "gout [b]"),
        ("gout<sup>4–6</sup>", "gout [4–6]"),
        ("5 cm<sup>2</sup> of CD4<sup>+</sup>, 10<sup>6</sup>", "5 cm2 of CD4+, 106"),
        ('Table S<xref ref-type="table">1</xref>', "Table S1"),
    ],
)
def test_a_raised_citation_or_note_is_no_part_of_the_word_before(tmp_path, marked, text):
    (paper,), _ = load(tmp_path, {"in.nxml": ARTICLE.replace("We saw gout.", marked)})
    assert outline(paper)[1] == ("abstract", "", text)

import re
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from curator_app.corpus import read_documents
from curator_app.corpus.literature.pdf.hyphens import LineJoiner
from curator_app.corpus.literature.pdf.opening import opened_pdf
from curator_app.corpus.literature.pdf.pages import page_at
from curator_app.errors import InputError
from curator_app.review.documents.page_picture import draw_page
from tests.corpus.literature.printing import lines, pdf
from tests.corpus.support import load

TITLE = ["Gout in mice that were fed on oats", "and kept in the cold"]
ABSTRACT = [
    "We fed forty mice on oats for one winter, and looked each week for signs of",
    "gout. The inflammation was worst in the coldest cages.",
]
LEFT = [
    "Gout is an old disease of the joints,",
    "in which crystals set off an inflam-",
    "mation that comes and goes for years.",
    "Few have looked for it in the mouse.",
    " We kept the mice in forty cages, and",
    "weighed each of them on the first day",
    "of each week. All had a gout-free and",
    "healthy start, and were given as much",
]
RIGHT = [
    "water as they liked. Those with gout-",
    "free paws were put back in their cage",
    "for another week, and the others were",
    "moved to a warm room with soft straw,",
    "where they were watched by day and by",
    "night until the swelling had gone and",
    "they could walk again without a limp,",
    "which took a week in most cases but a",
]
NEXT_PAGE = [
    "month in the oldest of the mice, whom",
    "we kept in the warm room for good and",
    "did not count again.",
]
CITED = ["1. A study of toes. Toes 1999;1:2-3.", "2. A study of paws. Paws 2001;4:5-6."]


def furniture(page):
    return lines(["Sample Letters 2020"], y=30, size=8) + lines([str(page)], 300, 770, 8)


def paper(rows_across=False, heading="References", cited=CITED):
    left, right = lines(LEFT, y=260), lines(RIGHT, 320, 260)
    columns = (
        [e for row in zip(left, right, strict=True) for e in row] if rows_across else left + right
    )
    first = [
        *furniture(1),
        *lines(["Research Article"], y=60, size=20),
        *lines(TITLE, y=100, size=16, bold=True),
        *lines(["doi:10.5555/Sample.12"], y=145, size=8),
        *lines(["Abstract"], y=170, bold=True),
        *lines(ABSTRACT, y=186),
        *lines(["Introduction"], y=240, size=12, bold=True),
        *columns,
    ]
    second = [*furniture(2), *lines(["Figure 1. A swollen paw."], size=8), *lines(NEXT_PAGE, y=140)]
    third = [*furniture(3), *lines([heading], size=12, bold=True), *lines(cited, y=120, size=8)]
    return pdf(first, second, third, title="Microsoft Word - draft7")


def read(folder, data):
    (document,), _ = load(folder, {"paper.pdf": data}, "paper.pdf")
    return document


def of_kind(document, kind):
    return "".join(document.text[s.start : s.end] for s in document.sections if s.kind == kind)


@pytest.mark.parametrize("rows_across", [False, True])
def test_paragraphs_run_on_across_lines_columns_pages_and_figures(tmp_path, rows_across):
    *_, heading, first, second = of_kind(read(tmp_path, paper(rows_across)), "body").splitlines()
    assert heading == "Introduction"
    assert first == " ".join(LEFT[:4]).replace("inflam- ", "inflam")
    assert second == " ".join(LEFT[4:] + RIGHT + NEXT_PAGE).strip().replace("gout- ", "gout-")


def test_the_title_doi_and_sections_are_told_and_running_heads_go(tmp_path):
    document = read(tmp_path, paper())
    assert (document.id, document.citation.title) == ("10.5555/sample.12", " ".join(TITLE))
    assert document.citation.year == 2020
    assert of_kind(document, "abstract") == f"Abstract\n{' '.join(ABSTRACT)}\n"
    assert of_kind(document, "caption") == "Figure 1. A swollen paw.\n"
    assert of_kind(document, "references").splitlines() == ["References", *CITED]
    assert "Sample Letters" not in document.text
    assert "".join(document.text[s.start : s.end] for s in document.sections) == document.text


def test_a_numbered_reference_list_needs_no_heading(tmp_path):
    cited = [f"{n}. A study of toes. Toes 199{n};1:2-3." for n in range(1, 7)]
    document = read(tmp_path, paper(heading="", cited=cited))
    assert " ".join(of_kind(document, "references").split()) == " ".join(cited)


def test_a_heading_beside_and_below_the_abstract_follows_it(tmp_path):
    page = [
        *lines(TITLE, size=16, bold=True),
        *lines(["Keywords:", "gout"], y=170, size=8),
        *lines(["Abstract"], 200, 170, bold=True),
        *lines(ABSTRACT, 200, 186, size=8),
        *lines(["Introduction"], y=240, size=12, bold=True),
        *lines(LEFT, y=260),
        *lines(RIGHT, 320, 240),
    ]
    assert "coldest cages.\nIntroduction\nGout is an old" in read(tmp_path, pdf(page)).text


def test_a_table_does_not_take_the_references_in_the_next_column(tmp_path):
    cells = (["Cage", "cold"], ["Mice", "20"], ["Gout", "9"])
    columns = (lines(each, 50 + 80 * number, 120, 8) for number, each in enumerate(cells))
    rows = [cell for row in zip(*columns, strict=True) for cell in row]
    page = [
        *lines(["Table 1. Gout by cage."], size=8),
        *rows,
        *lines(LEFT, y=400),
        *lines(RIGHT, 320),
        *lines(["References"], 320, 240, 12, bold=True),
        *lines(CITED, 320, 280, 8, step=30),
    ]
    document = read(tmp_path, pdf([*lines(TITLE, size=16), *lines(LEFT, y=200)], page))
    assert of_kind(document, "table").splitlines() == ["Cage\tMice\tGout", "cold\t20\t9"]
    assert of_kind(document, "references").splitlines() == ["References", *CITED]


def test_an_abstract_may_be_told_by_its_labels_alone(tmp_path):
    parts = ["Aim: To see gout.", "Methods: We looked.", "Results: We saw it."]
    page = [*lines(TITLE, size=16), *lines(parts, y=170, step=30), *lines(LEFT, y=300)]
    assert of_kind(read(tmp_path, pdf(page)), "abstract").splitlines() == parts


@pytest.mark.parametrize(("title", "size", "authors_size"), [(["Gout"], 18, 13), (TITLE, 10, 10)])
def test_the_authors_are_no_part_of_a_short_or_small_title(tmp_path, title, size, authors_size):
    under = 100 + len(title) * 1.2 * size
    page = [
        *lines(title, size=size, bold=True),
        *lines(["First Author1, Second van Author2,*"], y=under, size=authors_size),
        *lines(LEFT, y=260),
    ]
    assert read(tmp_path, pdf(page)).citation.title == " ".join(title)


def test_a_plus_sign_in_an_advent_font_is_no_letter(tmp_path):
    page = [*lines(TITLE, size=16), *lines(["CD4þ cells in Alþingi (n ¼ 4)."], y=200)]
    assert "CD4+ cells in Alþingi (n = 4)." in read(tmp_path, pdf(page, fonts=["AdvP4C"])).text
    assert "CD4þ" in read(tmp_path, pdf(page)).text


def test_each_fifth_line_may_be_numbered_and_the_last_page_short(tmp_path):
    first = [
        *lines(TITLE[:1], 70, size=14, bold=True),
        *lines(LEFT[:4] * 7, 70, 150),
        *lines(map(str, range(5, 30, 5)), 20, 198, step=60),
    ]
    last = [*lines(NEXT_PAGE, 70, 150), *lines(["30"], 20, 162)]
    assert not any(map(str.isdigit, read(tmp_path, pdf(first, last)).text))


def test_a_passage_knows_its_page_and_its_file(tmp_path):
    document = read(tmp_path, paper())
    words = ("Gout in", "most cases", "month in", "swollen paw", "A study")
    assert [page_at(document.pages, document.text.index(e)) for e in words] == [1, 1, 2, 2, 3]
    assert document.source == str(tmp_path / "paper.pdf")


def test_a_manuscripts_line_numbers_go(tmp_path):
    texts = [*LEFT, *RIGHT]
    numbers = lines(map(str, range(1, 17)), 20, 150, step=24)
    rows = zip(numbers, lines(texts, 70, 150, step=24), strict=True)
    page = [*lines(TITLE[:1], 70, size=14, bold=True), *(each for row in rows for each in row)]
    document = read(tmp_path, pdf(page))
    assert document.id == "paper"
    assert "as much water as they liked" in document.text
    assert not any(map(str.isdigit, document.text))


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
UNREADABLE = {
    "probably a scan": pdf([], []),
    "locked with a password": pdf(lines(LEFT), trailer=LOCK),
    "damaged or cut short": pdf(lines(LEFT))[:60],
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_pdf_is_refused_alone_and_set_aside_in_a_folder(tmp_path, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, UNREADABLE[cause])
    documents, (notice,) = load(tmp_path, {"other.pdf": paper()})
    assert (len(documents), notice.kind) == (1, "set aside")
    assert cause in notice.message


@pytest.mark.parametrize(
    ("line", "following", "joined"),
    [
        ("an inflam-", "mation of", "an inflammation of"),
        ("a drug-", "induced rash", "a drug-induced rash"),
        ("with IL-", "6 alone", "with IL-6 alone"),
        ("short-", "and long-term", "short- and long-term"),
        ("non-", "Hodgkin lymphoma", "non-Hodgkin lymphoma"),
        ("at https://example.org/", "data/1", "at https://example.org/data/1"),
    ],
)
def test_a_hyphen_stays_only_where_it_belongs(line, following, joined):
    assert LineJoiner([line, following]).ending(line, following) + following == joined


def test_a_real_pdf_and_its_jats_are_one_paper_with_the_text_of_the_jats(corpora):
    both = sorted((corpora / "literature" / "pdf-with-jats").glob("10_3389_*"))
    (document,) = read_documents(both)
    assert document.text == read_documents(both[1:])[0].text


def test_a_list_of_keywords_is_no_heading(tmp_path):
    page = [
        *lines(TITLE, size=16, bold=True),
        *lines(["Abstract"], y=150, bold=True),
        *lines(ABSTRACT, y=166),
        *lines(["Keywords: gout, oats, cold"], y=210, bold=True),
        *lines(["Introduction"], y=240, size=12, bold=True),
        *lines(LEFT, y=260),
    ]
    document = read(tmp_path, pdf(page))
    assert [each.heading for each in document.sections if each.heading] == [
        "Abstract",
        "Introduction",
    ]
    assert "Keywords: gout, oats, cold" in of_kind(document, "body")


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_a_page_that_is_shown_turned_reads_as_an_upright_one(tmp_path, rotate):
    words = [
        (word, x + 6 * match.start(), y, size, bold)
        for text, x, y, size, bold in lines(LEFT, y=200)
        for match in re.finditer(r"\S+", text)
        for word in [match[0]]
    ]
    page = lines(TITLE, size=16) + words
    (upright,), _ = load(tmp_path, {"in.pdf": pdf(page)})
    (turned,), _ = load(tmp_path, {"in.pdf": pdf(page, rotate=rotate)})
    assert "Gout is an old disease of the joints" in upright.text
    assert turned.text == upright.text


def test_a_raised_citation_is_set_off_but_a_genes_number_is_not(tmp_path):
    prose = lines(["Mice that lack Notch1 have no brucellosis"], y=200)
    page = [*lines(TITLE, size=16), *prose, *lines(["12"], 50 + 6 * 41, 196, 7)]
    (read,), _ = load(tmp_path, {"in.pdf": pdf(page)})
    assert read.text.endswith("lack Notch1 have no brucellosis [12]")


def test_a_page_is_not_drawn_while_another_thread_reads_a_pdf(tmp_path):
    (path := tmp_path / "in.pdf").write_bytes(pdf(lines(TITLE)))
    draw_page(path, 1, 100, "Gout")  # so that its imports are not what takes the time below
    with ThreadPoolExecutor(1) as pool:
        with opened_pdf(path):
            drawn = pool.submit(draw_page, path, 1, 100, "Gout")
            assert not wait([drawn], 0.3).done
        assert drawn.result().width == 100

import pytest

from curator_app.corpus import WouldOverwrite, read_documents
from curator_app.corpus.model import Document, Mention, Section
from curator_app.errors import CuratorError
from curator_app.files.sources import open_sources
from curator_app.files.tables import read_table
from curator_app.project.decisions import actions
from curator_app.project.decisions.documents import finish_documents, remove_documents
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.exporting.summary import HEADER
from curator_app.project.exchange.importing import import_documents
from tests.project.clinic import ANEMIA, ASTHMA, FEVER, GOUT, document, ids, paper

PAPER = paper(
    "=[Podagra] in two siblings",
    "They were twins. As Ng et al. (2001) saw, E. coli made the [podagra] worse. It passed.",
    "Neither had [pyrexia].",
    "1. On [pyrexia].",
    pmid="22663011",
    doi="10.1000/twins",
    year=2012,
    journal="Joints",
)


def summary(project, out, **options):
    export_project(project, out, "summary", **options)
    with open_sources(out) as (source,):
        rows = read_table(source, {name: (name,) for name in HEADER})
    return [{name: row[name] for name in HEADER} for row in rows]


@pytest.fixture
def decided(project):
    import_documents(project, [PAPER])
    actions.accept(project, ids(project, "gout") + ids(project, "Podagra"), [GOUT])
    actions.accept(project, ids(project, "podagra"), [GOUT])
    actions.accept(project, ids(project, "pyrexia"), [FEVER])
    actions.set_match(project, ids(project, "pyrexia"), "close")
    actions.accept(project, ids(project, "anaemia"), [ANEMIA, FEVER])
    actions.no_concept(project, ids(project, "wheezing"))
    return project


@pytest.mark.parametrize("ending", ["csv", "TSV", "xlsx"])
def test_each_document_has_a_row_for_each_accepted_concept(decided, tmp_path, ending):
    rows = summary(decided, tmp_path / f"summary.{ending}")
    assert [(row["document"], row["label"], row["mentions"]) for row in rows] == [
        ("1", "gout", "2"),
        ("2", "anemia", "1"),
        ("2", "fever", "1"),
        ("3", "gout", "1"),
        ("22663011", "gout", "2"),
        ("22663011", "fever", "2"),
    ]
    gout, fever = rows[-2:]
    assert gout == gout | {
        "title": "=Podagra in two siblings",
        "concept": GOUT,
        "type": "Disease",
        "texts": "Podagra|podagra",
        "sections": "title|abstract",
        "example": "As Ng et al. (2001) saw, E. coli made the podagra worse.",
        "year": "2012",
        "doi": "10.1000/twins",
        "finished": "no",
    }
    assert (fever["match"], fever["example"]) == ("close", "Neither had pyrexia.")
    assert rows[0]["example"] == "He had gout and asthma; the gout came first."


def test_the_ending_chooses_the_kind_of_table_and_a_title_stays_text(decided, tmp_path):
    for ending, begins in {"csv": "document,title", "tsv": "document\ttitle"}.items():
        export_project(decided, tmp_path / f"s.{ending}", "summary")
        written = (tmp_path / f"s.{ending}").read_text(encoding="utf-8-sig")
        assert written.startswith(begins)
        assert "'=Podagra" in written


def test_any_format_can_hold_the_finished_documents_alone(decided, tmp_path):
    with pytest.raises(CuratorError, match="No document is finished"):
        export_project(decided, tmp_path / "s.csv", "summary", finished_only=True)
    finish_documents(decided, ["1", "22663011"])
    remove_documents(decided, ["1"])
    rows = summary(decided, tmp_path / "s.csv", finished_only=True)
    assert {(row["document"], row["finished"]) for row in rows} == {("22663011", "yes")}
    export_project(decided, tmp_path / "out.txt", "pubtator", finished_only=True)
    assert [each.id for each in read_documents([tmp_path / "out.txt"])] == ["22663011"]


def test_an_endless_sentence_is_cut(project, tmp_path):
    import_documents(project, [document("long", f"{'and ' * 500}[wheeze] {'and ' * 500}")])
    actions.accept(project, ids(project, "wheeze"), [ASTHMA])
    ((example,),) = [[row["example"]] for row in summary(project, tmp_path / "s.csv")]
    assert (example[0], example[-1]) == ("…", "…")
    assert "wheeze" in example
    assert len(example) < 900


def test_it_replaces_no_input_unasked(decided, tmp_path):
    with pytest.raises(WouldOverwrite):
        export_project(decided, tmp_path / "clinic.obo", "summary")


@pytest.mark.parametrize("format", ["bioc-xml", "bioc-json"])
def test_bioc_keeps_a_papers_sections_and_ids(decided, tmp_path, format):
    out = tmp_path / f"out.{format.removeprefix('bioc-')}"
    export_project(decided, out, format)
    again = read_documents([out])[-1]
    assert (again.text, again.sections, again.citation) == (
        PAPER.text,
        PAPER.sections,
        PAPER.citation,
    )
    assert [each.concepts for each in again.mentions] == [(GOUT,), (GOUT,), (FEVER,), (FEVER,)]


def test_the_curator_chooses_the_sentence_and_the_comments_come_along(decided, tmp_path):
    def row():
        rows = summary(decided, tmp_path / "summary.csv", overwrite=True)
        (found,) = [r for r in rows if (r["document"], r["label"]) == (PAPER.id, "gout")]
        return [found[name] for name in ("example_section", "example_chosen", "comments")]

    (in_title,), (in_abstract,) = ids(decided, "Podagra"), ids(decided, "podagra")
    actions.comment(decided, [in_title, in_abstract], "in both twins")
    assert row() == ["abstract", "no", "in both twins"]
    actions.quote(decided, in_abstract)
    actions.quote(decided, in_title)
    assert row() == ["title", "yes", "in both twins"]
    actions.undo(decided)
    assert row()[:2] == ["abstract", "yes"]
    with pytest.raises(CuratorError):
        actions.quote(decided, ids(decided, "wheezing")[0])


def test_an_example_has_its_page_and_heading(project, tmp_path):
    text = "Gout\nResults\nAll had podagra."
    sections = (Section("title", 0, 5), Section("body", 5, len(text), "Results"))
    mention = Mention(((21, 28),), "podagra", "Disease")
    import_documents(project, [Document("pdf", text, (mention,), sections=sections, pages=(0, 13))])
    actions.accept(project, ids(project, "podagra"), [GOUT])
    (row,) = summary(project, tmp_path / "summary.csv")
    place = [row[f"example_{name}"] for name in ("section", "heading", "page")]
    assert (row["example"], place) == ("All had podagra.", ["body", "Results", "2"])

"""Searching by words and by concepts, as a script does it."""

import pytest

import curator_app
from curator_app.errors import CuratorError
from curator_app.project.decisions import actions
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.papers.words import hits_in, terms_of
from tests.project.clinic import ASTHMA, GOUT, LABELS, ids, paper, propose_for_all, vocabulary


@pytest.mark.parametrize(
    ("query", "text", "hits"),
    [
        ("rat", "Rats, a ratio, a brat and a rat's tail", ["Rats", "rat"]),
        ("studies", "One study of two studies studied", ["study", "studies"]),
        ("virus", "viruses", ["viruses"]),
        ("AIDS", "aid for AIDS", ["AIDS"]),
        ("carva*", "Carvacrol, not incarvate", ["Carvacrol"]),
        ("IL-6", "IL6, IL 6, IL–6, IL-60 and nil 6", ["IL6", "IL 6", "IL–6"]),
        ("1.5", "15 or 1.5", ["1.5"]),
        ('"raw milk"', "raw\nmilk and raw goat milk", ["raw\nmilk"]),
        ("“e. coli”", "E. coli, the coli", ["E. coli"]),
        ("beta-lactam", "😀 é β-lactams", ["β-lactams"]),
        ("µg", "5 μg", ["μg"]),
        ("BIOFILM Müller", "bio\xadﬁlm by Mu\u0308ller", ["bio\xadﬁlm", "Mu\u0308ller"]),
        ("сыр", "Сыр и сырой", ["Сыр"]),
        ('NOT (a|b) "or', "not or a b", ["not", "or", "a b"]),
        ("%", "5% of", ["%"]),
        ("*", "none", []),
    ],
)
def test_words_match_as_a_reader_would_say(query, text, hits):
    assert [text[start:end] for start, end in hits_in(text, terms_of(query))] == hits


@pytest.fixture
def script(project, tmp_path):
    """Gout and asthma are below "illness", and wheezing is a name of asthma."""
    terms = vocabulary({**LABELS, "T:0": "illness"}, "2").replace("gout\n", "gout\nis_a: T:0\n")
    terms = terms.replace("asthma\n", 'asthma\nis_a: T:0\nsynonym: "wheezing" EXACT []\n')
    (tmp_path / "clinic.obo").write_text(terms)
    add_ontology(project, tmp_path / "clinic.obo")
    return curator_app.Project(project)


def found(script, **query):
    return "".join(record["id"] for record in script.documents(**query))


def test_a_concept_includes_its_descendants_and_their_open_mentions(script):
    assert found(script, concepts="T:0") == found(script, concepts="Illness") == "13"
    (_, third) = script.documents(concepts=[ASTHMA])
    (hit,) = third["hits"]
    assert third["text"][hit["start"] : hit["end"]] == hit["text"] == "wheezing"
    assert (hit["before"], hit["after"]) == ("Both Neither gout nor ", " was seen.")
    with pytest.raises(CuratorError):
        script.documents(concepts="T:99")


def test_words_and_concepts_must_all_be_met(script):
    assert found(script, concepts=[GOUT, ASTHMA], text="first") == "1"
    assert found(script, concepts=[GOUT, "T:4"]) == found(script, text="gout fever") == ""


def test_a_decision_outranks_the_name_and_the_proposal(script, project):
    propose_for_all(project, ASTHMA)
    assert found(script, concepts=ASTHMA) == "123"
    actions.reject(project, ids(project, "anaemia") + ids(project, "fever"), ASTHMA)
    actions.accept(project, ids(project, "wheezing") + ids(project, "gout"), [GOUT])
    assert found(script, concepts=ASTHMA) == "1"


def test_the_search_follows_new_texts_titles_removals_and_undo(script, project):
    parts = ("Toes", "Of toes.")
    import_documents(project, [paper(*parts, pmid="7", year=2012)])
    assert (found(script, text="carvacrol"), found(script, text="2010-2015")) == ("", "7")
    import_documents(project, [paper(*parts, "We gave carvacrol.", pmid="7", year=2012)])
    assert found(script, text="carvacrol") == "7"
    script.correct("7", title="Thymol")
    assert found(script, text="thymol") == "7"
    script.remove("7")
    assert found(script, text="carvacrol") == ""
    script.undo()
    assert found(script, text="carvacrol") == "7"


def test_the_rows_of_a_sheet_are_searched_too(script, tmp_path):
    (tmp_path / "s.csv").write_text("ward,illness\neast,gout\nwest,fever\nwest,gout\n")
    script.import_(tmp_path / "s.csv", columns={"illness": "Disease"})
    (row,) = script.documents(text="west", concepts="T:0")
    assert [hit["text"] for hit in row["hits"]] == ["west", "gout"]

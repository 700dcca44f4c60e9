from dataclasses import replace

import pytest

from curator_app.corpus.model import Citation
from curator_app.project.decisions.documents import assign_documents
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage.settings import current_curator
from curator_app.review.documents.document_list import DocumentFilter, DocumentList
from tests.review.tiny import document


@pytest.fixture
def documents(session, reader, decider, editor):
    """ "a" is begun, "b" finished and "d" decided; "e" and "f" have citations."""
    cited = {
        "e": Citation("Zinc therapy", 2012, "Gut"),
        "f": Citation("Copper", 2019, doi="10.1/x"),
    }
    papers = [replace(document(id, f"Paper {id}."), citation=each) for id, each in cited.items()]
    import_documents(session.project, papers)
    session.reload()
    session.poll()
    decider.accept_concept("T:ovary")
    editor.finish(["b"]).on_yes()
    reader.open_document("d")
    while reader.group:
        decider.no_concept()
    session.save()
    return reader.documents


@pytest.mark.parametrize(
    ("wanted", "listed"),
    [
        ({"stage": "unfinished"}, "acdef"),
        ({"stage": "not begun"}, "cef"),
        ({"stage": "begun"}, "a"),
        ({"stage": "decided"}, "d"),
        ({"stage": "finished"}, "b"),
        ({"text": "gut ZINC"}, "e"),
        ({"text": "2019"}, "f"),
        ({"text": "2010-2019"}, "ef"),
        ({"text": "10.1/X"}, "f"),
        ({"concept": "ovarian"}, "ac"),
        ({"concept": "T:spine"}, "c"),
        ({"order": "year", "stage": "not begun"}, "fec"),
        ({"order": "title", "text": "201"}, "fe"),
        ({"order": "work", "stage": "unfinished"}, "acdef"),
    ],
)
def test_filters_and_orders(documents, wanted, listed):
    documents.show(DocumentFilter(**wanted))
    assert "".join(documents.ids) == listed


def test_rows_show_progress_and_the_start_of_an_untitled_text(documents):
    first = documents.row(0)
    assert (first.decided, first.mentions, first.title[:12]) == (1, 5, "A cold led t")
    assert (documents.row(4).title, documents.row(4).year) == ("Zinc therapy", 2012)


def test_a_finished_document_keeps_its_row_and_is_passed_over(reader, editor, documents):
    reader.show_documents(DocumentFilter("unfinished"))
    editor.finish(["d"])
    assert (reader.document, documents.row_of("d")) == ("e", 2)
    assert documents.upcoming("e", 9) == ["f", "a", "c"]


def test_a_curator_with_a_share_starts_on_it(session):
    assign_documents(session.project, {"c": [current_curator(session.project).name], "a": ["Kim"]})
    assert DocumentList(session.index).ids == ["c"]

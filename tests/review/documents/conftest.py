import pytest

from curator_app.review.deciding.decider import Decider
from curator_app.review.documents.editor import DocumentEditor


@pytest.fixture
def reader(session):
    """At "cold" in the document "a"; "b" and "c" have it too."""
    session.navigator.rest()
    session.documents.resume()
    return session.documents


@pytest.fixture
def decider(reader):
    return Decider(reader)


@pytest.fixture
def editor(reader):
    return DocumentEditor(reader)

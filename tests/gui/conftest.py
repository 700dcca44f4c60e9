import multiprocessing
import threading
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from curator_app.gui.application import dress
from curator_app.gui.window import MainWindow
from curator_app.locations import shipped_resources
from curator_app.project import Store
from curator_app.project.exchange.importing import import_paths
from curator_app.project.ontologies.releases import add_ontology
from curator_app.review import InlineWorker, Session
from curator_app.review.sample import sample_project
from tests.gui.user import User
from tests.review.tiny import Overlap


class QuickOverlap(Overlap):
    """The same rankings, without reading each of the sample's labels again for each mention."""

    def __init__(self, ontology, settings, context):
        labels = {id: ontology.label(id) for id in ontology.ids}
        quick = SimpleNamespace(ids=list(labels), label=labels.get, curie=ontology.curie)
        super().__init__(quick, settings, context)

    def rank_some(self, document, numbers, k=10):
        return self.rank(replace(document, mentions=[document.mentions[n] for n in numbers]), k)


def foreseeable_session(path):
    worker = partial(InlineWorker, create=QuickOverlap.create)
    return Session(Store.open(path), worker)


@pytest.fixture(autouse=True)
def marked_texts_only(monkeypatch):
    """The sample without its sheet and papers, whose found mentions would change every count."""

    def fill(project, folder):
        add_ontology(project, folder / "vocabulary.obo", "SAMPLE:0100", ["Disease"])
        add_ontology(project, folder / "vocabulary.obo", "SAMPLE:0500", ["Habitat"])
        add_ontology(project, folder / "taxdump", None, ["Species"])
        import_paths(project, [folder / "texts.pubtator"], "reference", undoable=False)

    monkeypatch.setattr("curator_app.review.sample._fill", fill)


@pytest.fixture
def start(qtbot, qapp, monkeypatch):
    """Starts windows as `curator` does. Closing them must leave no thread, process or widget."""
    dress(qapp)
    monkeypatch.setattr("curator_app.gui.dialogs.ontologies.downloads.catalogue", list)
    threads, processes = set(threading.enumerate()), set(multiprocessing.active_children())
    widgets, users = len(QApplication.allWidgets()), []

    def start(path=None, start_session=foreseeable_session, before=lambda window: None):
        user = User(qtbot, MainWindow(start_session))
        users.append(user)
        user.window.show()
        before(user.window)
        user.window.start(path)
        user.settle()
        return user

    yield start
    for user in users:
        while user.dialog is not None:
            user.dialog.reject()
            user.settle()
        user.window.close()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads)
    assert set(multiprocessing.active_children()) <= processes
    assert len(QApplication.allWidgets()) <= widgets


@pytest.fixture
def user(start):
    """At the sample project, on "Wilson disease", whose first proposal is "disease"."""
    return start(sample_project())


@pytest.fixture
def sample():
    return shipped_resources() / "sample"


@pytest.fixture
def pick(monkeypatch):
    """Answers the system's next file dialogs, which no test can drive."""

    def answer(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    return answer

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from curator_app.corpus import read_documents
from curator_app.gui.dialogs.ontologies import downloads
from curator_app.gui.prompts.working import watch
from curator_app.ontology.downloads import Download
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.review.background.jobs import Job


def start_with(user, documents):
    user.press("Ctrl+N")
    flow = user.dialog
    user.drop(flow.sources.files, documents)
    user.press("Return")
    user.settle()
    return flow


def test_types_get_their_ontologies_branches_and_ranks(user, sample, pick, tmp_path):
    flow = start_with(user, sample / "earlier.pubtator")
    user.press("Return")
    assert flow.found == "6 documents with 37 mentions."
    user.click("Create")
    assert "Add an ontology first" in flow.problem.text()

    pick(sample / "vocabulary.obo")
    user.click("Add an ontology file…")
    user.settle()
    assert flow.types.row_of("Species").setup.ontology is None  # its ids are not that file's
    user.drop(flow.types, sample / "taxdump")
    user.settle()
    flow.types.row_of("Disease").branch.click()
    user.type("SAMPLE:0100")
    user.until(lambda: not user.dialog.browser.search.searching)
    user.press("Return")
    flow.types.row_of("Species").ranks.click()
    user.dialog.list.keyboardSearch("species ")
    user.press("Space", "Return")
    flow.place.setText(f'"{tmp_path / "mine"}"')
    user.click("Create")
    user.settle()

    assert user.workspace.path == tmp_path / "mine.curator"
    assert "Added 6 documents and 37 mentions" in user.dialog.text.text()
    bindings = list_bindings(user.session.project)
    assert {each.types: (each.path.name, each.root, each.ranks) for each in bindings} == {
        ("Disease",): ("vocabulary.obo", "SAMPLE:0100", ()),
        ("Habitat",): ("vocabulary.obo", None, ()),
        ("Species",): ("taxdump", None, ("species",)),
    }
    user.press("Return", "Return")
    assert user.saved()


def test_unreadable_documents_are_named_and_the_flow_stays(user, tmp_path):
    (tmp_path / "broken.zip").write_bytes(b"PK\x03\x04 and no more")
    flow = start_with(user, tmp_path / "broken.zip")
    assert user.dialog is flow
    assert "broken.zip" in flow.problem.text()


def test_the_import_report_gives_file_and_line(user, tmp_path, pick):
    path = tmp_path / "more.txt"
    path.write_text(
        "7|t|Gout\n7|a|It hurts.\n7\t0\t4\tGout\tDisease\t\n7\t90\t94\tnope\tDisease\t\n"
    )
    pick(path)
    user.press("Ctrl+I", "Return", "Return")
    user.settle()
    assert [(each.kind, each.line) for each in user.dialog.notices] == [("set aside", 4)]
    assert user.workspace.status.progress.text() == "0 of 129 decided"
    assert user.dialog.set_aside.isVisible()
    assert not user.dialog.list.isVisible()
    user.click("Show 1 warning")
    assert user.dialog.list.isVisible()


def test_only_files_that_have_ids_are_asked_about_them(user, sample):
    flow = start_with(user, sample / "papers")
    assert flow.heading.text() == "New project: what to look for"
    user.press("Esc")
    user.workspace.files.import_documents([sample / "earlier.pubtator"])
    user.press("Return")
    user.settle()
    assert user.dialog.heading.text() == "Import: the ids in the files"
    user.press("Down", "Return")
    user.settle()
    assert len(user.saved()) == 37


def test_export_holds_the_accepted_and_asks_before_it_replaces(user, tmp_path):
    out = tmp_path / "out.txt"
    out.write_text("mine")
    user.press("Return", "Ctrl+E")
    user.dialog.place.setText(str(out))
    user.press("Return")
    user.settle()
    user.press("Esc")
    assert out.read_text() == "mine"
    user.press("Return")
    user.settle()
    user.click("Overwrite")
    user.settle()
    assert sum(len(document.mentions) for document in read_documents([out])) == 9


@pytest.fixture
def served(sample, monkeypatch):
    """The sample's vocabulary on a server of the test's own, and the paths asked of it."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=sample)) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}/vocabulary.obo", asked
        server.shutdown()
        thread.join()


def test_a_download_waits_until_its_terms_are_accepted(user, served, sample, monkeypatch):
    url, asked = served
    entry = Download("own", "Own", "For the test", url, "own.obo", terms="Cite <us>.")
    monkeypatch.setattr(downloads, "catalogue", lambda: [entry])
    flow = start_with(user, sample / "earlier.pubtator")
    user.press("Return")
    user.click("Download…")
    user.press("Return")
    assert (asked, user.dialog.about.toPlainText().split("\n")[0]) == ([], "Cite <us>.")
    user.press("Space", "Return")
    user.settle()
    assert asked == ["/vocabulary.obo"]
    assert flow.types.row_of("Disease").setup.ontology.path.name.startswith("own-")


def test_escape_cancels_long_work_and_enter_does_not(user):
    def endless(progress, notices):
        while not threading.Event().wait(0.005):
            progress("Counting", 3 << 32, 4 << 32)

    results = []
    watch(user.window, "Working", Job.in_thread(endless), lambda *result: results.append(result))
    user.press("Return")
    assert user.dialog.cancel.isEnabled()
    user.press("Esc")
    user.settle()
    assert (user.dialog, results) == (None, [])


def test_papers_can_be_screened_before_any_ontology_is_chosen(user, sample, tmp_path):
    flow = start_with(user, sample / "papers")
    flow.place.setText(str(tmp_path / "pile"))
    user.click("Create")
    user.click("Create")
    user.settle()
    user.press("Return", "Q")
    assert user.session.documents.documents.counts["included"] == 1

from curator_app.gui.dialogs.importing.fetch import FetchDialog
from curator_app.gui.prompts.working import Working
from curator_app.project.storage.documents import document_states

PUBMED_CSV = "PMID,Title,Journal/Book,Publication Year\n1001,A,J,2020\n1777,B,J,2021\n"


def fetch(user, ids):
    user.choose("fetch_papers")
    dialog = user.dialog
    dialog.ids.setPlainText(ids)
    user.press("Ctrl+Return")
    return dialog


def finish_import(user):
    user.until(lambda: user.dialog.heading.text() == "Import: what to look for")
    user.click("Import")
    user.settle()
    return {each.id for each in document_states(user.session.project).values()}


def test_fetched_papers_go_straight_on_to_the_import(user):
    fetch(user, "1500, PMID: 1501")
    assert finish_import(user) >= {"1500", "1501"}


def test_failed_ids_are_listed_and_only_they_are_tried_again(user, services):
    dialog = fetch(user, "1500 999999 1501")
    user.settle()
    assert dialog.failures.toPlainText() == "999999: PubMed has no paper with this id"
    assert dialog.status.text() == "Fetched 2 papers. 1 id failed. You can try again."
    user.click("Fetch")
    user.settle()
    assert services.asked("efetch.fcgi")[-1].parameters["id"] == "999999"
    user.click("Go on with 2 papers")
    assert finish_import(user) >= {"1500", "1501"}


def test_cancelling_keeps_what_has_arrived(user, services):
    services.pmcids["1501"] = "PMC5"
    services.replies["fullTextXML"] = [None]
    dialog = fetch(user, "1500 1501")
    user.until(lambda: services.asked("fullTextXML"))
    assert isinstance(user.dialog, Working)
    user.press("Esc")
    user.settle()
    assert dialog.status.text() == "Stopped. Fetched 1 paper."
    assert dialog.ids.toPlainText() == "1501"
    user.click("Go on with 1 paper")
    assert finish_import(user) & {"1500", "1501"} == {"1500"}
    services.release.set()


def test_fetched_papers_are_not_thrown_away_unasked(user):
    fetch(user, "1500")
    user.until(lambda: user.dialog.heading.text() == "Import: what to look for")
    flow = user.dialog
    user.press("Esc")
    assert user.dialog.text.text() == "1 fetched paper will not be kept."
    user.press("Esc")
    assert user.dialog is flow
    user.press("Esc", "Return")
    assert user.dialog is None


def test_a_pubmed_csv_offers_to_fetch_its_abstracts(user, services, tmp_path):
    (tmp_path / "list.csv").write_text(PUBMED_CSV.replace("1001", "1776"))
    user.workspace.files.import_documents([tmp_path / "list.csv"])
    user.press("Return")
    user.settle()
    assert isinstance(user.dialog, FetchDialog)
    assert "2 papers without abstracts" in user.dialog.status.text()
    assert not services.requests
    user.press("Return")
    assert finish_import(user) >= {"1776", "1777"}

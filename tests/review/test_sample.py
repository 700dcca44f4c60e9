import pytest

from curator_app.corpus import read_documents
from curator_app.locations import shipped_resources
from curator_app.notices import Notices
from curator_app.ontology import open_ontology
from curator_app.project import Store
from curator_app.project.decisions.log import undo
from curator_app.project.storage.checking import check
from curator_app.review import sample
from curator_app.review.type_colours import COLOURS
from tests.review.tiny import rows
from tests.review.waiting import until

SAMPLE = shipped_resources() / "sample"


def test_the_sources_read_cleanly_and_every_answer_is_in_an_ontology():
    notices = Notices()
    documents = read_documents(sorted(SAMPLE.glob("*.pubtator")), notices=notices)
    ontologies = {
        "Disease": open_ontology(SAMPLE / "vocabulary.obo", "SAMPLE:0100", notices=notices),
        "Habitat": open_ontology(SAMPLE / "vocabulary.obo", "SAMPLE:0500", notices=notices),
        "Species": open_ontology(SAMPLE / "taxdump", notices=notices),
    }
    mentions = [mention for document in documents for mention in document.mentions]
    assert (len(documents), len(mentions), notices.items) == (22, 165, [])
    assert all(id in ontologies[each.type] for each in mentions for id in each.concepts)


def test_the_sample_opens_undecided_with_its_answers_hidden(sit):
    with Store.open(sample.sample_project()) as project:
        assert sum(not state.is_value for state in project.mentions()) == 128
        session = sit(project)
        assert (check(project), session.index.decided) == ([], 0)
        assert not any(state.given for state in project.mentions())
        senses = {row.meaning or row.text for row in rows(session)}
        assert {"Escherichia coli", "Entamoeba coli", "Angelman syndrome"} <= senses


def test_the_sample_has_a_sheet_and_opens_on_a_paper_with_statements(sit):
    with Store.open(sample.sample_project()) as project:
        session = sit(project)
        assert session.tab == "documents"
        assert "raw milk" in {state.text for state in project.mentions() if state.is_value}
        session.documents.resume()
        assert session.documents.document.startswith("10.5555/invented")
        until(lambda: session.poll() and session.statements.listed.rows)
        assert "Bos taurus" not in str(list(session.statements.listed.rows))
        assert not undo(project)


def test_diseases_microbes_and_hosts_are_found_in_the_samples_papers(sit):
    with Store.open(sample.sample_project()) as project:
        session = sit(project)
        until(lambda: session.poll() and project.mentions_in("10.5555/invented.3"))
        found = {(each.text, each.type) for each in project.mentions_in("10.5555/invented.3")}
    assert {("gastritis", "Disease"), ("Helicobacter pylori", "Microbe")} <= found
    assert ("mice", "Host") in found
    assert not {("mice", "Microbe"), ("Helicobacter pylori", "Host")} & found


def test_the_sample_is_made_once_and_keeps_its_decisions(sit):
    with Store.open(sample.sample_project()) as project:
        sit(project).decider.accept()
    with Store.read(sample.sample_project()) as project:
        assert sum(state.decided for state in project.mentions()) == 9


def test_an_interrupted_first_start_leaves_no_half_sample(monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sample, "import_paths", interrupt)
        sample.sample_project()
    with Store.read(sample.sample_project()) as project:
        assert sum(not state.is_value for state in project.mentions()) == 128


def test_the_samples_hosts_and_microbes_are_told_apart(sit):
    with Store.open(sample.sample_project()) as project:
        index = sit(project, poll=False).index
        types = {state.text: state.type for state in project.mentions()}
    assert index.types() == ["Disease", "Habitat", "Host", "Microbe"]
    assert (types["cattle"], types["Entamoeba coli"]) == ("Host", "Microbe")
    assert len({index.type_number(type) % COLOURS for type in index.types()}) == 4

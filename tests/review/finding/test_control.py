import itertools
from contextlib import closing

from curator_app.finding.finder import FinderSettings
from curator_app.progress import silent
from curator_app.project.decisions.documents import finish_documents
from curator_app.project.exchange.importing import import_documents
from curator_app.project.proposals.find_schedule import FindSchedule, Found
from curator_app.project.storage.searches import set_searches
from curator_app.project.storage.settings import MethodChoice, set_method_choice
from curator_app.review import Session
from curator_app.review.background import worker as workers
from curator_app.review.background.child import Child
from curator_app.review.background.finding import FindingTask
from curator_app.review.background.messages import Changed, Line, OnScreen
from curator_app.review.deciding.decider import Decider
from curator_app.review.deciding.editor import MentionEditor
from tests.project.clinic import paper
from tests.review.finding.conftest import BY_NAME, PAPERS, go_to, marked, settle
from tests.review.tiny import document, texts
from tests.review.waiting import until


def refuse_the_cold(session):
    go_to(session, "a", "common cold")
    Decider(session.documents).not_an_entity()
    settle(session)


def test_the_paper_on_screen_gets_its_first_finds_and_the_keys(unsearched):
    unsearched.control.look_for(BY_NAME)
    assert unsearched.worker.is_searching("a")
    assert unsearched.poll().mentions
    assert not unsearched.worker.is_searching("a")
    assert unsearched.documents.group.focused.text == "breast cancer"
    assert marked(unsearched, "b") == []
    settle(unsearched)
    assert marked(unsearched, "b") == ["common cold", "breast cancer"]


def test_a_project_that_looks_for_a_type_is_searched_on_opening_and_after_an_import(
    make_project, sit
):
    project = make_project({"a": "Liver disease follows Wilson disease."})
    set_searches(project, BY_NAME)
    session = sit(project)
    session.tab = "review"
    settle(session)
    assert texts(session) == ["Liver disease", "Wilson disease"]
    assert session.navigator.group.focused.text == "Liver disease"
    import_documents(project, [document("b", "Ovarian cancer and ovarian cancer.")], "suggested")
    session.reload()
    settle(session)
    assert texts(session) == ["Liver disease", "Wilson disease", "Ovarian cancer"]
    assert session.navigator.queue.position == 0


def test_a_refusal_leaves_the_text_in_other_contexts(session):
    refuse_the_cold(session)
    assert all("common cold" in marked(session, document) for document in "bc")


def test_the_paper_on_screen_waits_until_it_is_left(session):
    session.documents.open_document("c")
    MentionEditor(session.documents).add_mention("c", [(0, 4)], "Disease")
    settle(session)
    assert "gout" in marked(session, "b")
    assert "gout" not in marked(session, "c")
    session.documents.open_document("a")
    settle(session)
    assert "gout" in marked(session, "c")


def test_the_curator_can_ask_for_the_newer_finds(session):
    session.documents.open_document("c")
    MentionEditor(session.documents).add_mention("c", [(0, 4)], "Disease")
    settle(session)
    assert session.finds.refresh_here().message == "Added 1 mention here, and withdrew 0"
    assert session.finds.refresh_here().message == "These are the latest found mentions"


def test_the_group_on_screen_keeps_its_mentions_in_other_papers(session):
    session.documents.set_scope("project")
    go_to(session, "a", "common cold")
    session.documents.set_scope("mention")
    Decider(session.documents).not_an_entity()
    go_to(session, "a", "common cold")
    settle(session)
    assert "common cold" in marked(session, "b")


def test_a_type_no_longer_looked_for_keeps_only_what_was_touched(session):
    go_to(session, "a", "common cold")
    Decider(session.documents).accept()
    session.control.look_for({})
    settle(session)
    assert [marked(session, id) for id in PAPERS] == [["common cold"], [], []]
    assert session.control.findable_types() == {"Disease": None}


def test_closing_saves_what_waited_and_spares_the_next_sitting_the_search(session):
    session.documents.open_document("c")
    MentionEditor(session.documents).add_mention("c", [(0, 4)], "Disease")
    settle(session)
    session.close()
    assert [state.text for state in session.project.mentions_in("c")][-1] == "gout"
    sent = []
    worker = FindingTask(session.project, Line(list, sent.append, silent))
    worker.prepare()
    worker.serve()
    while worker.sweep():
        pass
    assert not any(isinstance(each, Found) for each in sent)


def test_the_paper_on_screen_is_searched_first(make_project):
    project, sent = make_project(PAPERS), []
    set_searches(project, BY_NAME)
    worker = FindingTask(project, Line(lambda: [OnScreen((), ["c", "b"])], sent.append, silent))
    worker.prepare()
    worker.serve()
    while worker.sweep():
        pass
    order = [each.document for each in sent if isinstance(each, Found)]
    assert list(dict.fromkeys(order)) == ["c", "b", "a"]


def test_a_type_that_fails_leaves_the_others_working(unsearched):
    unsearched.control.look_for({"Gene": FinderSettings(), **BY_NAME})
    assert "No ontology serves the type Gene" in unsearched.poll().errors[0]
    assert marked(unsearched, "a")


def test_a_failed_save_stops_the_finder_and_is_told_once(unsearched):
    unsearched.control.look_for(BY_NAME)
    unsearched.project.rows("PRAGMA query_only = ON")
    errors = [error for _ in range(3) for error in unsearched.poll().errors]
    assert sum("Finding mentions has stopped" in each for each in errors) == 1


def test_one_process_finds_and_ranks(make_project):
    project = make_project(PAPERS)
    set_searches(project, BY_NAME)
    set_method_choice(project, MethodChoice("dictionary"))
    with closing(Session(project)) as session:
        until(lambda: not session.poll().errors and session.index.total == 7)
        until(lambda: session.poll() and all(map(session.rankings.ranking_of, project.mentions())))


def with_an_endless_search(parent, path, tasks):
    FindSchedule.step = lambda schedule: any(number < 0 for number in itertools.count())
    workers._work_for_parent(parent, path, tasks)


def test_the_screen_is_ranked_during_an_endless_search_which_can_be_stopped(make_project):
    project = make_project({**PAPERS, "d": "[liver disease] [cold]"})
    set_searches(project, BY_NAME)
    set_method_choice(project, MethodChoice("dictionary"))
    start = lambda project, tasks: Child(with_an_endless_search, project.path, tasks)  # noqa: E731
    with closing(Session(project, start)) as session:
        until(lambda: session.poll() and session.navigator.group.ranked)
        added = session.editor.add_mention("c", [(0, 4)], "Disease")
        (gout,) = project.mentions_in("c")
        session.rankings.want([gout])
        until(lambda: session.poll() and session.rankings.ranking_of(gout))
        assert added.saved and session.worker.is_finding
        session.control.stop_work()
        until(lambda: session.poll().activity is None)
        assert session.worker.tasks == {"ranking"}


def test_a_finished_paper_refreshes_what_comes_next_and_now_and_then_all(make_project):
    project, requests, sent = make_project({f"p{n}": f"Gout {n}." for n in range(12)}), [], []
    set_searches(project, BY_NAME)
    worker = FindingTask(
        project, Line(lambda: [requests.pop() for _ in [*requests]], sent.append, silent)
    )
    worker.prepare()

    def searched_after_finishing(*ids):
        finish_documents(project, ids)
        requests.extend([Changed(ids, finished=True), OnScreen((), ["p10"])])
        sent.clear()
        worker.serve()
        while worker.sweep():
            pass
        return {each.document for each in sent if isinstance(each, Found)}

    assert searched_after_finishing(*(f"p{n}" for n in range(8))) >= {"p8", "p9", "p10", "p11"}
    assert searched_after_finishing("p8") == {"p10"}
    assert searched_after_finishing("p9") == {"p10", "p11"}


def test_a_full_text_on_screen_gets_its_finds_beside_those_decided_in_its_abstract(
    make_project, sit
):
    project, parts = make_project({}), ("Two twins", "Both had a common cold that winter.")
    import_documents(project, [paper(*parts, pmid="123456")])
    set_searches(project, BY_NAME)
    session = sit(project)
    session.documents.resume()
    settle(session)
    Decider(session.documents).accept()
    import_documents(project, [paper(*parts, "One had liver disease.", pmid="123456")])
    session.reload()
    settle(session)
    assert marked(session, "123456") == ["common cold", "liver disease"]

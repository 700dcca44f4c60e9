import os
import signal
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from curator_app.linking.method import Ranking
from curator_app.progress import silent
from curator_app.project import Store
from curator_app.project.storage.rankings import stored_rankings
from curator_app.project.storage.settings import MethodChoice, set_method_choice
from curator_app.review import InlineWorker, Session
from curator_app.review.background import messages
from curator_app.review.background.messages import Changed, Failed, OnScreen, Ranked
from curator_app.review.background.ranking import RankingTask
from tests.review.tiny import Overlap, go, listed
from tests.review.waiting import until


class Line:
    """Both directions between a test and a ranker."""

    def __init__(self, project, method=Overlap):
        self.requests, self.replies, self.on_reply = [], [], lambda: None
        self.ranker = RankingTask(
            project, messages.Line(self._take, self._reply, silent), method.create
        )
        self.ranker.prepare()

    def ranked(self):
        replies = (reply for reply in self.replies if isinstance(reply, Ranked))
        return [state for reply in replies for state, _ in reply.rankings]

    def _take(self):
        taken, self.requests = self.requests, []
        return taken

    def _reply(self, message):
        self.replies.append(message)
        self.on_reply()


def test_the_latest_request_wins_even_in_the_middle_of_another(make_project):
    project = make_project()
    states, line = project.mentions(), Line(project)
    line.ranker.serve()  # the first refit
    line.requests += [OnScreen(states[:3]), OnScreen(states[3:6])]
    line.on_reply = lambda: line.requests.append(OnScreen(states[-2:]))
    line.ranker.serve()
    assert line.ranked() == [states[3], *states[-2:]]


def test_after_a_decision_the_wanted_then_the_related_are_ranked_again(make_project):
    project = make_project()
    states, line = project.mentions(), Line(project)
    line.ranker.serve()  # the first refit
    line.requests.append(OnScreen(states[:1]))
    line.ranker.serve(), line.ranker.serve()
    line.requests.append(Changed(["a"], {}, states[5:6]))
    line.ranker.serve()
    assert line.ranked() == [states[0], states[0], states[5]]


def test_a_request_is_served_in_the_middle_of_a_refit(make_project):
    project = make_project()
    wanted, seen = project.mentions()[:1], []

    class Slow(Overlap):
        def refit(self, progress):
            line.requests.append(OnScreen(wanted))
            progress("Fitting", 1, 2)
            seen.extend(line.ranked())

    line = Line(project, Slow)
    line.ranker.serve()
    assert seen == wanted


def test_refits_grow_rarer(make_project):
    lessons, refitted = 0, []

    class Counting(Overlap):
        def refit(self, progress):
            refitted.append(lessons)

    line = Line(make_project(), Counting)
    while lessons < 200:
        line.ranker.serve()
        line.requests.append(Changed([], {1: 1}, []))
        lessons += 1
    assert refitted == [0, 15, 30, 45, 67, 100, 150]


def test_a_fault_in_one_document_is_told_once_and_spares_the_others(make_project):
    class Picky(Overlap):
        def rank(self, document, k=10):
            if document.id in "ab":
                raise MemoryError
            return super().rank(document, k)

    line = Line(make_project(), Picky)
    while line.ranker.sweep():
        pass
    (failure,) = (reply for reply in line.replies if isinstance(reply, Failed))
    assert "not enough memory" in failure.message
    assert {state.document for state in line.ranked()} == {"c", "d"}


def test_the_sweep_ranks_in_growing_batches_but_small_ones_while_keys_are_coming(make_project):
    sizes = []

    class Batching(Overlap):
        def rank_batch(self, batch, k=10, progress=silent):
            sizes.append(sum(len(numbers) for _, numbers in batch))
            return [[Ranking(())] * len(numbers) for _, numbers in batch]

    project = make_project({str(number): "[cold] " * 3 for number in range(40)})
    with patch("curator_app.review.background.ranking.time", monotonic=lambda: 1000.0):
        line = Line(project, Batching)
        for _ in range(3):
            line.ranker.sweep()
        line.requests.append(OnScreen())
        while line.ranker.sweep():
            pass
    assert sizes == [8, 16, 32, *[8] * 8]
    assert line.ranked() == project.mentions()


def test_related_groups_are_those_that_share_the_rarest_words(session):
    decided = go(session, "liver disease").ticked
    session.decider.accept()
    assert [state.text for state in session.index.related(decided, 5)] == ["Wilson disease"]


def test_a_ranking_for_an_older_span_is_dropped(make_project, sit):
    session = sit(make_project({"a": "A common [cold]."}), poll=False)
    runner, old = session.worker._worker, session.navigator.group.focused
    stale = [message for message in runner.receive(1) if isinstance(message, Ranked)]
    session.editor.edit_mention(spans=[(2, 13)])
    runner.receive = lambda seconds: iter(stale)
    assert stale[0].rankings[0][0] == old
    assert not session.poll().rows and not session.navigator.group.ranked


def test_it_learns_from_an_earlier_project_and_survives_a_missing_one(make_project, sit, tmp_path):
    earlier = make_project({"z": "[hepatopathy||T:liver]"}, "earlier", ids_are="validated")
    session = sit(make_project())
    session.control.learn_from([earlier.path])
    session.poll()
    go(session, "hepatopathy")
    assert listed(session)[0] == "T:liver"
    session.control.learn_from([tmp_path / "gone.txt"])
    (error,) = session.poll().errors
    assert "Could not learn from the other corpora" in error and "gone.txt" in error
    go(session, "hepatopathy")
    assert listed(session)[0] == "T:angelman"


def test_without_its_ontology_a_project_goes_on_with_the_stored_proposals(session):
    session.close()
    session.project.close()
    session.project.path.with_suffix(".obo").unlink()
    with Store.open(session.project.path) as project:
        later = Session(project, InlineWorker)
        (error,) = later.poll().errors
        assert "no longer here" in error and later.index.ontology_for("Disease") is None
        assert later.decider.accept().message.startswith("Accepted 4 as Wilson disease")


@pytest.fixture
def live(make_project):
    """A session with a real ranking process, on a method that learns at once."""
    made = make_project({"a": "[liver disease] [hepatopathy]", "b": "[Hepatopathies]"})
    set_method_choice(made, MethodChoice("sieve"))
    made.close()
    with Store.open(made.path) as project:
        session = Session(project)
        yield session
        session.close()


def settle(session):
    updates = []
    until(lambda: updates.append(session.poll()) or updates[-1].activity is None)
    return updates


def test_the_process_indexes_ranks_learns_and_switches_method(live, monkeypatch):
    assert live.index.ontology_for("Disease") is None and not live.worker.can_search("Disease")
    monkeypatch.setattr("curator_app.review.rankings.SECONDS_BETWEEN_SAVES", 1e9)
    before = live.project.path.read_bytes()
    settle(live)
    assert live.project.path.read_bytes() == before  # only the session writes
    assert live.worker.can_search("Disease") and live.navigator.group.ranked
    rest = live.navigator.group.ticked[1]
    live.navigator.tick_only(0)
    live.decider.accept_concept("T:liver")
    until(lambda: live.poll() and live.index.prediction(rest).predicted == ("T:liver",))
    live.control.set_method("bm25")
    settle(live)
    go(live, "liver disease")
    assert (live.navigator.group.method, listed(live)[0]) == ("bm25", "T:liver")
    assert stored_rankings(live.project, [rest.id], "sieve")


def test_a_crashed_ranker_is_restarted_once_and_then_reported(live):
    live.control.set_method("dictionary")
    os.kill(live.worker._worker.pid, signal.SIGTERM)
    notices = [str(notice) for update in settle(live) for notice in update.notices]
    assert any("started again" in notice for notice in notices) and live.navigator.group.ranked
    os.kill(live.worker._worker.pid, signal.SIGTERM)
    errors = []
    until(lambda: errors.extend(live.poll().errors) or errors)
    assert "No decision was lost" in errors[0] and not live.worker.can_rank
    assert live.decider.no_concept().saved
    live.control.restart_ranking()
    assert live.worker.can_rank
    live.control.stop_work()
    assert (live.worker.can_rank, live.poll().activity) == (False, None)


PARENT = """
import sys, time
from curator_app.linking.method import Ranking
from curator_app.progress import silent
from curator_app.project import Store
from curator_app.review import Session

session = Session(Store.open(sys.argv[1]))
while session.poll().activity:
    time.sleep(0.01)
print("ranked", flush=True)
time.sleep(600)
"""


def test_the_process_dies_with_a_killed_parent(make_project):
    project = make_project()
    set_method_choice(project, MethodChoice("dictionary"))
    project.close()
    command = [sys.executable, "-c", PARENT, project.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        ready = parent.stdout.readline()
        parent.kill()
        # The ranker has inherited this pipe, which ends only when it too is gone.
        assert (ready, parent.communicate(timeout=60)[0]) == ("ranked\n", "")


def test_the_sweep_holds_back_only_while_the_curator_is_at_work(make_project, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 1000.0)
    monkeypatch.setattr("curator_app.review.background.ranking.time", clock)
    line = Line(make_project())
    line.ranker.sweep()
    assert line.ranker.seconds_to_rest == 0
    line.requests.append(OnScreen(()))
    line.ranker.serve()
    assert line.ranker.seconds_to_rest == pytest.approx(len(line.ranked()) / 100) != 0
    clock.monotonic = lambda: 1001.0
    assert line.ranker.seconds_to_rest == 0

"""kill -9 at random moments of decisions, imports and exports."""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from curator_app.corpus import read_documents
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage.checking import check
from tests.project.clinic import GOUT, document, ids, make_project

KILLS = 200
KILLS_PER_PROJECT = 20
DOCUMENTS_PER_IMPORT = 3
MENTIONS_PER_IMPORT = 12
ACTIVITIES = ("import", "decide", "export")


def work(folder, turn, say):
    """Each activity in turn, saying when it starts and what has been acknowledged."""
    project = Store.open(folder / "clinic.curator")
    for number in itertools.count(turn):
        activity, name = ACTIVITIES[number % 3], f"{turn}.{number}"
        say(activity)
        if activity == "import":
            texts = ["Title\n" + "[gout] " * 4] * DOCUMENTS_PER_IMPORT
            import_documents(project, [document(f"{name}-{n}", t) for n, t in enumerate(texts)])
            say(f"imported {name}")
        elif activity == "decide":
            waiting = [state.id for state in project.mentions() if not state.decided][:2]
            actions.accept(project, waiting, [f"T:{name}"])
            say(f"decided T:{name}" if waiting else "idle")
        else:
            export_project(project, folder / "out.txt", "pubtator", everything=True)


def kill_at_work(folder, turn, delay):
    """What a forked worker said before it was killed."""
    reading, writing = os.pipe()
    if not (worker := os.fork()):
        try:
            work(folder, turn, lambda words: os.write(writing, f"{words}\n".encode()))
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        said = [pipe.readline().strip()]
        time.sleep(delay)
        os.kill(worker, signal.SIGKILL)
        assert os.waitpid(worker, 0)[1] == signal.SIGKILL, "the worker failed by itself"
        return said + pipe.read().splitlines()


def verify(folder, said):
    with Store.read(folder / "clinic.curator") as project:
        assert check(project) == []
        states = project.mentions()
        documents = Counter(id.partition("-")[0] for id in project.document_ids() if "-" in id)
    mentions = Counter(each.document.partition("-")[0] for each in states if "-" in each.document)
    decisions = Counter(id for each in states for id in each.concepts if id != GOUT)
    assert set(documents.values()) <= {DOCUMENTS_PER_IMPORT}
    assert mentions == dict.fromkeys(documents, MENTIONS_PER_IMPORT)
    assert set(decisions.values()) <= {2}
    for verb, _, name in (line.partition(" ") for line in said):
        assert not name or name in {"imported": documents, "decided": decisions}[verb]
    exported = read_documents([folder / "out.txt"])
    assert (sum(len(each.mentions) for each in exported) - 7) % MENTIONS_PER_IMPORT == 0


def kill_repeatedly(root):
    chance, interrupted = random.Random(9), Counter()
    for turn in range(KILLS):
        if turn % KILLS_PER_PROJECT == 0:
            folder, said = root / str(turn), []
            folder.mkdir()
            with make_project(folder) as project:
                export_project(project, folder / "out.txt", "pubtator", everything=True)
                start = time.perf_counter()
                actions.accept(project, ids(project)[:1], [GOUT])
                one_action = time.perf_counter() - start  # spreads the kills on any disk
        # A worker's first steps are far slower than that action when the machine is busy.
        said += kill_at_work(folder, turn, one_action * 2 ** chance.uniform(-2, 4))
        interrupted[next(line for line in reversed(said) if line in ACTIVITIES)] += 1
        interrupted["in a transaction"] += (folder / "clinic.curator-journal").exists()
        verify(folder, said)
    return interrupted


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
def test_two_hundred_kills_lose_nothing_acknowledged(tmp_path):
    # A fresh interpreter forks the workers, because this one may have Qt's threads.
    done = subprocess.run(
        [sys.executable, "-m", "tests.project.storage.test_killed", tmp_path],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    interrupted = json.loads(done.stdout)
    assert sum(interrupted[activity] for activity in ACTIVITIES) == KILLS
    assert all(interrupted.values()), interrupted


if __name__ == "__main__":
    print(json.dumps(kill_repeatedly(Path(sys.argv[1]))))

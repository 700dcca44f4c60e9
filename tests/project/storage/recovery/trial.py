"""Kill a process at work on a project, or replace its file, at random moments.

After each mishap it does what docs/recovery.md tells a user to do, and then looks for every
decision that the process had reported as saved.

    python -m tests.project.storage.recovery.trial FOLDER [ROUNDS]
"""

import itertools
import json
import logging
import os
import random
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from curator_app.project import Project, ProjectDamaged, SaveFailed
from curator_app.project.decisions import actions
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.storage import backups
from curator_app.project.storage.checking import check
from curator_app.project.storage.recovery import rescues
from tests.project.clinic import GOUT, document, ids, make_project

ROUNDS_PER_PROJECT = 10
MISHAPS = (
    ("kill",),
    ("rename",),
    ("overwrite",),
    ("rename", "kill"),
    ("overwrite", "kill"),
    ("kill", "rename"),
    ("kill", "overwrite"),
)


def work(path, turn, say):
    """Import, decide and correct until something stops it, saying what was saved."""
    with suppress(SaveFailed, ProjectDamaged), Project.open(path) as project:
        for number in itertools.count():
            name = f"{turn}.{number}"
            import_documents(project, [document(name, "Title\n[gout] and [gout]")])
            mentions = [state.id for state in project.mentions_in(name)]
            for concept in (f"T:{name}.first", f"T:{name}.second"):
                say(f"began {name} {concept}")
                actions.accept(project, mentions, [concept], overwrite=True)
                say(f"saved {name} {concept}")


def disturb(path, turn, mishap, older, pause):
    """What a forked worker had said by its end."""
    reading, writing = os.pipe()
    if not (worker := os.fork()):
        try:
            work(path, turn, lambda words: os.write(writing, f"{words}\n".encode()))
            os._exit(0)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        said = [pipe.readline(), pipe.readline()]
        for step in mishap:
            time.sleep(pause())
            if step == "kill":
                os.kill(worker, signal.SIGKILL)
            elif step == "overwrite":
                path.write_bytes(older)
            else:
                path.with_suffix(".synced").write_bytes(older)
                path.with_suffix(".synced").replace(path)
        signal.signal(signal.SIGALRM, lambda *_: os.kill(worker, signal.SIGTERM))
        signal.alarm(30)
        said += pipe.readlines()
        signal.alarm(0)
    status = os.waitpid(worker, 0)[1]
    assert status in (0, signal.SIGKILL), f"the worker failed, or noticed nothing: {status}"
    return [line.split() for line in said]


def recover(path, tally):
    try:
        project = Project.open(path)
    except ProjectDamaged:
        tally["restored"] += 1
        backups.restore(path, backups.list_backups(path)[0].path)
        project = Project.open(path)
    with project:
        for rescue in rescues.unmerged(path):
            tally["rescues merged"] += 1
            merge(project, rescue)


def verify(path, said):
    """Each document has the decision last saved, or the one that was under way."""
    allowed = {}
    for verb, name, concept in said:
        if verb == "saved":
            allowed[name] = {(concept,)}
        elif name in allowed:
            allowed[name].add((concept,))
    with Project.read(path) as project:
        assert check(project) == []
        for name, answers in allowed.items():
            found = [state.concepts for state in project.mentions_in(name)]
            assert len(found) == 2 and set(found) <= answers, (name, found, answers)


def run(root, rounds, seed=11):
    chance, tally = random.Random(seed), Counter()
    for turn in range(rounds):
        if turn % ROUNDS_PER_PROJECT == 0:
            (root / str(turn)).mkdir(parents=True)
            with make_project(root / str(turn)) as project:
                start = time.perf_counter()
                actions.accept(project, ids(project)[:1], [GOUT])
                one_action = time.perf_counter() - start  # spreads the mishaps on any disk
            path, said, versions = project.path, [], []
        versions.append(path.read_bytes())
        mishap, older = MISHAPS[turn % len(MISHAPS)], chance.choice(versions)
        pause = lambda most=8 * one_action: chance.uniform(0, most)  # noqa: E731
        told = disturb(path, turn, mishap, older, pause)
        said += told
        tally[", then ".join(mishap)] += 1
        tally["decisions saved"] += sum(verb == "saved" for verb, _, _ in told)
        tally["journals left"] += Path(f"{path}-journal").exists()
        recover(path, tally)
        verify(path, said)
    return tally


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    folder, count = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 200
    os.environ["CURATOR_DATA"] = str(folder / "data")
    print(json.dumps(run(folder, count)))

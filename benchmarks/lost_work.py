"""Kills a process at work on a project, or replaces its file, at random moments.

After each mishap it does what the manual tells a user to do, and then looks for every
decision that the process had reported as saved. It exits with 1 if any is lost. It needs `fork`.
"""

from __future__ import annotations

import argparse
import itertools
import json
import logging
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from curator_app.corpus import Document, Mention
from curator_app.project import ProjectDamaged, SaveFailed, Store
from curator_app.project.decisions import actions
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.storage.checking import check
from curator_app.project.storage.file import backups
from curator_app.project.storage.recovery import rescues

ROUNDS_PER_PROJECT = 10
SECONDS_TO_NOTICE = 60
MISHAPS = (
    ("kill",),
    ("rename",),
    ("overwrite",),
    ("rename", "kill"),
    ("overwrite", "kill"),
    ("kill", "rename"),
    ("kill", "overwrite"),
)

Report = list[str]
"""A worker's line: "began" or "saved", a document, and a concept."""


def curate(project: Store, name: str, say: Callable[[str], object]) -> None:
    """Import a document, decide its two mentions, and correct them."""
    mentions = tuple(Mention(((start, start + 4),), "gout", "Disease") for start in (0, 9))
    import_documents(project, [Document(name, "gout and gout", mentions)])
    ids = [state.id for state in project.mentions_in(name)]
    for concept in (f"T:{name}.first", f"T:{name}.second"):
        say(f"began {name} {concept}")
        actions.accept(project, ids, [concept], overwrite=True)
        say(f"saved {name} {concept}")


def start_worker(path: Path, turn: int, pipe: int) -> int:
    """Fork a process that curates until something stops it."""
    if worker := os.fork():
        return worker
    try:
        with suppress(SaveFailed, ProjectDamaged), Store.open(path) as project:
            for number in itertools.count():
                curate(project, f"{turn}.{number}", lambda s: os.write(pipe, f"{s}\n".encode()))
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)


def disturb(
    path: Path, turn: int, mishap: tuple[str, ...], older: bytes, pause: Callable[[], float]
) -> list[Report]:
    """What a worker had said by its end."""
    reading, writing = os.pipe()
    worker = start_worker(path, turn, writing)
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
        signal.alarm(SECONDS_TO_NOTICE)
        said += pipe.readlines()
        signal.alarm(0)
    status = os.waitpid(worker, 0)[1]
    assert status in (0, signal.SIGKILL), f"the worker failed, or noticed nothing: {status}"
    return [line.split() for line in said]


def reopen(path: Path, tally: Counter[str]) -> Store:
    """Restores the newest backup if the file is refused."""
    try:
        return Store.open(path)
    except ProjectDamaged:
        tally["backups restored"] += 1
        backups.restore(path, backups.list_backups(path)[0].path)
        return Store.open(path)


def missing(project: Store, said: list[Report]) -> int:
    """How many documents have neither the decision last saved, nor the one then under way."""
    allowed: dict[str, set[tuple[str, ...]]] = {}
    for verb, name, concept in said:
        if verb == "saved":
            allowed[name] = {(concept,)}
        elif name in allowed:
            allowed[name].add((concept,))
    found = {name: [state.concepts for state in project.mentions_in(name)] for name in allowed}
    return sum(len(found[name]) != 2 or not set(found[name]) <= allowed[name] for name in allowed)


def run(folder: Path, rounds: int, seed: int) -> Counter[str]:
    generator, tally = random.Random(seed), Counter(lost=0, faults=0)
    for turn in range(rounds):
        if turn % ROUNDS_PER_PROJECT == 0:
            path, said, versions = folder / f"{turn}.curator", [], []
            with Store.create(path) as project:
                curate(project, "first", len)
                start = time.perf_counter()
                curate(project, "second", len)
                # The mishaps spread over several commits, however fast the disk is.
                pause = partial(generator.uniform, 0, 3 * (time.perf_counter() - start))
        versions.append(path.read_bytes())
        mishap = MISHAPS[turn % len(MISHAPS)]
        told = disturb(path, turn, mishap, generator.choice(versions), pause)
        said += told
        tally[", then ".join(mishap)] += 1
        tally["decisions saved"] += sum(verb == "saved" for verb, _, _ in told)
        tally["journals left"] += Path(f"{path}-journal").exists()
        with reopen(path, tally) as project:
            tally["missing before the merge"] += missing(project, said)
            for rescue in rescues.unmerged(path):
                tally["rescues merged"] += 1
                merge(project, rescue)
        with Store.read(path) as project:
            tally["lost"] += missing(project, said)
            tally["faults"] += len(check(project))
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CURATOR_DATA"] = folder
        tally = run(Path(folder), arguments.rounds, arguments.seed)
    print(json.dumps(tally, indent=1))
    sys.exit(bool(tally["lost"] or tally["faults"]))


if __name__ == "__main__":
    main()

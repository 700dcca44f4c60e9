import os
import time

from curator_app.ontology import open_ontology
from tests.ontology.helpers import FOODS, write


def age(folder, days):
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder, (then := time.time() - days * 86_400, then))
    return folder


def test_a_new_index_prunes_those_long_unused_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("CURATOR_CACHE", str(tmp_path / "cache"))
    used, unused, resting = (write(tmp_path, f"{FOODS}! {n}\n", f"{n}.obo") for n in range(3))
    keys = [open_ontology(each).key for each in (used, unused, resting)]
    (current,) = (tmp_path / "cache" / "ontologies").iterdir()
    folders = [age(current / key, days) for key, days in zip(keys, (100, 100, 30), strict=True)]
    outdated = age(current.with_name("v1") / keys[0], 30)
    users_own = age(current / "my notes", 1000)
    open_ontology(used)
    open_ontology(write(tmp_path, FOODS))
    left = [each.exists() for each in (*folders, outdated, users_own)]
    assert left == [True, False, True, False, True]
    assert len(open_ontology(unused)) == 4

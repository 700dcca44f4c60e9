"""Whatever is done to mentions and statements, undo retraces it and a merge reproduces it."""

import random
import shutil

import pytest

from curator_app.project import Store
from curator_app.project.decisions import actions as on_mentions
from curator_app.project.exchange.merging import merge
from curator_app.project.statements import actions
from curator_app.project.statements.listing import list_statements, statements_in
from curator_app.project.statements.proposing import candidates_for
from curator_app.project.storage.checking import check
from tests.project.statements.pharmacy import LABELS


def act(store, chance):
    mention = chance.choice(store.mentions_in("11111"))
    prefix = "DRUG" if mention.type == "Chemical" else "ILL"
    one, other = chance.sample([id for id in LABELS if id.startswith(prefix)], 2)
    steps = [
        lambda: on_mentions.accept(store, [mention.id], [one], overwrite=True),
        lambda: on_mentions.accept(store, [mention.id], [one, other], overwrite=True),
        lambda: on_mentions.replace_concept(store, one, other),
        lambda: on_mentions.replace_concepts(store, {one: other, other: one}),
        lambda: on_mentions.reopen(store, [mention.id]),
    ]
    if rows := statements_in(store, "11111", candidates_for(store, ["11111"])["11111"]):
        row = chance.choice(rows)
        steps += [
            lambda: actions.accept(store, row, with_mentions=True),
            lambda: actions.negate(store, row),
            lambda: actions.reject(store, [row]),
            lambda: actions.comment(store, row, one),
            lambda: actions.change_relation(store, row, "treats"),
        ]
    return chance.choice(steps)()


def seen(store):
    return {
        (row.id, row.negated, row.status, row.unsettled, row.state.evidence, row.state.comment)
        for row in list_statements(store)
    }


@pytest.mark.parametrize("seed", range(3))
def test_undo_retraces_every_step_and_a_merge_gives_the_same(store, tmp_path, seed):
    chance, earlier = random.Random(seed), []
    with Store.open(shutil.copy(store.path, tmp_path / "ana.curator"), "Lead") as ana:
        for _ in range(30):
            before = seen(ana)
            if act(ana, chance):
                earlier.append(before)
        assert check(ana) == []
        merge(store, ana.path)
        assert seen(store) == seen(ana)
        for before in reversed(earlier):
            on_mentions.undo(ana)
            assert seen(ana) == before

"""Random actions, undos, redos and restarts, against a model that keeps whole snapshots."""

import copy
import random

import pytest

from curator_app.errors import CuratorError
from curator_app.project import Store
from curator_app.project.decisions import actions, editing
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage.checking import check
from curator_app.project.storage.rankings import frozen_rankings
from tests.project.clinic import LABELS, TEXTS, make_project, shown

FIELDS = ("spans", "type", "status", "concepts", "how", "rejected", "flagged", "comment")
OPEN = {"status": "open", "concepts": (), "how": "", "rejected": ()}
VERDICTS = ("accept", "add_concept", "no_concept", "not_an_entity", "reject")
OTHERS = ("reopen", "flag", "comment", "replace", "add", "edit")


class Refused(Exception):
    pass


def seen(project):
    return {s.id: {name: getattr(s, name) for name in FIELDS} for s in project.mentions()}


def is_news(name, mention, concept):
    return {
        "accept": mention["concepts"] != (concept,),
        "add_concept": concept not in mention["concepts"],
        "reject": mention["status"] == "open" or concept in mention["concepts"],
    }.get(name, mention["status"] != name.replace("_", "-"))


def expect_verdict(name, mentions, concept, overwrite):
    for each in mentions:
        harmless = (name == "add_concept" and each["status"] == "accepted") or (
            name == "reject" and concept not in each["concepts"]
        )
        if each["status"] != "open" and not overwrite and not harmless:
            raise Refused
    mentions = [each for each in mentions if is_news(name, each, concept)]
    how = "single" if len(mentions) == 1 else "group"
    for each in mentions:
        others = tuple(id for id in each["concepts"] if id != concept)
        if name == "reject":
            if concept in each["concepts"]:
                each |= (
                    {"concepts": others, "how": how}
                    if others
                    else OPEN | {"rejected": each["rejected"]}
                )
            each["rejected"] += () if concept in each["rejected"] else (concept,)
        elif name in ("accept", "add_concept"):
            kept = each["concepts"] if name == "add_concept" else ()
            each |= {"status": "accepted", "how": how}
            each["concepts"] = kept if concept in kept else (*kept, concept)
            each["rejected"] = tuple(id for id in each["rejected"] if id != concept)
        else:
            each |= {"status": name.replace("_", "-"), "concepts": (), "how": how}


def play(project, model, frozen, chance):
    """Do one random action to both. Returns the model afterwards."""
    name = chance.choice(VERDICTS + OTHERS)
    chosen = chance.sample(sorted(model), chance.randint(1, 3))
    concept, other = chance.sample(sorted(LABELS), 2)
    after = copy.deepcopy(model)
    mentions = [after[id] for id in chosen]
    if name in VERDICTS:
        options = {"overwrite": chance.random() < 0.4, "shown": shown(other, concept)}
        arguments = {"accept": [[concept]], "add_concept": [concept], "reject": [concept]}
        action = getattr(actions, name), project, chosen, *arguments.get(name, ())
        try:
            expect_verdict(name, mentions, concept, options["overwrite"])
        except Refused:
            with pytest.raises(CuratorError):
                action[0](*action[1:], **options)
            return model
        action[0](*action[1:], **options)
        frozen |= {id: options["shown"] for id in chosen if id not in frozen}
    elif name == "replace":
        actions.replace_concept(project, concept, other)
        for each in after.values():
            swapped = (other if id == concept else id for id in each["concepts"])
            each["concepts"] = tuple(dict.fromkeys(swapped))
            if concept in model[next(id for id in after if after[id] is each)]["concepts"]:
                each["rejected"] = tuple(id for id in each["rejected"] if id != other)
    elif name in ("add", "edit"):
        shape = {"spans": ((0, chance.randint(1, 3)),), "type": chance.choice("AB")}
        document = project.mention(chosen[0]).document
        rivals = [s for s in project.mentions_in(document) if name == "add" or s.id != chosen[0]]
        if any((s.spans, s.type) == tuple(shape.values()) for s in rivals):
            return model
        if name == "edit":
            editing.edit_mention(project, chosen[0], **shape)
            mentions[0] |= shape
        else:
            (id,) = editing.add_mention(project, document, **shape).mentions
            assert id not in model
            after[id] = shape | OPEN | {"flagged": False, "comment": ""}
    else:
        change = {
            "reopen": OPEN,
            "flag": {"flagged": chance.random() < 0.5},
            "comment": {"comment": chance.choice(["", "why?", "'; -- 😀\n"])},
        }[name]
        getattr(actions, name)(project, chosen, *(() if name == "reopen" else change.values()))
        for each in mentions:
            each |= change
    return after


def run(project, seed, steps, restart=lambda project: project):
    chance = random.Random(seed)
    past, present, future, frozen = [], seen(project), [], {}
    for _ in range(steps):
        roll = chance.random()
        if roll < 0.25:
            assert bool(actions.undo(project)) == bool(past)
            if past:
                future.append(present)
                present = past.pop()
        elif roll < 0.4:
            assert bool(actions.redo(project)) == bool(future)
            if future:
                past.append(present)
                present = future.pop()
        elif roll < 0.45:
            project = restart(project)
        elif (after := play(project, present, frozen, chance)) != present:
            past.append(present)
            present, future = after, []
        assert seen(project) == present
    assert frozen_rankings(project, [*present, *frozen]) == frozen
    assert check(project) == []
    project.close()


@pytest.mark.parametrize("seed", range(20))
def test_any_sequence_matches_the_model(seed):
    project = Store.in_memory()
    import_documents(project, TEXTS, undoable=False)
    run(project, seed, steps=200)


def test_restarts_make_no_difference(tmp_path):
    def restart(project):
        project.close()
        return Store.open(project.path)

    run(make_project(tmp_path), seed=99, steps=120, restart=restart)

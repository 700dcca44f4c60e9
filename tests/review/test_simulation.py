import json
from dataclasses import replace

import pytest

from curator_app.errors import CuratorError
from curator_app.linking.method import Context
from curator_app.locations import shipped_resources
from curator_app.ontology import open_ontology
from curator_app.review.simulation import sitting
from curator_app.review.simulation.marked import simulate
from curator_app.review.simulation.sitting import Simulation
from tests.review.tiny import Overlap, document, write_vocabulary

MARKED = {
    "a": "[cold||T:virus] [cold||T:chill] [cold||T:virus] [liver disease||T:liver] [unlabelled]",
    "b": "[breast and ovarian cancer||T:breast,T:ovary] [hepatopathy||T:liver] [ennui||-]",
}


@pytest.fixture
def plan(tmp_path):
    ontology = open_ontology(write_vocabulary(tmp_path / "tiny.obo"))
    return Simulation(ontology, [document(*each) for each in MARKED.items()], method="bm25")


def test_every_kind_of_press_is_counted(plan):
    context = Context()
    result = simulate(plan, context)
    steps = [(len(s["group"]), len(s["decided"]), s["concepts"]) for s in result["steps"]]
    assert steps == [
        (3, 2, ["T:virus"]),
        (1, 1, ["T:chill"]),
        (1, 1, ["T:liver"]),
        (1, 1, ["T:breast", "T:ovary"]),
        (1, 1, ["T:liver"]),
        (1, 1, []),
    ]
    assert result["presses_by_kind"] == {"accept": 6, "untick": 1, "search": 5}
    assert result["presses_per_100_mentions"] == pytest.approx(100 * 12 / 7)
    assert "no answer" in str(context.notices.items[0])


def test_the_answers_change_neither_the_groups_nor_what_is_shown(plan):
    def relabelled(each):
        mentions = (replace(m, concepts=("T:spine",)) if m.labelled else m for m in each.mentions)
        return replace(each, mentions=tuple(mentions))

    true = simulate(plan, Context())["steps"]
    false = simulate(replace(plan, documents=list(map(relabelled, plan.documents))), Context())
    del true[1]  # the rest of the group that the true answers split
    assert [(s["group"], s["shown"]) for s in false["steps"]] == [
        (s["group"], s["shown"]) for s in true
    ]


def test_training_is_known_at_once_and_a_decision_one_group_later(plan, monkeypatch):
    monkeypatch.setattr(sitting, "create_method", lambda name, *rest: Overlap(*rest))
    marked = "[x||T:spine] [y||T:liver] [y one||T:liver] [y two||T:liver]"
    training = [document("z", "[x||T:spine]")]
    result = simulate(
        replace(plan, documents=[document("a", marked)], training=training), Context()
    )
    firsts = [step["shown"][0] for step in result["steps"]]
    assert firsts == ["T:spine", "T:angelman", "T:angelman", "T:liver"]


def test_unlabelled_documents_are_refused(plan):
    with pytest.raises(CuratorError, match="needs labelled documents"):
        simulate(replace(plan, documents=[document("a", "[cold]")]), Context())


def test_the_figure_can_be_recomputed_from_the_commands_steps(curator):
    sample = shipped_resources() / "sample"
    arguments = ["--ontology", sample / "vocabulary.obo", "--type", "Disease", "--type", "Habitat"]
    code, out, _ = curator("simulate", *arguments, "--json", sample / "texts.pubtator")
    result, presses, decided = json.loads(out), 0, []
    for step in result["steps"]:
        assert len(step["shown"]) <= 9 and all(each in step["group"] for each in step["decided"])
        presses += len(step["group"]) - len(step["decided"])
        presses += sum(1 if id in step["shown"] else 5 for id in step["concepts"]) or 1
        decided += map(json.dumps, step["decided"])
    assert (code, len(decided), len(set(decided))) == (0, 91, 91)
    assert result["presses_per_100_mentions"] == pytest.approx(100 * presses / 91)

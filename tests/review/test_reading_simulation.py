"""`simulate --find` on invented papers, in which the name "culture" is never a mention."""

import json
import random
from dataclasses import replace

import pytest

from curator_app.errors import CuratorError
from curator_app.evaluation.habits import HABITS
from curator_app.finding.finder import FinderSettings
from curator_app.linking.method import Context
from curator_app.locations import shipped_resources
from curator_app.project.proposals.finding import ProjectFinder
from curator_app.review.simulation.sitting import Simulation
from curator_app.review.simulation.unmarked import Reading, simulate_reading
from tests.linking.texts import marked, vocabulary

NAMES = ["cheese", "gut", "soil", "milk", "pond", "sewage", "compost", "yogurt", "rumen", "lagoon"]
UNLISTED = {"Brie": "T:1", "chyme": "T:2", "termite gut": "T:2"}
OFF_SUBJECT = [
    marked(
        f"Oil {n} was taken from a culture. The gut feeling came from a milk float. " * 9, str(n)
    )
    for n in range(3)
]
READING = Reading(papers=6, finder=FinderSettings(lean="miss-less", tagger_class="none"))


def paper(number):
    generator = random.Random(number)
    listed = [(name, f"T:{NAMES.index(name) + 1}") for name in generator.sample(NAMES, 3)]
    places = [*listed, generator.choice(list(UNLISTED.items()))]
    text = " ".join(f"A strain was taken from the [{name}={id}]." for name, id in places)
    return marked(f"{text} It grew in culture {number}.", f"paper {number}")


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    ontology = vocabulary(tmp_path_factory.mktemp("terms"), *NAMES, "culture")
    return Simulation(ontology, [paper(number) for number in range(18)])


@pytest.mark.parametrize("habit", HABITS)
def test_no_habit_spoils_the_unread_papers(plan, habit):
    strays = OFF_SUBJECT if HABITS[habit].strays else ()
    result = simulate_reading(plan, replace(READING, habit=habit, off_subject=strays), Context())
    first, *_, last = result["curve"]
    assert first["linking"]["right"] >= 30
    assert result["least_kept"] >= 0.97
    if habit == "careful":
        for score in ("precision", "recall"):
            assert last["linking"][score] > first["linking"][score]


def test_a_loss_is_seen(plan, monkeypatch):
    """The finder is made to lose each paper's first find, once it has any example."""
    find = ProjectFinder.find
    monkeypatch.setattr(
        ProjectFinder, "find", lambda finder, id: find(finder, id)[bool(finder._examples) :]
    )
    result = simulate_reading(plan, replace(READING, papers=1), Context())
    assert result["least_kept"] == pytest.approx(2 / 3, abs=0.05)
    assert {loss["predicted"] for loss in result["curve"][-1]["lost"]} == {None}


def test_every_kind_of_press_is_counted(plan):
    text = "From [soil=T:3], the [termite gut=T:2] and [whey=-] came a culture."
    papers = [marked(f"{text} {number}", str(number)) for number in range(2)]
    reading = Reading(finder=FinderSettings("dictionary"))
    result = simulate_reading(replace(plan, documents=papers), reading, Context())
    spent = {"correct": 3, "mark": 3, "accept": 3, "turn down": 1, "finish": 1}
    assert result["presses_by_kind"] == spent
    assert result["presses_per_100_mentions"] == pytest.approx(100 * 11 / 3)


@pytest.mark.parametrize(
    ("documents", "habit"), [(1, "careful"), (4, "sloppy"), (4, "off-subject")]
)
def test_what_cannot_be_simulated_is_refused(plan, documents, habit):
    with pytest.raises(CuratorError):
        simulate_reading(
            replace(plan, documents=plan.documents[:documents]), Reading(habit), Context()
        )


def test_the_command_prints_a_curve(curator):
    sample = shipped_resources() / "sample"
    arguments = ["--ontology", sample / "vocabulary.obo", "--type", "Disease", "--papers", "2"]
    assert curator("simulate", *arguments, sample / "texts.pubtator")[0] != 0
    code, out, _ = curator("simulate", "--find", *arguments, "--json", sample / "texts.pubtator")
    assert (code, [step["papers"] for step in json.loads(out)["curve"]]) == (0, [0, 1, 2])


def test_the_checklist_saves_keys_and_leaves_the_same_decisions(plan):
    one_by_one, together = (
        simulate_reading(plan, replace(READING, checklist=checklist), Context())
        for checklist in (False, True)
    )
    assert together["deciding_presses"] < one_by_one["deciding_presses"]
    assert together["curve"][-1]["linking"] == one_by_one["curve"][-1]["linking"]

import json

import pytest

from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.storage.rankings import stored_rankings
from tests.project.sheets.conftest import TERMS

APRIL = "sample,host\n1,COWS\n2,Japanese flounder\n3,missing\n4,yeti\n5,hen\n6,NA\n"


def verdicts(steward):
    return {
        each.text: (each.status, [link[1:] for link in each.links])
        for each in steward.states()
        if each.how == "reused"
    }


REPEATED = {
    "COWS": ("accepted", [("T:1", "exact")]),
    "Japanese flounder": ("accepted", [("T:3", "broad")]),
    "missing": ("not-an-entity", []),
    "yeti": ("no-concept", []),
}


def test_the_second_month_leaves_only_its_new_values(march):
    march.add(APRIL)
    before = json.loads(march.run("report", "--json"))
    assert "Still open: 3 mentions" in march.run("accept", "--earlier")
    assert verdicts(march) == REPEATED
    assert march.open_texts() == ["NA", "hen", "NA"]
    after = json.loads(march.run("report", "--json"))
    assert (after["how"]["reused"], after["left_out"]["reused"]) == (4, 3)
    assert after["accuracy"] == before["accuracy"]
    march.run("check")
    march.run("undo")
    assert len(march.open_texts()) == 7


def test_a_project_that_is_learned_from_counts_as_earlier(march, new_steward):
    april = new_steward("april")
    april.add(APRIL.replace("host", "animal"), "--column", "animal")
    april.run("propose", "--method", "bm25", "--train", march.path)
    april.run("accept", "--earlier")
    assert verdicts(april) == REPEATED


def test_another_vocabulary_with_the_same_ids_is_not_reused(march, new_steward):
    april = new_steward("april", "id\tname\nT:1\tasthma\nT:3\tgout\n")
    april.add(APRIL.replace("host", "disease"), "--column", "disease")
    april.run("accept", "--earlier", "--train", march.path)
    assert verdicts(april) == {"missing": REPEATED["missing"]}


def test_a_later_release_is_reused_even_where_it_has_renamed_a_concept(march, new_steward):
    march.decide(actions.accept, "NA", ["T:4"])
    april = new_steward("april", TERMS.replace("marine fish", "sea fish"))
    april.add(APRIL)
    april.run("accept", "--earlier", "--train", march.path)
    assert verdicts(april) == {**REPEATED, "NA": ("accepted", [("T:4", "exact")])}


def test_an_sssom_file_counts_as_earlier(march, new_steward):
    march.run("export", march.folder / "m.sssom.tsv", "--format", "sssom", "--all")
    april = new_steward("april")
    april.add(APRIL)
    april.run("accept", "--earlier", "--train", march.folder / "m.sssom.tsv")
    assert verdicts(april) == {text: each for text, each in REPEATED.items() if text != "missing"}


def test_a_text_that_was_decided_two_ways_stays_open(march):
    march.decide(actions.reopen, "cow", first=1)
    march.decide(actions.accept, "cow", ["T:2"], first=1)
    march.add(APRIL)
    march.decide(actions.flag, "yeti")
    march.run("accept", "--earlier")
    assert march.open_texts() == ["NA", "COWS", "yeti", "hen", "NA"]


def test_papers_reuse_decisions_but_not_for_an_undefined_short_form(new_steward):
    def paper(id):
        title = f"{id}|t|A cow with BM.\n{id}|a|\n"
        return f"{title}{id}\t2\t5\tcow\thost\n{id}\t11\t13\tBM\thost\n"

    steward = new_steward()
    steward.add(paper(1), "--as", "suggested", name="1.pubtator")
    steward.decide(actions.accept, "cow", ["T:1"])
    steward.decide(actions.accept, "BM", ["T:6"])
    steward.add(paper(2), "--as", "suggested", name="2.pubtator")
    assert "“BM” stays open" in steward.run("accept", "--earlier")
    assert steward.open_texts() == ["BM"]


def test_exact_names_need_one_concept_and_the_same_signs(new_steward):
    steward = new_steward(terms=TERMS)
    steward.add("host\nCow\npig\nhog\nNA\nCD4- cell\nCD4+ cell\nfish\n")
    steward.run("accept", "--exact")
    decided = {each.text: (each.concepts, each.how) for each in steward.states() if each.decided}
    assert decided == {
        "Cow": (("T:1",), "exact"),
        "pig": (("T:2",), "exact"),
        "CD4+ cell": (("T:8",), "exact"),
    }


@pytest.mark.parametrize("options", [(), ("--earlier", "--exact"), ("--above", "2")])
def test_accept_takes_one_rule(march, options):
    assert march.curator("accept", march.path, *options)[0] != 0


def test_proposing_ranks_each_open_value_of_a_row_and_no_decided_one(new_steward):
    steward = new_steward()
    rows = "host,disease\npig,mastitis\ncow,mastitis\npig,\n"
    steward.add(rows, "--column", "host", "--column", "disease")
    steward.decide(actions.accept, "cow", ["T:1"])
    assert "4 mentions" in steward.run("propose", "--method", "bm25")
    with Store.read(steward.path) as project:
        states = project.mentions()
        stored = stored_rankings(project, [each.id for each in states])
    firsts = {(s.text, stored[s.id].ranking.proposals[0].id) for s in states if s.id in stored}
    assert firsts == {("pig", "T:2"), ("mastitis", "T:5")}

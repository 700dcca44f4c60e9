import json

import pytest


@pytest.mark.parametrize("rule", ["--exact", "--above 0", "--earlier"])
@pytest.mark.parametrize("kind", ["papers", "sheet"])
def test_a_rule_keeps_to_the_share_of_the_copy(desk, rule, kind):
    desk.add_papers(["gout=T:1", "asthma=T:2"], first=9)
    if kind == "papers":
        desk.add_papers(["gout"], ["asthma"], ids_are="suggested")
    else:
        desk.add_values("gout", "asthma")
    desk.run("split p.curator --among Ana --among Ben --to team")
    decided = []
    for copy in ("team/Ana.curator", "team/Ben.curator"):
        desk.run(f"accept {copy} {rule}")
        decided += [answer for answer in desk.answers(copy)[2:] if answer[1:]]
    assert sorted(decided) == [("asthma", "T:2"), ("gout", "T:1")]
    merged = desk.run("merge p.curator team/Ana.curator team/Ben.curator --json")
    assert (json.loads(merged)["decisions"], json.loads(merged)["disagreements"]) == (2, [])


@pytest.mark.parametrize(("decided", "new"), [("AIDS", "aid"), ("aids", "Aid"), ("aid", "AIDS")])
def test_a_short_form_is_no_plural(desk, decided, new):
    desk.add_values(decided, "fever")
    desk.decide(decided, "T:4")
    desk.decide("fever", "T:3")
    desk.add_values(new, decided.lower(), "FEVERS")
    desk.run("accept p.curator --earlier")
    assert desk.answers()[2:] == [(new,), (decided.lower(), "T:4"), ("FEVERS", "T:3")]


def test_an_exact_name_does_not_take_its_seeming_singular_along(desk):
    desk.add_values("AIDS", "aid", "gout", "gouts")
    desk.run("accept p.curator --exact")
    assert desk.answers() == [("AIDS", "T:4"), ("aid",), ("gout", "T:1"), ("gouts", "T:1")]


@pytest.mark.parametrize("source", ["", "p.curator", "p.sssom.tsv"])
def test_a_bulk_accept_is_repeated_only_once_it_was_checked(desk, source):
    desk.add_values("gouty", "asthmatic")
    desk.run("accept p.curator --above 0")
    assert desk.answers() == [("gouty", "T:1"), ("asthmatic", "T:2")]
    desk.decide("gouty", "T:1", "broad")
    desk.run("export p.curator p.sssom.tsv --format sssom")
    project = "next.curator" if source else "p.curator"
    if source:
        desk.run("new next.curator")
        desk.run("ontology add next.curator clinic.obo --type Disease")
    desk.add_values("asthmatic", "gouty", project=project)
    desk.run(f"accept {project} --earlier {source and '--train'} {source}")
    assert desk.answers(project)[-2:] == [("asthmatic",), ("gouty", "T:1")]

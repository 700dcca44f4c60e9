import pytest

from tests.defaults.conftest import TERMS, obo

GONE = "old\nis_obsolete: true\n"


def listed(desk):
    return [line.split("\t")[:4] for line in desk.run("ontology list p.curator").splitlines()]


@pytest.mark.parametrize(
    ("fate", "followed"),
    [
        ("replaced_by: T:5", "T:5"),
        ("replaced_by: T:6\nconsider: T:5", "T:6"),
        ("consider: T:5", "T:1"),
        ("replaced_by: T:5\nreplaced_by: T:6", "T:1"),
        ("replaced_by: T:7", "T:1"),
    ],
)
def test_only_a_replacement_is_followed_and_it_keeps_the_match(desk, fate, followed):
    desk.add_values("podagra")
    desk.decide("podagra", "T:1", "broad")
    new = {"T:1": GONE + fate, "T:5": "arthritis", "T:6": "tophus", "T:7": f"{GONE}consider: T:5"}
    desk.write("2.obo", obo("clinic", TERMS | new, "2"))
    desk.run("ontology add p.curator 2.obo --type Disease")
    waiting = desk.run("ontology outdated p.curator --follow")
    (mention,) = desk.mentions()
    assert (mention["concepts"], mention["match"]) == ([followed], "broad")
    assert bool(waiting) == (followed == "T:1")


def test_a_release_without_a_type_takes_over_every_part_of_the_old_one(desk):
    desk.run("ontology add p.curator clinic.obo --type Symptom --root T:3")
    desk.add_papers(["asthma=T:2"])
    desk.write("2.obo", obo("clinic", TERMS | {"T:2": GONE}, "2"))
    desk.run("ontology add p.curator 2.obo")
    assert listed(desk) == [["clinic", "2", "Disease", ""], ["clinic", "2", "Symptom", "T:3"]]
    assert "T:2\tobsolete" in desk.run("ontology outdated p.curator")


def test_a_sheet_is_known_for_a_release_by_its_concepts_and_not_its_name(desk, tmp_path):
    desk.write("hosts.tsv", "id\tname\n1\tcow\n2\tpig\n")
    desk.run("ontology add p.curator hosts.tsv --type Host")
    desk.write("hosts-may.tsv", "id\tname\n1\tcow\n2\tpig\n3\then\n")
    desk.run("ontology add p.curator hosts-may.tsv")
    (tmp_path / "other").mkdir()
    desk.write("other/hosts-may.tsv", "id\tname\n1\tsoil\n2\tmilk\n")
    desk.run("ontology add p.curator other/hosts-may.tsv")
    assert [(name, types) for name, _, types, _ in listed(desk)] == [
        ("clinic", "Disease"),
        ("hosts-may", "Host"),
        ("hosts-may", "other types"),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_a_concept_that_moved_to_a_fallback_is_not_missing(desk, order):
    desk.add_papers(["fever=T:3"])
    desk.write("2.obo", obo("clinic", {"T:1": "gout", "T:2": "asthma"}, "2"))
    desk.write("signs.obo", obo("signs", {"T:3": "fever", "S:1": "cough"}))
    for addition in ("2.obo", "signs.obo --fallback")[::order]:
        desk.run(f"ontology add p.curator {addition} --type Disease")
    assert desk.run("ontology outdated p.curator") == ""
    desk.run("export p.curator out.tsv --format tsv")
    assert [(row["concepts"], row["ontology"]) for row in desk.table("out.tsv")] == [
        ("T:3", "signs")
    ]
    desk.run("check p.curator")


def test_an_exact_name_in_a_fallback_beats_a_likeness_until_that_is_chosen(desk):
    def predicted():
        desk.run("propose p.curator")
        return [mention["predicted"] for mention in desk.mentions() if mention["status"] == "open"]

    desk.write("food.obo", obo("food", {"A:1": "soil", "A:2": "liver food product"}))
    desk.write("body.obo", obo("body", {"B:1": "liver", "B:2": "soil"}))
    desk.run("ontology add p.curator food.obo --type Disease")
    desk.run("ontology add p.curator body.obo --type Disease --fallback")
    desk.add_papers(["liver", "soil"], ids_are="suggested")
    assert predicted() == [["B:1"], ["A:1"]]
    desk.add_papers(["liver=A:2"], first=2)
    assert predicted() == [["A:2"], ["A:1"]]

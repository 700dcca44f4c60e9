import pytest

from curator_app.ontology import Concept, Fate, NameKind
from curator_app.ontology.readers import obo_repair
from tests.ontology.helpers import FOODS, concepts, read

TERM = "format-version: 1.2\n\n[Term]\nid: T:1\n"


def test_a_clean_file_has_no_warning(tmp_path):
    typedef = '\n[Typedef]\nid: part_of\nname: part of\n\n[Instance]\nid: i\nname: "an instance"\n'
    ontology, warnings = read(tmp_path, FOODS + typedef)
    assert (len(ontology), warnings) == (4, [])


@pytest.mark.parametrize(
    "saved",
    [
        FOODS.replace("\n", "\r\n").encode("utf-8-sig"),
        FOODS.replace("\n", "\r").encode(),
        FOODS.encode("utf-16"),
        FOODS.replace("\n\n", "\n").rstrip().encode(),
        FOODS.replace("\n", " \t\n  ").replace(": ", " :\t").encode(),
        FOODS.replace("[Term]", "[term]").replace("name:", "Name:").encode(),
        ("! a comment\n\n" + FOODS[FOODS.index("[Term]") :]).encode(),
        FOODS.replace("[Term]\n", "").encode(),
        FOODS.replace("Pressed curd", "Pressed\\\n curd").encode(),
    ],
)
def test_however_it_was_saved(tmp_path, foods, saved):
    assert concepts(read(tmp_path, saved, "saved")[0]) == concepts(foods)


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("name: cheese ! a comment", "cheese"),
        ('name: cheese {source="x"} ! a comment', "cheese"),
        ("name: 2-{[a]oxy}acid {x}", "2-{[a]oxy}acid {x}"),
        ('name: 5" tall!', '5" tall!'),
        (r"name: a\!\Wb\, c\nd", "a! b, c d"),
        (r'synonym: "a\\" EXACT []', "a\\"),
        ("name: TNF-α \0 factor", "TNF-α factor"),
        ("name: slash\\\nis_obsolete: false", "slash"),
    ],
)
def test_names(tmp_path, line, label):
    assert read(tmp_path, TERM + line)[0].label("T:1") == label


@pytest.mark.parametrize(
    ("line", "text", "kind"),
    [
        ('exact_synonym: "dirt" []', "dirt", NameKind.SYNONYM),
        ('narrow_synonym: "dirt"', "dirt", NameKind.NARROW),
        ('synonym: "dirt" EXACT', "dirt", NameKind.SYNONYM),
        ('synonym: "dirt" exact []', "dirt", NameKind.SYNONYM),
        ('synonym: "dirt" [X:1]', "dirt", NameKind.RELATED),
        ("synonym: garden dirt EXACT []", "garden dirt", NameKind.SYNONYM),
        ('synonym: "dirt EXACT []', "dirt", NameKind.SYNONYM),
        ("synonym: “dirt” BROAD []", "dirt", NameKind.BROAD),
        ('synonym: "the "good" earth" EXACT []', 'the "good" earth', NameKind.SYNONYM),
        ("name: dirt", "dirt", NameKind.SYNONYM),
    ],
)
def test_untidy_synonyms_are_repaired_with_their_line(tmp_path, line, text, kind):
    ontology, warnings = read(tmp_path, f"{TERM}name: soil\n{line}\n")
    assert list(zip(ontology.names, ontology.name_kinds, strict=True))[1:] == [(text, kind)]
    assert {number for number, _ in warnings} == {6}


def test_synonym_types(tmp_path):
    lines = 'name: water\nsynonym: "aq" EXACT ABBREVIATION []\nsynonym: "[H]O[H]" RELATED SMILES []'
    ontology, _ = read(tmp_path, TERM + lines)
    assert (list(ontology.names), ontology.name_kinds[1]) == (["water", "aq"], NameKind.ACRONYM)


@pytest.mark.parametrize(
    "line",
    [
        "xref: KEGG COMPOUND:C1",
        "creation_date: last May",
        "colour: brown",
        "words without a tag",
        "is_a: X:9",
        "is_a: T:1",
        "is_obsolete: no",
        "def: not quoted",
        "relationship: part_of",
    ],
)
def test_one_bad_line_costs_only_a_warning(tmp_path, line):
    ontology, warnings = read(tmp_path, f"{TERM}name: soil\n{line}\n")
    assert (ontology.label("T:1"), ontology.parents("T:1")) == ("soil", [])
    assert [number for number, _ in warnings] == [6]


def test_an_import_is_reported_and_not_read(tmp_path):
    (tmp_path / "upper.obo").write_text(FOODS)
    ontology, warnings = read(tmp_path, f"import: {tmp_path / 'upper.obo'}\n{TERM}name: soil\n")
    assert list(ontology.ids) == ["T:1"]
    assert "not followed" in warnings[0][1]


def test_a_repeated_id_joins_its_stanzas_and_a_missing_one_is_set_aside(tmp_path):
    more = "\n[Term]\nid: F:3\nname: mouldy stuff\nis_a: F:20\n\n[Term]\nname: nothing\n"
    ontology, warnings = read(tmp_path, FOODS + more)
    joined = Concept("F:3", "mouldy food", ("mouldy stuff",), "", ("F:1", "F:2"))
    assert (ontology.concept("F:3"), len(ontology), len(warnings)) == (joined, 4, 2)


def test_a_cycle_is_broken_once(tmp_path):
    terms = (f"[Term]\nid: T:{n}\nname: t{n}\nis_a: T:{(n + 1) % 1500}\n" for n in range(1500))
    ontology, warnings = read(tmp_path, "".join(terms))
    assert len(ontology.lineage("T:0")) == 1500
    assert ["cycle" in message for _, message in warnings] == [True]


def test_obsolete_terms_lead_to_live_ones(tmp_path):
    more = (
        "[Term]\nid: F:6\nalt_id: F:60\nis_obsolete: true\nreplaced_by: F:5\nconsider: F:3\n"
        "[Term]\nid: F:7\nis_obsolete: true\nreplaced_by: F:7\n"
        "[Term]\nid: F:20\nis_obsolete: true\n"
    )
    ontology, _ = read(tmp_path, FOODS + more)
    assert ontology.fate("F:6") == ontology.fate("F:60") == Fate("obsolete", ("F:2", "F:3"))
    assert ontology.fate("F:7") == Fate("obsolete")
    assert ontology.fate("F:20") == Fate("merged", ("F:2",))


def test_a_repeated_fault_is_summed_up(tmp_path):
    _, warnings = read(tmp_path, TERM + "name: soil\n" + "stray\n" * 500)
    assert len(warnings) == 3
    assert warnings[-1][1].endswith("(and 497 more like it)")


def test_ctd_as_obo_and_the_taxonomy_as_obo(tmp_path):
    ontology, _ = read(
        tmp_path,
        "[Term]\nid: MESH:D006527\nname: Wilson\nalt_id: DO:DOID:893\nalt_id: OMIM:277900\n"
        "[Term]\nid: http://purl.obolibrary.org/obo/NCBITaxon_9606\nname: Homo sapiens\n"
        "property_value: has_rank NCBITaxon:species\n",
    )
    assert {ontology.resolve(old) for old in ("DOID:893", "277900")} == {"MESH:D006527"}
    assert ontology.concept("NCBITaxon:9606").rank == "species"


def test_a_parents_name_without_its_exclamation_mark_is_no_part_of_the_id(tmp_path):
    text = "[Term] ! top\nid: T:1\nname: food\n[Term] ! next\nid: T:2\nname: milk\nis_a: T:1 food\n"
    assert read(tmp_path, text)[0].concept("T:2").parents == ("T:1",)


def test_a_well_formed_file_is_not_repaired_and_reads_as_a_repaired_one(tmp_path, monkeypatch):
    header = 'date: 03:02:2020 10:05\nsynonymtypedef: acronym ""\nsynonymtypedef: SMILES ""\n'
    text = header + FOODS.replace("data-version: 2024-01-31\n", "")
    text += '[Term]\nid: F:6\nname: r\\"e\nsynonym: "R" EXACT acronym []\nis_a: F:3\nis_a: F:2\n'
    text += 'synonym: "CO" RELATED SMILES []\nproperty_value: has_rank NCBITaxon:genus\n'
    repaired, _ = read(tmp_path, text + "stray\n", "untidy")
    monkeypatch.delattr(obo_repair, "read")
    direct, warnings = read(tmp_path, text)
    assert (concepts(direct), warnings) == (concepts(repaired), [])
    assert direct.concept("F:6") == Concept("F:6", 'r"e', ("R",), "", ("F:3", "F:2"), "genus")
    assert list(direct.name_kinds) == list(repaired.name_kinds)
    assert direct.version == repaired.version == "03:02:2020 10:05"

import csv
import json

import pytest

from curator_app.corpus import read_documents
from curator_app.notices import Notices
from curator_app.project.decisions import actions


def exported(steward, *options):
    path = steward.folder / "out.sssom.tsv"
    steward.run("export", path, "--format", "sssom", *options)
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return path, list(csv.DictReader(lines, delimiter="\t"))


def assert_valid(path, rows, caplog):
    from sssom.constants import DEFAULT_VALIDATION_TYPES
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    # In sssom 0.4.21, `strict` refuses just the regular metadata. Its complaints are logged too.
    mappings = parse_sssom_table(path)
    assert len(mappings.df) == len(rows)
    validate(mappings, DEFAULT_VALIDATION_TYPES, fail_on_error=True)
    assert not [each.message for each in caplog.records if each.levelname in ("WARNING", "ERROR")]


def test_sssoms_own_commands_keep_every_row(march):
    from click.testing import CliRunner
    from sssom.cli import main

    path, rows = exported(march, "--all")
    parsed, converted = march.folder / "parsed.tsv", march.folder / "converted.json"
    for arguments in (
        ("parse", path, "-o", parsed),
        ("convert", path, "-O", "json", "-o", converted),
    ):
        CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    lines = [line for line in parsed.read_text().splitlines() if not line.startswith("#")]
    assert sorted(statements(csv.DictReader(lines, delimiter="\t"))) == sorted(statements(rows))
    assert len(json.loads(converted.read_text())["mappings"]) == len(rows)


def statements(rows):
    fields = ("subject_label", "predicate_modifier", "predicate_id", "object_id")
    return [tuple(row[field] for field in fields) for row in rows]


def test_a_row_for_each_text_and_concept(march):
    march.add("host\ncow\npig\n")
    march.run("accept", "--exact")
    _, rows = exported(march)
    assert statements(rows) == [
        ("cow", "", "skos:exactMatch", "T:1"),
        ("Japanese flounder", "", "skos:broadMatch", "T:3"),
        ("Cow", "", "skos:exactMatch", "T:1"),
        ("pig", "", "skos:exactMatch", "T:2"),
    ]
    cow, pig = rows[0], rows[-1]
    assert cow["mapping_justification"] == "semapv:ManualMappingCuration"
    assert pig["mapping_justification"] == "semapv:LexicalMatching"
    assert (cow["author_label"], cow["subject_category"]) == ("Ana", "host")
    assert cow["mapping_date"] == march.states()[0].time[:10]
    assert cow["object_source_version"].startswith("sha256:")


def test_rejections_and_no_term_found_come_on_request_and_are_valid(march, caplog):
    path, rows = exported(march, "--all")
    assert ("cow", "Not", "skos:exactMatch", "T:2") in statements(rows)
    assert ("yeti", "", "skos:exactMatch", "sssom:NoTermFound") in statements(rows)
    assert "missing" not in [row["subject_label"] for row in rows]
    assert_valid(path, rows, caplog)


def test_awkward_ids_and_texts_are_valid_and_read_back(new_steward, caplog):
    ids = {"#1 feed": "1", "=cow": "a b/c", 'the "pig"': "https://example.org/terms#pig"}
    terms = "".join(f"{id}\tterm {number}\n" for number, id in enumerate(ids.values()))
    steward = new_steward(terms=f"id\tname\n{terms}")
    steward.add('n,host\n1,#1 feed\n2,=cow\n3,"the ""pig"""\n')
    for text, id in ids.items():
        steward.decide(actions.accept, text, [id])
    path, rows = exported(steward)
    assert rows[1]["subject_label"] == "'=cow"
    assert_valid(path, rows, caplog)
    assert {each.text: each.mentions[0].concepts[0] for each in read_documents([path])} == ids


@pytest.mark.parametrize("metadata", ["", "#curie_map:\n" + "#  X: https://example.org/\n" * 200])
def test_it_teaches_whatever_type_is_asked_for(march, metadata):
    taught = march.folder / "taught.tsv"
    taught.write_text(
        f"{metadata}subject_id\tsubject_label\tpredicate_id\tobject_id\tmapping_justification\n"
        "S:1\tyeti\tskos:broadMatch\tT:3\tsemapv:ManualMappingCuration\n"
        "S:1\tyeti\tskos:exactMatch\tT:7\tsemapv:ManualMappingCuration\n"
    )
    code, out, err = march.curator(
        *("link", "--ontology", march.folder / "work" / "terms.tsv", "--method", "sieve"),
        *("--train", taught, "--type", "host", "--column", "host", march.folder / "samples.csv"),
    )
    assert code == 0, err
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["text"] for line in lines] == [each.text for each in march.states()]
    assert lines[-1]["predicted"] == ["T:7"]


def test_it_is_not_taken_for_an_ontology(march):
    path, _ = exported(march)
    code, _, err = march.curator("ontology", "add", march.path, path)
    assert code and "is an SSSOM file of mappings, not an ontology" in err


def test_the_specifications_examples_are_read(corpora):
    folder = corpora / "values" / "sssom"
    food = {each.text: each.mentions[0] for each in read_documents(folder.glob("foodie*"))}
    assert food["apple"].concepts == ("FOODON:00002473",)
    assert (food["braeburn"].concepts, food["braeburn"].match) == (("FOODON:00002473",), "broad")
    wrong = read_documents(folder.glob("negative*"))
    assert all(each.mentions[0].rejected and not each.mentions[0].concepts for each in wrong)


def test_a_misspelt_negation_is_not_taken_for_a_mapping(tmp_path):
    path, notices = tmp_path / "set.tsv", Notices()
    path.write_text(
        "subject_label\tpredicate_id\tpredicate_modifier\tobject_id\n"
        "cow\tskos:exactMatch\t\tT:1\nsoil\tskos:exactMatch\tNot.\tT:2\n"
    )
    assert [each.text for each in read_documents([path], notices=notices)] == ["cow"]
    assert "modifier" in str(notices.items[0])

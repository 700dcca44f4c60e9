"""Whatever is done to a file, opening it gives a sound ontology or an error for the user."""

import random

import pytest

from curator_app.errors import CuratorError
from curator_app.ontology import open_ontology
from tests.ontology import samples
from tests.ontology.helpers import FOODS, concepts, dump_files, write, write_dump

ROUNDS = 60
SAMPLES = {
    "obo": FOODS + "xref: X:1\ncreation_date: 2020-01-01T00:00:00Z\n",
    "rdf-xml": samples.RDF_XML,
    "turtle": samples.SKOS_TURTLE,
    "owl-xml": samples.OWL_XML,
    "obo-graphs": samples.OBO_GRAPHS,
    "sheet": samples.SHEET,
    "ctd-tsv": samples.CTD_TSV,
    "ctd-csv": samples.CTD_CSV,
    "medic": samples.MEDIC_FLAT,
    **dump_files(),
}
INSERTIONS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'\\!{}[]()<>&|,;:#%9\xff"),
    *(
        text.encode()
        for text in ("😀", "²", "\u2028", "\x85", "\xa0", r"\ud800", "null", "9" * 5000)
    ),
]


def mutated(data, chance):
    for _ in range(chance.randint(1, 4)):
        at, length = chance.randint(0, len(data)), chance.randint(1, 30)
        lines = data.splitlines(keepends=True) or [b""]
        line = chance.randrange(len(lines))
        data = chance.choice(
            [
                data[:at] + chance.choice(INSERTIONS) + data[at:],
                data[:at] + chance.choice(INSERTIONS) + data[at + 1 :],
                data[:at] + data[at + length :],
                b"".join(lines[:line] + lines[line + 1 :]),
                b"".join([*lines[:line], chance.choice(lines), *lines[line:]]),
                data[: max(at, len(data) - length)],
            ]
        )
    return data


def open_mutated(folder, sample, seed):
    data = mutated(SAMPLES[sample].encode(), random.Random(seed))
    is_dump = sample.endswith(".dmp")
    path = write_dump(folder, dump_files() | {sample: data}) if is_dump else write(folder, data)
    try:
        ontology = open_ontology(path)
    except CuratorError as error:
        assert str(path) in str(error)
        return False
    for concept in concepts(ontology).values():
        assert concept.label
        assert ontology.resolve(concept.id) == concept.id
        assert ontology.lineage(concept.id)[0] in ontology.roots()
    return True


@pytest.mark.parametrize("sample", SAMPLES)
def test_mutated_files(tmp_path, capfd, sample):
    opened = [open_mutated(tmp_path, sample, seed) for seed in range(ROUNDS)]
    assert any(opened)
    assert capfd.readouterr().err == ""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from curator_app.errors import Cancelled, CuratorError, InputError
from curator_app.notices import Notices
from curator_app.ontology import Concept, Fate, NameKind, UnknownConcept, open_ontology
from curator_app.ontology.cache import checksums
from curator_app.ontology.strings import StringLookup, StringTable
from tests.ontology.helpers import FOODS, concepts, write


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CURATOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_concept_and_its_place(foods):
    assert (foods.name, foods.version, len(foods)) == ("foods", "2024-01-31", 4)
    assert foods.concept("F:2") == Concept("F:2", "cheese", ("fromage",), "Pressed curd.", ("F:1",))
    assert foods.roots() == ["F:1"]
    assert foods.children("F:1") == foods.parents("F:4") == ["F:2", "F:3"]
    assert foods.lineage("F:4") == ["F:1", "F:2", "F:4"]
    assert foods.ancestors("F:4") == {"F:2": 1, "F:3": 1, "F:1": 2}
    with pytest.raises(UnknownConcept, match="foods has no concept F:9"):
        foods.label("F:9")


def test_the_rows_agree_with_the_concepts(foods):
    assert list(foods.names)[:3] == ["food", "cheese", "fromage"]
    assert foods.name_starts.tolist() == [0, 1, 3, 4, 6]
    assert foods.name_rows.tolist() == [0, 1, 1, 2, 3, 3]
    assert foods.name_kinds[-2:].tolist() == [NameKind.LABEL, NameKind.BROAD]
    assert foods.depths.tolist() == [0, 1, 1, 2]


def test_the_fate_of_an_id(foods):
    assert foods.fate("F:2") == Fate("live")
    assert foods.fate("F:20") == Fate("merged", ("F:2",))
    assert foods.fate("F:5") == Fate("obsolete", ("F:2",))
    assert foods.fate("F:9") == Fate("missing")
    assert (foods.resolve("F:20"), foods.resolve("F:5")) == ("F:2", None)


def test_a_branch_has_only_its_own_concepts_and_links(tmp_path, foods):
    branch = open_ontology(write(tmp_path, FOODS), "f:20")
    assert (branch.root, list(branch.ids)) == ("F:2", ["F:2", "F:4"])
    assert branch.lineage("F:4") == ["F:2", "F:4"]
    assert branch.parents("F:4") == ["F:2"]
    assert (branch.resolve("F:20"), branch.resolve("F:1")) == ("F:2", None)
    assert branch.key != foods.key


@pytest.mark.parametrize(
    ("root", "message"), [("F:404", "F:404 is not in.*such as F:1"), ("F:5", "obsolete.*F:2")]
)
def test_a_wrong_root_suggests_a_right_one(tmp_path, root, message):
    with pytest.raises(InputError, match=message):
        open_ontology(write(tmp_path, FOODS), root)


def test_a_restricted_ontology(foods):
    part = foods.restricted_to(["F:4", "F:3", "F:404"])
    assert part.concept("F:4") == Concept("F:4", "Roquefort", ("blue cheese",), "", ("F:3",))
    assert part.fate("F:20") == Fate("missing")
    assert [hit.id for hit in part.search("cheese")] == ["F:4"]


def test_ranks(taxa, foods):
    assert taxa.ids.take(np.flatnonzero(taxa.rank_mask(["Strain"]))) == ["NCBITaxon:83333"]
    assert taxa.rank_mask([]) is None
    assert (taxa.is_taxonomy, foods.is_taxonomy) == (True, False)
    with pytest.raises(CuratorError, match="Its ranks are: genus"):
        taxa.rank_mask(["specis"])


def test_the_cache_follows_the_content_and_repeats_warnings(tmp_path):
    untidy = FOODS + "stray words\n"
    first = open_ontology(write(tmp_path, untidy, "a.obo"))
    notices = Notices()
    copy = open_ontology(write(tmp_path, untidy, "b.obo"), notices=notices)
    assert copy.key == first.key
    assert [notice.file for notice in notices.items] == [str(tmp_path / "b.obo")]
    edited = open_ontology(write(tmp_path, untidy.replace("cheese", "butter"), "a.obo"))
    assert edited.label("F:2") == "butter"


def test_a_large_file_is_hashed_again_only_when_it_changes(tmp_path, monkeypatch):
    hashed, real = [], checksums._hash
    monkeypatch.setattr(checksums, "REMEMBERED_FROM_BYTES", 0)
    monkeypatch.setattr(checksums, "_hash", lambda path: hashed.append(path) or real(path))
    path = write(tmp_path, FOODS)
    assert open_ontology(path).checksum == open_ontology(path).checksum
    assert len(hashed) == 1
    assert open_ontology(write(tmp_path, FOODS.replace("cheese", "milk"))).label("F:2") == "milk"


def test_a_project_in_the_ontologys_folder_changes_nothing(taxa):
    write(taxa.source, "decisions", "species.curator")
    assert open_ontology(taxa.source).checksum == taxa.checksum


def test_a_warm_open_imports_no_parser(foods):
    code = (
        "import sys; from curator_app.ontology import open_ontology;"
        "print(len(open_ontology(sys.argv[1])), {'pronto', 'rdflib', 'bs4'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, foods.source], capture_output=True)
    assert done.stdout.split() == [b"4", b"set()"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(len(data)),
        lambda data: data[64:],
        lambda data: data.replace(b"cheese", b"chXese"),
    ],
)
def test_a_damaged_cache_is_rebuilt(tmp_path, cache, damage):
    def everything():
        ontology = open_ontology(write(tmp_path, FOODS), "F:1")
        return concepts(ontology), ontology.search("chee")

    expected = everything()
    files = list(cache.rglob("*.arrays"))
    assert len(files) == 3
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert everything() == expected


def test_derived_arrays_are_built_once_for_all(tmp_path, cache):
    path, builds = write(tmp_path, FOODS), []
    arrays = {"grid": np.arange(6, dtype=np.float16).reshape(2, 3).T, "none": np.zeros((0, 4))}

    def derive(_):
        return open_ontology(path).derived("a/b: c", lambda: builds.append(1) or arrays)

    assert not open_ontology(path).has_derived("a/b: c")
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(derive, range(3)))
    for file in cache.rglob("*.arrays"):
        os.utime(file)  # as when the cache is copied: checked, and found sound
    for result in [*results, derive(0)]:
        assert result["grid"].tolist() == [[0, 3], [1, 4], [2, 5]]
        assert result["none"].shape == (0, 4)
    assert builds == [1]


def test_a_cancelled_indexing_can_be_run_again(tmp_path, cache):
    def cancel(task, done, total):
        if task.startswith("Indexing"):
            raise Cancelled

    with pytest.raises(Cancelled):
        open_ontology(write(tmp_path, FOODS), progress=cancel)
    assert not list(cache.rglob("*.arrays"))
    assert len(open_ontology(write(tmp_path, FOODS))) == 4


def test_a_missing_file_and_an_unwritable_cache_are_explained(tmp_path, cache):
    with pytest.raises(InputError, match="no such file"):
        open_ontology(tmp_path / "absent.obo")
    cache.write_text("a file where the folder should be")
    with pytest.raises(CuratorError, match="set CURATOR_CACHE"):
        open_ontology(write(tmp_path, FOODS))


def test_strings_as_arrays():
    texts = ["é😀", "", "a\0b", "é😀"] * 20_000
    table = StringTable.from_arrays(StringTable.from_strings(texts).to_arrays("t"), "t")
    assert list(table) == texts
    assert (table[2], table[-1]) == ("a\0b", "é😀")
    lookup = StringLookup.from_strings(texts[:5])
    assert lookup.find("é😀").tolist() == [0, 3, 4]
    assert lookup.find("").tolist() == [1]
    assert StringLookup.from_strings([]).find("x").tolist() == []


def test_a_taxons_authority_is_kept_apart_from_its_names(taxa):
    for ontology in (taxa, taxa.branch("561")):
        assert ontology.authorities_of(ontology.row("562")) == ["Escherichia coli (Migula 1895)"]
        assert ontology.authorities_of(ontology.row("561")) == []
        assert not any("Migula" in name for name in ontology.names)


def test_derived_arrays_can_be_discarded(foods):
    foods.derived("part", lambda: {"depths": foods.depths})
    assert foods.has_derived("part")
    foods.discard_derived("part")
    assert not foods.has_derived("part")

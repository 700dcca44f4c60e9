import gzip
import sqlite3
from contextlib import closing

import pytest

from curator_app.corpus import EXPORT_FORMATS, Curation, Document, WouldOverwrite, read_documents
from curator_app.errors import CuratorError
from tests.corpus.support import document, export, found, load, mention, save

BRAT = {"in/a.txt": "Mild gout", "in/a.ann": "T1\tDisease 5 9\tgout\nR1\tIs Arg1:T1 Arg2:T1\n"}
GOUT = document("gout", (0, 4))


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("out", "format"),
    [("in/a.txt", "pubtator"), ("in/a.ann", "tsv"), ("in/../in", "brat"), ("b.gz", "pubtator")],
)
def test_an_input_is_overwritten_only_when_asked(tmp_path, out, format):
    files = BRAT | {"b.gz": gzip.compress(b"1|t|x\n")}
    documents, _ = load(tmp_path, files, "in", "b.gz")
    with pytest.raises(WouldOverwrite, match="were read from"):
        export(documents, tmp_path / out, format)
    assert read_documents([tmp_path / "in", tmp_path / "b.gz"]) == documents
    export(documents, tmp_path / out, format, overwrite=True)


def test_further_inputs_and_databases_are_protected(tmp_path):
    save(tmp_path, {"terms.tsv": "id\tname\n"})
    with closing(sqlite3.connect(tmp_path / "p.curator")) as database:
        database.execute("create table t (a)")
    with pytest.raises(WouldOverwrite):
        export([GOUT], tmp_path / "terms.tsv", "tsv", inputs=[tmp_path / "terms.tsv"])
    with pytest.raises(CuratorError, match="is a project"):
        export([GOUT], tmp_path / "p.curator", "tsv", overwrite=True)


def test_an_untouched_export_is_replaced_whole_but_an_edited_one_is_not(tmp_path):
    out = tmp_path / "out"
    export([GOUT], out, "brat")
    export([document("flu", (0, 3), id="e")], out, "brat")
    assert names(out) == ["e.ann", "e.txt"]
    (out / "e.ann").write_text("T1\tMine 0 3\tflu\n")
    with pytest.raises(WouldOverwrite, match="holds other files"):
        export([GOUT], out, "brat")


def test_overwriting_in_a_folder_never_deletes_its_other_files(tmp_path):
    save(tmp_path, {"thesis.tex": "years of work"})
    export([GOUT], tmp_path, "brat", overwrite=True)
    with pytest.raises(WouldOverwrite):
        export([GOUT], tmp_path, "brat")
    assert names(tmp_path) == ["d.ann", "d.txt", "thesis.tex"]


def test_a_failed_export_leaves_the_earlier_one(tmp_path):
    export([GOUT], tmp_path / "out.xlsx", "xlsx")
    wordy = document("flu", (0, 3), curation=Curation("open", comment="x" * 40_000))
    with pytest.raises(CuratorError, match="Choose CSV"):
        export([wordy], tmp_path / "out.xlsx", "xlsx")
    assert names(tmp_path) == ["out.xlsx"]
    assert found(read_documents([tmp_path / "out.xlsx"])) == [("gout", ())]


@pytest.mark.parametrize("format", sorted(EXPORT_FORMATS.keys() - {"brat", "bionlp"}))
def test_relations_that_another_format_loses_are_reported(tmp_path, format):
    documents, _ = load(tmp_path, BRAT)
    (message,) = export(documents, tmp_path / "out", format)
    assert message.startswith("left out relations")
    assert message.endswith('(1, first in document "a")')


def test_verdicts_that_a_format_has_no_place_for_are_reported(tmp_path):
    text = "gout or not"
    doubted = Curation("open", flagged=True, comment="ask")
    mentions = (
        mention(text, (0, 4), rejected=("T:1", "T:2"), curation=doubted),
        mention(text, (8, 11), curation=Curation("not-an-entity")),
    )
    messages = export([Document("d", text, mentions)], tmp_path / "out", "pubtator")
    assert [message.partition(",")[0] for message in messages] == [
        "left out spans that are not an entity",
        "left out rejected proposals",
        "left out flags",
        "left out comments",
    ]
    assert found(read_documents([tmp_path / "out"])) == [("gout", ())]

import gzip
import json
import random
import re
from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from curator_app.corpus import EXPORT_FORMATS, Document, read_documents, write_documents
from curator_app.corpus.model import text_under
from curator_app.errors import CuratorError
from curator_app.notices import Notices
from tests.corpus import (
    test_bioc,
    test_mention_lists,
    test_pubtator,
    test_standoff,
    test_tasks,
    test_tokens,
)
from tests.corpus.support import export, facts, mention, save
from tests.files.test_sources import tarred, zipped

AWKWARD = "\r\n\t\f\0 \x85\u2028\ufeff|\"'=<&,;é𝛽"
CHARACTERS = st.sampled_from(AWKWARD) | st.characters(codec="utf-8")


@st.composite
def documents(draw, id, pieces):
    text = draw(st.text(CHARACTERS, min_size=1, max_size=30))
    mentions = {}
    for _ in range(draw(st.integers(1, 4))):
        cuts = sorted(draw(st.sets(st.integers(0, len(text)), min_size=2, max_size=2 * pieces)))
        spans = tuple(zip(cuts[::2], cuts[1::2], strict=False))
        concepts = draw(st.lists(st.sampled_from(["T:1", "OBT:2", "007", "é x"]), unique=True))
        no_concept = not concepts and draw(st.booleans())
        mentions[spans] = mention(text, *spans, concepts=tuple(concepts), no_concept=no_concept)
    return Document(id, text, tuple(mentions[spans] for spans in sorted(mentions)))


def marked_characters(documents):
    """The ids on each set of positions that a mention covers, line breaks aside."""
    return {
        (
            document.id,
            tuple(
                at for span in each.spans for at in range(*span) if document.text[at] not in "\r\n"
            ),
            id,
        )
        for document in documents
        for each in document.mentions
        for id in each.concepts
    }


@pytest.mark.parametrize("format", EXPORT_FORMATS)
@settings(derandomize=True, deadline=None, max_examples=25, database=None, phases=[Phase.generate])
@given(data=st.data())
def test_any_text_and_spans_make_the_round_trip(tmp_path_factory, format, data):
    pieces = 1 if format == "pubtator" else 3
    written = [data.draw(documents(id, pieces)) for id in ("1", "é b")]
    out = tmp_path_factory.mktemp("trip") / "out"
    losses = export(written, out, format)
    read = read_documents([out])
    if "split mentions at line breaks" in "".join(losses):
        assert format == "brat"
        assert marked_characters(read) == marked_characters(written)
    else:
        assert facts(read) == facts(written)
    if EXPORT_FORMATS[format].lists_mentions:
        assert [m.text for d in read for m in d.mentions] == [
            m.text for d in written for m in d.mentions
        ]
    elif not losses:
        assert [each.text for each in read] == [each.text for each in written]


SAMPLES = {
    "pubtator": {"in.txt": test_pubtator.FILE},
    "brat": test_standoff.BRAT,
    "bionlp": test_standoff.BIONLP,
    "bioc-xml": {"in.xml": test_bioc.RICH},
    "bioc-json": {"in.json": json.dumps({"infons": {}, "documents": [test_bioc.SERVED]})},
    "s800": test_mention_lists.S800 | {"s1.txt": "In mice."},
    "linnaeus": test_mention_lists.LINNAEUS | {"s1.txt": "In mice."},
    "sheet": {"in.csv": 'doc,mention,start,end,context,x\n1,gout,2,6,"A gout, B",y\n,flu,,,flu,\n'},
    "conll": {"in": test_tokens.CONLL},
    "webanno": {"in": test_tokens.WEBANNO},
    "tasks": {
        tool: test_tasks.SAMPLES[tool] for tool in ("Prodigy", "Label Studio", "CSV", "tracks")
    },
    "zip": {"in.zip": zipped(test_standoff.BRAT)},
    "tar": {"in.tar": tarred({"a.txt.gz": gzip.compress(b"1|t|x", mtime=0)})[:1536]},
}
SPLINTERS = [
    *(each.encode() for each in AWKWARD),
    *b"-1 0 99999999999 1e999 null true [] {} [[1]] \\ud800 \xff\xfe \xb2 T1 </text> &x; :".split(),
    b"9" * 5000,
]


def mutated(data, chance):
    tokens = re.findall(rb'"[^"\n]*"|\w+|.', data, re.DOTALL)
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randrange(len(tokens)), chance.randrange(len(tokens))
        splinter = chance.choice(SPLINTERS)
        tokens[at] = chance.choice([b"", splinter, splinter, tokens[at] + splinter, tokens[other]])
    return b"".join(tokens[: chance.randrange(len(tokens))] if chance.random() < 0.1 else tokens)


def read_mutants(files, folder, seeds):
    """Gives how many were read; each of those must hold true spans, and export."""
    read = 0
    for seed in seeds:
        chance = random.Random(seed)
        save(folder / "in", files)
        victim = folder / "in" / chance.choice(sorted(files))
        victim.write_bytes(mutated(victim.read_bytes(), chance))
        notices = Notices()
        with suppress(CuratorError):
            result = read_documents([folder / "in"], notices=notices)
            read += 1
            for document in result:
                mentions = document.mentions
                assert all(each.text == text_under(document.text, each.spans) for each in mentions)
                kept = [document.id, document.text, document.extras, [m.extras for m in mentions]]
                json.dumps([kept, list(map(str, notices.items))], ensure_ascii=False).encode()
            format = chance.choice([each for each in EXPORT_FORMATS if each != "xlsx"])
            write_documents(result, folder / format, format)
    return read


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mutated_file_gives_a_result_or_a_clear_error(tmp_path, name):
    assert read_mutants(SAMPLES[name], tmp_path, range(100)) > 0


@pytest.mark.parametrize("format", ["tsv", "jsonl", "xlsx"])
def test_a_mutated_export_gives_a_result_or_a_clear_error(tmp_path, format):
    save(tmp_path / "brat", test_standoff.BRAT)
    write_documents(read_documents([tmp_path / "brat"]), tmp_path / "out", format)
    files = {f"in.{format}": (tmp_path / "out").read_bytes()}
    assert read_mutants(files, tmp_path / "work", range(100)) > 0

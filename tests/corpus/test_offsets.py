import itertools

import pytest

from curator_app.corpus.spans.quotes import QuoteMatch, quote_match
from tests.corpus.support import found, load, places

TEXT = "Café 𝛽 one\nµ two\nthree asthma, gout\n"
UNITS = {
    "": len,
    "UTF-8 bytes": lambda text: len(text.encode()),
    "UTF-16 units": lambda text: len(text.encode("utf-16-le")) // 2,
}
LINE_ENDS = {
    "": ("\r\n", "\r\n"),
    "single line ends where": ("\n", "\r\n"),
    "count CRLF where": ("\r\n", "\n"),
    "do not count line ends": ("", "\n"),
}


@pytest.mark.parametrize(
    ("unit", "line_ends", "mark"),
    list(itertools.product(UNITS, LINE_ENDS, ["", "byte order mark"])),
)
def test_each_way_of_counting_is_worked_out_and_named(tmp_path, unit, line_ends, mark):
    counted_end, saved_end = LINE_ENDS[line_ends]
    counted = "\ufeff" * bool(mark) + TEXT.replace("\n", counted_end)
    saved = TEXT.replace("\n", saved_end)
    words = ["Café", "one", "two", "three", "gout"]
    starts = [UNITS[unit](counted[: counted.index(word)]) for word in words]
    lines = [
        f"T{start}\tThing {start} {start + UNITS[unit](word)}\t{word}\n"
        for start, word in zip(starts, words, strict=True)
    ]
    (document,), notices = load(tmp_path, {"a.txt": "\ufeff" + saved, "a.ann": "".join(lines)})
    assert document.text == saved
    assert [each.spans for each in document.mentions] == [
        ((saved.index(word), saved.index(word) + len(word)),) for word in words
    ]
    assert len(notices) == bool(unit or line_ends or mark)
    assert all(habit in notices[0].message for habit in (unit, line_ends, mark) if habit)


def test_each_document_has_its_own_way_of_counting(tmp_path):
    text = "1|t|é asthma\n1\t2\t8\tasthma\tD\n\n2|t|é asthma\n2\t3\t9\tasthma\tD\n"
    documents, notices = load(tmp_path, {"in.txt": text})
    assert [each.mentions[0].spans for each in documents] == [((2, 8),), ((2, 8),)]
    assert places(notices) == [("repaired", 5)]


@pytest.mark.parametrize(
    ("span", "cause"),
    [
        ("900 906", "lies outside the text"),
        ("-3 3", "lies outside the text"),
        ("9 2", "does not end after it starts"),
        ("4 4", "does not end after it starts"),
        ("0 4", 'the text at 0-4 is "é a"'),
    ],
)
def test_a_bad_mention_is_set_aside_and_the_rest_is_still_repaired(tmp_path, span, cause):
    annotations = f"T1\tD 3 9\tasthma\nT2\tD {span}\tgout\n"
    documents, notices = load(tmp_path, {"a.txt": "é asthma gout", "a.ann": annotations})
    assert found(documents) == [("asthma", ())]
    assert places(notices) == [("repaired", 1), ("set aside", 2)]
    assert cause in notices[1].message


def test_two_countings_that_both_fit_are_both_named(tmp_path):
    files = {"a.txt": "é\r\n\r\naa aa aa", "a.ann": "T1\tD 6 8\taa\n"}
    _, (notice,) = load(tmp_path, files)
    assert "count single line ends" in notice.message
    assert "fit as well if they count UTF-8 bytes" in notice.message


def test_accents_that_were_taken_apart_after_annotating(tmp_path):
    files = {"a.txt": "Cafe\u0301 gout", "a.ann": "T1\tD 0 4\tCafé\nT2\tD 5 9\tgout\n"}
    documents, notices = load(tmp_path, files)
    assert found(documents) == [("Cafe\u0301", ()), ("gout", ())]
    assert places(notices) == [("repaired", 1)]


@pytest.mark.parametrize(
    ("under", "quote", "expected"),
    [
        ("egg\n pulp", "egg pulp", QuoteMatch.EXACT),
        ("TNF-α", "TNF-a", QuoteMatch.ROUGH),
        ("TNF-α", "TNF-alpha", QuoteMatch.ROUGH),
        ("Sjögren", "Sjogren", QuoteMatch.ROUGH),
        ("Sjögren", "Sj?gren", QuoteMatch.ROUGH),
        ("Sjögren", "Sjoegren", QuoteMatch.ROUGH),
        ("Sjögren", "Sjgren", QuoteMatch.ROUGH),
        ("TNF-α", "TNF-??", QuoteMatch.ROUGH),
        ("TNF-α", "TNF-&#945;", QuoteMatch.ROUGH),
        ("TNF-α", "TNF-β", QuoteMatch.NONE),
        ('seizures "plus"', "Seizures  plus ", QuoteMatch.ROUGH),
        (" asthm", "asthma", QuoteMatch.NONE),
        ("β asth", "asthma", QuoteMatch.NONE),
        ("ДНК", "RNA", QuoteMatch.NONE),
        ("肝癌", "肺癌", QuoteMatch.NONE),
    ],
)
def test_a_quote_may_differ_in_form_but_not_in_words(under, quote, expected):
    assert quote_match(under, quote) is expected


@pytest.mark.parametrize(
    ("first", "second", "habit"),
    [
        ("3 8", "10 13", "include their end"),
        ("4 10", "11 15", "count from 1;"),
        ("0 6", "7 11", "white space that opens the text"),
    ],
)
def test_a_shift_of_every_span_is_undone_and_named(tmp_path, first, second, habit):
    annotations = f"T1\tD {first}\tasthma\nT2\tD {second}\tgout\n"
    (read,), (notice,) = load(tmp_path, {"a.txt": "   asthma gout ", "a.ann": annotations})
    assert [each.spans for each in read.mentions] == [((3, 9),), ((10, 14),)]
    assert habit in notice.message


def test_the_ends_of_spans_are_not_doubted_while_any_span_fits(tmp_path):
    annotations = "T1\tD 0 3\tflu\nT2\tD 4 9\tasthma\nT3\tD 11 14\tgout\n"
    documents, notices = load(tmp_path, {"a.txt": "flu asthma gout", "a.ann": annotations})
    assert found(documents) == [("flu", ())]
    assert places(notices) == [("set aside", 2), ("set aside", 3)]


@pytest.mark.parametrize(("text", "start"), [("Café, née TNF-α", 12), ("TNF-α, then more", 0)])
def test_bytes_are_recognised_where_the_only_quote_is_reduced_to_ascii(tmp_path, text, start):
    files = {"a.txt": text, "a.ann": f"T1\tGene {start} {start + 6}\tTNF-alpha\n"}
    documents, notices = load(tmp_path, files)
    assert [each.text for each in documents[0].mentions] == ["TNF-α"]
    assert "UTF-8 bytes" in notices[0].message

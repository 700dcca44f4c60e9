import pytest

from curator_app.corpus import Document
from curator_app.corpus.model import CONTENT, Section
from curator_app.finding.phrases import phrase_key, places_of
from curator_app.finding.stretches import searched_stretches
from curator_app.finding.words import LONGEST_SENTENCE, TAGS, split_words, tags_of


def sentences(text):
    words = split_words(text)
    return [words.under(each) for each in words.sentences]


def test_a_sentence_runs_on_over_short_forms_and_wrapped_lines():
    first = "E. coli and Bacillus sp. K12 (Fig. 2) grew\nin broth."
    assert sentences(f"{first} Mice died.\nResults") == [first, "Mice died.", "Results"]


def test_a_text_with_no_full_stop_is_cut_to_fit_the_tagger():
    words = split_words("word " * 250)
    assert max(last - first for first, last in words.sentences) == LONGEST_SENTENCE


def test_of_nested_mentions_the_longest_is_tagged():
    assert "".join(TAGS[tag] for tag in tags_of([(1, 2), (0, 3), (4, 5)], 6)) == "BIEOSO"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Breast  tumours", "breast tumor", True),
        ("non‐Hodgkin", "non-hodgkin", True),
        ("SNPs", "SNP", True),
        ("AS", "as", False),
        ("CAT", "cat", False),
    ],
)
def test_what_counts_as_the_same_text(one, other, same):
    assert (phrase_key(one) == phrase_key(other)) is same
    assert bool(list(places_of(one, f"We saw {other}."))) is same


def test_a_text_is_not_found_within_a_word_nor_read_as_a_pattern():
    assert list(places_of("rat", "ratio, brat, rats")) == [(13, 17)]
    assert list(places_of("Ca(2+)", "Ca2 and Ca(2+)")) == [(8, 14)]


def test_the_reference_list_is_left_out_but_not_the_figures_after_it():
    text = "Gout is common. " * 9 + "\nReferences\n1. On gout.\nFigure 1. Gout."
    kept = [text[start:end] for start, end in searched_stretches(Document("d", text), CONTENT)]
    assert kept == ["Gout is common. " * 9 + "\n", "Figure 1. Gout."]
    sections = (Section("body", 0, 5), Section("references", 5, len(text)))
    assert searched_stretches(Document("d", text, sections=sections), CONTENT) == [(0, 5)]

"""Suggesting mentions in plain text, from an ontology's names and from earlier decisions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import filterfalse

import numpy as np

from curator_app.corpus.model import Document, Mention, Span
from curator_app.finding.broken_words import mended, with_words_mended
from curator_app.finding.finder import (
    Finder,
    FinderSettings,
    ScoredSpan,
    is_confirmed,
    without_overlaps,
)
from curator_app.finding.phrases import PhraseSet, phrase_key
from curator_app.finding.refusals import Refusals
from curator_app.finding.stretches import searched_stretches
from curator_app.finding.words import FUNCTION_WORDS
from curator_app.linking.arrays import Flags, Ints
from curator_app.linking.name_rules import rules_for
from curator_app.linking.retrieval.exact import each_name
from curator_app.linking.text.abbreviations import defined_abbreviations
from curator_app.linking.text.spelling import singular_key
from curator_app.ontology import Ontology
from curator_app.ontology.strings import Arrays, StringLookup
from curator_app.progress import Progress, silent

MOST_WORDS = 12

_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?")
_JOINT = re.compile(r"[^\S\r\n\t]*(?:\r?\n[^\S\r\n]*)?|[-‐‑–/'’]|[-,'’] |\.| ?[()] ?")
_SHORT_BINOMIAL = re.compile(r"(?<![\w.])([A-Z])[a-z]?\.\s*([a-z]{3,})\b")


class DictionaryFinder(Finder):
    """Marks the longest stretches that are a name or a decided text, and gives no score."""

    def __init__(
        self,
        ontology: Ontology,
        type: str,
        settings: FinderSettings,
        ranks: Iterable[str] = (),
        progress: Progress = silent,
    ) -> None:
        super().__init__(ontology, type, settings, ranks)
        self._matcher = NameMatcher(ontology, ontology.rank_mask(self.ranks), progress)
        self._refusals = Refusals()
        self._marked = PhraseSet(())

    def remember(self, examples: Iterable[Document]) -> None:
        examples = list(map(mended, examples))
        self._refusals = Refusals(examples)
        marked = (m for example in examples for m in example.mentions if is_confirmed(m))
        self._marked = PhraseSet(phrase_key(mention.text) for mention in marked)

    @with_words_mended
    def find(self, documents: Iterable[Document]) -> Iterator[list[ScoredSpan]]:
        for document in documents:
            text, searched = document.text, searched_stretches(document, self.settings.sections)
            refused = partial(self._refusals.cover, text)
            matches = [*self._matcher.matches(text), *self._marked.spans_in(text)]
            matches = list(filterfalse(refused, matches))
            spans = [
                (start, end)
                for start, end in filterfalse(refused, self._matcher.best(text, matches))
                if any(first <= start and end <= last for first, last in searched)
            ]
            marked = [span for each in document.mentions for span in each.spans]
            yield [ScoredSpan(span, None) for span in _longest(spans, marked, len(text))]


class NameMatcher:
    """Where the names of an ontology's `allowed` rows occur in a text."""

    def __init__(self, ontology: Ontology, allowed: Flags | None, progress: Progress) -> None:
        arrays = ontology.derived("finder 1", lambda: _name_arrays(ontology, progress), progress)
        self._ontology = ontology
        self._rules = rules_for(ontology)
        self._allowed = allowed
        self._names = StringLookup.from_arrays(arrays, "names")
        self._openings = StringLookup.from_arrays(arrays, "openings")
        self._binomials = StringLookup.from_arrays(arrays, "binomials")
        self._binomial_rows = arrays["binomial_rows"]

    def matches(self, text: str) -> list[Span]:
        """Every match, also those within others."""
        return [*self._listed_spans(text), *self._short_binomials(text)]

    def best(self, text: str, matches: list[Span]) -> list[Span]:
        """The longest of `matches`, and the short forms that the text defines for them."""
        return self._with_definitions(text, _longest(matches, [], len(text)))

    def names_spelt_like(self, text: str) -> Ints:
        """The numbers of all such names, allowed or not, whatever their letter case."""
        return self._names.find(_key(text))

    def _listed_spans(self, text: str) -> Iterator[Span]:
        words = list(_WORD.finditer(text))
        lower_case = {word[0] for word in words if word[0].islower()}
        is_listed = lru_cache(None)(partial(self._is_listed, lower_case))
        opens = lru_cache(None)(self._opens_a_name)
        for first, opening in enumerate(words):
            key, previous = "", opening
            for word in words[first : first + MOST_WORDS]:
                if word is not opening and not _joins(previous, word):
                    break
                key, previous = f"{key} {_word_key(word[0])}".lstrip(), word
                if " " in key and not opens(_opening(key)):
                    break
                found = text[opening.start() : word.end()]
                if word[0].islower():
                    found = re.sub("['’]s$", "", found)
                if is_listed(found, key, word is opening and _is_proper_name(word)):
                    yield opening.start(), opening.start() + len(found)

    def _opens_a_name(self, opening: str) -> bool:
        return len(self._openings.find(opening)) > 0

    def _is_listed(self, lower_case: set[str], found: str, key: str, proper: bool) -> bool:
        if found.count("(") != found.count(")"):
            return False
        if len(found) < 3 or not any(map(str.isalpha, found)):
            return False
        if found[1:].islower() and found.split()[0].lower() in FUNCTION_WORDS:
            return False
        names = self._names.find(key)
        if self._allowed is not None:
            names = names[self._allowed[self._ontology.name_rows[names]]]
        return any(self._rules.is_meant(name, found, lower_case, proper) for name in names.tolist())

    def _short_binomials(self, text: str) -> Iterator[Span]:
        """Species written as in "E. coli"."""
        for match in _SHORT_BINOMIAL.finditer(text):
            rows = self._binomial_rows[self._binomials.find(f"{match[1]} {match[2]}")]
            rows = rows if self._allowed is None else rows[self._allowed[rows]]
            if len(rows) and match[2] not in FUNCTION_WORDS:
                yield match.span()

    def _with_definitions(self, text: str, spans: list[Span]) -> list[Span]:
        """A short form that the document defines is a mention when its long form is one.

        If it is also listed, a long form that starts like a name will do: von Hippel-Lindau (VHL).
        """
        mentions = tuple(Mention((span,), text[slice(*span)], "") for span in spans)
        definitions = defined_abbreviations(Document("", text, mentions))
        listed = {mention.text for mention in mentions}
        found = {_key(each) for each in listed if each not in definitions}
        entities = {
            short
            for short, long in definitions.items()
            if not found.isdisjoint(_endings(_key(long)))
            or (short in listed and self._opens_a_name(_opening(_key(long))))
        }
        kept = [span for span in spans if text[slice(*span)] not in definitions]
        for short in entities:
            uses = re.finditer(rf"(?<![^\W_]){re.escape(short)}s?(?![^\W_])", text)
            kept += [use.span() for use in uses]
        return kept


@lru_cache(maxsize=1 << 17)
def _word_key(word: str) -> str:
    return singular_key(word)


def _key(text: str) -> str:
    return " ".join(map(_word_key, _WORD.findall(text)))


def _opening(key: str) -> str:
    return " ".join(key.split(" ", 2)[:2])


def _endings(key: str) -> list[str]:
    words = key.split()
    return [" ".join(words[first:]) for first in range(len(words))]


def _joins(left: re.Match[str], right: re.Match[str]) -> bool:
    """Whether one name can run from `left` into `right`."""
    between = left.string[left.end() : right.start()]
    if between.rstrip() == ".":
        return len(left[0]) <= 3 or left[0] == "subsp"  # a short form, not a sentence's end
    return len(between) < 9 and _JOINT.fullmatch(between) is not None


def _is_proper_name(word: re.Match[str]) -> bool:
    """It has a capital though no sentence starts there: Fisher's test, the Mayo Clinic."""
    before = word.string[max(word.start() - 2, 0) : word.start()]
    return word[0][0].isupper() and re.fullmatch(r"[\w,] |.\(", before) is not None


def _longest(spans: list[Span], taken: list[Span], text_length: int) -> list[Span]:
    """Of spans that overlap, the longest; and none that overlaps one already `taken`."""
    longest_first = sorted(spans, key=lambda span: (span[0] - span[1], span[0]))
    return without_overlaps(longest_first, taken, text_length)


def _name_arrays(ontology: Ontology, progress: Progress) -> Arrays:
    keys, binomials, binomial_names = [], [], []
    rules = rules_for(ontology)
    for number, name in enumerate(each_name(ontology, "Indexing names to find", progress)):
        keys.append(_key(name))
        if short := rules.short_form(name):
            binomials.append(short)
            binomial_names.append(number)
    return (
        StringLookup.from_strings(keys).to_arrays("names")
        | StringLookup.from_strings(map(_opening, keys)).to_arrays("openings")
        | StringLookup.from_strings(binomials).to_arrays("binomials")
        | {"binomial_rows": ontology.name_rows[np.array(binomial_names, int)]}
    )

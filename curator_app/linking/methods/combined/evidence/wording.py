"""What the text and each candidate's best name say, word for word, that the other does not."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

import numpy as np
from rapidfuzz import fuzz

from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.phrase import Phrase, head_position
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.models.encoder import unit
from curator_app.linking.text.details import contradicts, details
from curator_app.ontology.concept import NameKind

_COMPARED = (
    "same_letters", "same_capitals", "same_canonical", "same_words", "name_is_capitals",
    "few_edits", "common_start", "words_lacking", "words_extra", "number_lacking", "number_extra",
    "letter_lacking", "letter_extra", "denial_lacking", "denial_extra", "same_denial",
    "contradicts",
)  # fmt: skip


def wording_evidence(retriever: NameRetriever, asked: Phrase, names: Ints) -> Evidence:
    """`names` holds the number of each candidate's best name."""
    spelt, canonical = retriever.ontology.names.take(names), retriever.names.canonical.take(names)
    table = np.array([_compared(asked, *name) for name in zip(spelt, canonical, strict=True)])
    compared = dict(zip(_COMPARED, table.T, strict=True))
    edits, kinds = compared["few_edits"], retriever.ontology.name_kinds[names]
    return {
        **compared,
        **_aligned(retriever, asked, canonical),
        "words_lacking": np.log1p(compared["words_lacking"]),
        "words_extra": np.log1p(compared["words_extra"]),
        "number_differs": compared["number_lacking"] * compared["number_extra"],
        "letter_differs": compared["letter_lacking"] * compared["letter_extra"],
        "same_unspaced": edits == 1,
        "edits_behind": edits.max() - edits,
        "rival_has_capitals": compared["same_capitals"].max() - compared["same_capitals"],
        "rival_has_words": compared["same_words"].max() - compared["same_words"],
        "by_label": kinds == NameKind.LABEL,
        "by_common_name": kinds == NameKind.COMMON,
        "by_loose_synonym": kinds >= NameKind.RELATED,
    }


def _compared(asked: Phrase, spelt: str, canonical: str) -> tuple[float, ...]:
    text, name = details(asked.canonical), details(canonical)
    same_letters = spelt.lower() == asked.text.lower()
    return (
        same_letters,
        same_letters and spelt[1:] == asked.text[1:],
        canonical == asked.canonical,
        name.words == text.words,
        spelt.isupper() and " " not in spelt,
        fuzz.ratio(asked.unspaced, canonical.replace(" ", "")) / 100,
        canonical[:4] == asked.canonical[:4],
        len(text.stems - name.stems),
        len(name.stems - text.stems),
        not text.numbers <= name.numbers,
        not name.numbers <= text.numbers,
        not text.letters <= name.letters,
        not name.letters <= text.letters,
        not text.denied <= name.denied,
        not name.denied <= text.denied,
        bool(text.denied) and text.denied == name.denied,
        contradicts(text, name),
    )


def _aligned(retriever: NameRetriever, asked: Phrase, names: Sequence[str]) -> Evidence:
    """How well each word finds one of like meaning on the other side, as "renal" finds "kidney".

    A word counts by the length of its vector, which the encoder has learned to make its weight.
    """
    split = [name.split() or ["-"] for name in names]
    sizes = np.array(list(map(len, split)))
    begins = np.cumsum(sizes) - sizes
    numbers = {word: at for at, word in enumerate(dict.fromkeys(chain.from_iterable(split)))}
    places = np.array([numbers[word] for words in split for word in words])
    vectors = retriever.words.word_vectors([*numbers, *(asked.plain or ["-"])])
    lengths, directions = np.linalg.norm(vectors, axis=1), unit(vectors)
    mine, theirs = lengths[len(numbers) :], lengths[places]
    cosines: Floats = (directions[: len(numbers)] @ directions[len(numbers) :].T)[places]
    text_found = np.maximum.reduceat(cosines, begins)
    name_found = cosines.max(axis=1)
    text_met = text_found @ mine / mine.sum()
    name_met = np.add.reduceat(name_found * theirs, begins) / np.add.reduceat(theirs, begins)
    heads = begins + [head_position(tuple(words)) for words in split]
    both = text_met + name_met
    return {
        "text_met": text_met,
        "name_met": name_met,
        "met_behind": both.max() - both,
        "text_least_met": text_found.min(axis=1),
        "name_least_met": np.minimum.reduceat(name_found, begins),
        "text_worst_miss": ((1 - text_found) * mine).max(axis=1) / mine.max(),
        "name_worst_miss": np.minimum(
            np.maximum.reduceat((1 - name_found) * theirs, begins) / mine.max(), 2
        ),
        "head_met": text_found[:, asked.head],
        "name_head_met": name_found[heads],
        "heads_meet": cosines[heads, asked.head],
    }

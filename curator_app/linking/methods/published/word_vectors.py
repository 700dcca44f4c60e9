"""Word vectors, from a word2vec file or trained with gensim on the texts at hand."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats
from curator_app.linking.methods.published.names import NameScope
from curator_app.linking.models.encoder import unit
from curator_app.linking.text.spelling import stem_key, tokens
from curator_app.ontology.strings import Arrays, StringLookup
from curator_app.progress import Progress, tracked

if TYPE_CHECKING:
    from curator_app.corpus.model import Document
    from curator_app.ontology import Ontology

WORD2VEC = {"vector_size": 200, "window": 5, "sg": 1, "min_count": 1, "negative": 5}
MOST_EPOCHS, WORDS_TO_READ = 60, 5_000_000
"""A small corpus is read many times and a large one a few, in about half a minute either way."""
MOST_WORDS = 1_500_000
SENTENCES_PER_REPORT = 2000

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n")


class WordVectors:
    """A vector for each known word."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.matrix: Floats = arrays["vectors"]
        self._words = StringLookup.from_arrays(arrays, "words")
        self._numbers: dict[str, int | None] = {}

    def numbers(self, text: str) -> list[int]:
        """The rows of the text's words, leaving out those that have no vector."""
        return [number for number in map(self._number, tokens(text)) if number is not None]

    def average(self, texts: Iterable[str]) -> Floats:
        """A unit vector for each text, or zeros where no word is known."""
        from scipy.sparse import csr_array

        words = [self.numbers(text) for text in texts]
        columns = np.fromiter(chain.from_iterable(words), dtype=np.int64)
        starts = np.cumsum([0, *map(len, words)])
        counts = (np.ones(len(columns), dtype=np.float32), columns, starts)
        return unit(csr_array(counts, shape=(len(words), len(self.matrix))) @ self.matrix)

    def _number(self, word: str) -> int | None:
        if word not in self._numbers:
            # A file holds words, and our own vectors hold stems.
            found = [*self._words.find(word), *self._words.find(stem_key(word))]
            self._numbers[word] = int(found[0]) if found else None
        return self._numbers[word]


def file_checksum(path: Path) -> str:
    """A hash of the file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_vectors(path: Path, ontology: Ontology, progress: Progress) -> WordVectors:
    """A word2vec file, text or binary. It is parsed once, and memory-mapped from then on."""
    progress("Reading word vectors", 0, 0)
    key = f"vectors-{file_checksum(path)[:24]}"
    return WordVectors(ontology.derived(key, lambda: _parse(path)))


def train_vectors(
    ontology: Ontology,
    scope: NameScope,
    documents: Iterable[Document],
    seed: int,
    progress: Progress,
) -> WordVectors:
    """Vectors for the words of the documents and of the names in scope. No label is read."""
    ordered = sorted(documents, key=lambda document: document.text)
    texts = list(dict.fromkeys(document.text for document in ordered))
    mentions = sorted({mention.text for document in ordered for mention in document.mentions})
    digest = hashlib.sha256(
        repr((WORD2VEC, MOST_EPOCHS, WORDS_TO_READ, seed, scope.whole)).encode()
    )
    # Marking one more mention changes the names in scope only in a large ontology.
    for text in texts if scope.whole else texts + mentions:
        digest.update(text.encode(errors="replace") + b"\0")

    def build() -> Arrays:
        numbers = scope.numbers(tracked(mentions, "Choosing names", progress))
        by_concept: dict[int, list[str]] = {}
        for row, name in zip(
            ontology.name_rows[numbers].tolist(), scope.texts(numbers), strict=True
        ):
            by_concept.setdefault(row, []).append(name)
        # A concept's names make one sentence, so that synonyms become each other's context.
        names = (" ".join(names) for names in by_concept.values())
        prose = chain.from_iterable(map(_SENTENCE_END.split, texts))
        return _train(_sentences(chain(names, prose)), seed, progress)

    return WordVectors(ontology.derived(f"word2vec-{digest.hexdigest()[:24]}", build))


def _sentences(texts: Iterable[str]) -> list[list[str]]:
    sentences, words = [], 0
    for text in texts:
        sentences.append(stem_key(text).split())
        words += len(sentences[-1])
        if words >= MOST_WORDS:
            sentences[-1] = sentences[-1][:MOST_WORDS]
            break
    return sentences


def _train(sentences: list[list[str]], seed: int, progress: Progress) -> Arrays:
    from gensim.models import Word2Vec

    if not any(sentences):
        return _arrays([], np.zeros((0, WORD2VEC["vector_size"]), dtype=np.float32))
    model = Word2Vec(**WORD2VEC, workers=1, seed=seed)  # a second worker would make runs differ
    model.build_vocab(sentences)
    random = np.random.default_rng(seed)
    epochs = min(MOST_EPOCHS, WORDS_TO_READ // sum(map(len, sentences)))
    pieces = -(-len(sentences) // SENTENCES_PER_REPORT)
    # gensim reads its input on another thread, where a cancellation would hang it.
    batches = [
        batch
        for _ in range(epochs)
        for batch in np.array_split(random.permutation(len(sentences)), pieces)
    ]
    rates = np.linspace(model.alpha, model.min_alpha, len(batches) + 1)
    for step, batch in enumerate(tracked(batches, "Training word vectors", progress)):
        model.train(
            [sentences[number] for number in batch],
            total_examples=len(batch),
            epochs=1,
            start_alpha=rates[step],
            end_alpha=rates[step + 1],
        )
    return _arrays(model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(axis=0))


def _parse(path: Path) -> Arrays:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    try:
        with open_compressed(str(path.resolve()), "rb") as file:
            header, first_entry = file.readline(100).split(), file.readline(100_000)
        _, width = map(int, header)
        loaded = KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=not _is_text(first_entry, width), unicode_errors="replace"
        )
        np.asarray_chkfinite(loaded.vectors)
    except (ValueError, EOFError, MemoryError, OSError) as error:
        raise InputError(
            path,
            "this is not a whole word2vec file, whose first line gives the number of words and "
            "their width. Save the vectors in word2vec's text or binary format.",
        ) from error
    # Where a word comes in several cases the first wins: word2vec lists frequent words first.
    words = [word.lower() for word in loaded.index_to_key if word is not None]
    return _arrays(words, loaded.vectors[: len(words)])


def _is_text(entry: bytes, width: int) -> bool:
    values = entry.split()[1:]
    return len(values) == width and all(re.fullmatch(rb"[-+.\deE]+", value) for value in values)


def _arrays(words: Sequence[str], vectors: Floats) -> Arrays:
    return {"vectors": unit(vectors), **StringLookup.from_strings(words).to_arrays("words")}

"""Ready-made word vectors to swap in, since PubMed-w2v.bin is not at hand.

Each word of Ferré and Langlais's corpora and ontologies goes alone through the sentence encoder.
"""

from __future__ import annotations

from pathlib import Path

from benchmarks.papers.corpora import load
from curator_app.files.atomic import atomic_file
from curator_app.linking.models.encoder import Encoder
from curator_app.linking.models.hub import fetch_encoder
from curator_app.linking.text.spelling import tokens
from curator_app.progress import Progress


def pretrained_vectors(data: Path, folder: Path, progress: Progress) -> Path:
    path = folder / "minilm-words.bin"
    if path.exists():
        return path
    from gensim.models import KeyedVectors

    texts: list[str] = []
    for name in ("ncbi", "ncbi-ctd", "bb4"):
        loaded = load(data, name)
        texts += loaded.ontology.names
        texts += (m.text for each in (*loaded.training, *loaded.scored) for m in each.mentions)
    words = sorted({word for text in texts for word in tokens(text)})
    embedded = Encoder(fetch_encoder(progress)).embed(words, progress)
    vectors = KeyedVectors(embedded.shape[1])
    vectors.add_vectors(words, embedded - embedded.mean(axis=0))
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as temporary:
        vectors.save_word2vec_format(str(temporary), binary=True)
    return path

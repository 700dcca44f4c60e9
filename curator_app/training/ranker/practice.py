"""The corpora that the starting ranker practises on, made from one source's ontology and labels."""

from __future__ import annotations

import csv
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from curator_app.corpus.model import Document, Mention
from curator_app.linking.arrays import Flags
from curator_app.linking.text.canonical import stems
from curator_app.ontology import NameKind, Ontology, open_ontology
from curator_app.training.encoder.synonyms import is_reserved
from curator_app.training.made_up import made_up_code
from curator_app.training.ranker.invented import invent
from curator_app.training.ranker.respelling import KINDS, respelt_names
from curator_app.training.ranker.typed import (
    contraries,
    reworded_directions,
    symbols,
    typed_values,
    with_a_common_head,
    with_one_detail,
)
from curator_app.training.request import TrainingSource

_SHARE_MISSING = 0.2
_MOST_GAPPED = 1000
_MOST_NEIGHBOURS = 4
_LINKING_WORDS = (" and ", " or ", ", ", " in ", " was seen. Then ")
_PLAIN_NAME = re.compile(r"[\w ,'-]{3,60}")


class PracticeCorpus(NamedTuple):
    """Labelled documents, and the concepts that they may be linked to."""

    kind: str
    ontology: Ontology
    documents: Sequence[Document]
    allowed: Flags | None = None
    stand_ins: Mapping[str, Sequence[int]] = {}
    """For a text that has no concept, the broader ones that may be offered for it."""


def practice_corpora(
    source: TrainingSource, strangers: Sequence[str], random: Random
) -> Iterator[PracticeCorpus]:
    """`strangers` are texts of other fields, which no concept here should be given to."""
    ontology, count = source.ontology, source.synonyms
    documents = [_with_known_answers(document, ontology) for document in source.documents]
    values = [_with_known_answers(value, ontology) for value in source.values]
    for kind, labelled in (("mentions", documents), ("values", values)):
        if labelled:
            random.shuffle(labelled)
            yield PracticeCorpus(kind, ontology, labelled)
            yield without_some_answers(
                ontology, labelled[: len(labelled) // 3][:_MOST_GAPPED], random
            )
    if count:
        yield PracticeCorpus("phrases", *invent(ontology, count // 2 or 1, random))
    if count and not ontology.is_taxonomy:
        if held_out := _held_out_synonyms(ontology, count // 2, random):
            yield held_out
        kinds = (islice(respelt_names(ontology, kind, random), count // 50) for kind in KINDS)
        for kind, named in (
            ("respellings", chain(*kinds, islice(symbols(ontology, random), count // 10))),
            ("typed", islice(typed_values(ontology, random), count // 2)),
            ("heads", islice(with_a_common_head(ontology, random), count // 12)),
            ("directions", islice(reworded_directions(ontology, random), count // 10)),
        ):
            yield PracticeCorpus(kind, ontology, [_value(t, ontology.ids[row]) for t, row in named])
        for kind, make in (("contraries", contraries), ("details", with_one_detail)):
            stand_ins = dict(islice(make(ontology, random), count // 8))
            yield PracticeCorpus(
                kind, ontology, [_value(t, None) for t in stand_ins], None, stand_ins
            )
    listed = set() if ontology.is_taxonomy else {name.lower() for name in ontology.names}
    drawn = random.sample(strangers, min(len(strangers), (count + 3 * len(documents)) // 16))
    drawn += [made_up_code(random) for _ in range(len(drawn) // 3)]
    unlisted = [text for text in drawn if listed.isdisjoint(_forms(text))]
    yield PracticeCorpus("junk", ontology, [_value(text, None) for text in unlisted])
    # A short form or a strain's number may well mean what its neighbours do; a plain word does not.
    if not ontology.is_taxonomy:
        words = [text for text in unlisted if text.islower()]
        strays = [_among_mentions(text, ontology, documents, random) for text in words]
        yield PracticeCorpus("strays", ontology, strays)


def without_some_answers(
    ontology: Ontology, documents: Sequence[Document], random: Random
) -> PracticeCorpus:
    """The documents with a fifth of their concepts taken out, and labelled to match."""
    mentions = [mention for document in documents for mention in document.mentions]
    used = sorted({concept for mention in mentions for concept in mention.concepts})
    gone = set(random.sample(used, int(len(used) * _SHARE_MISSING)))
    allowed = np.ones(len(ontology), bool)
    allowed[[row for row in map(ontology.row, gone) if row is not None]] = False
    parents = {
        mention.text: [
            parent
            for row in map(ontology.row, mention.concepts)
            if row is not None
            for parent in ontology.parent_rows(row).tolist()
            if allowed[parent]
        ]
        for mention in mentions
        if mention.concepts and gone.issuperset(mention.concepts)
    }

    def relabelled(mention: Mention) -> Mention:
        left = tuple(concept for concept in mention.concepts if concept not in gone)
        return replace(mention, concepts=left, no_concept=mention.labelled and not left)

    gapped = [replace(d, mentions=tuple(map(relabelled, d.mentions))) for d in documents]
    return PracticeCorpus("gaps", ontology, gapped, allowed, parents)


def _with_known_answers(document: Document, ontology: Ontology) -> Document:
    """An id of another release would teach that the right name is wrong."""
    mentions = (
        mention
        if all(concept in ontology for concept in mention.concepts)
        else replace(mention, concepts=())
        for mention in document.mentions
    )
    return replace(document, mentions=tuple(mentions))


def _forms(text: str) -> set[str]:
    return {text.lower(), text.lower().removesuffix("s"), f"{text.lower()}s"}


def _value(text: str, concept: str | None) -> Document:
    concepts = (concept,) if concept else ()
    return Document(text, text, (Mention(((0, len(text)),), text, "", concepts, not concept),))


def _among_mentions(
    stray: str, ontology: Ontology, documents: Sequence[Document], random: Random
) -> Document:
    """A text that no concept fits, in a list with a few mentions that have one."""
    real = random.choice(documents).mentions if documents else ()
    rows = random.choices(range(len(ontology)), k=_MOST_NEIGHBOURS)
    named = [(m.text, m.concepts) for m in real if m.concepts] or [
        (ontology.label_of(row), (ontology.ids[row],)) for row in rows
    ]
    listed = [*random.choices(named, k=random.randint(1, _MOST_NEIGHBOURS)), (stray, ())]
    random.shuffle(listed)
    text, mentions = "", []
    for words, concepts in listed:
        span = len(text), len(text) + len(words)
        mentions.append(Mention((span,), words, "", concepts, not concepts))
        text += words + random.choice(_LINKING_WORDS)
    return Document(text, text, tuple(mentions))


def _held_out_synonyms(ontology: Ontology, count: int, random: Random) -> PracticeCorpus | None:
    """Synonyms that the first encoder never saw, as values for the ontology less them."""
    taken: dict[int, list[str]] = {}
    values: list[Document] = []
    for row in random.sample(range(len(ontology)), len(ontology)):
        if len(values) < count and is_reserved(ontology.label_of(row)):
            names = ontology.names_of(row)
            kinds = ontology.name_kinds[ontology.name_starts[row] :]
            exact = [
                name
                for name, kind in zip(names, kinds, strict=False)
                if kind == NameKind.SYNONYM and _PLAIN_NAME.fullmatch(name)
                if _bag(name) != _bag(names[0])
            ]
            if exact:
                text = random.choice(exact)
                # Real values meet no list of permutations, so most of the others go too.
                others = [name for name in names[1:] if _bag(name) != _bag(text)]
                taken[row] = [name for name in others if random.random() < 0.4]
                values.append(_value(text, ontology.ids[row]))
    if not values:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vocabulary.tsv")
        with path.open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file, delimiter="\t")
            table.writerow(("id", "name", "synonyms", "parents"))
            for row, concept in enumerate(ontology.ids):
                label, *synonyms = ontology.names_of(row)
                parents = ontology.ids.take(ontology.parent_rows(row))
                table.writerow(
                    (concept, label, "|".join(taken.get(row, synonyms)), "|".join(parents))
                )
        return PracticeCorpus("synonyms", open_ontology(path), values)


def _bag(name: str) -> frozenset[str]:
    return frozenset(stems(name))

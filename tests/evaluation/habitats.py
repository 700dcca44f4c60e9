"""A tiny hierarchy of habitats, and documents that mention them."""

from curator_app.corpus.model import Document, Mention
from curator_app.ontology import open_ontology

TERMS = {
    "H:0": (["thing"], []),
    "H:1": (["habitat"], ["H:0"]),
    "H:2": (["food"], ["H:1"]),
    "H:3": (["cheese"], ["H:2"]),
    "H:4": (["soft cheese", "brie"], ["H:3"]),
    "H:5": (["goat milk"], ["H:2"]),
    "H:6": (["cow milk"], ["H:2"]),
    "H:7": (["soil", "ground"], ["H:1"]),
    "H:8": (["sea water"], ["H:1"]),
    "H:9": (["cheese cave"], ["H:7", "H:3"]),
}


def write_habitats(folder):
    stanzas = [
        f"[Term]\nid: {concept}\nname: {label}\n"
        + "".join(f'synonym: "{synonym}" EXACT []\n' for synonym in synonyms)
        + "".join(f"is_a: {parent}\n" for parent in parents)
        for concept, ((label, *synonyms), parents) in TERMS.items()
    ]
    path = folder / "habitats.obo"
    path.write_text("format-version: 1.2\n\n" + "\n".join(stanzas), encoding="utf-8")
    return path


def habitats(folder):
    return open_ontology(write_habitats(folder))


def document(name, *labelled, opening="We sampled"):
    """Each of `labelled` is a text, or a tuple of a text and its concepts."""
    text, mentions = f"{opening} ", []
    for each in labelled:
        words, *concepts = (each,) if isinstance(each, str) else each
        span = (len(text), len(text) + len(words))
        mentions.append(Mention((span,), words, "Habitat", tuple(concepts)))
        text += f"{words}; "
    return Document(name, f"{text}at site {name}.", tuple(mentions))


def write_pubtator(path, *documents):
    lines = []
    for each in documents:
        lines += [f"{each.id}|t|{each.text}", f"{each.id}|a|"]
        lines += [
            f"{each.id}\t{m.start}\t{m.end}\t{m.text}\t{m.type}\t{'|'.join(m.concepts)}"
            for m in each.mentions
        ]
        lines.append("")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def write_vectors(path, vectors):
    width = len(next(iter(vectors.values())))
    rows = [f"{word} {' '.join(map(str, vector))}" for word, vector in vectors.items()]
    path.write_text("\n".join([f"{len(rows)} {width}", *rows, ""]), encoding="utf-8")
    return path


def answers(method, *texts):
    return [ranking.predicted for ranking in method.rank(document("query", *texts))]

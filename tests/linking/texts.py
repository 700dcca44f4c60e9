"""Small documents and ontologies, written inline."""

import re

from curator_app.corpus import Document, Mention
from curator_app.ontology import open_ontology


def marked(text, document_id="1"):
    """A document from text such as "Both had [WD=T:1] and [tremor]"; `=-` means no concept."""
    plain, mentions, at = "", [], 0
    for found in re.finditer(r"\[([^]=]+)(?:=([^]]+))?]", text):
        plain += text[at : found.start()]
        ids = () if found[2] in (None, "-") else tuple(found[2].split("|"))
        span = (len(plain), len(plain) + len(found[1]))
        mentions.append(Mention((span,), found[1], "Thing", ids, no_concept=found[2] == "-"))
        plain, at = plain + found[1], found.end()
    return Document(document_id, plain + text[at:], tuple(mentions))


def vocabulary(folder, *concepts):
    """An ontology with ids T:1, T:2, ... from entries such as "name|synonym<parent's number"."""
    stanzas = []
    for number, entry in enumerate(concepts, 1):
        names, _, parent = entry.partition("<")
        label, *synonyms = names.split("|")
        lines = [f"id: T:{number}", f"name: {label}"]
        lines += [f'synonym: "{synonym}" EXACT []' for synonym in synonyms]
        lines += [f"is_a: T:{parent}"] if parent else []
        stanzas.append("[Term]\n" + "\n".join(lines))
    path = folder / "terms.obo"
    path.write_text("format-version: 1.2\n\n" + "\n\n".join(stanzas) + "\n", encoding="utf-8")
    return open_ontology(path)

import re
from dataclasses import replace

from curator_app.corpus import Curation, Document, Mention


def decided(known=(), refused=()):
    """An unfinished example in which these texts are accepted, and those are no entities."""
    text, mentions = "", []
    for texts, status in ((known, "accepted"), (refused, "not-an-entity")):
        for each in texts:
            span = (len(text), len(text) + len(each))
            mentions.append(Mention((span,), each, "Thing", curation=Curation(status)))
            text += f"{each}; "
    return Document("decided", text, tuple(mentions))


def curated(id, bracketed, finished=False):
    """As `marked`, but a curator's work. [-text] was turned down, and [?text] left open."""
    statuses = [
        {"-": "not-an-entity", "?": "open"}.get(sign, "accepted")
        for sign in re.findall(r"\[(.)", bracketed)
    ]
    document = marked(id, re.sub(r"\[[-?]", "[", bracketed), finished)
    pairs = zip(document.mentions, statuses, strict=True)
    return replace(document, mentions=tuple(replace(m, curation=Curation(s)) for m, s in pairs))


def marked(id, bracketed, finished=True, type="Thing"):
    """A document whose mentions stand in [brackets]."""
    text, mentions = "", []
    for number, part in enumerate(re.split(r"[][]", bracketed)):
        if number % 2:
            mentions.append(Mention(((len(text), len(text) + len(part)),), part, type))
        text += part
    return Document(id, text, tuple(mentions), finished=finished)


def texts_found(finder, text):
    document = text if isinstance(text, Document) else Document("d", text)
    return [document.text[slice(*each.span)] for each in next(finder.find([document]))]

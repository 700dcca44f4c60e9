"""Made-up papers, whose mentions are written as [text|type|id]."""

import random
import re
from dataclasses import replace

from curator_app.corpus.model import Document, Mention, Relation, Statement

CAUSES = Relation("causes", (("Chemical", "Disease"),))
TREATS = Relation("treats", (("Chemical", "Disease"),))
_MARK = re.compile(r"\[(.+?)\|(.+?)\|(.*?)\]")
_SAYING = ("{} induced {}.", "After {} many developed {}.", "{} is a cause of {}.")
_SILENT = ("{} was given to those with {}.", "We compared {} in a cohort with {}.")


def paper(marked, id="1", **more):
    text, mentions, at = "", [], 0
    for found in _MARK.finditer(marked):
        text += marked[at : found.start()]
        words, type, concept = found.groups()
        span = len(text), len(text) + len(words)
        mentions.append(Mention((span,), words, type, (concept,) if concept else ()))
        text, at = text + words, found.end()
    return Document(id, text + marked[at:], tuple(mentions), **more)


def corpus(size, seed):
    """The wording tells a cause, but for one time in ten."""
    generator, papers = random.Random(seed), []
    for number in range(size):
        sentences, statements = [], []
        for name in generator.sample(range(300), 5):
            causes = generator.random() < 0.45
            wordings = _SAYING if causes == (generator.random() < 0.9) else _SILENT
            ends = f"[Drug{name}|Chemical|C{name}]", f"[ill{name}|Disease|D{name}]"
            sentences.append(generator.choice(wordings).format(*ends))
            if causes:
                statements.append(
                    Statement("causes", f"C{name}", f"D{name}", "Chemical", "Disease")
                )
        papers.append(
            replace(paper(" ".join(sentences), str(number)), statements=tuple(statements))
        )
    return papers

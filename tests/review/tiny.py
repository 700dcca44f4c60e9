"""A project small enough to know by heart, and a method whose every ranking can be foreseen."""

import re

from curator_app.corpus.model import Document, Mention
from curator_app.linking.method import Method, Proposal, Ranking, Settings
from curator_app.linking.text.spelling import tokens
from curator_app.project import Store
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.bindings import ontology_of
from curator_app.project.ontologies.releases import add_ontology

LABELS = {
    "T:wilson": "Wilson disease",
    "T:liver": "liver disease",
    "T:angelman": "Angelman syndrome",
    "T:spine": "ankylosing spondylitis",
    "T:breast": "breast cancer",
    "T:ovary": "ovarian cancer",
    "T:virus": "common cold",
    "T:chill": "cold exposure",
}

TEXTS = {
    "a": "A [cold] led to tests for [Wilson disease] ([WD]). [WD] is a [liver disease].",
    "b": "In [Angelman syndrome] ([AS]) a [cold] lasts. [Wilson disease|Modifier] genes differ.",
    "c": "[Ankylosing spondylitis] ([AS]) aches in the [cold], unlike [breast and ovarian cancer].",
    "d": "Was it [PQ]? No [hepatopathy] was seen.",
}


def document(id, marked):
    """`[text]`, `[text|Type]` or `[text|Type|id,id]` marks a mention; the id "-" is no concept."""
    text, mentions = "", []
    for number, part in enumerate(re.split(r"[\[\]]", marked)):
        words, type, ids = [*part.split("|"), "", ""][:3]
        if number % 2:
            spans = ((len(text), len(text) + len(words)),)
            concepts = tuple(id for id in ids.split(",") if id not in ("", "-"))
            mentions.append(Mention(spans, words, type or "Disease", concepts, ids == "-"))
        text += words
    return Document(id, text, tuple(mentions))


def write_vocabulary(path, labels=LABELS, more=""):
    terms = "".join(f"\n[Term]\nid: {id}\nname: {label}\n" for id, label in labels.items())
    path.write_text(f"format-version: 1.2\nontology: tiny\n{terms}{more}")
    return path


def new_project(folder, texts, ids_are="suggested"):
    project = Store.create(folder / "tiny.curator")
    add_ontology(project, write_vocabulary(folder / "tiny.obo"), types=["Disease", "Modifier"])
    import_documents(project, [document(*each) for each in texts.items()], ids_are, undoable=False)
    return project


class Overlap(Method):
    """Ranks every concept by its share of common words, after those chosen for the same words."""

    name = "combined"
    refits = 0

    @classmethod
    def create(cls, project, binding, choice, context):
        return cls(ontology_of(project, binding), Settings(), context)

    def refit(self, progress):
        self.refits += 1

    @property
    def version(self):
        return str(self.refits)

    def rank(self, document, k=10):
        assert not any(mention.labelled for mention in document.mentions)
        return [self._ranking(set(tokens(mention.text)), k) for mention in document.mentions]

    def _ranking(self, words, k):
        scores = {}
        for id in self.ontology.ids:
            label = set(tokens(self.ontology.label(id)))
            scores[id] = len(words & label) / len(words | label)
        for example in self.examples.values():
            for mention in (each for each in example.mentions if set(tokens(each.text)) <= words):
                scores.update(dict.fromkeys(set(mention.concepts) & scores.keys(), 0.99))
        best = sorted(scores, key=lambda id: (-scores[id], id))[:k]
        proposals = tuple(Proposal(id, self.ontology.label(id), "", scores[id]) for id in best)
        return Ranking(proposals, tuple(best[: 2 if "and" in words else 1]), scores[best[0]])


def rows(session):
    return [session.navigator.queue.row(number) for number in range(len(session.navigator.queue))]


def texts(session):
    return [row.meaning or row.text for row in rows(session)]


def go(session, text):
    session.navigator.go_to(texts(session).index(text))
    return session.navigator.group


def listed(session):
    return [choice.id for choice in session.navigator.group.choices]


def occurrences(session):
    return [
        session.navigator.group.occurrence(number) for number in range(len(session.navigator.group))
    ]


def on_disk(session, text):
    """The saved states of the mentions with this text, in reading order."""
    with Store.read(session.project.path) as copy:
        return [state for state in copy.mentions() if state.text == text]


def concepts_on_disk(session, text):
    return [state.concepts for state in on_disk(session, text)]

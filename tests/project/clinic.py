"""Three short texts and a vocabulary for them."""

import re
from dataclasses import replace
from itertools import count

from curator_app.corpus import Document, Mention
from curator_app.corpus.model import Citation, Section
from curator_app.linking.method import Proposal, Ranking
from curator_app.project import Store
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.storage.rankings import MethodRanking, store_rankings

GOUT, ASTHMA, ANEMIA, FEVER = "T:1", "T:2", "T:3", "T:4"
LABELS = {GOUT: "gout", ASTHMA: "asthma", ANEMIA: "anemia", FEVER: "fever"}


def vocabulary(labels=LABELS, version="1", more=""):
    terms = "".join(f"\n[Term]\nid: {id}\nname: {label}\n" for id, label in labels.items())
    return f"format-version: 1.2\nontology: clinic\ndata-version: {version}\n{terms}{more}"


def document(id, marked, type="Disease"):
    """Mentions are written [text] or [text=id|id]."""
    text, mentions = "", []
    for number, piece in zip(count(), re.split(r"[\[\]]", marked)):
        words, _, ids = piece.partition("=") if number % 2 else (piece, "", "")
        if number % 2:
            concepts = tuple(ids.split("|")) if ids else ()
            mentions.append(Mention(((len(text), len(text) + len(words)),), words, type, concepts))
        text += words
    return Document(id, text, tuple(mentions))


TEXTS = [
    document("1", "Joints\nHe had [gout=T:1] and [asthma=T:2]; the [gout=T:1] came first."),
    document("2", "Blood\nHer [anaemia=T:3] brought no [fever=T:4]."),
    document("3", "Both\nNeither [gout=T:1] nor [wheezing=T:2] was seen."),
]


def make_project(folder, ids_are="reference", name="clinic.curator"):
    (folder / "clinic.obo").write_text(vocabulary())
    project = Store.create(folder / name)
    add_ontology(project, folder / "clinic.obo")
    import_documents(project, TEXTS, ids_are, undoable=False)
    return project


def ids(project, text=None):
    return [state.id for state in project.mentions() if text in (None, state.text)]


def ranking(*concepts, confidence=None):
    proposals = tuple(Proposal(id, LABELS.get(id, id), id, 1.0) for id in concepts)
    return Ranking(proposals, concepts[:1], confidence)


def shown(*concepts, confidence=None):
    return MethodRanking(ranking(*concepts, confidence=confidence), "combined", "on screen")


def propose_for_all(project, *concepts, method="combined", confidence=None):
    rankings = dict.fromkeys(ids(project), ranking(*concepts, confidence=confidence))
    store_rankings(project, rankings, method, "1")


def answers(project):
    return [state.concepts or state.status for state in project.mentions()]


def paper(*parts, id=None, pages=(), source="", **cited):
    """Its parts are its title, abstract, body and references, each marked as for `document`."""
    made = document(id or cited.get("pmid") or cited["doi"], "\n".join(parts))
    starts = [0, *(found.end() for found in re.finditer("\n", made.text))]
    kinds = ("title", "abstract", "body", "references")
    sections = tuple(map(Section, kinds, starts, [*starts[1:], len(made.text)]))
    citation = Citation(made.text.partition("\n")[0], **cited)
    return replace(made, citation=citation, sections=sections, pages=pages, source=source)

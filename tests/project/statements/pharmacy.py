"""Three small papers on drugs and what they do, and ways to get at their statements."""

import csv

import curator_app
from curator_app.project.decisions import actions
from curator_app.project.statements.listing import list_statements, statements_in
from curator_app.project.statements.proposing import candidates_for

ASPIRIN, CODEINE, HEROIN = "DRUG:1", "DRUG:2", "DRUG:3"
ULCER, RASH, PAIN, HIVES = "ILL:1", "ILL:2", "ILL:3", "ILL:4"
LABELS = {
    ASPIRIN: "aspirin", CODEINE: "codeine", HEROIN: "heroin",
    ULCER: "ulcer", RASH: "rash", PAIN: "pain", HIVES: "hives",
}  # fmt: skip
TEXTS = {
    "11111": "Aspirin causes ulcer.\nCodeine gave a rash. "
    "Aspirin eased the pain, but the ulcer grew.",
    "22222": "A trial.\nAspirin did not cause ulcer.",
    "33333": "Codeine in children.\nWe saw much. Some had a rash.",
}


def pubtator(relations=()):
    lines = []
    for id, text in TEXTS.items():
        title, abstract = text.split("\n")
        lines += [f"{id}|t|{title}", f"{id}|a|{abstract}"]
        for start in range(len(text)):
            for concept, label in LABELS.items():
                if text.lower().startswith(label, start):
                    type, end = "Chemical" if "DRUG" in concept else "Disease", start + len(label)
                    lines.append(f"{id}\t{start}\t{end}\t{text[start:end]}\t{type}\t{concept}")
        lines += ["\t".join(relation) for relation in relations if relation[0] == id] + [""]
    return "\n".join(lines) + "\n"


def ontology(folder, prefix, more=""):
    terms = (f"[Term]\nid: {id}\nname: {name}\n" for id, name in LABELS.items() if prefix in id)
    path = folder / f"{prefix.lower()}.obo"
    path.write_text(
        f"format-version: 1.2\nontology: {prefix.lower()}\n\n" + "\n".join(terms) + more
    )
    return path


def make(folder, as_="validated", relations=(), name="pharmacy"):
    """With the relations `causes` and `treats`."""
    project = curator_app.Project.new(folder / f"{name}.curator", "Lead")
    project.add_ontology(ontology(folder, "DRUG"), types="Chemical")
    project.add_ontology(ontology(folder, "ILL"), types="Disease")
    for relation in ("causes", "treats"):
        project.add_relation(relation, subject="Chemical", object="Disease")
    (folder / "papers.txt").write_text(pubtator(relations))
    project.import_(folder / "papers.txt", as_=as_)
    return project


def listed(store, subject, object, document="11111", relation="causes"):
    """The statement as the window would list it."""
    rows = statements_in(store, document, candidates_for(store, [document])[document])
    wanted = (subject, relation, object)
    return next(row for row in rows if (row.subject.id, row.relation.name, row.object.id) == wanted)


def stored(store):
    """Each statement that is more than a candidate, in words, with its status."""
    return {(row.state.document, str(row)): row.status for row in list_statements(store)}


def mentions(store, word, document="11111"):
    return [state.id for state in store.mentions_in(document) if state.text.lower() == word]


def correct(store, word, concept, document="11111"):
    return actions.accept(store, mentions(store, word, document), [concept], overwrite=True)


def row(document, subject, object, status="accepted", relation="causes", **more):
    ends = {"relation": relation, "subject": subject, "object": object}
    return {"document": document, **ends, "status": status, **more}


def table(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream, delimiter="," if path.suffix == ".csv" else "\t"))

"""The project to practise on: papers with statements, a sheet, and marked texts."""

from __future__ import annotations

import shutil
from dataclasses import replace
from pathlib import Path

from curator_app.corpus import read_documents
from curator_app.corpus.model import Mention, Relation
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.finding.finder import FinderSettings
from curator_app.locations import data_folder, shipped_resources
from curator_app.ontology import Ontology, open_ontology
from curator_app.project import Store
from curator_app.project.exchange.importing import import_documents, import_paths
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.proposals.choices import choose_finders
from curator_app.project.statements.relations import keep_relation
from curator_app.review.session import PLACE

NAME = "Sample project (model-labelled).curator"
FOLDER = "sample-3"
"""A sample with other content needs another folder, since the user's copy is never replaced."""
_HOSTS = "NCBITaxon:7742"
# As one type, a cow could be said to cause its own mastitis. So hosts are the vertebrates, and
# microbes are the bacteria, with fungi and amoebae to fall back on.
_BRANCHES = (
    ("Disease", "vocabulary.obo", "SAMPLE:0100"),
    ("Habitat", "vocabulary.obo", "SAMPLE:0500"),
    ("Host", "taxdump", _HOSTS),
    ("Microbe", "taxdump", "NCBITaxon:2"),
    ("Microbe", "taxdump", "NCBITaxon:4751"),
    ("Microbe", "taxdump", "NCBITaxon:554915"),
)
_RELATIONS = (("lives in", "Habitat", "RO:0002303"), ("causes", "Disease", "biolink:causes"))
_COLUMNS = (
    ColumnChoice("host", "Host"),
    ColumnChoice("isolation source", "Habitat"),
    ColumnChoice("disease", "Disease", ";"),
)


def sample_project() -> Path:
    """The user's own copy, made the first time that it is asked for."""
    folder = data_folder() / FOLDER
    path = folder / NAME
    if path.exists():
        return path
    # The sources are copied too, since an update or a bundle moves the shipped ones. Their
    # permissions are not: an installed package may be read-only.
    shipped = shipped_resources() / "sample"
    for source in (path for path in shipped.rglob("*") if path.is_file()):
        copy = folder / source.relative_to(shipped)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    # Built in memory, so that an interrupted first start leaves no half of a sample.
    with Store.in_memory() as project:
        project.path = folder / "unsaved.curator"  # its files are located from this folder
        _fill(project, folder)
        project.save_copy(path)
    return path


def _fill(project: Store, folder: Path) -> None:
    """Nothing is marked in the papers: their mentions are found once the project is open."""
    for type, file, root in _BRANCHES:
        add_ontology(project, folder / file, root, [type], fallback=True)
    for name, object, id in _RELATIONS:
        relation = Relation(name, (("Microbe", object),), id)
        keep_relation(project, relation, f"Added the relation {name}", undoable=False)
    import_paths(project, [folder / "papers"], undoable=False)
    choose_finders(project, {type: FinderSettings() for type, *_ in _BRANCHES})
    sheet = [folder / "march.csv"]
    import_documents(project, read_documents(sheet, columns=_COLUMNS), inputs=sheet, undoable=False)
    texts, hosts = [folder / "texts.pubtator"], open_ontology(folder / "taxdump", _HOSTS)
    marked = [
        replace(text, mentions=tuple(_by_branch(mention, hosts) for mention in text.mentions))
        for text in read_documents(texts)
    ]
    import_documents(project, marked, "reference", inputs=texts, undoable=False)
    project.set_setting(PLACE, {"tab": "documents"})


def _by_branch(mention: Mention, hosts: Ontology) -> Mention:
    if mention.type != "Species":
        return mention
    return replace(mention, type="Host" if mention.concepts[0] in hosts else "Microbe")

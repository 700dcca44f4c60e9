"""The project that opens on the first start."""

from __future__ import annotations

import shutil
from pathlib import Path

from curator_app.finding.finder import FinderSettings
from curator_app.locations import data_folder, shipped_resources
from curator_app.project import Store
from curator_app.project.exchange.importing import import_paths
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.proposals.choices import choose_finders

NAME = "Sample project (model-labelled).curator"
_ONTOLOGIES = (
    ("vocabulary.obo", "SAMPLE:0100", "Disease"),
    ("vocabulary.obo", "SAMPLE:0500", "Habitat"),
    ("taxdump", None, "Species"),
)


def sample_project() -> Path:
    """The user's own copy, made the first time that it is asked for."""
    folder = data_folder() / "sample"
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
        for file, root, type in _ONTOLOGIES:
            add_ontology(project, folder / file, root, [type])
        import_paths(project, [folder / "texts.pubtator"], "reference", undoable=False)
        _add_papers(project, folder)
        project.save_copy(path)
    return path


def _add_papers(project: Store, folder: Path) -> None:
    """Nothing is marked in them: their mentions are found once the project is open."""
    import_paths(project, [folder / "papers"], undoable=False)
    choose_finders(project, dict.fromkeys(("Disease", "Species"), FinderSettings()))

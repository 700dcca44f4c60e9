"""A sheet whose column `source` fills a host and a specimen, from two tiny ontologies."""

from functools import partial

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.linking.sheet_values import SheetValues
from curator_app.project.exchange.project_setup import OntologyChoice, create_project
from curator_app.review import InlineWorker
from tests.review.tiny import Overlap, write_vocabulary

HOSTS = {"H:cow": "cow", "H:hinny": "Equus hybrid", "H:pig": "pig", "H:sheep": "sheep"}
SPECIMENS = {"S:feces": "feces", "S:liver": "liver", "S:lung": "lung"}
SOURCES = [
    "cow feces", "Cow Feces", "pig liver", "frozen sheep", "cow lung", "hinny feces",
    "liver of hinny", "NA",
]  # fmt: skip
FIELDS = (ColumnChoice("source", "host"), ColumnChoice("source", "specimen"))

inline_worker = partial(InlineWorker, create=lambda *given: SheetValues(Overlap.create(*given)))


def sources_project(folder, more=()):
    rows = (f"s{number},{source}\n" for number, source in enumerate([*SOURCES, *more]))
    (sheet := folder / "sources.csv").write_text("sample,source\n" + "".join(rows))
    ontologies = {
        type: OntologyChoice(write_vocabulary(folder / f"{type}.obo", labels))
        for type, labels in (("host", HOSTS), ("specimen", SPECIMENS))
    }
    documents = read_documents([sheet], columns=FIELDS)
    create_project(folder / "sources.curator", documents, [sheet], "suggested", ontologies)
    return folder / "sources.curator"

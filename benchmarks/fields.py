"""Host and specimen from one cell, on the first day. Run as `python -m benchmarks.fields`.

`fields.tsv` has model-labelled answers for those of GenomeTrakr's isolation sources that plainly
name one animal and one organ, fluid or excretion. Any of the ids in a cell counts as right. The
first 330 rows served to develop the rules, and have no answers.
"""

from __future__ import annotations

import argparse
import csv
import tempfile
from pathlib import Path

from curator_app import Project

ONTOLOGIES = {
    "host": "taxonomy/taxdump.tar.gz",
    "specimen": "vocabularies/uberon.tsv.gz",
    "environment": "vocabularies/envo.obo.gz",
}
SCORED = ("host", "specimen")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The folder of data.")
    data = parser.parse_args().data
    with (data / "values/sheets/genometrakr-sources.csv").open(encoding="utf-8") as sheet:
        sources = [row["Collection_source"].strip() for row in csv.DictReader(sheet)]
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as table:
        answers = {
            sources[int(row["row"]) - 1]: row for row in csv.DictReader(table, delimiter="\t")
        }
    predicted = _predicted(list(answers), data)
    right = {
        type: {
            text for text, row in answers.items() if predicted[text, type] in row[type].split("|")
        }
        for type in SCORED
    }
    for name, texts in (right | {"both": set.intersection(*right.values())}).items():
        print(f"{name}: {len(texts)} of {len(answers)}, {len(texts) / len(answers):.1%}")
    print("given an environment:", sum(bool(predicted[text, "environment"]) for text in answers))


def _predicted(texts: list[str], data: Path) -> dict[tuple[str, str], str]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "sources.csv")
        with path.open("w", newline="", encoding="utf-8") as sheet:
            csv.writer(sheet).writerows([cell] for cell in ("source", *texts))
        with Project.new(Path(scratch, "fields.curator")) as project:
            for type, file in ONTOLOGIES.items():
                project.add_ontology(data / file, types=type)
            project.import_(path, columns={"source": list(ONTOLOGIES)})
            project.propose()
            return {(v["value"], v["type"]): "|".join(v["predicted"]) for v in project.values()}


if __name__ == "__main__":
    main()

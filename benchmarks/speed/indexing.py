"""Indexing the taxonomy and starting on it, against Gilda's grounder of the same names."""

import statistics
import tarfile
import tempfile
from pathlib import Path

from benchmarks.papers.corpora import BENCHMARKS
from benchmarks.speed.timing import curator, process

ONE_MENTION = "1|t|Gut flora\n1|a|We grew E. coli strains.\n1\t18\t33\tE. coli strains\tSpecies\n"
ID_STEP = 10_000_000

GILDA = """
import sys, time
from pathlib import Path
from gilda import Grounder, Term
from gilda.process import normalize
from curator_app.ontology import open_ontology

taxa = open_ontology(Path(sys.argv[1]))
start = time.perf_counter()
terms = (
    Term(normalize(name), name, "NCBITaxon", str(row), name, "synonym", "ncbi")
    for name, row in zip(taxa.names, taxa.name_rows.tolist())
)
assert Grounder(terms).lookup("Escherichia coli")
print(time.perf_counter() - start)
"""


def first_proposal(options):
    taxdump = options.data / BENCHMARKS["s800"].ontology
    with tempfile.TemporaryDirectory() as scratch:
        runs = [_link_one(taxdump, Path(scratch)) for _ in range(8)]
    taken, peak = statistics.median_low(runs[1:])  # the first run may have to index
    _, gilda_peak, (built,) = process("-c", GILDA, taxdump)
    print(f"Start to first proposal: {taken:.2f} s, {peak:.0f} MB")
    print(f"Gilda: {float(built):.1f} s, {gilda_peak:.0f} MB, {float(built) / taken:.1f}x")


def growth(options):
    """Every index that `combined` needs, from an empty cache."""
    taxdump = options.data / BENCHMARKS["s800"].ontology
    for copies in (1, 3):
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            source = taxdump if copies == 1 else _multiplied(taxdump, copies, scratch / "taxa")
            cold = {"CURATOR_CACHE": str(scratch / "cache"), "HF_HUB_OFFLINE": "1"}
            taken, peak = _link_one(source, scratch, **cold)
            print(f"Indexing {copies}x the taxonomy: {taken:.0f} s, {peak:.0f} MB", flush=True)


def _link_one(ontology, scratch, **environment):
    (scratch / "one.txt").write_text(ONE_MENTION)
    return curator("link", "--ontology", ontology, scratch / "one.txt", **environment)


def _multiplied(taxdump, copies, folder):
    """Each copy has ids and genera of its own, so that the vocabulary grows too."""
    folder.mkdir()
    with tarfile.open(taxdump) as archive:
        for member, id_columns in (("names.dmp", 1), ("nodes.dmp", 2)):
            lines = archive.extractfile(member).read().decode().splitlines(keepends=True)
            with (folder / member).open("w", encoding="utf-8") as out:
                for copy in range(copies):
                    out.writelines(_shifted(line, copy, id_columns) for line in lines)
    return folder


def _shifted(line, copy, id_columns):
    cells = line.split("\t|\t", 2)
    cells[:id_columns] = (str(int(cell) + copy * ID_STEP) for cell in cells[:id_columns])
    if id_columns == 1 and copy:
        cells[1] = cells[1][:1] + "xyz"[copy] + cells[1][1:]
    return "\t|\t".join(cells)

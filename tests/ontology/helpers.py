from curator_app.notices import Notices
from curator_app.ontology import open_ontology

FOODS = """format-version: 1.2
data-version: 2024-01-31
ontology: foods

[Term]
id: F:1
name: food

[Term]
id: F:2
name: cheese
def: "Pressed curd." []
synonym: "fromage" EXACT []
alt_id: F:20
is_a: F:1 ! food

[Term]
id: F:3
name: mouldy food
is_a: F:1

[Term]
id: F:4
name: Roquefort
synonym: "blue cheese" BROAD []
is_a: F:2
is_a: F:3

[Term]
id: F:5
name: curd
is_obsolete: true
replaced_by: F:2
"""

TAXA = [
    (1, 1, "no rank", "root"),
    (2, 1, "superkingdom", "Bacteria"),
    (561, 2, "genus", "Escherichia"),
    (562, 561, "species", "Escherichia coli"),
    (83333, 562, "strain", "Escherichia coli K-12"),
    (10088, 1, "genus", "Mus"),
    (10090, 10088, "species", "Mus musculus"),
    (629395, 1, "genus", "Bacteria"),
]
OTHER_NAMES = [
    (562, "Escherichia coli (Migula 1895)", "authority"),
    (562, "ATCC 11775", "type material"),
    (562, "Bacterium coli", "synonym"),
    (10090, "mouse", "common name"),
]


def write(folder, content, name="ontology"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, content, name="ontology"):
    """The ontology in `content`, and its warnings as (line, message)."""
    notices = Notices()
    ontology = open_ontology(write(folder, content, name), notices=notices)
    return ontology, [(notice.line, notice.message) for notice in notices.items]


def concepts(ontology):
    return {concept_id: ontology.concept(concept_id) for concept_id in ontology.ids}


def dump_files(taxa=TAXA, other_names=OTHER_NAMES, merged=((469598, 562),)):
    def lines(rows):
        return "".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows)

    names = [*other_names, *((taxon, name, "scientific name") for taxon, _, _, name in taxa)]
    return {
        "nodes.dmp": lines((taxon, parent, rank, "", 0) for taxon, parent, rank, _ in taxa),
        "names.dmp": lines((taxon, name, f"{name} <x>", kind) for taxon, name, kind in names),
        "merged.dmp": lines(merged),
    }


def write_dump(folder, files=None):
    (folder / "taxdump").mkdir(exist_ok=True)
    for name, text in (files or dump_files()).items():
        write(folder / "taxdump", text, name)
    return folder / "taxdump"

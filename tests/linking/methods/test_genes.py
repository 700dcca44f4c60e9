"""Genes, from their files to a project, through the commands."""

import gzip
import json

import pytest

import curator_app
from curator_app.errors import CuratorError
from curator_app.linking.text.gene_symbols import listed_symbols, symbols_of_date
from curator_app.ontology import downloads, open_ontology
from curator_app.ontology.organisms import species_root
from curator_app.project import Store

HEADER = "#tax_id GeneID Symbol LocusTag Synonyms dbXrefs description Other_designations"
GENES = [
    (9606, 7157, "TP53", "-", "P53|LFS1", "Ensembl:ENSG00000141510", "tumor protein p53", "-"),
    (9606, 7015, "TERT", "-", "TP2", "-", "telomerase reverse transcriptase", "-"),
    (9606, 4313, "MMP2", "-", "MMP-2", "-", "matrix metallopeptidase 2", "gelatinase A"),
    (9606, 4318, "MMP9", "-", "MMP-9", "-", "matrix metallopeptidase 9", "gelatinase B"),
    (9606, 4735, "SEPTIN2", "-", "SEPT2", "-", "septin 2", "-"),
    (9606, 1, "NEWENTRY", "-", "-", "-", "Record to support submission", "-"),
    (10090, 22059, "Trp53", "-", "Tp53|p53", "-", "transformation related protein 53", "-"),
    (10090, 21752, "Tert", "-", "TP2", "-", "telomerase reverse transcriptase", "-"),
    (10090, 17390, "Mmp2", "-", "MMP-2", "-", "matrix metallopeptidase 2", "gelatinase A"),
    (10090, 17395, "Mmp9", "-", "MMP-9", "-", "matrix metallopeptidase 9", "gelatinase B"),
    (559292, 852457, "CDC28", "YBR160W", "CDK1", "-", "cyclin-dependent kinase", "-"),
]
TABLE = "".join("\t".join(map(str, row)) + "\n" for row in [HEADER.split(), *GENES])
HUMAN_P53, MOUSE_P53 = "NCBIGene:7157", "NCBIGene:22059"


@pytest.fixture
def genes(tmp_path):
    path = tmp_path / "All_Data.gene_info.gz"
    path.write_bytes(gzip.compress(TABLE.encode()))
    return path


def papers(folder, *marked):
    """Each text has its mentions in braces."""
    lines = []
    for number, text in enumerate(marked, 1):
        plain = text.replace("{", "").replace("}", "")
        lines += [f"{number}|t|{plain}", f"{number}|a|"]
        for count, part in enumerate(text.split("}")[:-1]):
            word = part.rpartition("{")[2]
            end = len("".join(text.split("}")[: count + 1]).replace("{", ""))
            lines.append(f"{number}\t{end - len(word)}\t{end}\t{word}\tGene")
        lines.append("")
    (folder / "papers.pubtator").write_text("\n".join(lines) + "\n")
    return folder / "papers.pubtator"


def linked(curator, *arguments):
    code, out, err = curator("link", *arguments)
    assert code == 0, err
    return [json.loads(line) for line in out.splitlines()]


def test_a_gene_has_its_symbol_names_and_organism_and_a_placeholder_is_none(genes):
    ontology = open_ontology(genes)
    gene = ontology.concept("7157")
    assert (gene.id, gene.label, gene.organism) == (HUMAN_P53, "TP53", "human")
    assert gene.synonyms == ("tumor protein p53", "P53", "LFS1")
    assert ontology.resolve("ENSG00000141510") == HUMAN_P53
    assert "NCBIGene:1" not in ontology


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "# Downloaded in May\n" + text.lstrip("#"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Genes of the study\n\n" + text.replace("\t", ";"),
    ],
)
def test_a_file_in_a_folder_is_read_however_it_was_saved(genes, tmp_path, saved):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "genes.txt").write_text(saved(TABLE), "utf-8", newline="")
    clean, other = open_ontology(genes), open_ontology(tmp_path / "folder")
    assert [other.concept(id) for id in other.ids] == [clean.concept(id) for id in clean.ids]


def test_species_cut_the_file_down_and_a_species_takes_in_its_strain(genes):
    part = open_ontology(genes, species_root(["yeast", "NCBITaxon:10090"]))
    assert {part.concept(id).organism for id in part.ids} == {"mouse", "yeast"}
    with pytest.raises(CuratorError, match="has no genes of zebrafish"):
        open_ontology(genes, species_root([7955]))
    with pytest.raises(CuratorError, match="no species that Curator knows"):
        species_root(["unicorn"])


def test_too_many_genes_are_refused_unless_species_are_chosen(genes, monkeypatch):
    monkeypatch.setattr("curator_app.ontology.building.draft.MAX_GENES", 4)
    genes.write_bytes(gzip.compress(f"{TABLE}\n".encode()))
    with pytest.raises(CuratorError, match="--species"):
        open_ontology(genes)
    assert len(open_ontology(genes, species_root([10090]))) == 4


def test_a_file_that_is_cut_short_is_refused(genes):
    many = TABLE + "".join(f"9606\t{n}\tG{n}\t-\t-\t-\t-\t-\n" for n in range(10_000, 30_000))
    genes.write_bytes(gzip.compress(many.encode())[:-2000])
    with pytest.raises(CuratorError, match="cut short"):
        open_ontology(genes)


def test_hgnc_keeps_aliases_and_earlier_symbols(tmp_path):
    (tmp_path / "hgnc.txt").write_text(
        "hgnc_id\tsymbol\tname\tstatus\talias_symbol\tprev_symbol\n"
        'HGNC:7729\tSEPTIN2\tseptin 2\tApproved\t"hNedd5|Pnutl3"\tSEPT2\n'
        "HGNC:9\tOLD1\tentry withdrawn\tEntry Withdrawn\t\t\n"
    )
    ontology = open_ontology(tmp_path / "hgnc.txt")
    assert ontology.names_of(0) == ["SEPTIN2", "septin 2", "SEPT2", "hNedd5", "Pnutl3"]
    assert ontology.fate("HGNC:9").status == "obsolete"


def test_uniprot_names_are_taken_out_of_their_brackets(tmp_path):
    (tmp_path / "proteins.tsv").write_text(
        "Entry\tProtein names\tGene Names\tOrganism\n"
        "P1\tNa(+)/H(+) exchanger 1 (EC 7.2.2.-) (Sodium (Na) pump) (Fragment) "
        "[Cleaved into: Short chain (SC)]\tSlc9a1 Nhe1\tMus musculus (Mouse)\n"
        "P2\tVenom peptide\t\tConus magus (Magical cone)\n"
    )
    ontology = open_ontology(tmp_path / "proteins.tsv")
    first, second = map(ontology.concept, ("P1", "UniProtKB:P2"))
    assert (first.label, first.organism) == ("Slc9a1", "mouse")
    names = {"Na(+)/H(+) exchanger 1", "Nhe1", "Sodium (Na) pump", "Short chain", "SC"}
    assert set(first.synonyms) == names
    assert (second.label, second.organism) == ("Venom peptide", "Conus magus")


def test_downloads_are_offered_by_organism():
    assert downloads.find_download("genes-mouse").url.endswith("Mammalia/Mus_musculus.gene_info.gz")
    assert downloads.find_download("genes-9913").file == "Bos_taurus.gene_info.gz"
    assert downloads.find_download("proteins-rat").url.endswith("taxonomy_id:10116")
    with pytest.raises(CuratorError, match="--species 9940"):
        downloads.find_download("genes-sheep")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Tumours of patients lacked {p53}.", [[HUMAN_P53]]),
        ("Loss of {p53} in mice. The mice died young.", [[MOUSE_P53]]),
        ("We deleted {Trp53}.", [[MOUSE_P53]]),
        ("Mice were given {hTERT}.", [["NCBIGene:7015"]]),
        ("We compared mouse {p53} with human {p53}.", [[MOUSE_P53], [HUMAN_P53]]),
        ("In patients, {MMP-2/9} rose.", [["NCBIGene:4313", "NCBIGene:4318"]]),
        ("The murine tumours had more {gelatinase B}.", [["NCBIGene:17395"]]),
    ],
)
def test_the_species_comes_from_the_paper_the_sentence_and_the_symbol(
    curator, genes, tmp_path, text, wanted
):
    lines = linked(curator, "--ontology", genes, papers(tmp_path, text))
    assert [line["predicted"] for line in lines] == wanted


def test_one_organism_needs_no_clue(curator, genes, tmp_path):
    paper = papers(tmp_path, "Tumours of patients lacked {p53}.")
    (line,) = linked(curator, "--ontology", genes, "--species", "10090", paper)
    assert line["predicted"] == [MOUSE_P53] and line["confidence"] > 0.7


def test_a_date_in_a_sheet_is_a_symbol_and_is_said_to_be_one(curator, genes, tmp_path):
    (tmp_path / "hits.csv").write_text("gene,fold\n2-Sep,3\n")
    (line,) = linked(curator, "--ontology", genes, "--column", "gene", tmp_path / "hits.csv")
    assert line["predicted"] == ["NCBIGene:4735"]
    assert "a spreadsheet turns SEPT2 into this date" in line["proposals"][0]["reason"]


@pytest.mark.parametrize(
    "date", ["2-Sep", "02-Sep", "Sep-02", "2024-09-02", "2024-09-02 00:00:00", "9/2/2024"]
)
def test_dates_in_any_spelling(date):
    assert "SEPT2" in symbols_of_date(date)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("ERK1/2", ("ERK1", "ERK2")),
        ("IL-1, -6 and -8", ("IL-1", "IL-6", "IL-8")),
        ("Smad1-3", ("Smad1", "Smad2", "Smad3")),
        ("JAK2/STAT3", ("JAK2", "STAT3")),
        ("synapsin I and II", ("synapsin I", "synapsin II")),
    ],
)
def test_lists_of_symbols(text, parts):
    assert parts in listed_symbols(text)


@pytest.fixture
def project(genes, tmp_path):
    texts = ("Mice lacking {p53}.", "Patients lacking {p53}.", "{p53} binds {TP2}.")
    with curator_app.Project.new(tmp_path / "genes.curator") as project:
        project.import_(papers(tmp_path, *texts))
        project.add_ontology(genes)
        yield project


def predictions(project, document):
    project.propose()
    return [m["predicted"] for m in project.mentions() if m["document"] == document]


def groups(tmp_path):
    with Store.read(tmp_path / "genes.curator") as store:
        return [state.meaning for state in store.mentions() if state.text == "p53"]


def test_a_symbol_in_papers_on_different_species_is_not_one_group(project, tmp_path):
    assert len(set(groups(tmp_path))) == 3


def test_a_papers_organism_regroups_and_reranks_it_until_it_is_undone(project, tmp_path):
    assert predictions(project, "3")[0] == [HUMAN_P53]
    project.organism("3", species="mouse")
    assert predictions(project, "3") == [[MOUSE_P53], ["NCBIGene:21752"]]
    assert groups(tmp_path)[2] == groups(tmp_path)[0]
    assert [paper["organism"] for paper in project.documents()] == [None, None, 10090]
    project.undo()
    assert predictions(project, "3")[0] == [HUMAN_P53]
    assert len(set(groups(tmp_path))) == 3


def test_a_decision_tells_the_species_of_the_papers_other_genes(project):
    assert predictions(project, "3")[1] == ["NCBIGene:7015"]
    project.decide([{"document": "3", "start": 0, "end": 3, "concepts": [MOUSE_P53]}])
    assert predictions(project, "3")[1] == ["NCBIGene:21752"]
    assert predictions(project, "2") == [[HUMAN_P53]]

import gzip
import shutil
import zipfile

from curator_app.project import Project
from curator_app.project.exchange.importing import import_documents, import_paths
from curator_app.project.exchange.input_files import original_file
from tests.project.clinic import paper


def test_the_original_is_found_packed_or_moved_with_the_project(tmp_path):
    papers = tmp_path / "work" / "papers"
    papers.mkdir(parents=True)
    (papers / "plain.txt").write_text("Gout.")
    (papers / "packed.txt.gz").write_bytes(gzip.compress(b"Asthma."))
    with zipfile.ZipFile(papers / "bundle.zip", "w") as archive:
        archive.writestr("inner/zipped.txt", "Fever.")
    with Project.create(tmp_path / "work" / "p.curator") as project:
        import_paths(project, [papers])
    moved = shutil.move(tmp_path / "work", tmp_path / "moved")
    with Project.read(moved / "p.curator") as project:
        assert {id: original_file(project, id) for id in project.document_ids()} == {
            "plain": moved / "papers" / "plain.txt",
            "packed": moved / "papers" / "packed.txt.gz",
            "zipped": moved / "papers" / "bundle.zip",
        }
        (moved / "papers" / "plain.txt").unlink()
        assert original_file(project, "plain") is None


def test_a_program_is_never_offered_as_the_original(project, tmp_path):
    (tmp_path / "setup.bat").write_text("echo")
    import_documents(project, [paper("Gout", pmid="12345", source=str(tmp_path / "setup.bat"))])
    assert original_file(project, "12345") is None

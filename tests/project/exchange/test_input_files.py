import shutil
from pathlib import Path

from curator_app.corpus.literature.pdf.pages import page_at
from curator_app.project import Store
from curator_app.project.exchange.importing import import_documents, import_paths
from curator_app.project.exchange.input_files import original_pdf
from tests.corpus.literature import test_pdf
from tests.project.clinic import paper


def test_a_paper_keeps_its_pages_and_its_pdf_when_the_project_moves(tmp_path, monkeypatch):
    (tmp_path / "work" / "papers").mkdir(parents=True)
    (tmp_path / "work" / "papers" / "gout.pdf").write_bytes(test_pdf.paper())
    with monkeypatch.context() as patch, Store.create(tmp_path / "work" / "p.curator") as project:
        patch.chdir(tmp_path / "work")
        import_paths(project, [Path("papers")])
    moved = shutil.move(tmp_path / "work", tmp_path / "moved")
    with Store.read(moved / "p.curator") as project:
        (id,) = project.document_ids()
        stored = project.document(id)
        assert page_at(stored.pages, stored.text.index("swollen paw")) == 2
        assert original_pdf(project, id) == moved / "papers" / "gout.pdf"
        (moved / "papers" / "gout.pdf").rename(moved / "gout.pdf")
        assert original_pdf(project, id) == moved / "gout.pdf"
        (moved / "gout.pdf").unlink()
        assert original_pdf(project, id) is None


def test_a_program_is_never_offered_as_the_original(project, tmp_path):
    (tmp_path / "setup.bat").write_text("echo")
    source = str(tmp_path / "setup.bat")
    import_documents(project, [paper("Gout", pmid="12345", pages=(0,), source=source)])
    assert original_pdf(project, "12345") is None

"""The manual inside the window."""

from importlib.util import find_spec

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QImage

from curator_app.gui.manual.help import GUIDES
from curator_app.locations import shipped_manual
from curator_app.review.manual import Place


def page_after_f1(user):
    user.press("F1")
    return user.window.help.manual.place.page.relative_to(shipped_manual()).as_posix()


def test_f1_opens_the_guide_to_what_is_in_view(user):
    assert page_after_f1(user) == "guide/review.md"
    for key, guide in (
        ("Ctrl+1", "papers"),
        ("Ctrl+3", "reports"),
        ("Ctrl+4", "ontologies"),
        ("Ctrl+E", "export"),
        ("Esc", "ontologies"),
        ("Ctrl+W", "start"),
    ):
        user.press(key)
        assert page_after_f1(user) == f"guide/{guide}.md"
    user.choose("manual_contents")
    assert user.window.help.manual.place.page == shipped_manual() / "README.md"


@pytest.mark.parametrize(("module", "guide"), GUIDES.items())
def test_each_dialogs_guide_is_there(module, guide):
    assert find_spec(f"curator_app.{module}")
    assert (shipped_manual() / "guide" / f"{guide}.md").is_file()


@pytest.fixture
def manual(start, tmp_path, monkeypatch):
    """The window on the first page of a small manual."""
    (tmp_path / "guide").mkdir()
    (tmp_path / "README.md").write_text("# Contents\n\n[Start](guide/start.md#far-down)\n")
    filler = "A line.\n\n" * 100
    page = f"# Start\n\n![Wide](../wide.png)\n\n{filler}## Far down\n\nZebras.\n\n{filler}"
    (tmp_path / "guide" / "start.md").write_text(page)
    picture = QImage(3000, 30, QImage.Format.Format_RGB32)
    picture.fill("#ff0000")
    picture.save(str(tmp_path / "wide.png"))
    monkeypatch.setattr("curator_app.gui.manual.help.shipped_manual", lambda: tmp_path)
    user = start()
    user.choose("manual_contents")
    return user.window.help.manual


def test_a_link_leads_to_its_heading_and_back(manual, tmp_path):
    manual.view.anchorClicked.emit(QUrl("guide/start.md#far-down"))
    top = manual.view.cursorForPosition(manual.view.viewport().rect().topLeft())
    assert "Far down" in (top.block().text(), top.block().next().text())
    manual.back.click()
    assert manual.place == Place(tmp_path / "README.md")


def test_a_picture_is_drawn_and_fits_the_width(manual, tmp_path):
    manual.go_to(Place(tmp_path / "guide" / "start.md"))
    drawn = manual.view.viewport().grab().toImage()
    assert "#ff0000" in {drawn.pixelColor(200, y).name() for y in range(200)}
    assert manual.view.horizontalScrollBar().maximum() == 0


def test_a_search_leads_to_the_section(manual, tmp_path):
    manual.search.setText("zebra")
    manual.search.submitted.emit()
    assert manual.place == Place(tmp_path / "guide" / "start.md", "far-down")


def test_only_web_addresses_go_to_the_browser(manual, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    for link in ("file:///tmp/run.sh", "missing.md", "https://example.org/"):
        manual.view.anchorClicked.emit(QUrl(link))
    assert opened == ["https://example.org/"]

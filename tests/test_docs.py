import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main

from curator_app.cli.main import build_app
from curator_app.gui.keyboard.keys import MENUS

CHECKOUT = Path(__file__).parents[1]
DOCS = CHECKOUT / "docs"
CONTENTS = DOCS / "README.md"
GUIDE = sorted(DOCS.glob("guide/*.md"))
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted(DOCS.glob("**/*.md"))]
LINK = re.compile(r"]\((?!http)([^)#]*)#?([^)]*)\)")
CARDS = sorted(CHECKOUT.glob("models/*/README.md"))
EXAMPLE = re.compile(r"^```(sh|python) test\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(CHECKOUT).as_posix()


@pytest.mark.filterwarnings("ignore:The sentence encoder")
@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(text_of(p))], ids=name_of)
def test_the_examples_run(page, curator, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "resources" / "sample", tmp_path / "sample"))
    names = {}
    for language, example in EXAMPLE.findall(text_of(page)):
        if language == "python":
            exec(example, names)
            continue
        for line in example.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            code, _, err = curator(*arguments)
            assert (program, code) == ("curator", 0), f"{line}\n{err}"


@pytest.mark.parametrize("page", [*PAGES, *CARDS], ids=name_of)
def test_links_lead_somewhere(page):
    for target, heading in LINK.findall(text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", text_of(linked).lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]


def test_the_contents_list_every_page():
    listed = {(DOCS / target).resolve() for target, _ in LINK.findall(text_of(CONTENTS))}
    assert [name_of(page) for page in DOCS.glob("*/*.md") if page.resolve() not in listed] == []


def test_every_picture_is_shown():
    shown = {Path(target).name for page in PAGES for target, _ in LINK.findall(text_of(page))}
    assert [
        picture.name for picture in DOCS.glob("images/*.png") if picture.name not in shown
    ] == []


def test_the_guide_is_short():
    assert 0 < sum(len(text_of(page).split()) for page in GUIDE) <= 12_000


@pytest.mark.parametrize("page", GUIDE, ids=name_of)
def test_the_guide_names_menu_entries_that_exist(page):
    offered = {
        (menu.replace("&", ""), command.title.removesuffix("…").replace("’", "'"))
        for menu, groups in MENUS.items()
        for group in groups
        for command in group
    }
    menus = "|".join(menu for menu, _ in offered)
    named = re.findall(rf"\*\*({menus}) > (.*?)\*\*", " ".join(text_of(page).split()))
    assert set(named) - offered == set()


def test_every_command_is_listed():
    commands = text_of(DOCS / "reference/commands.md")
    offered = typer.main.get_command(build_app()).commands
    assert set(re.findall(r"`curator ([a-z][a-z-]*)`", commands)) == set(offered)


def test_the_architecture_page_names_every_package():
    page = text_of(DOCS / "reference/architecture.md")
    packages = [each.parent.name for each in CHECKOUT.glob("curator_app/*/__init__.py")]
    assert packages
    assert [name for name in packages if f"`{name}/`" not in page] == []

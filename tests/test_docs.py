import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main

from curator_app.cli.main import build_app

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))]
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
    for target, heading in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", text_of(linked).lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]


def test_every_page_and_command_is_listed():
    readme, commands = text_of(PAGES[0]), text_of(CHECKOUT / "docs/reference/commands.md")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    offered = typer.main.get_command(build_app()).commands
    assert set(re.findall(r"`curator ([a-z][a-z-]*)`", commands)) == set(offered)


def test_the_architecture_page_names_every_package():
    page = text_of(CHECKOUT / "docs/reference/architecture.md")
    packages = [each.parent.name for each in CHECKOUT.glob("curator_app/*/__init__.py")]
    assert packages
    assert [name for name in packages if f"`{name}/`" not in page] == []

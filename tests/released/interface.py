"""Describes what a program can rely on: commands, flags, JSON fields and Python signatures.

When a version is released, save its description from a checkout of it:

    PYTHONPATH=THAT_CHECKOUT python tests/released/interface.py > tests/released/NAME.json
"""

import inspect
import io
import json
import os
import pkgutil
import shlex
import shutil
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import get_args, get_type_hints

import typer.main

import curator_app
from curator_app.cli.main import build_app

SAMPLE = Path(__file__).resolve().parents[2] / "resources" / "sample"
IN_THE_DOCS_EXAMPLES = (
    "curator_app.corpus:read_documents",
    "curator_app.ontology:open_ontology",
    "curator_app.linking.method:Context",
    "curator_app.linking.method:Settings",
    "curator_app.linking.method:Method",
    "curator_app.linking.method:Method.rank",
    "curator_app.linking.method:Proposal",
    "curator_app.linking.method:Ranking.first_of",
)
DISEASES = "--ontology vocabulary.obo --root SAMPLE:0100 --type Disease"
SETTING_UP = """
new a.curator
ontology add a.curator vocabulary.obo --root SAMPLE:0100 --type Disease
import a.curator earlier.pubtator --as reference
propose a.curator --method dictionary
propose a.curator --method bm25
decide a.curator a.csv
new b.curator
import b.curator earlier.pubtator --as validated --curator second
new sheet.curator
ontology add sheet.curator vocabulary.obo
import sheet.curator march.csv --column disease=Disease
propose sheet.curator
accept sheet.curator --exact
new papers.curator
ontology add papers.curator vocabulary.obo --root SAMPLE:0100 --type Disease
import papers.curator papers
find papers.curator --method dictionary
"""
PRINTING_JSON = f"""
merge a.curator b.curator --json
report a.curator --json --full
report a.curator --json --against reference
link {DISEASES} --method bm25 texts.pubtator
evaluate {DISEASES} --method bm25 --train earlier.pubtator --json texts.pubtator
evaluate {DISEASES} --method dictionary --folds 2 --json texts.pubtator
indicators --type Disease --train earlier.pubtator --json texts.pubtator
simulate {DISEASES} --method bm25 --json texts.pubtator
documents papers.curator --json
documents sheet.curator --json
history a.curator 2001 --json
history sheet.curator march-330c62:4 --json
report sheet.curator --json
link {DISEASES} --train earlier.pubtator texts.pubtator
link --ontology vocabulary.obo --column disease march.csv
link {DISEASES} --find papers
evaluate {DISEASES} --method bm25 --find --finder dictionary --json texts.pubtator
"""
TABLES = {
    "export --format tsv": "a.curator out.tsv --format tsv --all",
    "export --format summary": "a.curator out.tsv --format summary",
    "export a sheet --format tsv": "sheet.curator out.tsv --format tsv",
}


def commands(group=None, prefix=""):
    """Each command's arguments by position, and its options by every spelling."""
    found = {}
    for name, command in (group or typer.main.get_command(build_app())).commands.items():
        if hasattr(command, "commands"):
            found |= commands(command, f"{name} ")
            continue
        own = found[prefix + name] = {}
        hints = get_type_hints(inspect.unwrap(command.callback))
        for parameter in command.params:
            spellings = [*parameter.opts, *parameter.secondary_opts]
            if parameter.param_type_name == "argument":
                spellings = [str(sum(map(str.isdigit, own)))]
            described = {
                "required": parameter.required,
                "takes": "nothing" if getattr(parameter, "is_flag", False) else "a value",
                "many": parameter.multiple or parameter.nargs == -1,
                "default": None if parameter.default is None else str(parameter.default),
                "choices": sorted(_choices(hints[parameter.name])),
            }
            own.update(dict.fromkeys(spellings, described))
    return found


def signatures():
    """The parameters of each public function, class and method: name, kind and default."""
    named = {name: pkgutil.resolve_name(name) for name in IN_THE_DOCS_EXAMPLES}
    for name in set(curator_app.__all__) - {"CuratorError", "Ontology", "Project"}:
        named[name] = getattr(curator_app, name)
    for owner in set(curator_app.__all__) & {"Linker", "Ontology", "Project"}:
        for name, method in inspect.getmembers(getattr(curator_app, owner), inspect.isroutine):
            if not name.startswith("_"):
                named[f"{owner}.{name}"] = method

    def default(parameter):
        plain = isinstance(parameter.default, str | int | float | tuple | None)
        unset = "required" if parameter.default is parameter.empty else "optional"
        return repr(parameter.default) if plain else unset

    return {
        name: [[p.name, p.kind.name, default(p)] for p in inspect.signature(it).parameters.values()]
        for name, it in sorted(named.items())
    }


def outputs(folder):
    """The fields of all the JSON that is printed or returned, and a table's first columns."""
    with chdir(shutil.copytree(SAMPLE, folder / "sample")):
        lines = Path("earlier.pubtator").read_text("utf-8").splitlines()
        marked = [line.split("\t") for line in lines if "\tDisease\t" in line]
        rows = [f"{m[0]},{m[1]},{m[2]},{m[5] if n else -1},seen" for n, m in enumerate(marked)]
        Path("a.csv").write_text("\n".join(["document,start,end,concepts,comment", *rows]))
        for line in SETTING_UP.strip().splitlines():
            _run(line)
        values = {line: _json(_run(line)) for line in PRINTING_JSON.strip().splitlines()}
        _run("export a.curator out.jsonl --format jsonl --all")
        values["export --format jsonl"] = _json(Path("out.jsonl").read_text("utf-8"))
        for title, arguments in TABLES.items():
            _run(f"export {arguments} --overwrite")
            lines = Path("out.tsv").read_text("utf-8").splitlines()
            header = next(line for line in lines if not line.startswith("#")).split("\t")
            values[title] = {f"{n} {name}": "" for n, name in enumerate(header)}
        ontology = curator_app.load_ontology("vocabulary.obo")
        values["Ontology.concept"] = ontology.concept("SAMPLE:0108")
        values["Ontology.search"] = ontology.search("gout") + ontology.search("disease")
        values["Linker.link"] = curator_app.Linker(ontology, method="bm25").link("Wilson disease")
        values["Linker.link_values"] = curator_app.Linker(ontology).link_values(["mastitis"])
        values["read_project of a sheet"] = curator_app.read_project("sheet.curator")
        values["read_project"] = curator_app.read_project("a.curator")
    return {name: sorted(set(_fields(value))) for name, value in values.items()}


def _choices(hint):
    return [hint] if isinstance(hint, str) else [c for h in get_args(hint) for c in _choices(h)]


def _run(line):
    with redirect_stdout(io.StringIO()) as printed:
        assert not build_app()(shlex.split(line), standalone_mode=False)
    return printed.getvalue()


def _json(text):
    return list(map(json.loads, text.splitlines()))


def _fields(value, path=""):
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _fields(part, f"{path}.{'ID' if ':' in key else key}")
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _fields(part, f"{path}[]")
    elif value is not None:
        yield f"{path} {'number' if type(value) in (int, float) else type(value).__name__}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(CURATOR_DATA=scratch, CURATOR_CACHE=scratch)
        parts = {"command": commands(), "python": signatures(), "output": outputs(Path(scratch))}
    entries = (
        f"{json.dumps(f'{kind} {name}')}: {json.dumps(value)}"
        for kind, part in parts.items()
        for name, value in part.items()
    )
    print("{" + ",\n ".join(entries) + "}")

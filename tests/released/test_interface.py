"""A program that was written against a released version keeps working."""

import json
from pathlib import Path

import pytest

from tests.released import interface

RELEASES = sorted(Path(__file__).parent.glob("*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    entries = json.loads(request.param.read_text("utf-8"))

    def of_kind(kind):
        own = {name.partition(" ")[2]: v for name, v in entries.items() if name.startswith(kind)}
        assert own
        return own.items()

    return of_kind


def still_takes(now, then):
    return (
        now is not None
        and now["takes"] == then["takes"]
        and now["required"] <= then["required"]
        and now["many"] >= then["many"]
        and (then["required"] or now["default"] == then["default"])
        and (not now["choices"] or set() < set(then["choices"]) <= set(now["choices"]))
    )


def test_every_command_takes_what_it_took_and_needs_no_more(released):
    today, broken = interface.commands(), {}
    for command, then in released("command"):
        now = today[command]
        for name in {*then, *(name for name in now if now[name]["required"])}:
            if name not in then or not still_takes(now.get(name), then[name]):
                broken[command, name] = then.get(name), now.get(name)
    assert broken == {}


def test_every_python_call_still_fits(released):
    today = interface.signatures()
    for name, then in released("python"):
        now = today[name]
        by_position = [parameter for parameter in then if parameter[1] != "KEYWORD_ONLY"]
        assert now[: len(by_position)] == by_position, name
        defaults = {parameter: default for parameter, _, default in now}
        assert [old for old, _, default in then if defaults.get(old) != default] == [], name
        assert {p for p in defaults if defaults[p] == "required"} <= {old for old, *_ in then}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CURATOR_DATA", str(tmp_path_factory.mktemp("data")))
        return interface.outputs(tmp_path_factory.mktemp("outputs"))


def test_every_field_is_still_given_with_its_type(released, outputs):
    lost = {name: set(then) - set(outputs[name]) for name, then in released("output")}
    assert {name: fields for name, fields in lost.items() if fields} == {}

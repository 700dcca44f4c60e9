from pathlib import Path

import pytest

from curator_app.errors import InputError
from curator_app.locations import shipped_models
from curator_app.training.plan import read_plan, read_values, with_planned_options
from curator_app.training.request import TrainingRequest
from tests.linking.texts import vocabulary


def test_a_plans_options_fill_what_the_command_leaves_open():
    plan = shipped_models() / "plans" / "reranker.toml"
    request = with_planned_options(TrainingRequest([], Path("out"), epochs=7), plan)
    assert (request.epochs, request.layers, request.hold_out) == (7, 4, True)
    assert any(source.values for source in read_plan(plan))


@pytest.mark.parametrize("line", ["epochs = 0", "epochs = true", "layers = '4'", "epoch = 2"])
def test_a_bad_option_is_named(tmp_path, line):
    (tmp_path / "plan.toml").write_text(line)
    with pytest.raises(InputError, match=f"`{line.split()[0]}`"):
        with_planned_options(TrainingRequest([], tmp_path), tmp_path / "plan.toml")


def test_values_are_read_with_all_their_answers(tmp_path):
    ontology, table = vocabulary(tmp_path, "milk", "soil"), tmp_path / "values.tsv"
    table.write_bytes("value\tanswers\r\nlait cru\tT:1|T:2\r\nunanswered\r\n".encode("utf-8-sig"))
    (value,) = read_values(table, ontology)
    assert (value.text, value.mentions[0].concepts) == ("lait cru", ("T:1", "T:2"))
    table.write_text("value,answers\nmilk,T:1\n")
    with pytest.raises(InputError):
        read_values(table, ontology)

import pytest

from curator_app.ontology import open_ontology
from tests.ontology.helpers import FOODS, write, write_dump


@pytest.fixture
def foods(tmp_path):
    return open_ontology(write(tmp_path, FOODS))


@pytest.fixture
def taxa(tmp_path):
    return open_ontology(write_dump(tmp_path))

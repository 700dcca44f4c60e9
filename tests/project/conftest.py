import pytest

from tests.project.clinic import make_project


@pytest.fixture
def project(tmp_path):
    """The clinic's texts and vocabulary, with nothing decided."""
    with make_project(tmp_path) as made:
        yield made

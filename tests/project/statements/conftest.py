import pytest

from tests.project.statements.pharmacy import make


@pytest.fixture
def project(tmp_path):
    """With every mention validated. It must be sound after whatever the test did."""
    with make(tmp_path) as made:
        yield made
        assert made.check()["faults"] == []


@pytest.fixture
def store(project):
    return project._store

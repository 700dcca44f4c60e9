from contextlib import ExitStack

import pytest

from curator_app.project import Store


@pytest.fixture
def copy_for(project, tmp_path):
    """Opens a copy of the project as it is now, for the colleague of that name."""
    with ExitStack() as opened:

        def copy(name):
            project.save_copy(tmp_path / f"{name}.curator")
            return opened.enter_context(Store.open(tmp_path / f"{name}.curator", name))

        yield copy

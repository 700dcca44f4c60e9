from contextlib import ExitStack
from functools import partial

import pytest

from curator_app.review import InlineWorker, Session
from tests.review.tiny import TEXTS, Overlap, new_project


@pytest.fixture
def make_project(tmp_path):
    with ExitStack() as projects:

        def make(texts=TEXTS, name="work", **options):
            return projects.enter_context(new_project(tmp_path / name, texts, **options))

        yield make


@pytest.fixture
def sit(make_project):
    """Opens a session whose method is `Overlap`, with everything ranked unless `poll` is off."""
    sessions = []

    def start(project, poll=True):
        session = Session(project, partial(InlineWorker, create=Overlap.create))
        sessions.append(session)
        if poll:
            assert session.poll().errors == []
        return session

    yield start
    for session in sessions:
        session.fix_offer.drop()


@pytest.fixture
def session(make_project, sit):
    return sit(make_project())

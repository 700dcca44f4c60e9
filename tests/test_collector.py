import gc

import pytest

from curator_app.collector import collector_paused


def test_the_collector_starts_again_after_the_outermost_pause_even_on_failure():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()

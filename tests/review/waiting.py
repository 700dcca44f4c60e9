import time

PATIENCE_SECONDS = 90


def until(condition):
    """Wait for another process. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)

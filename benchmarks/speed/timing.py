"""Timing a call, or a whole process with its peak memory."""

import os
import subprocess
import sys
import time

AS_INSTALLED = """
import runpy, sys
sys.modules["pandas"] = None  # only the tests need it, but sqlite-utils loads it if it is there
runpy.run_module("curator_app", run_name="__main__")
"""


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def process(*arguments, **environment):
    """Seconds and peak megabytes of a Python process, and what it printed."""
    # A child inherits its parent's peak, so a small go-between starts and measures it.
    between = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", between, sys.executable, *map(str, arguments)]
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **environment}  # as when installed
    printed = subprocess.check_output(command, env=environment, text=True)
    *lines, last = printed.splitlines()
    taken, peak = map(float, last.split())
    return taken, peak / (2**20 if sys.platform == "darwin" else 2**10), lines


def curator(*arguments, **environment):
    return process("-c", AS_INSTALLED, *arguments, **environment)[:2]

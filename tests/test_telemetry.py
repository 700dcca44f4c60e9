import os
import subprocess
import sys
from pathlib import Path

import pytest

USE_THE_LIBRARIES = """
import onnxruntime, huggingface_hub.constants
from curator_app.locations import shipped_models
onnxruntime.InferenceSession(next(shipped_models().glob("reranker/*.onnx")))
assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY
"""
REFUSE_THE_IMPORT = """
import os, sys, runpy
def watch(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] in ("onnxruntime", "huggingface_hub"):
        assert os.environ.get("ORT_DISABLE_TELEMETRY") == "1", "imported too early"
sys.addaudithook(watch)
"""


@pytest.mark.parametrize(
    "entry",
    [
        "from curator_app import Linker",
        "from curator_app.cli.main import main",
        "runpy.run_path('curator_app/__main__.py')",  # as the bundle starts
    ],
)
def test_no_way_in_leaves_telemetry_on(entry, tmp_path):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if "TELEMETRY" not in name and not name.startswith("XDG_") and name != "CI"
    }
    done = subprocess.run(
        [sys.executable, "-c", REFUSE_THE_IMPORT + entry + USE_THE_LIBRARIES],
        cwd=Path(__file__).parents[1],
        env={**inherited, "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert list(tmp_path.rglob("*")) == []  # where onnxruntime keeps its device id

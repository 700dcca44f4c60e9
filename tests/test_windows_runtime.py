from curator_app.gui.display import missing_library
from curator_app.review.background.child import readable

FAILURE = "DLL load failed while importing onnxruntime_pybind11_state: The module was not found."


def test_a_command_the_window_and_its_workers_name_the_missing_runtime(curator, monkeypatch):
    def fail():
        raise ImportError(FAILURE)

    monkeypatch.setattr("curator_app.cli.main.build_app", fail)
    code, _, err = curator("link")
    assert code == 1
    for message in (err, missing_library(FAILURE), str(readable(ImportError(FAILURE)))):
        assert "Visual C++ Redistributable. Install it from" in message

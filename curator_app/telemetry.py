"""Keeps the libraries that Curator uses from reporting to their makers."""

import os

_SWITCHES = {
    # onnxruntime keeps a device id and queues events for Microsoft from the moment it is imported.
    "ORT_DISABLE_TELEMETRY": "1",
    # huggingface_hub, which transformers uses too, tells the hub what program is running it.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # hf_xet, its downloader, sends figures about each transfer.
    "HF_XET_TELEMETRY_ENABLED": "0",
}


def switch_off_telemetry() -> None:
    """Call before any of these libraries is imported. Child processes inherit the setting."""
    os.environ.update(_SWITCHES)

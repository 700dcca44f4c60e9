"""Run uv with these arguments. Where uv is missing, first put it into `.uv` in the checkout."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def private_uv() -> str:
    folder = CHECKOUT / ".uv"
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    if not shutil.which("uv", path=programs):
        print(f"Installing uv into {folder}", file=sys.stderr)
        venv.create(folder, with_pip=True)
        install = [programs / "python", "-m", "pip", "install", "--quiet", "uv>=0.8,<1"]
        if subprocess.call(install):
            sys.exit("uv could not be installed. Check the connection, and try again.")
    return str(programs / "uv")


if __name__ == "__main__":
    try:
        sys.exit(subprocess.call([shutil.which("uv") or private_uv(), *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)

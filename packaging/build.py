"""Build the desktop bundle for this system into dist/. Needs the `bundle` dependency group."""

import shutil
import sys
from pathlib import Path

import PyInstaller.__main__
from licences import write_licences
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from unused import strip_symbols

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent
ICON = CHECKOUT / "resources" / "icons" / "curator.svg"
PREPARED, DIST = CHECKOUT / "build" / "prepared", CHECKOUT / "dist"


def draw_icons() -> None:
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(PREPARED / "curator.png"))
    for suffix in ("ico", "icns"):
        Image.open(PREPARED / "curator.png").save(PREPARED / f"curator.{suffix}")


def main() -> None:
    PREPARED.mkdir(parents=True, exist_ok=True)
    draw_icons()
    work = CHECKOUT / "build" / "pyinstaller"
    options = ["--noconfirm", "--distpath", str(DIST), "--workpath", str(work)]
    PyInstaller.__main__.run([*options, str(HERE / "curator.spec")])
    bundle = DIST / "curator"
    write_licences(bundle / "LICENCES.txt", work / "curator" / "COLLECT-00.toc")
    if sys.platform == "linux":
        strip_symbols(bundle)
        for file in (ICON, *(HERE / "linux").glob("curator*"), HERE / "linux" / "install.sh"):
            shutil.copy(file, bundle)
    elif sys.platform == "darwin":
        shutil.copy(bundle / "LICENCES.txt", DIST)  # a file added to the app would break its seal


if __name__ == "__main__":
    main()

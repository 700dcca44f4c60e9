"""What the libraries bring along and Curator never runs, and so is left out of a bundle."""

import subprocess
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path, PurePath

UNUSED_MODULES = [
    *("torch", "transformers", "onnx", "safetensors", "sympy"),  # for training alone
    *("tkinter", "readline", "IPython", "pytest", "pip", "setuptools"),
    *("pandas", "matplotlib", "PIL", "lxml", "fsspec"),  # optional in our libraries
    *("sklearn.cluster", "sklearn.datasets", "sklearn.manifold", "scipy.cluster", "scipy.io"),
    *("gensim.test", "onnxruntime.tools", "onnxruntime.transformers", "PySide6.QtNetwork"),
    "hf_xet",  # without it, huggingface_hub downloads over plain HTTPS
]

_UNUSED_FILES = [
    "*.dist-info/RECORD",
    "*.dist-info/sboms/*",
    "*.pyi",
    "gensim/test/*",
    "sklearn/*.pyx*",
    "sklearn/*.pxd*",
    *(f"sklearn/{part}/*" for part in ("cluster", "datasets", "svm/src")),
    "onnxruntime/capi/libonnxruntime.*",  # for C programs; the Python module holds its own copy
    "rapidfuzz/*_x86_64_v3.*",  # a second build for newer processors; it falls back on the first
    *("libdbus-1.so*", "libglib-2.0.so*", "libgthread-2.0.so*"),  # the desktop's own are used
    "PySide6/*translations/*",
    *("PySide6/*plugins/xcbglintegrations/*", "PySide6/*plugins/*wayland-egl.*"),  # for OpenGL
    "PySide6/*plugins/wayland-graphics-integration-client/*",
    *(f"PySide6/*plugins/{kind}/*" for kind in ("egldeviceintegrations", "generic")),
    *(
        f"PySide6/*plugins/imageformats/*q{kind}.*"
        for kind in ("pdf", "tga", "tiff", "wbmp", "webp")
    ),
    *(
        f"PySide6/*plugins/platforms/*q{kind}.*"
        for kind in ("eglfs", "linuxfb", "vkkhrdisplay", "vnc")
    ),
    "PySide6/*plugins/platforms/*qminimal*",
    "PySide6/*plugins/platforminputcontexts/*virtualkeyboard*",
    "PySide6/*plugins/platformthemes/*gtk3*",  # brings all of GTK; the portal gives native dialogs
]

Entry = tuple[str, str, str]
"""A file's place in the bundle, its source, and PyInstaller's name for its kind."""


def without_unused_files(
    binaries: list[Entry], datas: list[Entry]
) -> tuple[list[Entry], list[Entry]]:
    """Drop the unused files, the shared libraries that they alone need, and links to those."""
    kept = [entry for entry in binaries if not _is_unused(entry)]
    dropped = [entry for entry in binaries if _is_unused(entry)]
    orphans = _needed_by(dropped, binaries)
    orphans -= _needed_by([entry for entry in kept if _name(entry) not in orphans], binaries)
    gone = orphans | {_name(entry) for entry in dropped}
    return (
        [entry for entry in kept if _name(entry) not in orphans],
        [e for e in datas if not _is_unused(e) and not (e[2] == "SYMLINK" and _name(e) in gone)],
    )


def compiled_modules(package: str) -> list[str]:
    """Those in use. They import each other where PyInstaller cannot see it."""
    folder = Path(find_spec(package).origin).parent
    files = (file for pattern in ("*.so", "*.pyd") for file in folder.rglob(pattern))
    names = (
        ".".join((package, *file.relative_to(folder).parent.parts, file.name.partition(".")[0]))
        for file in files
    )
    return [name for name in names if not name.startswith(tuple(UNUSED_MODULES))]


def strip_symbols(bundle: Path) -> None:
    """Drop the debugging symbols of a Linux bundle's libraries."""
    # strip damages the libraries that auditwheel has rewritten, which lie in `*.libs` folders.
    libraries = [
        file
        for file in bundle.rglob("*.so*")
        if not file.is_symlink() and file.is_file() and file.parent.suffix != ".libs"
    ]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def _is_unused(entry: Entry) -> bool:
    return any(fnmatch(PurePath(entry[0]).as_posix(), pattern) for pattern in _UNUSED_FILES)


def _name(entry: Entry) -> str:
    return PurePath(entry[0]).name


def _needed_by(users: list[Entry], binaries: list[Entry]) -> set[str]:
    """The names of the bundle's libraries that these load, directly or through others."""
    from PyInstaller.depend.bindepend import get_imports

    sources = {_name(entry): entry[1] for entry in binaries}
    needed: set[str] = set()
    waiting = [source for _, source, _ in users]
    while waiting:
        names = {PurePath(name).name for name, _ in get_imports(waiting.pop())}
        new = (names & sources.keys()) - needed
        needed |= new
        waiting += [sources[name] for name in new]
    return needed

# The PyInstaller recipe for Linux, Windows and macOS. Run it through build.py.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from unused import UNUSED_MODULES, compiled_modules, without_unused_files

checkout = Path(SPECPATH).parent
prepared = checkout / "build" / "prepared"
icon = {"win32": str(prepared / "curator.ico"), "darwin": str(prepared / "curator.icns")}

analysis = Analysis(
    [str(checkout / "curator_app" / "__main__.py")],
    pathex=[str(checkout)],
    datas=[
        (str(checkout / "models"), "curator_app/models"),
        (str(checkout / "resources"), "curator_app/resources"),
        (str(checkout / "docs"), "curator_app/docs"),
        *((str(checkout / name), "curator_app") for name in ("README.md", "CHANGELOG.md")),
        *collect_data_files("curator_app", includes=["gui/*.qss", "report/*.html"]),
        *copy_metadata("curator-app", recursive=True),
    ],
    # Methods, readers and parsers are imported by name.
    hiddenimports=[
        *collect_submodules("curator_app"),
        *collect_submodules("rdflib.plugins"),
        *compiled_modules("sklearn"),
    ],
    excludes=UNUSED_MODULES,
)
analysis.binaries, analysis.datas = without_unused_files(analysis.binaries, analysis.datas)
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon.get(sys.platform),
    )


# On Windows and macOS a program has either a window or a terminal, so there are two.
programs = [program("curator", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("curator-window", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="curator")

if sys.platform == "darwin":
    project_type = "app.curator.project"
    BUNDLE(
        folder,
        name="Curator.app",
        icon=icon["darwin"],
        bundle_identifier="app.curator",
        version=version("curator-app"),
        info_plist={
            "CFBundleExecutable": "curator-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Curator project",
                    "CFBundleTypeRole": "Editor",
                    "LSItemContentTypes": [project_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project_type,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["curator"]},
                }
            ],
        },
    )

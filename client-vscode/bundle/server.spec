# PyInstaller's recipe for the server. A folder starts faster than one file, which unpacks itself every time.

import sys
from importlib.metadata import packages_distributions

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

BUILD_TOOLS = {"altgraph", "macholib", "pefile", "pip", "pyinstaller", "pyinstaller-hooks-contrib", "setuptools"}

libraries = {package: names[0] for package, names in packages_distributions().items() if names[0] not in BUILD_TOOLS}


def modules_of(package):
    """All of them: tieout and several of its libraries import by name, which PyInstaller cannot follow."""
    return collect_submodules(package, lambda name: "tests" not in name.split("."), on_error="ignore")


analysis = Analysis(
    ["main.py"],
    # NumPy brings a recipe of its own.
    hiddenimports=[module for package in libraries if not package.startswith("numpy") for module in modules_of(package)],
    # The metadata carries each library's licence.
    datas=collect_data_files("tieout") + [pair for name in set(libraries.values()) for pair in copy_metadata(name)],
    excludes=["pkg_resources", "readline", "setuptools", "tkinter"],
)
datas = [entry for entry in analysis.datas if not entry[0].endswith("direct_url.json")]  # a path on this machine
if sys.platform == "linux":
    # A VSIX cannot hold links, so these would become second copies. Here the libraries are found without them.
    datas = [entry for entry in datas if entry[2] != "SYMLINK"]

program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="tieout", upx=False)
COLLECT(program, analysis.binaries, datas, name="server", upx=False)

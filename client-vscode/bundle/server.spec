# PyInstaller's recipe for the server. A folder starts faster than one file, which unpacks itself every time.

import sys
from importlib.metadata import distributions

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

BUILD_TOOLS = {"altgraph", "pip", "pyinstaller", "pyinstaller-hooks-contrib", "setuptools"}

# The metadata carries each library's licence. The record of where tieout was installed from is a local path.
licences = [pair for found in distributions() if found.name not in BUILD_TOOLS for pair in copy_metadata(found.name)]

analysis = Analysis(
    ["main.py"],
    hiddenimports=collect_submodules("tieout"),  # readers are imported by name
    datas=collect_data_files("tieout") + licences,
    excludes=["pkg_resources", "readline", "setuptools", "tkinter"],
)
datas = [entry for entry in analysis.datas if not entry[0].endswith("direct_url.json")]
if sys.platform == "linux":
    # A VSIX cannot hold links, so these would become second copies. Here the libraries are found without them.
    datas = [entry for entry in datas if entry[2] != "SYMLINK"]

program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="tieout", upx=False)
COLLECT(program, analysis.binaries, datas, name="server", upx=False)

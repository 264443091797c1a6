import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from lsp_support import LINK
from project_support import write

HERE = Path(__file__).parent


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
def test_the_documented_set_up_works_in_a_real_neovim(folder):
    [set_up] = re.findall(r"```lua\n(.*?)```", (HERE.parents[1] / "docs/editors.md").read_text("utf-8"), re.DOTALL)
    write(folder, {"init.lua": set_up, "report.md": LINK + "📈 Churn was 9.1%.\n\nGross margin was 61.4%.\n"})
    homes = {f"XDG_{kind}_HOME": str(folder / ".home") for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    command = ["nvim", "--clean", "--headless", "-u", "init.lua", "-l", HERE / "neovim.lua"]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | homes | {"PATH": path}, capture_output=True, timeout=300
    )
    assert done.returncode == 0, done.stderr.decode()
    assert json.loads(done.stdout) == {
        "marked": "9.1",
        "fixed": '📈 Churn was <cite source="churn_rate">3.2%</cite>.',
        "token": {"verified": True},
        "hint": "gross_margin",
        "refreshed": '📈 Churn was <cite source="churn_rate">4.1%</cite>.',
        "defined": "0.041",
    }

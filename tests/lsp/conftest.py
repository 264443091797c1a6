import pytest

from lsp_support import KPIS, editing
from project_support import write


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, {"kpis.json": KPIS})
    return tmp_path


@pytest.fixture
async def editor(folder):
    async with editing(folder) as editor:
        yield editor


@pytest.fixture(params=["vscode", "neovim"])
async def any_editor(folder, request):
    """VS Code counts in UTF-16 and watches files; Neovim counts in UTF-8 and does not."""
    async with editing(folder, request.param) as editor:
        yield editor

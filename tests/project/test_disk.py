import errno
import os

import pytest

from project_support import posix_only, write
from tieout.project.documents import read_source, rewrite
from tieout.project.files import FileError
from tieout.project.walk import walk


def walked(root, start=""):
    return [path.relative_to(root).as_posix() for path in walk(root / start)]


def test_a_walk_honours_gitignore_at_every_level(tmp_path):
    names = ["a.md", "B.TEX", "x.py", "draft.md", "build/c.md", "d/draft.md", "d/e.md", "d/top.md", "top.md"]
    write(tmp_path, dict.fromkeys([*names, ".venv/f.md", "node_modules/g.md", "~$h.docx", ".git/HEAD"], ""))
    write(tmp_path, {".gitignore": "\ufeffbuild/\r\ndraft.md\r\n/top.md\r\n!\r\n", "d/.gitignore": "!draft.md\ne.md"})
    assert walked(tmp_path) == ["B.TEX", "a.md", "d/draft.md", "d/top.md"]


def test_a_walk_inherits_rules_unless_they_ignore_its_own_folder(tmp_path):
    write(tmp_path, {".git/HEAD": "", ".gitignore": "out/\n*.txt", "d/a.txt": "", "d/b.md": "", "out/c.md": ""})
    assert walked(tmp_path, "d") == ["d/b.md"]
    assert walked(tmp_path, "out") == ["out/c.md"]


@posix_only
def test_a_walk_does_not_follow_a_loop(tmp_path):
    write(tmp_path, {"d/a.md": ""})
    (tmp_path / "d/loop").symlink_to(tmp_path)
    assert walked(tmp_path) == ["d/a.md"]


def test_other_encodings_are_refused_with_the_line(tmp_path):
    write(tmp_path, {"r.md": "fine\nKč".encode("cp1250")})
    with pytest.raises(FileError, match=r"line 2.*UTF-8"):
        read_source(tmp_path / "r.md")


@posix_only
def test_a_rewrite_keeps_mark_endings_mode_and_link(tmp_path):
    write(tmp_path, {"real.md": "\ufeffa 1\r\nb\n"})
    real, link = tmp_path / "real.md", tmp_path / "link.md"
    real.chmod(0o640)
    link.symlink_to(real)
    rewrite(link, read_source(link), read_source(link).replace("1", "2"))
    assert real.read_bytes() == "\ufeffa 2\r\nb\n".encode()
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640


def fill_the_disk(path):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("meanwhile", "cause", "left"),
    [(fill_the_disk, "no space left", "old"), (lambda path: path.write_text("theirs"), "changed", "theirs")],
)
def test_a_rewrite_that_cannot_finish_loses_nothing(tmp_path, monkeypatch, meanwhile, cause, left):
    path = tmp_path / "r.md"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", lambda _: meanwhile(path))
    with pytest.raises(FileError, match=cause):
        rewrite(path, "old", "new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], left)


def test_a_file_changed_since_it_was_read_is_left(tmp_path):
    write(tmp_path, {"r.md": "theirs"})
    with pytest.raises(FileError, match="changed"):
        rewrite(tmp_path / "r.md", "old", "new")
    assert (tmp_path / "r.md").read_text() == "theirs"


def test_a_rewrite_clears_what_a_killed_one_left(tmp_path, monkeypatch):
    write(tmp_path, {"a.md": "old", "b.md": "old"})
    with monkeypatch.context() as killed:
        killed.setattr("pathlib.Path.replace", lambda *_: None)
        killed.setattr("pathlib.Path.unlink", lambda *_, **__: None)
        rewrite(tmp_path / "a.md", "old", "new")
    rewrite(tmp_path / "b.md", "old", "new")
    assert len(list(tmp_path.glob(".tieout-*"))) == 1  # it may belong to a run that is still going
    rewrite(tmp_path / "a.md", "old", "new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.md", "b.md"]

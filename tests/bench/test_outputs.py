import errno
import os
import re
from pathlib import Path

import pandas as pd
import pytest

from ndtbench.outputs import replacing, staged
from ndtbench.terminal import show_table
from ndtcore.errors import InputError


@pytest.fixture
def out(tmp_path):
    """A folder of earlier results, which must be all that is there afterwards."""
    folder = tmp_path / "my résults"
    folder.mkdir()
    (folder / "a").write_text("old")
    yield folder
    assert [path for path in tmp_path.rglob("*") if path != folder] == [folder / "a"]
    assert (folder / "a").read_text() == "old"


def refused(path, cause):
    return pytest.raises(InputError, match=rf"^{re.escape(str(path))}: cannot be written: {cause}$")


def fail(code):
    raise OSError(code, os.strerror(code), ".partial-x")


@pytest.mark.parametrize("name", ["a", "a/deeper"])
def test_a_file_cannot_serve_as_the_folder(out, name):
    with refused(out / name, ".*a is not a folder"), staged(out / name):
        pass


def test_a_folder_cannot_serve_as_the_file(out):
    with refused(out, ".* is a folder, where a file must go"), replacing(out) as scratch:
        scratch.write_text("new")


def test_a_read_only_folder_is_named(out, monkeypatch):
    monkeypatch.setattr(os, "mkdir", lambda *_: fail(errno.EROFS))  # modes do not bind root
    with refused(out, "read-only file system"), staged(out):
        pass


def test_a_full_disk_is_named_though_a_library_hides_it(out):
    with refused(out, "no space left on device"), staged(out) as scratch:
        (scratch / "a").write_text("new")
        try:
            raise OSError(errno.ENOSPC, "Error writing bytes to file")
        finally:
            raise ValueError("flush of closed file")


def test_a_writer_that_stages_its_own_file_does_not_show_the_scratch_folder(out):
    with refused(out, "no space left on device"), staged(out) as scratch, replacing(scratch / "a"):
        fail(errno.ENOSPC)


def test_a_disk_that_fills_during_the_move_keeps_the_earlier_results(out, monkeypatch):
    move = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda a, b: fail(errno.ENOSPC) if a.name == "c" else move(a, b)
    )
    with refused(out, "no space left on device"), staged(out) as scratch:
        for name in "abc":
            (scratch / name).write_text("new")


def test_a_failure_to_read_is_not_blamed_on_the_output(out):
    with pytest.raises(FileNotFoundError), staged(out):
        (out / "input").read_text()


def test_a_table_shows_large_numbers_whole_and_says_what_it_left_out(capsys):
    table = pd.DataFrame({"x": [11000.0, -9999.7, 0.123456, 2e-9, 5, 6]})
    show_table(table, 4)
    assert " ".join(capsys.readouterr().out.split()) == "x 11000 -10000 0.1235 2e-09 ... and 2 more"
    show_table(table, 6)
    assert "more" not in capsys.readouterr().out

import os
import sys
from pathlib import Path

import pytest

from ndtcore.io import isolation
from ndtcore.io.isolation import isolated


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces both limits")
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ((os.abort,), "crashes"),
        ((sum, range(10**15)), "does not come to an end"),
        ((bytearray, 2**31), "over 1024 MiB of memory"),
    ],
)
def test_a_parser_that_runs_wild_is_stopped_and_the_next_call_works(call, cause, monkeypatch):
    monkeypatch.setattr(isolation, "BASE_SECONDS", 0.2)
    with pytest.raises(RuntimeError, match=cause):
        isolated(*call, size=0)
    assert isolated(abs, -2, size=0) == 2


def test_a_relative_path_starts_from_the_callers_folder(tmp_path, monkeypatch):
    isolated(print, "a library's chatter", size=0)
    (tmp_path / "a").write_text("here")
    monkeypatch.chdir(tmp_path)
    assert isolated(Path.read_text, Path("a"), size=0) == "here"

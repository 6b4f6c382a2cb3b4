import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from ndtbench.datasets import Dataset, UnavailableError, catalogue, fetch
from ndtcore.errors import InputError


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A data set on a server of our own, and the file behind it."""
    monkeypatch.delenv("NDTBENCH_DATA", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("ndtbench.datasets.user_cache_path", lambda _: tmp_path / "cache")
    (tmp_path / "a.bin").write_bytes(b"echo")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url, digest = (
        f"http://127.0.0.1:{server.server_port}/a.bin",
        hashlib.sha256(b"echo").hexdigest(),
    )
    yield (
        Dataset(path="set/a.bin", url=url, sha256=digest, licence="", credit="", cite=""),
        tmp_path / "a.bin",
    )
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once_and_a_corrupt_copy_again(served):
    dataset, original = served
    fetch(dataset).write_bytes(b"rot")
    assert fetch(dataset).read_bytes() == b"echo"
    original.unlink()
    assert fetch(dataset).read_bytes() == b"echo"


def test_a_failed_download_says_how_to_supply_the_file_and_is_tried_again(served):
    dataset, original = served
    original.unlink()
    with pytest.raises(UnavailableError, match=r"FOLDER/set/a\.bin and set NDTBENCH_DATA"):
        fetch(dataset)
    original.write_bytes(b"echo")
    assert fetch(dataset).read_bytes() == b"echo"


def test_a_wrong_checksum_is_an_error_and_is_not_cached(served, tmp_path):
    dataset, original = served
    original.write_bytes(b"other")
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(dataset)
    assert not list((tmp_path / "cache").rglob("*.bin"))


def test_a_data_folder_stops_all_downloading(served, tmp_path, monkeypatch):
    monkeypatch.setenv("NDTBENCH_DATA", str(tmp_path / "mine"))
    with pytest.raises(UnavailableError):
        fetch(served[0])
    (tmp_path / "mine/set").mkdir(parents=True)
    (tmp_path / "mine/set/a.bin").write_bytes(b"other")
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(served[0])


@pytest.mark.parametrize("name", catalogue())
def test_the_catalogues_checksums_are_those_of_the_public_files(public, name):
    expected = public(catalogue()[name].path)
    assert fetch(catalogue()[name]) == expected

"""Volumes as users save them, and damaged copies of them."""

import gc
import re
import tempfile

import h5py
import numpy as np
import pytest
from scipy.io import savemat

from ndtcore.errors import InputError
from ndtcore.io import volume_files, volumes
from ndtcore.io.volumes import Placement, read_volume

GRID = Placement(np.zeros(2), np.eye(2), 1.0)
VOXELS = np.random.default_rng(0).integers(1, 200, (6, 10, 12)).astype(np.uint16)


def npy(path, voxels):
    with path.open("wb") as file:
        np.save(file, voxels)


def hdf5(path, voxels, **options):
    with h5py.File(path, "w") as file:
        file.create_dataset("scan/v", data=voxels, **options)
        file["notes"] = [1, 2]


def mat73(path, voxels):
    with h5py.File(path, "w", userblock_size=512) as file:
        file["v"] = voxels.T
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


WRITERS = {
    "npy": npy,
    "fortran npy": lambda path, v: npy(path, np.asfortranarray(v)),
    "big-endian npy": lambda path, v: npy(path, v.astype(">f8")),
    "hdf5": hdf5,
    "gzip hdf5": lambda path, v: hdf5(path, v, compression="gzip", chunks=(6, 7, 12)),
    "mat": lambda path, v: savemat(path, {"v": v, "fs": 5.0}),
    "compressed mat": lambda path, v: savemat(path, {"v": v}, do_compression=True),
    "mat 7.3": mat73,
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my scan.mat"  # the content decides, not the ending


def voxels_in(path, **options):
    volume = read_volume(path, GRID, **options)
    return np.concatenate([volume.read(*span) for span in volume.spans()], volume.split)


def refused(path, cause=""):
    return pytest.raises(InputError, match=rf"\A{re.escape(str(path))}: [^\n]*{cause}[^\n]*\Z")


def flipped(content, place, bits):
    return content[:place] + bytes([content[place] ^ bits]) + content[place + 1 :]


@pytest.mark.parametrize("writer", WRITERS)
def test_every_format_gives_the_same_voxels_in_slabs(writer, path, monkeypatch):
    monkeypatch.setattr(volumes, "SLAB_VOXELS", 250)
    WRITERS[writer](path, VOXELS)
    for axes in ((0, 1, 2), (2, 0, 1)):
        np.testing.assert_array_equal(voxels_in(path, axes=axes), VOXELS.transpose(axes))


def test_matlabs_complex_voxels_are_read(path):
    mat73(path, np.rec.fromarrays([VOXELS * 3.0, VOXELS * 4.0], names="real,imag"))
    np.testing.assert_array_equal(voxels_in(path), VOXELS * (3 + 4j))


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_that_is_cut_short_is_refused(writer, path):
    WRITERS[writer](path, VOXELS)
    content = path.read_bytes()
    for length in (0, 5, 60, 130, len(content) // 2):
        path.write_bytes(content[:length])
        with refused(path):
            voxels_in(path)


@pytest.mark.parametrize(("writer", "places"), [("npy", range(128)), ("hdf5", range(0, 2400, 7))])
def test_a_damaged_header_is_refused_or_harmless(writer, places, path):
    WRITERS[writer](path, VOXELS)
    content, errors = path.read_bytes(), 0
    for place in places:
        path.write_bytes(flipped(content, place, 0xFF))
        try:
            np.testing.assert_array_equal(voxels_in(path), VOXELS)
        except InputError as error:
            assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
            errors += 1
    assert errors > 20


@pytest.mark.parametrize(
    ("writer", "damage"),
    [
        ("npy", lambda content: content.replace(b"(6, ", b"(4, ")),
        ("mat", lambda content: flipped(content, 184, 0xFF)),  # the voxels' type code
        ("mat", lambda content: flipped(content, 185, 0x02)),
        ("compressed mat", lambda content: flipped(content, 600, 0x10)),
        ("gzip hdf5", lambda content: flipped(content, content.index(b"x^") + 99, 0x10)),
    ],
)
def test_damage_that_a_library_would_misread_or_crash_on_is_refused(writer, damage, path):
    WRITERS[writer](path, VOXELS)
    path.write_bytes(damage(path.read_bytes()))
    with refused(path, "damaged"):
        voxels_in(path)


def test_an_interrupted_recording_is_refused_unless_its_gaps_are_nan(path):
    def record(fill):
        with h5py.File(path, "w") as file:
            data = file.create_dataset("v", VOXELS.shape, "f4", chunks=(3, 10, 12), fillvalue=fill)
            data[:3] = VOXELS[:3]

    record(0)
    with refused(path, "never written"):
        voxels_in(path)
    record(np.nan)
    assert np.isnan(voxels_in(path)[3:]).all()


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_text("z,x,y\n1,2,3\n"), "not a .npy, HDF5 or MATLAB file"),
        (lambda path: npy(path, VOXELS[0]), "three axes"),
        (lambda path: npy(path, VOXELS.astype(str)), "must be numbers"),
        (lambda path: npy(path, VOXELS.astype(object)), "Python objects"),
        (lambda path: savemat(path, {"a": VOXELS, "b": VOXELS}), "--variable: a, b"),
        (lambda path: hdf5(path, VOXELS, external=f"{path}.raw"), "other files"),
    ],
)
def test_what_is_not_one_volume_is_refused(write, cause, path):
    write(path)
    with refused(path, cause):
        voxels_in(path)


def test_limits_are_checked_before_reading(path, monkeypatch):
    savemat(path, {"v": VOXELS})
    monkeypatch.setattr(volume_files, "MAX_OLD_MAT_VOXELS", 700)
    with refused(path, "save it with -v7.3"):
        read_volume(path, GRID)
    npy(path, VOXELS)
    monkeypatch.setattr(volumes, "MAX_SLICE_VOXELS", 70)
    with refused(path, "B-scan is larger"):
        read_volume(path, GRID)


def test_the_copy_of_a_mat_file_goes_with_its_volume(path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(path.parent))
    savemat(path, {"v": VOXELS})
    volume = read_volume(path, GRID)
    assert len(list(path.parent.iterdir())) == 2
    del volume
    gc.collect()
    assert list(path.parent.iterdir()) == [path]

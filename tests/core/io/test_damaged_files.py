"""Every reader of binary files, on seeded damage to files of our own.

FUZZ_COPIES sets how many damaged copies of each file are tried.
"""

import os
import struct
from collections import Counter
from dataclasses import replace

import h5py
import numpy as np
import openpyxl
import pytest
import soundfile
from scipy.io import savemat

from ndtcore.errors import InputError
from ndtcore.io import isolation, matlab
from ndtcore.io.mfmc_writer import write_mfmc
from ndtcore.io.models import load_model, save_model
from ndtcore.io.recordings import read_recording
from ndtcore.io.records import only_record
from ndtcore.io.synaptus import read_synaptus
from ndtcore.io.tables import read_table
from ndtcore.io.volumes import Placement, read_volume
from ndtcore.ultrasound.rays import Geometry
from ndtcore.ultrasound.record import Probe, Record
from tests.scenes import brain_fields

COPIES = int(os.environ.get("FUZZ_COPIES", "24"))
VALUES = np.random.default_rng(0).uniform(-0.5, 0.5, (3, 32, 3)).astype(np.float32)
PROBE = Probe(np.array([-1e-3, 0, 1e-3]), 5e6, 0.5e-3)
TX, RX = np.indices((3, 3)).reshape(2, -1)
RECORD = Record("", PROBE, TX, RX, 1e-6, 4e-8, 32, 1, lambda _: VALUES.reshape(9, 32))
BRAIN = {"exp_data": brain_fields(RECORD)}


def write_mat73(path, variables):
    def write(group, fields):
        for name, value in fields.items():
            if isinstance(value, dict):
                write(group.create_group(name), value)
                group[name].attrs["MATLAB_class"] = np.bytes_("struct")
            else:
                data = np.atleast_2d(value).T.astype(float)
                group.create_dataset(
                    name, data=data, compression="gzip" if data.size > 99 else None
                )
                group[name].attrs["MATLAB_class"] = np.bytes_("double")

    with h5py.File(path, "w", userblock_size=512) as file:
        write(file, variables)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def write_our_mfmc(path):
    write_mfmc(path, replace(RECORD, frame_count=2), Geometry(6300, 3100, None))


def write_plain_mfmc(path):
    """As other programs write it: with no checksums, and with strings of variable length."""
    write_our_mfmc(path.with_suffix(".ours"))
    with h5py.File(path.with_suffix(".ours")) as ours, h5py.File(path, "w") as file:
        names = []
        ours.visit(names.append)
        for name in sorted(names, key=lambda name: isinstance(ours[name], h5py.Dataset)):
            node = ours[name]
            if isinstance(node, h5py.Group):
                file.create_group(name).attrs.update(node.attrs, TYPE=node.attrs["TYPE"].decode())
            elif node.dtype == object:
                references = [file[ours[reference].name].ref for reference in node]
                file.create_dataset(name, data=references, dtype=h5py.ref_dtype)
            else:
                file.create_dataset(name, data=node, chunks=node.chunks, maxshape=node.maxshape)


def write_synaptus(path):
    shots = np.empty(len(VALUES), object)  # a cell array
    shots[:] = list(VALUES)
    savemat(path, {"data": shots, "fs": 25, "MWB": 1})


def write_hdf5(path, **options):
    with h5py.File(path, "w") as file:
        file.create_dataset("v", data=VALUES, **options)


def write_workbook(path):
    book = openpyxl.Workbook()
    for row in [["x", "y", "z"], *VALUES[0].tolist()]:
        book.active.append(row)
    book.save(path)


def contents(record):
    axes = [record.start_time, record.time_step, record.probe.frequency, record.probe.width]
    return [axes, record.tx, record.rx, record.probe.x, record.probe.dead, list(record.frames())]


def record(path):
    return contents(only_record(path))


def volume(path):
    scan = read_volume(path, Placement(np.zeros(2), np.eye(2)))
    return [scan.read(*span) for span in scan.spans()]


def sound(path):
    return list(vars(read_recording(path)).values())


def synaptus(path):
    return contents(read_synaptus(path, PROBE))


def model(path):
    return list(load_model(path, "taps").values())


def table(path):
    return [read_table(path, "x", "y", "z").rows]


# The writer, the reader, and whether checksums cover the values.
FILES = {
    "brain6.mat": (lambda p: savemat(p, BRAIN), record, False),
    "brain7.mat": (lambda p: savemat(p, BRAIN, do_compression=True), record, True),
    "brain73.mat": (lambda p: write_mat73(p, BRAIN), record, False),
    "ours.mfmc": (write_our_mfmc, record, True),
    "plain.mfmc": (write_plain_mfmc, record, False),
    "synaptus.mat": (write_synaptus, synaptus, False),
    "plain.h5": (write_hdf5, volume, False),
    "volume.npy": (lambda p: np.save(p, VALUES), volume, False),
    "volume.h5": (lambda p: write_hdf5(p, compression="gzip", chunks=(3, 8, 3)), volume, False),
    "volume.mat": (lambda p: savemat(p, {"v": VALUES}), volume, False),
    "tap.wav": (lambda p: soundfile.write(p, VALUES.ravel(), 44_100), sound, False),
    "tap.flac": (lambda p: soundfile.write(p, VALUES.ravel(), 44_100), sound, False),
    "model.npz": (lambda p: save_model(p, "taps", {"a": np.arange(600), "b": 2}), model, True),
    "table.xlsx": (write_workbook, table, True),
}


def damaged_copies(whole, rng):
    """In turn: cut short, a flipped bit, changed bytes, and a small number made huge."""
    numbers = np.frombuffer(whole, "<u4", len(whole) // 4)
    small = 4 * np.flatnonzero((numbers > 0) & (numbers < 2**16))
    for count in range(COPIES):
        copy, place = bytearray(whole), rng.integers(len(whole))
        if count % 4 == 0:
            del copy[place:]
        elif count % 4 == 1:
            copy[place] ^= 1 << rng.integers(8)
        elif count % 4 == 2:
            for place in rng.integers(len(whole), size=4):
                copy[place] = rng.integers(256)
        else:
            place = rng.choice(small) if len(small) else place
            copy[place : place + 4] = struct.pack("<I", rng.choice([2**28, 2**31 - 1, 2**32 - 1]))
        yield copy


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_gets_one_line_that_names_it(name, tmp_path, capfd, monkeypatch):
    (write, read, checksummed), path, outcomes = FILES[name], tmp_path / name, Counter()
    write(path)
    clean = read(path)
    monkeypatch.setattr(isolation, "BASE_SECONDS", 1.0)
    for copy in damaged_copies(path.read_bytes(), np.random.default_rng(1)):
        path.write_bytes(copy)
        try:
            found = read(path)
        except InputError as error:
            assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
            outcomes["refused"] += 1
        else:
            same = len(found) == len(clean) and all(map(np.array_equal, found, clean))
            outcomes["same" if same else "changed"] += 1
    assert capfd.readouterr().err == ""
    assert outcomes["refused"] >= COPIES // 5 and not (checksummed and outcomes["changed"])


def test_both_matlab_versions_and_both_mfmc_writers_agree(tmp_path):
    for name in "brain7.mat", "brain73.mat", "ours.mfmc", "plain.mfmc":
        FILES[name][0](tmp_path / name)
        np.testing.assert_array_equal(only_record(tmp_path / name).read_frame(0).flat, VALUES.flat)


def test_a_type_code_that_crashes_scipy_spoils_only_its_own_file(tmp_path):
    savemat(tmp_path / "good.mat", BRAIN)
    content = bytearray((tmp_path / "good.mat").read_bytes())
    content[content.index(struct.pack("<II", 7, VALUES.nbytes)) + 1] = 0xFF
    (tmp_path / "bad.mat").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.mat: damaged"):
        record(tmp_path / "bad.mat")
    assert only_record(tmp_path / "good.mat").samples == 32


@pytest.mark.parametrize("name", ["brain7.mat", "brain73.mat"])
def test_matlab_variables_over_the_limit_are_refused(name, tmp_path, monkeypatch):
    FILES[name][0](tmp_path / name)
    monkeypatch.setattr(matlab, "MAX_BYTES", VALUES.nbytes)
    with pytest.raises(InputError, match="larger than the limit"):
        record(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "field"),
    [("brain73.mat", "exp_data/time"), ("ours.mfmc", "PROBE<1>/ELEMENT_MINOR"), ("volume.h5", "v")],
)
@pytest.mark.parametrize("way", ["link", "raw", "virtual", "huge"])
def test_a_field_is_not_taken_from_elsewhere_or_on_trust(name, field, way, tmp_path):
    (write, read, _), path, other = FILES[name], tmp_path / name, str(tmp_path / "other")
    write(path)
    with h5py.File(path, "r+") as file, h5py.File(f"{other}.h5", "w") as second:
        second["v"] = values = file.pop(field)[()]
        if way == "link":
            file[field] = h5py.ExternalLink(second.filename, "v")
        elif way == "raw":
            file.create_dataset(field, data=values, external=other)
        elif way == "virtual":
            layout = h5py.VirtualLayout(values.shape, values.dtype)
            layout[...] = h5py.VirtualSource(second["v"])
            file.create_virtual_dataset(field, layout)
        else:
            file.create_dataset(field, (10**5,) * 3, "f8", chunks=(9, 9, 9))
    with pytest.raises(InputError, match="limit|never written" if way == "huge" else "other files"):
        read(path)


def test_an_mfmc_frame_that_was_never_written_is_not_read_as_silence(tmp_path):
    write_our_mfmc(tmp_path / "a.mfmc")
    with h5py.File(tmp_path / "a.mfmc", "r+") as file:
        file["SEQUENCE<1>/MFMC_DATA"].resize(3, axis=0)
    with pytest.raises(InputError, match="never written"):
        only_record(tmp_path / "a.mfmc")


def test_a_missing_field_is_named(tmp_path):
    fields = {name: value for name, value in BRAIN["exp_data"].items() if name != "rx"}
    savemat(tmp_path / "a.mat", {"exp_data": fields})
    with pytest.raises(InputError, match="no variable or field named rx"):
        only_record(tmp_path / "a.mat")


@pytest.mark.parametrize("shape", [b"(6000,)", b"(2000,)", b"(-500,)"])
def test_a_models_array_must_have_the_size_that_it_claims(shape, tmp_path):
    save_model(tmp_path / "m", "taps", {"a": np.arange(5000)})
    (tmp_path / "m").write_bytes((tmp_path / "m").read_bytes().replace(b"(5000,)", shape))
    with pytest.raises(InputError, match="claims"):
        model(tmp_path / "m")

from dataclasses import replace

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from ndtcore.errors import InputError
from ndtcore.io.mfmc_writer import write_mfmc
from ndtcore.io.records import read_records
from tests.scenes import aluminium, brain_fields, simulate, with_frames

SETUP = aluminium(elements=20)
RECORD = simulate(SETUP, np.random.default_rng(0), half_matrix=True, samples=60)


def assert_same(read, record):
    np.testing.assert_array_equal([read.tx, read.rx], [record.tx, record.rx])
    np.testing.assert_allclose(read.probe.x, record.probe.x, atol=1e-12)
    np.testing.assert_allclose(read.times, record.times, atol=1e-15)
    np.testing.assert_array_equal(list(read.frames()), list(record.frames()))
    assert (read.probe.frequency, read.probe.width) == pytest.approx((5e6, 0.5e-3))


@pytest.fixture
def mfmc(tmp_path):
    write_mfmc(tmp_path / "scan.mfmc", RECORD, SETUP.geometry)
    return tmp_path / "scan.mfmc"


def test_a_brain_file_is_read_whatever_the_case_of_its_suffix(tmp_path):
    savemat(tmp_path / "a.MAT", {"exp_data": brain_fields(RECORD)}, appendmat=False)
    assert_same(*read_records(tmp_path / "a.MAT"), RECORD)


def test_both_matlab_versions_hold_one_record(public):
    (old,), (new,) = (read_records(public(f"bristol/exp_data.mat{v}.mat")) for v in (7, 73))
    np.testing.assert_array_equal(old.read_frame(0), new.read_frame(0))
    np.testing.assert_array_equal([old.tx, old.rx], [new.tx, new.rx])
    assert (len(old.tx), old.start_time) == pytest.approx((64 * 65 // 2, 5e-6))


def test_an_mfmc_scan_comes_back_frame_by_frame(tmp_path):
    scan = with_frames(RECORD, *(RECORD.read_frame(0) * gain for gain in (1, 2, 3)))
    scan = replace(scan, probe=replace(scan.probe, dead=(4,)))
    write_mfmc(tmp_path / "scan.h5", scan, SETUP.geometry)
    (read,) = read_records(tmp_path / "scan.h5")
    assert_same(read, scan)
    assert read.probe.dead == (4,)


def test_sequences_are_found_by_type_anywhere(mfmc):
    with h5py.File(mfmc, "r+") as file:
        file.move("SEQUENCE<1>", "site/weld")
    assert_same(*read_records(mfmc), RECORD)


def test_one_hot_laws_and_big_endian_samples_are_read(public):
    (record,) = read_records(public("mfmc/as_example.mfmc"))
    np.testing.assert_array_equal([record.tx, record.rx], np.indices((8, 8)).reshape(2, -1))
    assert record.read_frame(0).dtype == np.float32


def test_a_steered_transmission_is_refused(public):
    with pytest.raises(InputError, match="not a full or half matrix"):
        read_records(public("mfmc/example.mfmc"))


def test_a_frame_over_the_limit_is_refused_before_it_is_read(mfmc):
    with h5py.File(mfmc, "r+") as file:
        del file["SEQUENCE<1>/MFMC_DATA"]
        file.create_dataset("SEQUENCE<1>/MFMC_DATA", (1, 210, 10**10), "f4", chunks=(1, 1, 1000))
    with pytest.raises(InputError, match="over the limit"):
        read_records(mfmc)


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    write_mfmc(folder / "a.mfmc", RECORD, SETUP.geometry)
    savemat(folder / "a.mat", {"exp_data": brain_fields(RECORD)}, do_compression=True)
    return folder


@given(name=st.sampled_from(["a.mat", "a.mfmc"]), kept=st.floats(0, 0.99))
def test_a_truncated_file_gets_an_error_that_names_it(whole_files, name, kept):
    whole, path = (whole_files / name).read_bytes(), whole_files / f"cut_{name}"
    path.write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(InputError, match=f"cut_{name}: "):
        read_records(path)

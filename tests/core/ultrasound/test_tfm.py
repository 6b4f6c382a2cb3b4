import tracemalloc
from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ndtcore.errors import InputError
from ndtcore.grid import Grid
from ndtcore.ultrasound.analytic import analytic_gain, analytic_signal
from ndtcore.ultrasound.focal_laws import focal_laws
from ndtcore.ultrasound.rays import travel_times, views
from ndtcore.ultrasound.tfm import tfm
from ndtsim.echoes import PULSE_CYCLES, add_echoes, blank_record
from tests.scenes import COPPER, aluminium, simulate


def image(record, setup, frames=None, grid=None, **options):
    laws = focal_laws(record, setup.geometry, grid or setup.region.grid)
    return np.array(list(tfm(frames or record.frames(), laws, **options)))


def filtered_pulse(lag):
    """Gaussian pulse through the Gaussian filter, in closed form: the exact band-limited value."""
    pulse, band = PULSE_CYCLES / 5e6, np.sqrt(2 * np.log(100)) / (2 * np.pi * 4.5e6)
    width = np.hypot(pulse, band)
    return pulse / width * np.exp(-((lag / width) ** 2) / 2 + 2j * np.pi * 5e6 * lag)


def test_the_filter_has_the_papers_forty_decibel_points():
    gain = analytic_gain(np.array([-5e6, 0, 0.5e6, 5e6, 9.5e6]), 5e6)
    np.testing.assert_allclose(gain, [0, 0, 0.02, 2, 0.02])


def test_the_analytic_signal_matches_the_closed_form():
    record = blank_record(aluminium().array.probe, start_time=0, time_step=40e-9, samples=200)
    frame = record.read_frame(0)
    add_echoes(frame, record, np.full((1, len(frame)), 4.013e-6), 1.0)
    ours = analytic_signal(frame[0], 40e-9, 5e6)
    np.testing.assert_allclose(ours, filtered_pulse(record.times - 4.013e-6), atol=1e-3)


@pytest.mark.parametrize(
    ("setup", "point_mm", "view"),
    [
        (COPPER, (33, 13), "L-L"),
        (COPPER, (25.1, 6.03), "T-LT"),
        (aluminium(elements=64), (0, 15), "LL-LL"),
        (aluminium(elements=13), (1.3, 17), "L-T"),
        (aluminium(0, elements=8), (0, 10), "TT-TT"),
    ],
)
def test_a_point_reflector_is_imaged_as_exact_interpolation_would(setup, point_mm, view):
    point, probe = np.array(point_mm) / 1e3, setup.array.probe
    grid = Grid(*(at + 0.25e-3 * np.arange(-5, 6) for at in point))
    out, back = views(setup.geometry.paths)[view]
    times = travel_times(setup.geometry, probe.x, grid.points)
    delays = times[out][:, None] + times[back][None, :]
    arrivals = delays[..., 5, 5]
    record = blank_record(
        probe,
        start_time=delays.min() - 2e-6,
        time_step=40e-9,
        samples=int(np.ptp(delays) / 40e-9) + 100,
    )
    frame = record.read_frame(0)
    echoes = [arrivals] if out == back else [arrivals, arrivals.T]
    add_echoes(frame, record, np.reshape(echoes, (len(echoes), -1)), 1.0)
    exact = sum(filtered_pulse(delays - echo[..., None, None]).sum(axis=(0, 1)) for echo in echoes)

    ours = image(record, setup, [frame], grid)[0, list(views(setup.geometry.paths)).index(view)]

    peak = np.abs(exact).max()
    assert abs(20 * np.log10(np.abs(ours).max() / peak)) < 0.1
    assert 20 * np.log10(np.abs(ours - exact).max() / peak) < -40


@settings(max_examples=5)
@given(elements=st.integers(3, 20), seed=st.integers(0, 99))
def test_half_and_full_matrix_in_any_order_give_one_image(elements, seed):
    rng, setup = np.random.default_rng(seed), aluminium(elements=elements)
    half = simulate(setup, rng, half_matrix=True)
    mirrored = np.flatnonzero(half.tx != half.rx)
    order = rng.permutation(len(half.tx) + len(mirrored))
    tx, rx = np.append(half.tx, half.rx[mirrored]), np.append(half.rx, half.tx[mirrored])
    frame = np.vstack([half.read_frame(0), half.read_frame(0)[mirrored]])[order]
    full = replace(half, tx=tx[order], rx=rx[order])
    np.testing.assert_array_equal(image(half, setup), image(full, setup, [frame]))


@settings(max_examples=3)
@given(seed=st.integers(0, 99))
def test_one_thread_and_eight_give_identical_images(seed):
    setup = aluminium(10, elements=40)
    record, images = simulate(setup, np.random.default_rng(seed), walls=0), []
    for threads in ("1", "8"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("OMP_NUM_THREADS", threads)
            images.append(image(record, setup))
    np.testing.assert_array_equal(*images)


def test_each_frame_of_a_scan_is_imaged_as_it_would_be_alone():
    setup, rng = aluminium(elements=10), np.random.default_rng(0)
    records = [simulate(setup, rng, walls=0) for _ in range(15)]  # batches of 8, 4, 2 and 1
    together = image(records[0], setup, [record.read_frame(0) for record in records])
    alone = np.concatenate([image(record, setup) for record in records])
    np.testing.assert_allclose(together, alone, atol=1e-5)


def test_memory_does_not_grow_with_a_scans_length():
    setup = aluminium(elements=8, region={"x_mm": [0, 4], "z_mm": [5, 9], "step_mm": 0.25})
    record = simulate(setup, np.random.default_rng(0))
    laws = focal_laws(record, setup.geometry, setup.region.grid)

    def peak(frames):
        tracemalloc.start()
        deque(tfm((record.read_frame(0).copy() for _ in range(frames)), laws), maxlen=0)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(8)
    assert peak(200) < 1.1 * peak(24)


def test_pixels_beyond_the_record_have_no_data():
    setup = aluminium()
    record = simulate(setup, np.random.default_rng(0), start_time=2e-6, samples=200)
    times = travel_times(setup.geometry, record.probe.x, setup.region.grid.points)[1]
    inside = (2 * times.min(axis=0) >= 2e-6) & (2 * times.max(axis=0) <= record.times[-1])
    shear_view = image(record, setup)[0, list(views(setup.geometry.paths)).index("T-T")]
    assert 0 < inside.mean() < 1
    np.testing.assert_array_equal(np.isfinite(shear_view), inside)


def test_a_region_wholly_outside_the_record_is_refused():
    record = simulate(aluminium(), np.random.default_rng(0), start_time=90e-6)
    with pytest.raises(InputError, match="wholly outside the record"):
        image(record, aluminium())

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ndtcore.errors import InputError
from ndtcore.io.synaptus import read_synaptus
from ndtcore.ultrasound.front_wall import measure_front_wall
from ndtcore.ultrasound.health import Health, check_health
from ndtcore.ultrasound.record import Probe
from tests.scenes import aluminium, simulate


@pytest.mark.parametrize("time_step", [40e-9, 10e-9])
@pytest.mark.parametrize("angle", [None, 0, 12])
def test_a_sound_frame_has_no_faults(angle, time_step):
    record = simulate(aluminium(angle), np.random.default_rng(0), noise=1e-4, time_step=time_step)
    assert check_health(record.read_frame(0), record) == Health((), (), 0)


def test_dead_elements_are_found_on_their_own_side():
    record = simulate(aluminium(8), np.random.default_rng(0))
    frame = record.read_frame(0)
    frame[np.isin(record.tx, [3, 4, 5])] *= 0.1
    frame[record.rx == 20] = 0
    health = check_health(frame, record)
    assert (health.dead_transmitters, health.dead_receivers) == ((3, 4, 5), (20,))


def test_clipped_samples_are_counted():
    record = simulate(aluminium(0), np.random.default_rng(0))
    clipped = record.read_frame(0).clip(-0.3, 0.3)
    count = check_health(clipped, record).clipped_samples
    assert count == pytest.approx((np.abs(clipped) == np.float32(0.3)).sum(), rel=0.1)


def measure(record):
    usable = np.ones(len(record.tx), bool)
    return measure_front_wall(record.read_frame(0), record, speed=1480, usable=usable)


@settings(max_examples=8)
@given(angle=st.floats(-20, 20), clip=st.sampled_from([9.0, 0.6]))
def test_the_front_wall_gives_the_standoff_and_angle(angle, clip):
    record = simulate(aluminium(angle), np.random.default_rng(0), half_matrix=True)
    record.read_frame(0).clip(-clip, clip, out=record.read_frame(0))
    standoff, measured = measure(record)
    assert standoff == pytest.approx(0.02, abs=1e-5)
    assert np.degrees(measured) == pytest.approx(angle, abs=0.05)


def test_noise_is_not_taken_for_a_front_wall():
    with pytest.raises(InputError, match="no flat front wall"):
        measure(simulate(aluminium(0), np.random.default_rng(0), walls=0))


def test_the_copper_record_shows_its_known_faults_and_water_path(public):
    probe = Probe((np.arange(32) - 15.5) * 1e-3, 3.5e6)
    record = read_synaptus(public("synaptus/ArrayCuBlockStationary.mat"), probe)
    health = check_health(record.read_frame(0), record)
    assert (len(health.dead_transmitters), health.dead_receivers) == (9, ())
    assert health.clipped_samples > 0
    assert measure(record)[0] - 1480 * 0.7e-6 / 2 == pytest.approx(23.5e-3, abs=1e-4)

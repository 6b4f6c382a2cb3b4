from dataclasses import replace

import numpy as np
import pytest

from ndtbench.conformance import check_uniform
from ndtcore.errors import InputError
from ndtcore.multiview.calibration import calibrate
from ndtcore.multiview.detection import Fusion, detector
from ndtcore.multiview.inspection import inspect
from ndtcore.multiview.speckle import roughness
from ndtsim.echoes import add_echoes
from ndtsim.speckle import draw_speckle, draw_views
from tests.scenes import aluminium, simulate, square

GRID = square(100)


@pytest.fixture(scope="module")
def calibrated():
    rng = np.random.default_rng(0)
    speckle = draw_speckle(rng, GRID)
    pristine = draw_views(rng, speckle)
    return speckle, pristine, calibrate(pristine, GRID)


def test_sigma_and_its_trend_are_recovered_despite_artefacts(calibrated):
    speckle, _, noise = calibrated
    assert np.sqrt(np.mean(np.log(noise.scale / speckle.scale)[noise.valid] ** 2)) < 0.05
    assert noise.rayleigh.all()
    np.testing.assert_array_equal(noise.correlation, np.eye(21))


def test_artefacts_and_their_skirts_are_masked_and_little_else(calibrated):
    speckle, _, noise = calibrated
    strength = np.abs(speckle.artefacts) / speckle.scale
    assert not noise.valid[strength > 2].any()
    assert noise.valid[strength > 0.7].mean() < 0.02
    assert noise.valid[strength < 0.01].mean() > 0.95


def test_dilation_widens_a_mask_by_its_length(calibrated):
    _, pristine, noise = calibrated
    widened = calibrate(pristine, GRID, dilation=1e-3).valid
    assert not (widened[..., 4:] & ~noise.valid[..., :-4]).any()
    assert (widened[..., 5:] & ~noise.valid[..., :-5]).any()


def test_views_without_data_are_masked_and_nothing_at_all_is_an_error(calibrated):
    pristine = calibrated[1][:3].copy()
    pristine[0], pristine[1, 50:] = np.nan, np.nan
    noise = calibrate(pristine, GRID)
    assert not noise.valid[0].any() and not noise.valid[1, 50:].any() and noise.valid[1].any()
    with pytest.raises(InputError, match="no view"):
        calibrate(np.zeros((3, 100, 100)), GRID)


def test_roughness_is_that_of_the_simulated_speckle():
    rng = np.random.default_rng(0)
    speckle = draw_speckle(rng, GRID, artefacts=0)
    rates = roughness(np.abs(draw_views(rng, speckle)[:1]) ** 2, np.ones(GRID.shape, bool))
    shape = speckle.shape[0] * GRID.step**2
    assert rates[0] == pytest.approx(shape[0, 0], rel=0.15)
    assert rates.prod() == pytest.approx(np.linalg.det(shape), rel=0.25)


@pytest.mark.parametrize("rule", ["fisher", "tippett"])
@pytest.mark.parametrize("step_mm", [0.15, 0.8])
def test_record_p_values_are_uniform_on_fine_and_coarse_grids(rule, step_mm):
    rng, grid = np.random.default_rng(2), square(40, step_mm)
    speckle = draw_speckle(rng, grid, artefacts=0)
    noise = calibrate(np.array([draw_views(rng, speckle) for _ in range(16)]), grid)
    detect = detector(replace(noise, scale=speckle.scale), grid, Fusion(rule))
    found = [detect(draw_views(rng, speckle)).indications for _ in range(250)]
    check_uniform(np.array([f.p_value[0] for f in found]), tolerance=1.2)
    with pytest.raises(InputError):  # the control: a pixel's p-value is not a record's
        check_uniform(np.array([np.exp(-(f.score[0] ** 2) / 2) for f in found]), tolerance=1.2)


@pytest.mark.parametrize("angle", [None, 0, 8])
@pytest.mark.parametrize("twin", [False, True])
def test_a_flaw_comes_first_and_a_sound_record_raises_no_alarm(angle, twin):
    rng, setup = np.random.default_rng(3), aluminium(angle)
    flaw_mm = (setup.region.x_mm[0] + 10, 11)
    records = [simulate(setup, rng, flaw_mm=flaw_mm, strength=0.01), simulate(setup, rng)]
    pristine = simulate(setup, rng) if twin else None
    flawed, sound = (
        f.detection.indications
        for f in inspect(records, setup, Fusion("fisher"), pristine=pristine)
    )
    assert np.linalg.norm(flawed.position[0] * 1e3 - flaw_mm) < 0.5
    assert flawed.p_value[0] < 1e-9
    assert sound.p_value[0] > 1e-3


def test_a_lamination_wider_than_the_array_is_not_taken_for_a_wall():
    setup = aluminium()
    record = simulate(setup, np.random.default_rng(4))
    apart = record.probe.x[record.tx] - record.probe.x[record.rx]
    add_echoes(record.read_frame(0), record, np.hypot(apart, 2 * 0.014)[None] / 6300, 0.1)
    found = next(inspect([record], setup, Fusion("fisher"))).detection.indications
    assert np.abs(found.position[found.p_value < 1e-9, 1] - 0.014).min() < 5e-4

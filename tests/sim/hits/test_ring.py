"""The simulated ring against the paper's Tables 1 and 2."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ndtbench.hits import tables
from ndtbench.hits.sources import drawn_survey, imaged_surveys
from ndtcore.hits.geometry import nearest_turn
from ndtsim.ring.hits import draw_hits
from ndtsim.ring.images import draw_scan
from ndtsim.ring.scene import draw_scene, misplaced
from ndtsim.ring.settings import MODALITIES, Ring

RATES = [0.0023, 0.0031, 0.0068]
SMALL = Ring(diameter=0.04, length=0.03)


def peak_weights(scene, sensor):
    """The heaviest hit on each groove, or 0."""
    offset = sensor.placement(sensor.position) - scene.grooves[:, None]
    near = np.abs(nearest_turn(offset, scene.ring.circumference)).max(axis=-1) < 0.8e-3
    return (near * sensor.weight).max(axis=1)


def test_the_grooves_are_those_of_table_1():
    scene = draw_scene(np.random.default_rng(0))
    depths = [354, 224, 170, 105, 82, 61, 57, 53, 43, 40, 39, 27, 29, 20, 11]
    np.testing.assert_allclose(scene.depths * 1e6, depths)
    assert scene.ring.size == pytest.approx([0.67544, 0.073], abs=1e-5)
    assert ((scene.grooves > 0) & (scene.grooves < scene.ring.size)).all()


def test_images_give_table_2_within_a_fifth():
    table = pd.DataFrame(tables.sensors(np.random.default_rng(0), rings=1))
    assert table["hits_per_pixel"].tolist() == pytest.approx(RATES, rel=0.2)
    assert table["width_mm"].tolist() == pytest.approx([2, 0.6, 0.5], rel=0.2)
    assert table["registration_mm"][0] == pytest.approx(0.2, rel=0.25)


def test_drawn_hits_come_at_table_2s_rates_and_only_one_sensor_skips_the_strip():
    rng = np.random.default_rng(0)
    scene = draw_scene(rng)
    for view, rate in zip(scene.views, RATES, strict=True):
        y = draw_hits(rng, scene.ring, view)[0][:, 1]
        assert len(y) / np.prod(view.modality.pixels(scene.ring)) == pytest.approx(rate, rel=0.2)
        assert (np.abs(y - 0.0365) < 0.0025).any() != (view.modality.name == "MFL")


def test_a_scan_is_on_its_sensors_grid_with_nan_in_the_strip():
    rng = np.random.default_rng(0)
    scene = draw_scene(rng, SMALL)
    for view, pitch in zip(scene.views, [(0.029, 0.2), (0.029, 0.2), (0.469, 0.126)], strict=True):
        scan = draw_scan(rng, scene, view)
        assert scan.pitch * 1e3 == pytest.approx(pitch, rel=0.01)
        assert np.isnan(scan.image).mean() == pytest.approx(0.08 * (scan.name == "MFL"), abs=0.01)


def test_registered_images_and_drawn_hits_see_the_grooves_alike():
    rng = np.random.default_rng(0)
    scene = draw_scene(rng, SMALL, depths=np.full(20, 150e-6), registration_error=0.1e-3)
    (imaged,), drawn = imaged_surveys(rng, scene, 0.99), drawn_survey(rng, scene)
    for pair in zip(imaged.sensors, drawn.sensors, strict=True):
        first, second = (np.median(peak_weights(scene, sensor)) for sensor in pair)
        assert first == pytest.approx(second, rel=0.25) and first > 5


def test_the_response_grows_with_depth():
    rng = np.random.default_rng(0)
    scene = draw_scene(rng, depths=np.geomspace(10e-6, 350e-6, 60))
    for sensor in drawn_survey(rng, scene).sensors:
        assert stats.spearmanr(scene.depths, peak_weights(scene, sensor)).statistic > 0.5


@pytest.mark.parametrize("dropout", [0, 1])
def test_dropout_blinds_one_sensor_to_each_groove(dropout):
    scene = draw_scene(np.random.default_rng(0), depths=np.full(300, 1e-4), dropout=dropout)
    blind = np.array([view.marks.snr[:300] == 0 for view in scene.views])
    assert (blind.sum(axis=0) == dropout).all()
    assert blind.mean(axis=1) == pytest.approx(np.full(3, dropout / 3), abs=0.1)


def test_registration_errors_follow_rayleighs_law_with_the_given_mean():
    lengths = np.hypot(*misplaced(np.random.default_rng(0), np.zeros((4000, 2)), 0.2).T)
    law = stats.rayleigh(scale=0.2 / stats.rayleigh.mean())
    assert stats.kstest(lengths, law.cdf).pvalue > 1e-3
    assert stats.kstest(lengths, stats.rayleigh(scale=0.2).cdf).pvalue < 1e-3


def test_flux_leakage_hits_cluster_and_would_not_with_even_noise():
    rng = np.random.default_rng(0)
    scene = draw_scene(rng, depths=np.empty(0))
    view = scene.views[[m.name for m in MODALITIES].index("MFL")]

    def dispersion(view):
        x, y = draw_hits(rng, scene.ring, view)[0].T
        counts = np.histogram2d(x, y, (100, 5), [(0, 0.675), (0, 0.03)])[0]
        return counts.var() / counts.mean()

    assert dispersion(view) > 3 * dispersion(replace(view, level=np.ones((1, 1))))

"""Kernels and densities against the paper's numbers and a direct sum of eq. 2."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import special_ortho_group

from ndtbench.hits import peers
from ndtbench.hits.exact_claims import TABLE_3, kernel_table, paper_sensors
from ndtcore.errors import InputError
from ndtcore.hits.density import cloud_of, hit_density
from ndtcore.hits.geometry import Affine
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.lattice import lattice_for
from ndtcore.hits.survey import Sensor, Survey
from ndtcore.hits.tracing import trace

SEEDS = st.integers(0, 2**32)
UNCAPPED = Kernel(cap="none")


def scatter(rng, name, axes, placement=None, **options):
    position, weight = rng.uniform(0, 6, (25, axes)), rng.uniform(0, 5, 25)
    pitch = rng.uniform(0.3, 0.6, axes)
    return Sensor(name, position, weight, pitch, placement or Affine.identity(axes), **options)


def points_of(lattice):
    index = np.indices(lattice.counts[::-1])[::-1]
    return lattice.placement(np.moveaxis(index, 0, -1))


def direct_sum(sensor, u, points):
    """Eqs. 2 and 4 to 6, as printed."""
    own = (points - sensor.placement.offset) @ np.linalg.inv(sensor.placement.matrix).T
    h = u / sensor.pitch.min() * sensor.pitch
    total = 0
    for hit, weight in zip(sensor.position, sensor.weight, strict=True):
        v = own - hit
        total += weight * np.where((abs(v) <= h).all(-1), (1 - (v / h) ** 2).prod(-1), 0)
    return total / max(h / sensor.pitch)


def test_all_thirty_cells_of_table_3():
    assert TABLE_3.size == 30
    np.testing.assert_allclose(kernel_table(Kernel(floor=False)), TABLE_3, atol=1e-3)


def test_the_ratio_cap_gives_the_texts_kernel_but_not_table_3():
    table = kernel_table(Kernel(cap="ratio", floor=False))
    np.testing.assert_allclose(table[0, :, 2], [0.2, 0.6])
    assert np.abs(table - TABLE_3).max() > 0.1


def test_a_kernel_spans_a_pixel_unless_told_otherwise():
    thermography = paper_sensors()[2]
    np.testing.assert_allclose(Kernel(0.25).half_widths(thermography, 2e-4), thermography.pitch)


@pytest.mark.parametrize(("normalise", "expected"), [("max", 0.1445), ("along", 1 / 3)])
def test_eq_5_after_capping(normalise, expected):
    value = Kernel(normalise=normalise).normalisation(paper_sensors()[0], 2e-4)
    assert value == pytest.approx(expected)


@pytest.mark.parametrize("axes", [2, 3])
@given(SEEDS)
def test_densities_equal_a_direct_sum_in_each_sensors_frame(axes, seed):
    rng = np.random.default_rng(seed)
    turned = Affine(special_ortho_group.rvs(axes, random_state=rng), rng.normal(size=axes))
    survey = Survey([scatter(rng, "a", axes), scatter(rng, "b", axes, turned)], 0.8)
    lattice = lattice_for(survey, UNCAPPED)
    for sensor in survey.sensors:
        expected = direct_sum(sensor, 0.8, points_of(lattice))
        assert expected.max() > 0
        density = hit_density(sensor, survey, UNCAPPED, lattice)
        np.testing.assert_allclose(density, expected, atol=1e-11)


@given(SEEDS)
def test_a_ring_is_the_sum_over_its_turns_and_equals_the_sparse_product(seed):
    sensor = scatter(np.random.default_rng(seed), "a", 2)
    survey = Survey([sensor], 0.8, circumference=6.0)
    lattice = lattice_for(survey, UNCAPPED)
    points, density = points_of(lattice), hit_density(sensor, survey, UNCAPPED, lattice)
    expected = sum(direct_sum(sensor, 0.8, points + np.array([6 * n, 0])) for n in range(-2, 3))
    np.testing.assert_allclose(density, expected, atol=1e-11)
    height, reach = sensor.weight * sensor.pitch.min() / 0.8, UNCAPPED.half_widths(sensor, 0.8)
    centre = lattice.placement.inverse(sensor.position)
    peer = peers.sparse_product(centre, height, reach / lattice.steps, lattice.counts)
    np.testing.assert_allclose(density, peer, atol=1e-11)


def test_kernels_cross_from_one_slab_to_the_next():
    rng = np.random.default_rng(0)
    sensor = replace(scatter(rng, "a", 2), pitch=np.array([0.015, 0.015]))
    survey = Survey([sensor], 0.8)
    lattice = lattice_for(survey, UNCAPPED)
    assert len(lattice.slabs()) > 1
    expected = direct_sum(sensor, 0.8, points_of(lattice)[:, ::9])
    density = hit_density(sensor, survey, UNCAPPED, lattice)
    np.testing.assert_allclose(density[:, ::9], expected, atol=1e-11)


@given(SEEDS)
def test_not_scanned_is_nan_and_excluded_hits_add_nothing(seed):
    rng = np.random.default_rng(seed)
    area, gap, excluded = np.array([[[0, 0], [6, 6]], [[1, 1], [2.1, 5]], [[3, 2], [5, 4.2]]])
    sensor = scatter(rng, "a", 2, area=area, gaps=[gap])
    survey = Survey([sensor, scatter(rng, "b", 2)], 0.8, excluded=[excluded])
    lattice = lattice_for(survey, UNCAPPED)
    points = points_of(lattice)

    def within(box, where):
        return ((where >= box[0]) & (where <= box[1])).all(-1)

    dropped = within(gap, sensor.position) | within(excluded, sensor.position)
    expected = direct_sum(replace(sensor, weight=sensor.weight * ~dropped), 0.8, points)
    expected[~within(area, points) | within(gap, points) | within(excluded, points)] = np.nan
    np.testing.assert_allclose(hit_density(sensor, survey, UNCAPPED, lattice), expected, atol=1e-11)


def test_a_gap_may_cross_the_seam():
    sensor = scatter(np.random.default_rng(0), "a", 2, gaps=[np.array([[5, -9], [7, 9]])])
    survey = Survey([sensor], 0.8, circumference=6.0)
    lattice = lattice_for(survey, UNCAPPED)
    x = points_of(lattice)[..., 0] % 6
    density = hit_density(sensor, survey, UNCAPPED, lattice)
    np.testing.assert_array_equal(np.isnan(density), (x > 5) | (x < 1))


@given(SEEDS)
def test_a_trace_lists_each_hits_own_term(seed):
    rng = np.random.default_rng(seed)
    sensor, points = scatter(rng, "a", 2), rng.uniform(0, 6, (9, 2))
    survey = Survey([sensor], 0.8)
    terms = trace(cloud_of(sensor, survey, UNCAPPED, lattice_for(survey, UNCAPPED)), points)
    traced = np.zeros((25, 9))
    traced[terms.hit, terms.point] = terms.density
    alone = [direct_sum(replace(sensor, weight=w), 0.8, points) for w in np.diag(sensor.weight)]
    np.testing.assert_allclose(traced, alone, atol=1e-11)


def test_the_whole_ring_has_the_papers_grid():
    sensors = [replace(s, area=np.array([[0, 0], [0.67544, 0.073]])) for s in paper_sensors()]
    assert lattice_for(Survey(sensors, 2e-4, np.pi * 0.215), Kernel()).counts == (23372, 581)


def test_a_grid_past_the_limit_is_refused():
    sensor = scatter(np.random.default_rng(0), "a", 2)
    with pytest.raises(InputError, match="over the limit"):
        lattice_for(Survey([replace(sensor, position=sensor.position * 1e5)], 0.8), Kernel())

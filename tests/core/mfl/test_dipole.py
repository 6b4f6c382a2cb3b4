import magpylib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ndtcore.errors import InputError
from ndtcore.mfl.dipole import Outline, leakage_field, staircase

X = np.linspace(-0.1, 0.1, 81)
lift_offs = st.floats(5e-4, 1e-2)


@st.composite
def outlines(draw):
    """Within 0 <= x <= 0.05, with sloping and vertical faces."""
    floor = draw(st.lists(st.floats(1e-3, 2e-2), min_size=1, max_size=6))
    corners = len(floor) + 2
    runs = draw(st.lists(st.sampled_from([0, 1e-3, 7e-3]), min_size=corners, max_size=corners))
    runs[2] = 5e-3
    return Outline(np.cumsum(runs), np.r_[0, floor, 0])


def test_a_slot_matches_the_closed_form():
    half, depth, y = 0.0127, 0.009, 0.003

    def face(x):
        along = np.arctan(depth * x / (x**2 + y * (y + depth)))
        return np.array([along, np.log((x**2 + (y + depth) ** 2) / (x**2 + y**2)) / 2])

    slot = Outline(half * np.array([-1, -1, 1, 1]), np.array([0, depth, depth, 0]))
    expected = (face(X + half) - face(X - half)) / (2 * np.pi)
    assert_allclose(leakage_field(slot, X, y), expected, atol=1e-14)


def test_a_sloping_floor_matches_a_long_prism_in_magpylib():
    outline = Outline(np.array([-0.02, -0.02, 0.001, 0.01, 0.03]), np.r_[0, 4, 15, 13, 0] * 1e-3)
    corners = [(x, -d, z) for x, d in zip(outline.x, outline.depth, strict=True) for z in (-20, 20)]
    # The outline is convex. Missing metal is metal of the opposite magnetisation.
    prism = magpylib.magnet.TriangularMesh.from_ConvexHull(
        points=corners, magnetization=(-1e6, 0, 0), check_selfintersecting="skip"
    )
    theirs = prism.getH([(x, 0.003, 0.1) for x in X]).T[:2] / 1e6
    assert_allclose(leakage_field(outline, X, 0.003), theirs, atol=1e-6)


@given(outlines(), lift_offs)
def test_a_mirrored_profile_mirrors_the_field(outline, lift_off):
    image = Outline(-outline.x[::-1], outline.depth[::-1])
    expected = leakage_field(outline, X, lift_off) * [[1], [-1]]
    assert_allclose(leakage_field(image, -X, lift_off), expected, atol=1e-12)


@given(outlines(), outlines(), lift_offs)
def test_disjoint_defects_superpose(first, second, lift_off):
    second = Outline(second.x + 0.06, second.depth)
    both = Outline(np.r_[first.x, second.x], np.r_[first.depth, second.depth])
    expected = leakage_field(first, X, lift_off) + leakage_field(second, X, lift_off)
    assert_allclose(leakage_field(both, X, lift_off), expected, atol=1e-12)


@given(outlines(), lift_offs, st.floats(1.1, 5))
def test_the_peak_decays_with_lift_off(outline, lift_off, factor):
    x = np.linspace(-0.02, 0.08, 2001)
    near, far = (leakage_field(outline, x, h)[0].max() for h in (lift_off, factor * lift_off))
    assert 0 < far < near


@given(outlines())
def test_far_away_the_field_is_that_of_the_lost_area(outline):
    area = outline.mean_depths(X, X[1] - X[0]).sum() * (X[1] - X[0])
    assert area == pytest.approx(np.trapezoid(outline.depth, outline.x))
    far = leakage_field(outline, np.zeros(1), 100.0)[0, 0]
    assert far == pytest.approx(area / (2 * np.pi * 100.0**2), rel=1e-3)


def test_a_staircase_has_the_depths_that_made_it():
    depths = np.array([0, 1, 3, 3, 0, 2.0])
    assert_allclose(staircase(depths, 0.5).mean_depths(0.5 * np.arange(6), 0.5), depths)


@pytest.mark.parametrize(
    ("x", "depth", "cause"),
    [
        ([0, 1, 2], [0, 1, 1], "at the surface"),
        ([0, 2, 1], [0, 1, 0], "left to right"),
        ([0, 1, 2], [0, np.nan, 0], "finite"),
    ],
)
def test_impossible_outlines_are_refused(x, depth, cause):
    with pytest.raises(InputError, match=cause):
        Outline(np.array(x), np.array(depth))

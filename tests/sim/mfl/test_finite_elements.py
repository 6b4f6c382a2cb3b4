import numpy as np
import pytest

from ndtcore.errors import InputError
from ndtcore.mfl.dipole import leakage_field
from ndtsim.mfl.finite_elements import solve
from ndtsim.mfl.mesh import wall_mesh
from ndtsim.mfl.shapes import SHAPES, SPACING, grid_slot
from ndtsim.mfl.steel import Wall

X, LIFT_OFF = SPACING * (np.arange(100) - 40.5), 3e-3
OUTLINES = {
    "smallest slot": grid_slot(3, 3),
    "largest slot": grid_slot(18, 17),
    **{name: SHAPES[name](np.random.default_rng(0)) for name in ("sloped", "pitted", "irregular")},
}


def field(outline, wall, refinement=1):
    solution = solve(outline, wall, finest=LIFT_OFF / 4, refinement=refinement)
    return solution.leakage_field(X, LIFT_OFF)


def misfit(found, expected):
    return (np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1)).max()


@pytest.mark.parametrize("name", OUTLINES)
def test_at_full_saturation_they_converge_to_the_dipole_model(name):
    outline, wall = OUTLINES[name], Wall(applied=1e9)
    dipole = wall.magnetisation * leakage_field(outline, X, LIFT_OFF)
    coarse, fine = (misfit(field(outline, wall, r), dipole) for r in (1, 2))
    assert coarse < 0.02
    assert fine < coarse / 2.5


@pytest.mark.parametrize("name", ["smallest slot", "irregular"])
def test_below_saturation_they_converge_to_something_else(name):
    outline = OUTLINES[name]
    coarse, middle, fine = (field(outline, Wall(), r) for r in (0.5, 1, 2))
    assert misfit(middle, fine) < min(0.02, misfit(coarse, middle) / 2.5)
    dipole = leakage_field(outline, X, LIFT_OFF)
    assert misfit(dipole * (dipole * fine).sum() / (dipole**2).sum(), fine) > 0.2


def test_more_flux_leaks_as_the_steel_saturates():
    walls = [Wall(applied=applied) for applied in (2e3, 2e4, 2e5)]
    peaks = [field(OUTLINES["sloped"], wall)[0].max() / wall.magnetisation for wall in walls]
    assert peaks[0] < peaks[1] < peaks[2] < leakage_field(OUTLINES["sloped"], X, LIFT_OFF)[0].max()


@pytest.mark.parametrize("shape", SHAPES)
def test_the_mesh_removes_the_metal_of_the_outline(shape):
    for seed in range(10):
        outline = SHAPES[shape](np.random.default_rng(seed))
        mesh = wall_mesh(outline, 0.0254, 7.5e-4, 1)
        x, y = mesh.points[:, mesh.triangles]
        areas = np.abs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2
        assert areas.min() > 0
        assert areas.sum() == pytest.approx(np.ptp(x) * np.ptp(y))
        lost = np.ptp(x) * 0.0254 - areas[mesh.in_steel].sum()
        assert lost == pytest.approx(np.trapezoid(outline.depth, outline.x), rel=1e-3)


def test_a_hole_through_the_wall_is_refused():
    with pytest.raises(InputError, match="thickness"):
        field(grid_slot(5, 20), Wall())

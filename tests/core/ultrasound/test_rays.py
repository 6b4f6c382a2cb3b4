from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from ndtcore.errors import InputError
from ndtcore.ultrasound.rays import PATHS, Geometry, layered_ray, travel_times, views
from tests.scenes import COPPER


def test_travel_times_agree_with_the_reference_within_a_tenth_of_a_nanosecond():
    table = pd.read_csv(Path(__file__).parents[2] / "fixtures/copper_travel_times.csv")
    times = travel_times(
        COPPER.geometry, COPPER.array.probe.x, table[["x_mm", "z_mm"]].values / 1e3
    )
    ours = times[table["path"].map(PATHS.index), table["element"], table.index]
    np.testing.assert_allclose(ours * 1e6, table["time_us"], rtol=0, atol=1e-4)


def test_views_are_named_along_the_wave():
    named = views(PATHS)
    assert len(named) == 21
    assert named["LT-TL"] == (PATHS.index("LT"),) * 2
    assert list(views(PATHS[:2])) == ["L-L", "L-T", "T-T"]


@given(
    couplant=st.none() | st.floats(900, 2800),
    shear=st.floats(1000, 3500),
    angle=st.floats(-1.2, 1.2),
    x=st.floats(-0.08, 0.08),
    depth=st.floats(0.02, 0.98),
    path=st.sampled_from(PATHS),
)
def test_a_ray_takes_the_least_time(couplant, shear, angle, x, depth, path):
    water = (couplant, 0.03, angle) if couplant else ()
    geometry, element = Geometry(1.9 * shear, shear, 0.025, *water), np.array([0.01])
    (start,), (height,) = geometry.place(element)
    z = depth * 0.025
    heights = [height, z] if len(path) == 1 else [height, 0.025, 0.025 - z]
    speeds = [couplant, *map(geometry.speed, path)]
    heights, speeds = (np.array(a[0 if couplant else 1 :]) for a in (heights, speeds))

    def microseconds(crossings_mm):
        runs = np.diff([start, *crossings_mm[: len(heights) - 1] / 1e3, x])
        return 1e6 * (np.hypot(runs, heights) / speeds).sum()

    least = optimize.minimize(microseconds, np.full(2, start * 1e3), tol=1e-12).fun
    ours = 1e6 * travel_times(geometry, element, np.array([x, z]))[PATHS.index(path), 0]
    assert ours == pytest.approx(least, abs=1e-5)


@given(
    st.lists(st.floats(1e-4, 0.1), min_size=3, max_size=3),
    st.floats(0, 0.3),
    st.permutations([1480.0, 2260.0, 4700.0]),
)
def test_one_slowness_carries_a_ray_through_all_layers(heights, offset, speeds):
    heights, speeds = np.array(heights), np.array(speeds)
    (time,), (slowness,) = layered_ray(np.array([offset]), heights[:, None].copy(), speeds)
    angles = np.arcsin(slowness * speeds)  # Snell's law
    assert (heights * np.tan(angles)).sum() == pytest.approx(offset, abs=1e-6)
    assert (heights / np.cos(angles) / speeds).sum() == pytest.approx(time, abs=1e-10)


def test_points_on_the_walls_have_the_limit_of_their_neighbours_times():
    points = np.array([[0.06, 0], [0.06, 1e-7], [0.06, 0.026], [0.06, 0.026 - 1e-7]])
    times = travel_times(COPPER.geometry, COPPER.array.probe.x, points)
    np.testing.assert_allclose(times[..., ::2], times[..., 1::2], rtol=0, atol=1e-10)


def test_an_element_inside_the_part_is_refused():
    with pytest.raises(InputError, match="inside the part"):
        Geometry(6000, 3000, 0.02, 1480, 0.001, 0.5).place(np.array([-0.01, 0.01]))

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ndtcore.io.setup import Crack, Hole, edited
from ndtcore.ultrasound import sensitivity as model
from ndtcore.ultrasound.boundaries import boundaries
from ndtcore.ultrasound.rays import views
from tests.scenes import COPPER, aluminium

HOLE = Hole(kind="hole", diameter_mm=1)
TABLES = ("launch", "back", "front", "receive")


def amplitudes(setup, defects, points_mm):
    return model.sensitivity(defects, setup.geometry, setup.array.probe, 1e-3 * np.array(points_mm))


def errors_db():
    """From each of the reference's values above -35 dB."""
    rows = pd.read_csv(Path(__file__).parents[2] / "fixtures/copper_sensitivity.csv")
    rows, names = rows[rows["amplitude_db"] > -35], list(views(COPPER.geometry.paths))
    defects, points = list(COPPER.defects), rows[["x_mm", "z_mm"]].to_numpy(float)
    ours = amplitudes(COPPER, list(COPPER.defects.values()), points)[
        rows["defect"].map(defects.index), rows["view"].map(names.index), np.arange(len(rows))
    ]
    return rows.assign(error=np.abs(20 * np.log10(ours / ours[0]) - rows["amplitude_db"]))


def as_the_reference(geometry):
    """Its walls take the growing branch of evanescent waves, and ignore which way a ray goes."""
    walls = boundaries(geometry)
    tables = {name: getattr(walls, name).conj() for name in TABLES}
    forward = walls.slowness > 0
    return replace(walls, **{n: np.where(forward, t, t[..., ::-1]) for n, t in tables.items()})


def test_the_model_is_the_references_but_for_two_conventions_at_the_walls(monkeypatch):
    own = errors_db()
    assert own.query("view == 'L-L' and defect == 'hole_1mm'")["error"].max() < 0.1
    assert (len(own), (own["error"] <= 1).sum()) == (122, 82)  # as docs/multiview.md says
    monkeypatch.setattr(model, "boundaries", as_the_reference)
    worst = errors_db().groupby("defect")["error"].max()
    assert worst["hole_1mm"] < 0.1 and worst["crack_2mm_horizontal"] < 1
    assert worst["crack_1mm_vertical"] < 2.5  # its scattering differs too


def test_a_mirrored_scene_gives_the_same_amplitudes():
    setup = edited(COPPER, couplant={"angle_deg": 0}, array={"elements": 32})
    cracks = [Crack(kind="crack", length_mm=1, tilt_deg=tilt) for tilt in (25, -25)]
    maps = amplitudes(setup, cracks, [[3, 12], [-3, 12]])
    np.testing.assert_allclose(maps[0, :, 0], maps[1, :, 1], atol=1e-3 * maps.max())
    assert not np.allclose(maps[0, :, 0], maps[0, :, 1], atol=0.01 * maps.max())


def test_a_shear_wave_changes_sign_as_it_passes_through_the_normal():
    """Its polarisation is horizontal there, so a mirror reverses it."""
    longitudinal, shear = boundaries(COPPER.geometry).launch
    np.testing.assert_allclose([longitudinal[::-1], shear[::-1]], [longitudinal, -shear], atol=1e-6)


def test_a_beam_at_the_rayleigh_angle_is_shifted_forwards():
    """Schoch's shift. The other branch of the evanescent waves would send it backwards."""
    walls = boundaries(COPPER.geometry)
    near = (walls.slowness > 1 / 2250) & (walls.slowness < 1 / 2000)
    phase = np.unwrap(np.angle(walls.echo[near]))
    assert -2 * np.pi < phase[-1] - phase[0] < -np.pi


def test_the_back_wall_and_the_water_conserve_energy():
    geometry = COPPER.geometry
    walls, speeds = boundaries(geometry), np.array([4700, 2260, 1480])
    used = np.abs(walls.slowness) < 0.99 / 4700
    flux = speeds[:, None] * np.sqrt(1 - np.outer(speeds, walls.slowness[used]) ** 2)
    flux[2] *= geometry.density_ratio
    leaving = np.concatenate([walls.front, walls.receive[:, None]], axis=1)[..., used]
    np.testing.assert_allclose((np.abs(leaving) ** 2 * flux).sum(axis=1), flux[:2], rtol=1e-9)


def test_in_contact_an_echo_falls_as_the_range_and_by_the_attenuation():
    setup = edited(aluminium(elements=2), specimen={"thickness_mm": 100})
    lossy = edited(setup, specimen={"longitudinal_attenuation_db_mm": 0.1})
    near, far = amplitudes(setup, [HOLE], [[0, 40], [0, 80]])[0, 0]
    assert near / far == pytest.approx(2, rel=0.01)
    assert amplitudes(lossy, [HOLE], [0, 40])[0, 0] / near == pytest.approx(10**-0.4, rel=0.01)

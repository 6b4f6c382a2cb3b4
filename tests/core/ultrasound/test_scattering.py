from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ndtcore.errors import InputError
from ndtcore.ultrasound.crack import crack_scattering
from ndtcore.ultrasound.hole import hole_scattering
from ndtcore.ultrasound.scattering import Scattering, Waves
from ndtsim.array.finite_elements import Shape, finite_element_scattering, rough_crack

COPPER = Waves(4700, 2260, 5e6)
ANGLES = np.linspace(0, 2 * np.pi, 256, endpoint=False)


@st.composite
def flaws(draw):
    """Of any tilt, from 0.02 to 8 shear wavelengths across, in any real solid."""
    waves = Waves(3000 * draw(st.floats(1.45, 3)), 3000, 3e6)
    size = 1e-3 * 10 ** draw(st.floats(-1.7, 0.9))
    if draw(st.booleans()):
        return hole_scattering(size, waves), waves
    return crack_scattering(size, draw(st.floats(-3, 3)), waves), waves


def matrix(scattering):
    return scattering.at(ANGLES[::4, None], ANGLES[None, ::4])


def worst(ours, truth):
    return np.abs(matrix(ours) - matrix(truth)).max() / np.abs(matrix(truth)).max()


def unreciprocal(scattering, waves):
    weighted = matrix(scattering) * waves.speeds[None, :, None, None] ** 2
    return np.abs(weighted - weighted.transpose(1, 0, 3, 2)).max() / np.abs(weighted).max()


def energy_lost(scattering, waves, incident=0.7):
    """The optical theorem: what is scattered is what the shadow takes from the wave."""
    around = scattering.at(np.array(incident), ANGLES)
    scattered = 2 * np.pi * np.mean(np.abs(around) ** 2, axis=-1) @ waves.speeds**2
    forward = np.diag(scattering.at(np.array(incident), np.array(incident + np.pi)))
    taken = -2 * waves.speeds**2 * np.real(forward * np.exp(1j * np.pi / 4))
    return np.abs(taken - scattered).max() / scattered.max()


@given(flaws())
def test_scattering_is_reciprocal(flaw):
    assert unreciprocal(*flaw) < 1e-6


@given(flaws())
def test_scattering_conserves_energy(flaw):
    assert energy_lost(*flaw) < 1e-3


def test_both_laws_reject_a_wrong_mode_conversion():
    wrong = hole_scattering(1e-3, COPPER).harmonics * np.array([[1, 1.1], [1, 1]])[..., None, None]
    assert unreciprocal(Scattering(wrong), COPPER) > 1e-2
    assert energy_lost(Scattering(wrong), COPPER) > 1e-2


@pytest.mark.parametrize(
    ("name", "scattering", "tolerance"),
    [
        ("hole_1mm", lambda: hole_scattering(1e-3, COPPER), 1e-3),
        # Finite elements side with us where the reference's cracks differ: see docs/multiview.md.
        ("crack_1mm", lambda: crack_scattering(1e-3, 0, COPPER), 0.075),
        ("crack_2mm", lambda: crack_scattering(2e-3, 0, COPPER), 0.075),
    ],
)
def test_scattering_agrees_with_the_reference(name, scattering, tolerance):
    table = pd.read_csv(Path(__file__).parents[2] / "fixtures/copper_scattering.csv")
    rows = table[table["defect"].str.startswith(name)]
    angles = np.radians(rows[["incident_deg", "scattered_deg"]].to_numpy().T)
    ours, theirs = np.abs(scattering().at(*angles)).reshape(4, -1), rows.iloc[:, 3:].to_numpy().T
    assert (np.abs(ours - theirs).max(axis=1) <= tolerance * theirs.max(axis=1)).all()


def test_finite_elements_agree_with_the_exact_solutions():
    hole, crack = (finite_element_scattering(Shape(1e-3, width), COPPER) for width in (1e-3, 0))
    assert worst(hole, hole_scattering(1e-3, COPPER)) < 0.03
    assert worst(crack, crack_scattering(1e-3, np.pi / 2, COPPER)) < 0.02
    assert worst(hole, hole_scattering(1.03e-3, COPPER)) > 0.1


def test_a_rough_crack_keeps_the_laws_and_is_not_a_smooth_one():
    rough = finite_element_scattering(
        rough_crack(np.random.default_rng(0), 1e-3, 60e-6, 200e-6), COPPER
    )
    assert unreciprocal(rough, COPPER) < 0.01 and energy_lost(rough, COPPER) < 0.03
    assert worst(rough, crack_scattering(1e-3, np.pi / 2, COPPER)) > 0.2


def test_a_long_crack_is_a_mirror_and_its_tilt_leans_the_top_towards_plus_x():
    """Kirchhoff's limit at normal incidence is length / wavelength."""
    echoes = np.abs(crack_scattering(8e-3, np.radians(20), COPPER).at(ANGLES, ANGLES)[0, 0])
    assert np.degrees(ANGLES[echoes.argmax()]) % 180 == pytest.approx(20, abs=1)
    assert echoes.max() == pytest.approx(8e-3 * 5e6 / 4700, rel=0.05)


def test_a_flaw_past_the_limit_is_refused():
    with pytest.raises(InputError, match="too large"):
        hole_scattering(0.1, COPPER)

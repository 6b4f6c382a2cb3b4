from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import skfem
from scipy.sparse.linalg import eigsh
from skfem.helpers import dot
from skfem.models.elasticity import lame_parameters, linear_elasticity

from ndtsim.cogwheel import data_sets, rig
from ndtsim.cogwheel.ring import Ring, ring_modes
from ndtsim.cogwheel.wheels import QUALITY, Crack, Scatter, draw_wheel

PERFECT = Scatter(0, 0, 0, 0, 0, 0)


def wheel(crack=None):
    return draw_wheel(np.random.default_rng(0), ring_modes(), PERFECT, crack)


def test_the_lowest_modes_agree_with_finite_elements():
    ring, around = Ring(), 60
    box = skfem.MeshTet.init_tensor(
        np.linspace(ring.bore, ring.rim, 4),
        np.arange(around + 1),
        np.linspace(0, ring.thickness, 3),
    )
    places = np.array([box.p[0], box.p[1] % around, box.p[2]])
    (r, step, z), joined = np.unique(places, axis=1, return_inverse=True)
    angle = 2 * np.pi * step / around
    mesh = skfem.MeshTet(np.array([r * np.cos(angle), r * np.sin(angle), z]), joined[box.t])
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementTetP2()), intorder=2)
    stiffness = linear_elasticity(*lame_parameters(ring.youngs_modulus, ring.poisson))
    mass = skfem.BilinearForm(lambda u, v, _: ring.density * dot(u, v))
    squares = eigsh(
        stiffness.assemble(basis), 14, mass.assemble(basis), sigma=-1e6, v0=np.ones(basis.N)
    )[0]
    modes = ring_modes()
    ours = np.repeat(modes.frequency, np.where(modes.harmonic > 0, 2, 1))[:8]
    assert np.sqrt(np.sort(squares)[6:]) / (2 * np.pi) == pytest.approx(ours, rel=0.01)


def test_a_thin_ring_follows_hoppes_formula():
    ring = Ring(bore=49.5e-3, rim=50.5e-3, thickness=3e-3)
    modes = ring_modes(ring, 3000.0)
    speed = np.sqrt(ring.youngs_modulus / ring.density)
    in_plane = speed * 1e-3 / np.sqrt(12) / 50e-3**2 * 6 / np.sqrt(5) / (2 * np.pi)
    assert modes.frequency[0] == pytest.approx(in_plane, rel=3e-3)
    assert modes.harmonic[0] == 2


def test_the_ring_weighs_what_the_papers_wheel_does():
    ring = Ring()
    mass = np.pi * (ring.rim**2 - ring.bore**2) * ring.thickness * ring.density
    assert mass == pytest.approx(0.14, rel=0.01)


def test_the_slopes_predict_a_thicker_ring():
    modes, thicker = ring_modes(), ring_modes(replace(Ring(), thickness=8.008e-3))
    slopes = np.log(thicker.frequency[:20] / modes.frequency[:20]) / np.log(1.001)
    assert slopes == pytest.approx(modes.by_thickness[:20], abs=2e-3)


def test_strain_energy_sums_to_one_over_the_ring():
    ring, (nodes, weights) = Ring(), np.polynomial.legendre.leggauss(14)
    across, through = (grid.ravel() for grid in np.meshgrid(nodes, nodes))
    radius = ring.bore + (ring.rim - ring.bore) * (across + 1) / 2
    area = np.outer(weights, weights).ravel() * (ring.rim - ring.bore) * ring.thickness / 4
    total = 2 * np.pi * (radius * area) @ ring_modes().energy(across, through).mean(axis=0)
    assert total == pytest.approx(1, rel=1e-6)


def test_a_crack_lowers_splits_and_damps_by_where_it_lies():
    cracked, elsewhere = wheel(Crack(0.01, 0.3, 1, 0.9, 0.9)), wheel(Crack(0.01, 0, 1, 0, 0))
    drop, other = (np.log(wheel().frequency / w.frequency) for w in (cracked, elsewhere))
    assert drop.max() == pytest.approx(0.01) and drop.min() > -1e-12
    assert np.median(np.diff(drop, axis=0)) > 1e-4
    assert cracked.loss - 1 / QUALITY == pytest.approx(0.3 * drop, abs=1e-12)
    assert elsewhere.loss == pytest.approx(1 / QUALITY)
    assert np.corrcoef(drop.ravel(), other.ravel())[0, 1] < 0.5


def test_wheels_scatter_as_their_law_says():
    rng, modes = np.random.default_rng(0), ring_modes()
    wheels = [draw_wheel(rng, modes, Scatter()) for _ in range(200)]
    shifts = np.array([np.log(w.frequency / modes.frequency).mean(axis=0) for w in wheels])

    def chi_square(scatter):
        return np.mean(shifts @ np.linalg.inv(scatter.covariance(modes)) * shifts)

    assert chi_square(Scatter()) == pytest.approx(1, abs=0.04)
    assert chi_square(Scatter(thickness=0)) > 1.5


def test_the_ring_down_is_the_sum_of_its_modes():
    poles, amplitudes = np.array([-1e-5 + 0.02j, -4e-4 + 1.1j]), np.array([[1 + 2j, -0.5j]])
    direct = (amplitudes @ np.exp(np.outer(poles, np.arange(rig.SAMPLES)))).real
    assert np.abs(rig.ring_down(amplitudes, poles) - direct).max() < 1e-5


@pytest.mark.parametrize(
    ("name", "low_khz", "high_khz"), [("chirp", 1, 200), ("rc2", 37.5, 112.5), ("sinc", 0, 150)]
)
def test_each_excitation_fills_its_band(name, low_khz, high_khz):
    spectrum = np.abs(np.fft.rfft(rig.excitation_signal(name), 2**16))
    level = spectrum.max() if name == "rc2" else spectrum[3000:6000].mean()
    band = np.fft.rfftfreq(2**16, 1e3 / rig.RATE)[spectrum > level / 2]
    assert band[[0, -1]] == pytest.approx([low_khz, high_khz], abs=1)


def test_a_recording_rings_at_the_wheels_frequencies():
    signal = rig.record(np.random.default_rng(0), wheel(), "chirp", 3)
    assert signal.shape == (2, 104_674) and np.abs(signal).max() < 30_000
    strongest = np.abs(np.fft.rfft(signal)).argmax(axis=1) * rig.RATE / rig.SAMPLES
    assert np.abs(strongest[:, None] - wheel().frequency[0]).min(axis=1).max() < 12


def test_a_mode_dies_away_at_pi_f_over_q():
    signal, tone = rig.record(np.random.default_rng(0), wheel(), "sinc", 0), wheel().frequency[0, 2]
    half = rig.SAMPLES // 2
    probe = np.hanning(half) * np.exp(2j * np.pi * tone * np.arange(half) / rig.RATE)
    early, late = np.abs(signal[0].reshape(2, half) @ probe)
    assert np.log(early / late) * rig.RATE / half == pytest.approx(np.pi * tone / QUALITY, rel=0.03)


@pytest.mark.parametrize(("excitation", "first"), [("chirp", 100), ("rc2", 100), ("sinc", 152)])
def test_the_data_sets_are_those_of_tables_2_and_3(monkeypatch, excitation, first):
    monkeypatch.setattr(data_sets, "record", lambda rng, wheel, excitation, position: position)
    rng = np.random.default_rng(0)
    takes = list(data_sets.paper_set(rng, data_sets.five_wheels(rng, 0.01, 0.3), excitation))
    counts = Counter(take.name for take in takes)
    assert counts == {"Z01": first, "Z02": 20, "Z03": 20, "Z04": 20, "Z05": 20}
    assert {take.signal for take in takes} == set(range(10))
    assert {take.name for take in takes if np.ptp(take.wheel.loss) > 0} == {"Z05"}

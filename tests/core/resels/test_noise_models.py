"""From amplitudes to p-values, against the paper's example, SciPy and the true law."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ndtbench.resels.sources import as_field, flaw_free
from ndtcore.errors import InputError
from ndtcore.resels import dependence, fusion
from ndtcore.resels.field import Field
from ndtcore.resels.local_model import semi_parametric
from ndtcore.resels.one_flaw import imagine
from ndtcore.resels.tally import tally
from ndtcore.stats.pareto import fit_pareto
from ndtsim.disc import fields

MODELS = ["pooled", "leave_one_out", "pareto", "discrete"]
SEEDS = st.integers(0, 2**32)


def field_from(amplitude):
    """`amplitude` is (channels, rings, resels in a ring)."""
    channels, rings, size = np.shape(amplitude)
    return Field(
        np.reshape(amplitude, (channels, -1)),
        size * np.arange(rings + 1),
        np.ones((channels, rings), bool),
        np.arange(rings)[:, None],
        np.zeros((rings * size, 3)),
        np.ones(3),
    )


def tail_ratio(log_p, nominal):
    return np.mean(log_p <= np.log(nominal)) / nominal


def test_the_top_of_the_papers_ring_has_the_papers_p_value():
    surprise = fusion.evidence(field_from([[np.arange(278)]]), "discrete").surprise
    assert np.exp(-surprise.max()) == pytest.approx(3.6e-3, abs=5e-5)


@given(SEEDS, st.integers(8, 400), st.floats(0.2, 100))
def test_a_discrete_p_value_is_the_share_of_the_ring_at_or_above(seed, size, counts):
    rings = np.rint(np.random.default_rng(seed).rayleigh(counts, (2, 3, size)))
    p = np.exp(-fusion.evidence(field_from(rings), "discrete").surprise)
    expected = (rings[..., None, :] >= rings[..., None]).mean(axis=-1)
    np.testing.assert_allclose(p, expected.reshape(2, -1))


@pytest.mark.parametrize("shape", [-0.3, 0.05, 0.6])
def test_the_pareto_fit_is_scipys(shape):
    excess = stats.genpareto.rvs(shape, scale=3, size=400, random_state=1)
    sample = np.zeros(400, int)
    ours = fit_pareto(sample, excess, np.ones(400), np.zeros(1), least_shape=-0.5)
    theirs = stats.genpareto(*stats.genpareto.fit(excess, floc=0))
    np.testing.assert_allclose(ours.surprise(sample, excess), -theirs.logsf(excess), rtol=0.03)


def test_the_tail_holds_a_twentieth_and_meets_the_body():
    ring = np.sort(np.random.default_rng(0).rayleigh(size=400))
    model = semi_parametric(tally(field_from([[ring]]), 0))
    assert ring[379] < model.threshold[0] < ring[380]
    assert np.exp(-model.surprise_in(0, model.threshold + 1e-9)) == pytest.approx(0.05)


def test_leave_one_out_is_uniform_in_an_exponential_tail_and_the_papers_fit_is_not():
    field = field_from(np.random.default_rng(0).exponential(size=(1, 1000, 200)))
    ours, paper = (-fusion.evidence(field, m).surprise for m in ("leave_one_out", "pareto"))
    assert 0.7 < tail_ratio(ours, 5e-4) < 1.4
    assert tail_ratio(paper, 5e-4) < 0.7


@pytest.mark.parametrize("model", MODELS)
@given(seed=SEEDS, power=st.integers(-30, 30), factor=st.floats(1, 2))
def test_scaling_a_channel_changes_nothing(model, seed, power, factor):
    field = flaw_free(np.random.default_rng(seed), 1, 6, channels=2)
    scaled = replace(field, amplitude=field.amplitude * [[factor * 2.0**power], [1]])
    before, after = (fusion.fuse(one, model=model).log_p for one in (field, scaled))
    np.testing.assert_allclose(after, before, atol=0.005)  # a lattice step in each channel


@pytest.mark.parametrize("model", MODELS)
@given(
    seed=SEEDS,
    size=st.integers(8, 60),
    kinds=st.lists(st.sampled_from(range(6)), min_size=1, max_size=5),
)
def test_log_p_is_finite_for_constant_saturated_and_spiked_rings(model, seed, size, kinds):
    rng = np.random.default_rng(seed)
    noise, spike = np.rint(rng.rayleigh(9, (2, size))), np.arange(size) == 3
    zero = 0 * noise
    rings = [noise, zero, zero + 255, (30 * noise).clip(0, 255), zero + spike, noise + 1e9 * spike]
    field = field_from(np.stack([rings[kind] for kind in kinds], axis=1))
    log_p = fusion.fuse(field, model=model).log_p
    assert np.isfinite(log_p).all() and (log_p <= 0).all()
    assert (log_p[np.isin(kinds, [1, 2]).repeat(size)] > np.log(0.01)).all()


@pytest.mark.parametrize("level", [0, 255])
def test_blank_or_saturated_rings_do_not_make_their_neighbours_look_flawed(level):
    rings = np.rint(np.random.default_rng(0).rayleigh(8, (1, 30, 2000)))
    rings[:, 4:] = level
    surprise = fusion.evidence(field_from(rings), "pooled").surprise[0, : 4 * 2000]
    assert 0.7 < tail_ratio(-surprise, 1e-2) < 1.3


def test_a_flaw_contaminates_the_papers_model_but_not_the_pool():
    rings = np.rint(np.random.default_rng(0).rayleigh(8, (1, 40, 314)))
    found = {"pareto": [], "pooled": []}
    for amplitude in (64, 400):
        rings[0, 19:22, 0] = amplitude  # spilling into both neighbours
        for model, surprises in found.items():
            surprises.append(fusion.evidence(field_from(rings), model).surprise[0, 20 * 314])
    assert max(found["pareto"]) < np.log(1e4)
    assert np.log(1e5) < found["pooled"][0] < found["pooled"][1] / 2


def test_the_pool_is_close_to_the_true_law():
    rings, noise = fields.rings_of(3, 60), fields.Noise((0.2, 0.2))
    drawn = fields.draw(np.random.default_rng(3), rings, noise, fields.Flaws(), channels=1)
    levelled = (drawn.amplitude[0] - 0.5) / drawn.gain[0].repeat(rings.sizes)
    true = np.interp(np.log(levelled), fields.LAW_LOG_AMPLITUDES, fields.surprise_table()[20])
    found = fusion.evidence(as_field(drawn), "pooled").surprise[0]
    for low, high in ((0.5, 3), (3, 6)):
        band = (low < true) & (true < high)
        assert found[band].mean() == pytest.approx(true[band].mean(), rel=0.04)


@pytest.mark.parametrize("rho", [0, 0.1])
def test_fused_tails_are_calibrated_and_need_the_correction_for_dependence(rho):
    field = flaw_free(np.random.default_rng(4), 12, 80, rho=rho)
    log_p = fusion.fuse(field).log_p
    assert 0.3 < tail_ratio(log_p, 1e-3) <= 1.5 and tail_ratio(log_p, 1e-4) <= 1.5
    assert (tail_ratio(fusion.fuse(field, dependent=False).log_p, 1e-3) > 1.5) == (rho > 0)


def test_copies_of_a_channel_count_once():
    field, single = field_from(np.zeros((3, 1, 5))), np.array([0.1, 1, 10, 100, 5000])
    total = 3 * single
    independent = np.log(1 + total + total**2 / 2) - total
    found = dependence.corrected(independent, field, np.ones((3, 3)))
    np.testing.assert_allclose(found, -single, rtol=1e-3, atol=0.01)


def test_and_and_or_are_equations_4_1_and_4_2():
    p = np.array([[0.3, 1e-20], [0.02, 3e-20], [0.6, 1e-40]])
    np.testing.assert_allclose(np.exp(fusion.log_and(-np.log(p))), [1 - 0.7 * 0.98 * 0.4, 4e-20])
    np.testing.assert_allclose(np.exp(fusion.log_or(-np.log(p))), [0.0036, 3e-80])


def test_imagined_flaws_vary_as_the_ring_does_about_the_recorded_amplitude():
    rng = np.random.default_rng(5)
    rings = rng.normal(30, [[[2]], [[5]]], (2, 1, 500))
    rings[:, 0, 7] = 70, 90
    flaws = imagine(field_from(rings), 7, rng)
    np.testing.assert_allclose(flaws.amplitude.mean(axis=1), [70, 90], rtol=0.01)
    np.testing.assert_allclose(flaws.amplitude.std(axis=1), [2, 5], rtol=0.1)
    assert (flaws.fused_score([0, 1]) > flaws.fused_score([0])).all()


@pytest.mark.parametrize("option", [{"model": "poled"}, {"null": "sobel"}])
def test_a_misspelt_choice_is_an_error(option):
    with pytest.raises(InputError, match="must be one of"):
        fusion.fuse(field_from([[np.arange(9)]]), **option)


@pytest.mark.parametrize("planes", [3, 20])
def test_a_plane_that_is_noisier_than_its_pool_is_not_called_a_flaw(planes, monkeypatch):
    """Such as the one between a thin plate's wall echoes."""
    rng = np.random.default_rng(planes)
    amplitude = rng.lognormal(3, 0.08, (2, planes, 1600))
    amplitude[:, 1] = rng.lognormal(3, 0.25, (2, 1600))
    assert fusion.fuse(field_from(amplitude)).log_p.min() > np.log(1e-6)
    monkeypatch.setattr("ndtcore.resels.pooled_model._UNLIKE", np.inf)
    assert fusion.fuse(field_from(amplitude)).log_p.min() < np.log(1e-9)


def test_a_flaw_over_a_quarter_of_a_plane_is_not_taken_for_wider_noise():
    amplitude = np.random.default_rng(0).lognormal(3, 0.2, (2, 40, 1600))
    amplitude[:, 7, :400] *= 5
    log_p = fusion.fuse(field_from(amplitude), dependent=False).log_p.reshape(40, -1)
    assert np.median(log_p[7, :400]) < np.log(1e-8)

import librosa
import numpy as np
import pytest
from sklearn.decomposition import PCA

from ndtbench.resonance.speed import librosa_features
from ndtcore.errors import InputError
from ndtcore.resonance.features import WINDOW, fit_secondary, mel_filters, primary_features


@pytest.mark.parametrize(("samples", "frames"), [(104_674, 652), (512, 1), (10_752, 65)])
def test_primary_features_equal_librosas(samples, frames):
    rng = np.random.default_rng(0)
    signal = rng.standard_normal((2, samples)) + 30 * np.sin(0.3 * np.arange(samples))
    ours = primary_features(signal)
    assert ours.shape == (2, frames, 30)
    assert np.abs(ours - librosa_features(signal)).max() < 2e-4


def test_the_filters_and_the_window_are_librosas():
    theirs = librosa.filters.mel(sr=16e3, n_fft=512, n_mels=30, htk=True, norm=None)
    assert np.abs(mel_filters() - theirs).max() < 1e-6
    assert np.abs(WINDOW - librosa.filters.get_window("blackman", 512)).max() < 1e-6


def test_empty_filters_and_short_signals_are_refused():
    with pytest.raises(InputError, match="5 of the 30 mel filters"):
        mel_filters(1041.67e3)
    with pytest.raises(InputError, match="at least 512"):
        primary_features(np.ones(511))


def test_secondary_features_are_principal_components_of_statics_and_deltas():
    rng = np.random.default_rng(0)
    primary = (rng.standard_normal((3, 652, 30)) @ rng.standard_normal((30, 30)) + 5).astype("f4")
    static = (primary - primary.mean(axis=(0, 1))) / primary.std(axis=(0, 1))
    deltas = np.pad(static[:, 1:] - static[:, :-1], ((0, 0), (1, 0), (0, 0)))
    theirs = PCA(24, svd_solver="full").fit_transform(np.dstack([static, deltas]).reshape(-1, 60))
    ours = fit_secondary(primary)(primary)
    assert ours.shape == (3, 652, 24)
    assert np.abs(np.abs(ours.reshape(-1, 24)) - np.abs(theirs)).max() < 0.01

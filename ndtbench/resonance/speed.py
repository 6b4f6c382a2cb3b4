"""The features beside librosa's, and `modal` beside the length of the recording."""

from collections.abc import Iterator

import numpy as np

from ndtbench.timing import Timing, has_peer, seconds
from ndtcore.arrays import Array
from ndtcore.resonance import features
from ndtcore.resonance.modal import fit_modal
from ndtsim.cogwheel.data_sets import population
from ndtsim.cogwheel.rig import RATE
from ndtsim.cogwheel.wheels import Scatter

_TAP = 5000  # samples


def librosa_features(signal: Array) -> Array:
    """At its fastest: single precision, filters made beforehand, and one channel at a time."""
    import librosa

    def log_mel(row: Array) -> Array:
        spectra = librosa.stft(
            row,
            n_fft=features.FRAME,
            hop_length=features.SHIFT,
            window=features.WINDOW,
            center=False,
        )
        power = np.abs(spectra.T) ** 2 @ features.mel_filters().T
        return np.asarray(np.log(np.maximum(power, features.LEAST_POWER)))

    rows = [log_mel(row) for row in signal.reshape(-1, signal.shape[-1])]
    return np.reshape(rows, (*signal.shape[:-1], -1, features.BANDS))


def features_and_scoring(rng: np.random.Generator, scale: str) -> Iterator[Timing]:
    takes = population(rng, 12 if scale == "smoke" else 180, "rc2", Scatter())
    signals = np.array([take.signal for take in takes], np.float32)
    if has_peer("librosa"):
        yield _features(signals[:1], repeats=30)
        yield _features(signals, repeats=3)
    yield _scoring(signals[:60])
    yield _scoring(signals[:60, :1, :_TAP])


def _features(signals: Array, repeats: int) -> Timing:
    size = f"{len(signals)} x 2 channels of {signals.shape[-1]} samples, 1 thread"
    ours = seconds(lambda: features.primary_features(signals), repeats=repeats)
    theirs = seconds(lambda: librosa_features(signals), repeats=repeats)
    return Timing("resonance_features", size, "librosa", ours, theirs)


def _scoring(signals: Array) -> Timing:
    model, (channels, samples) = fit_modal(list(signals[1:])), signals.shape[1:]
    ours = seconds(lambda: model.departure(signals[0]).score, repeats=10)
    size = f"one part, {channels} x {samples} samples"
    return Timing("modal_score", size, "the recording's length", ours, samples / RATE)

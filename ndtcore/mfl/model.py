"""A trained estimator, with all that it needs to be used safely on other signals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.mfl import mapa
from ndtcore.mfl.filters import Filter
from ndtcore.mfl.intervals import PeakInterval, calibrate_peaks
from ndtcore.mfl.kernel import KernelRidge, kernel_ridge
from ndtcore.mfl.records import Records, defect_spans, join_records
from ndtcore.mfl.ridge import wide_ridge

Method: TypeAlias = Literal["kernel_ridge", "wide_ridge", "mapa", "mapa_tuned"]
ZERO_ERROR = 0.1
_SPACING_TOLERANCE = 0.01
_MAPA = "mapa", "mapa_tuned"
_BEYOND = 0.1  # of the training signal's range


@dataclass(frozen=True)
class Model:
    """An estimator that takes raw signals, sampled every `spacing` metres.

    baseline: the signal over sound wall, (components, 1)
    extremes: the lowest and highest signal in training, (2, components, 1)
    zero_error: the shift of the baseline that it bears, as a share of the mean training peak
    """

    estimator: Filter | KernelRidge
    spacing: float
    baseline: Array
    extremes: Array
    interval: PeakInterval
    zero_error: float

    @property
    def past(self) -> int:
        return self.estimator.past

    @property
    def future(self) -> int:
        return self.estimator.future

    @property
    def components(self) -> int:
        return self.estimator.components

    def depths(self, signal: Array) -> Array:
        return self.estimator.depths(signal - self.baseline)

    def beyond_training(self, signal: Array) -> Mask:
        """The samples whose signal is well outside all that was seen in training."""
        low, high = self.extremes
        slack = _BEYOND * (high - low)
        return np.asarray(((signal < low - slack) | (signal > high + slack)).any(axis=0))


@dataclass(frozen=True)
class Training:
    """`held_out` has the depths of the `records` as cross-validation estimated them."""

    model: Model
    records: Records
    held_out: Array


@dataclass(frozen=True)
class Defect:
    """Samples `first` up to `end`. Depths are in metres; `low` to `high` is the 90% interval."""

    first: int
    end: int
    peak: float
    low: float
    high: float
    beyond_training: bool


def check_spacing(found: float, expected: float, whose: str = "the model's") -> None:
    if not abs(found / expected - 1) <= _SPACING_TOLERANCE:
        raise InputError(
            f"the samples are {found * 1e3:.4g} mm apart, and {whose} {expected * 1e3:.4g} mm: "
            "resample the signal, or train at its spacing"
        )


def train_model(
    signals: Sequence[Array],
    depths: Sequence[Array],
    *,
    spacing: float,
    method: Method = "kernel_ridge",
    settings: mapa.Mapa = mapa.TABLE_1,
    zero_error: float = ZERO_ERROR,
    seed: int = 0,
) -> Training:
    """Each signal is (samples,) or (2, samples). `settings` are for the two MAPA methods.

    The ridge methods are trained, and their interval is set, with each defect's zero off by up to
    `zero_error`. Without that, a drift of 1% can take most peaks out of their interval.
    """
    if not 0 <= zero_error <= 1:
        raise InputError("the error of the zero is a share of the mean peak, from 0 to 1")
    rng, zero_error = np.random.default_rng(seed), zero_error * (method not in _MAPA)
    raw = join_records(signals, depths)
    if raw.lost.all():
        raise InputError("no sample has a depth of 0, so the signal over sound wall is unknown")
    baseline = np.median(raw.signal[:, ~raw.lost], axis=1, keepdims=True)
    records = replace(raw, signal=raw.signal - baseline)
    records = records.drifted(rng, zero_error) if zero_error else records
    estimator, held_out = _fit(records, method, settings, rng)
    extremes = np.array([raw.signal.min(axis=1), raw.signal.max(axis=1)])[..., None]
    model = Model(
        estimator, spacing, baseline, extremes, calibrate_peaks(records, held_out), zero_error
    )
    return Training(model, records, held_out)


def _fit(
    records: Records, method: Method, settings: mapa.Mapa, rng: np.random.Generator
) -> tuple[Filter | KernelRidge, Array]:
    if method == "kernel_ridge":
        return kernel_ridge(records, rng)
    if method == "wide_ridge":
        return wide_ridge(records)
    if method not in _MAPA:
        raise InputError(f"no method is named {method!r}")
    settings = mapa.tuned(records, settings) if method == "mapa_tuned" else settings
    return mapa.mapa_train(records, settings), mapa.held_out(records, settings)


def find_defects(model: Model, signal: Array, depths: Array, *, least: float) -> list[Defect]:
    """Stretches deeper than `least`, or whose signal is beyond training and so bounds nothing."""
    beyond, defects = model.beyond_training(signal), []
    for first, end in defect_spans((depths > least) | beyond).tolist():
        peak, unknown = depths[first:end].max(), bool(beyond[first:end].any())
        low, high = (0, np.inf) if unknown else model.interval.around(peak)
        defects.append(Defect(first, end, float(peak), float(low), float(high), unknown))
    return defects

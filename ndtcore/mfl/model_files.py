"""Models on disk. Loading checks every shape, as the compiled kernels do not."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing
from ndtcore.io.models import load_model, save_model
from ndtcore.mfl.filters import Filter
from ndtcore.mfl.intervals import PeakInterval
from ndtcore.mfl.kernel import KernelRidge
from ndtcore.mfl.model import Model

_KIND = "mfl"
_MOST_INPUTS = 256  # of a kernel, whose loops over them are unrolled


def write_model(model: Model, path: Path | str) -> None:
    arrays = {name: a for name, a in vars(model).items() if name not in {"estimator", "interval"}}
    save_model(Path(path), _KIND, arrays | asdict(model.estimator) | asdict(model.interval))


def read_model(path: Path | str) -> Model:
    stored = load_model(Path(path), _KIND)
    with parsing(path, "a flux leakage model"):
        arrays = {name: np.array(array, float, order="C") for name, array in stored.items()}
        unbounded = {"floor", "margin"}
        _require(not any(np.isnan(array).any() for array in arrays.values()))
        _require(all(np.isfinite(arrays[name]).all() for name in arrays.keys() - unbounded))
        estimator = _kernel_ridge(arrays) if "centres" in arrays else _filter(arrays)
        interval = PeakInterval(float(arrays["margin"]), float(arrays["typical"]))
        spacing, baseline, extremes = arrays["spacing"], arrays["baseline"], arrays["extremes"]
        _require(baseline.shape == (estimator.components, 1) == extremes.shape[1:])
        _require(len(extremes) == 2 and min(float(spacing), estimator.scale, interval.typical) > 0)
        return Model(
            estimator, float(spacing), baseline, extremes, interval, float(arrays["zero_error"])
        )


def _filter(arrays: dict[str, Array]) -> Filter:
    weights, future = arrays["weights"], int(arrays["future"])
    _require(weights.ndim == 3 and 0 <= future < weights.shape[1])
    return Filter(weights, future, *(float(arrays[name]) for name in ("scale", "bias", "floor")))


def _kernel_ridge(arrays: dict[str, Array]) -> KernelRidge:
    projection, centres, weights = arrays["projection"], arrays["centres"], arrays["weights"]
    odd, components, size = int(arrays["odd"]), int(arrays["components"]), len(projection)
    _require(projection.shape == (size, size) and 0 <= odd <= size <= _MOST_INPUTS)
    _require(weights.ndim == 1 and centres.shape == (len(weights) - 1, size))
    _require(size % (2 * components) == components)
    return KernelRidge(projection, odd, centres, weights, components, float(arrays["scale"]))


def _require(sound: bool) -> None:
    if not sound:
        raise InputError("damaged: its arrays do not make a flux leakage model")

"""The fusion rules as methods of a study. A specimen holds the arrays of `inputs.to_inputs`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ndtcore.errors import InputError
from ndtcore.hits.fusion import Fusion, Settings, evaluate
from ndtcore.hits.inputs import to_survey
from ndtcore.hits.kernels import Kernel
from ndtcore.indications import Indications
from ndtcore.specimen import Inputs, Specimen

_SEPARATION = 1.5e-3  # the same for every kernel, so that a false call means the same
_MOST = 60


def fuse(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    kernels: Sequence[Mapping[str, Any]] = ({},),
    **options: Any,
) -> Iterator[Indications]:
    """Of several `kernels`, the best on the training specimens. `options` go to `fusion_of`."""
    best = kernels[0]
    if len(kernels) > 1:
        best = max(kernels, key=partial(_merit, train, options))
    return (_indications(inputs, best, options) for inputs in test)


def fusion_of(
    inputs: Inputs, kernel: Mapping[str, Any], *, sensors: list[str] | None = None, **options: Any
) -> Fusion:
    """Of all sensors, or of those named. `kernel` and `options` are a Kernel's and Settings'."""
    samples = float(inputs.get("samples", 0)) or None
    settings = Settings(kernel=Kernel(**kernel), samples=samples, **options)
    return evaluate(to_survey(inputs, sensors), settings)


def _indications(
    inputs: Inputs, kernel: Mapping[str, Any], options: Mapping[str, Any]
) -> Indications:
    return fusion_of(inputs, kernel, **options).indications(_SEPARATION, _MOST)


def _merit(
    train: Sequence[Specimen], options: Mapping[str, Any], kernel: Mapping[str, Any]
) -> float:
    """POD, averaged over thresholds that give up to two false calls on each specimen."""
    flawed = [specimen for specimen in train if specimen.flaws]
    if not flawed:
        raise InputError("choosing among kernels needs training specimens with flaws")
    flaws, false = [], [np.zeros(2 * len(flawed))]
    for specimen in flawed:
        found = _indications(specimen.data, kernel, options)
        true = np.array([flaw.position for flaw in specimen.flaws])
        near = np.linalg.norm(found.position - true[:, None], axis=-1) <= _SEPARATION
        flaws.append((near * found.score).max(axis=1, initial=0))
        false.append(found.score[~near.any(axis=0)])
    thresholds = np.sort(np.concatenate(false))[-2 * len(flawed) :]
    return float(np.mean(np.concatenate(flaws)[:, None] > thresholds))

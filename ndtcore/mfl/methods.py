"""The estimators of depth profiles, and their floor and oracle, as methods of a study.

A specimen holds the `tangential` and `normal` leakage at each sample, the `spacing` and the nominal
`lift_off`. A method uses the tangential component alone, unless it is told to use `both`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.mfl import inversion, kernel, mapa, ridge
from ndtcore.mfl.records import Records, join_records
from ndtcore.mfl.streams import Estimator, estimate
from ndtcore.specimen import Inputs, Specimen


def signal_of(inputs: Inputs, both: bool = False) -> Array:
    return np.array([inputs[name] for name in ("tangential", "normal")[: 1 + both]])


def records_of(train: Sequence[Specimen], both: bool = False) -> Records:
    depths = [np.asarray(specimen.profile) for specimen in train]
    return join_records([signal_of(specimen.data, both) for specimen in train], depths)


def estimates(estimator: Estimator, test: Sequence[Inputs]) -> Iterator[Array]:
    return (estimate(estimator, signal_of(inputs, estimator.components > 1)) for inputs in test)


def adaptive_filter(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    algorithm: str = "mapa",
    tune: bool = False,
    **changes: Any,
) -> Iterator[Array]:
    """MAPA or one of its baselines, with `changes` to the fields of `Mapa`."""
    if algorithm not in mapa.FILTERS:
        raise InputError(f"the algorithm is one of {list(mapa.FILTERS)}, not {algorithm!r}")
    records, settings = records_of(train), replace(mapa.FILTERS[algorithm], **changes)
    settings = mapa.tuned(records, settings) if tune else settings
    return estimates(mapa.mapa_train(records, settings), test)


def wide_ridge(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    both: bool = False,
) -> Iterator[Array]:
    return estimates(ridge.wide_ridge(records_of(train, both))[0], test)


def kernel_ridge(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    both: bool = False,
) -> Iterator[Array]:
    return estimates(kernel.kernel_ridge(records_of(train, both), rng)[0], test)


def calibrated_inversion(train: Sequence[Specimen]) -> inversion.Inversion:
    return inversion.calibrate_inversion(
        records_of(train),
        spacing=float(train[0].data["spacing"]),
        lift_off=float(train[0].data["lift_off"]),
    )


def dipole_inversion(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator
) -> Iterator[Array]:
    calibrated = calibrated_inversion(train)
    return (inversion.invert(calibrated, inputs["tangential"]) for inputs in test)


def zero(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator
) -> Iterator[Array]:
    """The floor: a sound wall everywhere."""
    return (np.zeros(len(inputs["tangential"])) for inputs in test)


def oracle(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator
) -> Iterator[Array]:
    """Maximum likelihood for one dipole slot, knowing the record's true lift-off and gain."""
    for inputs in test:
        yield inversion.best_slot(
            inputs["tangential"] / inputs["law_gain"],
            spacing=float(inputs["spacing"]),
            lift_off=float(inputs["law_lift_off"]),
        )

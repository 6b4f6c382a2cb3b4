"""Simulated cogwheels as specimens, for the paper's protocol and for the one grouped by wheel."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from ndtcore.arrays import Array
from ndtcore.resonance.features import primary_features
from ndtcore.resonance.protocols import FOLDS, stratified_folds
from ndtcore.specimen import Flaw, Role, Specimen
from ndtsim.cogwheel import data_sets
from ndtsim.cogwheel.rig import RATE, Excitation
from ndtsim.cogwheel.ring import ring_modes
from ndtsim.cogwheel.wheels import Scatter, drops

_PLACES = 40, 12  # of a crack, across and through, for the oracle


def _heard(take: data_sets.Take) -> dict[str, Array]:
    return {"signal": take.signal, "rate": np.array(RATE), "primary": primary_features(take.signal)}


def five_wheels(
    rng: np.random.Generator,
    *,
    excitation: Excitation,
    severity_percent: float,
    damping: float,
    wheel_seed: int | None = None,
    thinning: int = 1,
) -> Iterator[Specimen]:
    """Each recording, to train on and to test; those of Z05 are tested in every round (Fig. 4).

    Z05 is labelled defective whatever its severity. With `wheel_seed`, all conditions hear the same
    five wheels.
    """
    maker = rng if wheel_seed is None else np.random.default_rng(wheel_seed)
    wheels = data_sets.five_wheels(maker, severity_percent / 100, damping)
    takes = list(data_sets.paper_set(rng, wheels, excitation, thinning=thinning))
    intact = np.array([take.name != data_sets.DEFECTIVE for take in takes])
    folds, numbers = stratified_folds(rng, intact), rng.permutation(len(takes))
    for take, good, fold, number in zip(takes, intact, folds, numbers, strict=True):
        data = _heard(take) | {"fold": np.array(fold), "recording": np.array(number)}
        flaws = [] if good else [Flaw(label=f"recording {number}")]
        yield Specimen(data, flaws, role="train", group=take.name)
        for turn in [fold] if good else range(FOLDS):
            yield Specimen(data | {"round": np.array(turn)}, flaws, group=take.name)


def unseen_wheels(
    rng: np.random.Generator,
    *,
    excitation: Excitation,
    severity_percent: float,
    damping: float,
    mode_scatter_percent: float,
    training: int,
    tuning: int,
    threshold: int,
    clean: int,
    flawed: int,
) -> Iterator[Specimen]:
    """Each wheel is heard once. The `tuning` wheels are cracked ones that methods may train on."""
    scatter, severity = replace(Scatter(), mode=mode_scatter_percent / 100), severity_percent / 100
    batches: dict[str, tuple[Role, int, float]] = {
        "training": ("train", training, 0),
        "tuning": ("train", tuning, severity),
        "threshold": ("threshold", threshold, 0),
        "clean": ("test", clean, 0),
        "flawed": ("test", flawed, severity),
    }
    for name, (role, count, own) in batches.items():
        for take in data_sets.population(
            rng, count, excitation, scatter, name=name, severity=own, damping=damping
        ):
            shifts = {"law_shifts": np.log(take.wheel.frequency / ring_modes().frequency)}
            data = _heard(take) | _law(scatter, severity) | shifts
            yield Specimen(data, [Flaw(label="crack")] if own else [], role=role, group=take.name)


@cache
def _law(scatter: Scatter, severity: float) -> dict[str, Array]:
    middles = [(2 * np.arange(count) + 1) / count - 1 for count in _PLACES]
    across, through = (grid.ravel() for grid in np.meshgrid(*middles))
    half = through > 0  # the other half is its mirror image
    return {
        "law_covariance": scatter.covariance(ring_modes()),
        "law_split": np.array(scatter.split),
        "law_drops": drops(ring_modes(), severity, across[half], through[half]),
    }

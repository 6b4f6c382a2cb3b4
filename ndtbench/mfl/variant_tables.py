"""MAPA on Table 2's defects, under each reading of the paper and with each of its parts removed.

One pass that keeps the last weights depends on the order of training, so each variant is run on
the same random orders.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd

from ndtbench.columns import Rows
from ndtbench.mfl.published import TABLE_2_RMSE, TABLE_2_SIZES
from ndtbench.mfl.sources import paper_outlines
from ndtcore.arrays import Array
from ndtcore.mfl import mapa
from ndtcore.mfl.filters import regressors
from ndtcore.mfl.mapa import TABLE_1, Mapa
from ndtcore.mfl.records import join_records
from ndtsim.mfl.scans import Physics, Sensor, centred, field_of, noisy, scan
from ndtsim.mfl.shapes import INCH
from ndtsim.mfl.steel import Wall

_TESTED = len(TABLE_2_SIZES)
_COMPONENTS = {
    "tangential": lambda signals: signals[:, 0],
    "normal": lambda signals: signals[:, 1],
    "magnitude": lambda signals: np.linalg.norm(signals, axis=1),
}


@dataclass(frozen=True)
class Variant:
    """`gain` is the mean training peak in the signal's unit, and `unit` that of the RMSE.

    As in the paper, `noise` spares the training records. Training stops after `records` of them.
    """

    settings: Mapa = TABLE_1
    tune: bool = False
    sensor: Sensor = Sensor()  # noqa: RUF009 (it is frozen)
    component: str = "tangential"
    noise: float = 0.0
    gain: float = 1.0
    order: Literal["random", "width", "depth", "least squares"] = "random"
    passes: int = 1
    records: int | None = None
    unit: float = 0.01


AS_BUILT, NOISY = "as built", "5% noise"
EARLY = 3  # records, at which the speed of convergence is judged
_LONG = Sensor(samples=600)
_READINGS = {
    AS_BUILT: Variant(),
    "normal field": Variant(component="normal"),
    "field magnitude": Variant(component="magnitude"),
    **{f"lift-off {mm} mm": Variant(sensor=Sensor(lift_off=mm * 1e-3)) for mm in (1, 10)},
    **{f"signal peak {gain:g}": Variant(gain=gain) for gain in (1e-4, 1e-3, 1e-2, 0.1, 10)},
    "trained in order of width": Variant(order="width"),
    "trained in order of depth": Variant(order="depth"),
    "records of 600 samples": Variant(sensor=_LONG),
    "RMSE in inches": Variant(unit=INCH),
    "inches, 600 samples": Variant(sensor=_LONG, unit=INCH),
    "inches, signal peak 0.001": Variant(gain=1e-3, unit=INCH),
}
_DEPARTURES = {
    "five passes": Variant(passes=5),
    "with a bias": Variant(replace(TABLE_1, bias=True)),
    "clipped at zero": Variant(replace(TABLE_1, clip=True)),
    "least-squares weights": Variant(order="least squares"),
    NOISY: Variant(noise=0.05),
}
PARTS = {
    "all parts": TABLE_1,
    "no future taps": replace(TABLE_1, past=8, future=0),
    "no second power": replace(TABLE_1, powers=1),
    "no data reuse": replace(TABLE_1, reuse_past=0, reuse_future=0),
}
_GROUPS = {
    "reading": _READINGS,
    "departure": _DEPARTURES,
    "ablation": {name: Variant(settings) for name, settings in PARTS.items()},
    "tuned ablation": {name: Variant(settings, tune=True) for name, settings in PARTS.items()},
    "early": {name: Variant(settings, records=EARLY) for name, settings in PARTS.items()},
}


def mapa_variants(
    rng: np.random.Generator,
    *,
    physics: Sequence[Physics],
    orders: int,
    train: int = 230,
    applied_ka_per_m: float = 20.0,
) -> Rows:
    """The RMSE of each of the ten defects in each order, and that of predicting zero."""
    for truth in physics:
        for row in _rows(rng, truth, Wall(applied=1e3 * applied_ka_per_m), orders, train):
            yield {"physics": truth} | row


def _rows(rng: np.random.Generator, physics: Physics, wall: Wall, orders: int, train: int) -> Rows:
    outlines = paper_outlines(rng, train)
    fields = [field_of(outline, physics, wall, Sensor()) for outline in outlines]
    widths, depths = np.array([(one.width, one.depth.max()) for one in outlines[:-_TESTED]]).T
    sequences = {
        "random": [rng.permutation(len(widths)) for _ in range(orders)],
        "width": [np.lexsort([depths, widths])],
        "depth": [np.lexsort([widths, depths])],
    }

    @cache
    def scanned(sensor: Sensor) -> tuple[list[Array], Array]:
        pairs = zip(outlines, fields, strict=True)
        scans = [scan(rng, one, field, centred(one, sensor), sensor) for one, field in pairs]
        return [one.signal for one in scans], np.array([one.depth for one in scans])

    for group, variants in _GROUPS.items():
        for name, variant in variants.items():
            clean, profiles = scanned(variant.sensor)
            tested = noisy(rng, clean, variant.noise)[-_TESTED:]
            signals = _COMPONENTS[variant.component](np.concatenate([clean[:-_TESTED], tested]))
            zero = _rmse(profiles[-_TESTED:]) / variant.unit
            found = _errors(variant, signals, profiles, sequences.get(variant.order, []))
            for (order, defect), rmse in np.ndenumerate([_rmse(errors) for errors in found]):
                names = {"group": group, "variant": name, "order": order, "defect": defect + 1}
                yield names | {"rmse": rmse / variant.unit, "rmse_of_zero": zero[defect]}


def _errors(
    variant: Variant, signals: Array, profiles: Array, sequences: Sequence[Array]
) -> Iterator[Array]:
    """Of the last ten records, after training on the others in each sequence."""
    train, test = (
        join_records(list(signals[part]), list(profiles[part]))
        for part in (slice(-_TESTED), slice(-_TESTED, None))
    )
    settings = mapa.tuned(train, variant.settings) if variant.tune else variant.settings
    rows, tested = (
        regressors(
            records.windows(settings.past, settings.future)
            * (variant.gain * records.scale / train.scale),
            settings.powers,
            bias=settings.bias,
        )
        for records in (train, test)
    )
    blocks = mapa.full_blocks(train, settings).reshape(len(signals) - _TESTED, -1)
    passes = (
        np.tile(blocks[order[: variant.records]].ravel(), variant.passes) for order in sequences
    )
    trained = [mapa.adapt(rows, train.depth, newest, settings) for newest in passes]
    for weights in trained or [np.linalg.lstsq(rows, train.depth)[0]]:
        yield (mapa.outputs(tested, weights, settings) - test.depth).reshape(_TESTED, -1)


def _rmse(errors: Array) -> Array:
    return np.asarray(np.sqrt((errors**2).mean(axis=1)))


def by_order(table: pd.DataFrame, physics: str, group: str) -> pd.DataFrame:
    """Of the table of `mapa_variants`: the mean RMSE, with a row for each order."""
    own = table[(table["physics"] == physics) & (table["group"] == group)]
    return own.pivot_table("rmse", "order", "variant", sort=False)


def by_defect(table: pd.DataFrame, physics: str, column: str = "rmse") -> pd.DataFrame:
    """Each reading's median over the orders, with a row for each defect."""
    own = table[(table["physics"] == physics) & (table["group"] == "reading")]
    return own.pivot_table(column, "defect", "variant", aggfunc="median", sort=False)


def closest_reading(table: pd.DataFrame, physics: str) -> str:
    """To Table 2, defect by defect. A reading must at least halve the error of predicting zero,
    if any does, as the paper's profiles are close to the true ones.
    """
    rmse, zero = by_defect(table, physics), by_defect(table, physics, "rmse_of_zero")
    distance = (rmse.div(TABLE_2_RMSE, axis=0).map(np.log) ** 2).mean()
    useful = distance[rmse.mean() < zero.mean() / 2]
    return str((useful if len(useful) else distance).idxmin())

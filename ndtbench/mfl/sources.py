"""Specimens of the flux leakage studies: one defect in each record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, product

import numpy as np

from ndtbench.mfl.published import TABLE_2_SIZES, TABLE_3_SIZES
from ndtcore.errors import InputError
from ndtcore.mfl.dipole import Outline
from ndtcore.specimen import Flaw, Specimen
from ndtsim.mfl.scans import Physics, Scan, Sensor, anywhere, centred, field_of, noisy, scan
from ndtsim.mfl.shapes import DEPTHS, ON_GRID, SHAPES, WIDTHS, grid_slot, slot
from ndtsim.mfl.steel import MU_0, Wall


def random_defects(
    rng: np.random.Generator,
    *,
    physics: Physics,
    shapes: Sequence[str],
    train: int,
    test: int,
    noise: float,
    lift_off_error: float,
    gain_error: float = 0.0,
    test_shapes: Sequence[str] | None = None,
    lift_off_mm: float = 3.0,
    test_lift_off_mm: float | None = None,
    applied_ka_per_m: float = 20.0,
) -> list[Specimen]:
    """The `shapes` take turns. The test records may have other shapes, or another lift-off."""
    wall = Wall(applied=applied_ka_per_m * 1e3)
    sensor = Sensor(
        lift_off=lift_off_mm * 1e-3, lift_off_error=lift_off_error, gain_error=gain_error
    )
    later = replace(sensor, lift_off=(test_lift_off_mm or lift_off_mm) * 1e-3)
    scans = [
        *_random_scans(rng, shapes, train, physics, wall, sensor),
        *_random_scans(rng, test_shapes or shapes, test, physics, wall, later),
    ]
    return _specimens(rng, scans, train, noise, wall, sensor)


def paper_outlines(rng: np.random.Generator, train: int = 230) -> list[Outline]:
    """The 230 training slots in a random order, or the first few; then the ten of Table 2."""
    others = sorted(set(product(WIDTHS.tolist(), DEPTHS.tolist())) - set(TABLE_2_SIZES))
    return [grid_slot(*size) for size in [*rng.permutation(others)[:train], *TABLE_2_SIZES]]


def table_2(rng: np.random.Generator, *, physics: Physics, train: int = 230) -> list[Specimen]:
    """The paper's simulation: no noise, and each slot in the middle of its record."""
    wall, sensor = Wall(), Sensor()
    scans = [_centred_scan(rng, slot, physics, wall, sensor) for slot in paper_outlines(rng, train)]
    return _specimens(rng, scans, len(scans) - len(TABLE_2_SIZES), 0, wall, sensor)


def grooves(
    rng: np.random.Generator, *, physics: Physics, train: int, test: int, noise: float
) -> list[Specimen]:
    """Narrow grooves at the experiment's lift-off. The last two are those of Table 3."""
    wall, sensor = Wall(), Sensor(spacing=1e-4, lift_off=0.5e-3)
    scans = [
        *_random_scans(rng, ["grooves"], train + test, physics, wall, sensor),
        *(_centred_scan(rng, slot(*size), physics, wall, sensor) for size in TABLE_3_SIZES),
    ]
    return _specimens(rng, scans, train, noise, wall, sensor)


def _centred_scan(
    rng: np.random.Generator, outline: Outline, physics: Physics, wall: Wall, sensor: Sensor
) -> Scan:
    field = field_of(outline, physics, wall, sensor)
    return scan(rng, outline, field, centred(outline, sensor), sensor)


def _random_scans(
    rng: np.random.Generator,
    shapes: Sequence[str],
    count: int,
    physics: Physics,
    wall: Wall,
    sensor: Sensor,
) -> Iterator[Scan]:
    if not shapes or set(shapes) - SHAPES.keys():
        raise InputError(f"shapes must be a list from {list(SHAPES)}, not {shapes}")
    for shape in islice(cycle(shapes), count):
        outline = SHAPES[shape](rng)
        x = anywhere(rng, outline, sensor, on_grid=shape in ON_GRID)
        yield scan(rng, outline, field_of(outline, physics, wall, sensor), x, sensor)


def _specimens(
    rng: np.random.Generator,
    scans: Sequence[Scan],
    train: int,
    noise: float,
    wall: Wall,
    sensor: Sensor,
) -> list[Specimen]:
    """Methods are told the spacing, and the lift-off that the sensor was set to in training."""
    known = {"spacing": np.array(sensor.spacing), "lift_off": np.array(sensor.lift_off)}
    specimens: list[Specimen] = []
    for one, signal in zip(scans, noisy(rng, [s.signal for s in scans], noise), strict=True):
        data = {"tangential": signal[0], "normal": signal[1], **known}
        data["law_lift_off"] = np.array(one.lift_off)
        data["law_gain"] = np.array(one.gain * MU_0 * wall.magnetisation)
        flaws = [Flaw(size=float(one.depth.max()))]
        specimens.append(
            Specimen(data, flaws, one.depth, "train" if len(specimens) < train else "test")
        )
    return specimens

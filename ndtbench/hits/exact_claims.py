"""The paper's claims that arithmetic settles, and its tables against the simulated sensors."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ndtbench.claims import Claim, number
from ndtbench.hits.sources import CAPS
from ndtbench.results import StudyResults
from ndtcore.arrays import Array
from ndtcore.hits.evaluation import groove_scores
from ndtcore.hits.geometry import Affine
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.rules import RULES, apply_rule
from ndtcore.hits.survey import Sensor
from ndtcore.indications import Indications
from ndtsim.ring.settings import MODALITIES

_U = 0.2e-3
_TABLE_1 = [354, 224, 170, 105, 82, 61, 57, 53, 43, 40, 39, 27, 29, 20, 11]
_SIZES = 0.25, 0.5, 1.0, 1.5, 2.0
TABLE_3 = np.array(  # (sensor, axis, size), in millimetres
    [
        [[0.05, 0.1, 0.2, 0.3, 0.4], [0.346, 0.6, 0.6, 0.6, 0.6]],
        [[0.05, 0.1, 0.2, 0.3, 0.4], [0.345, 0.6, 0.6, 0.6, 0.6]],
        [[0.186, 0.373, 0.746, 0.746, 0.746], [0.05, 0.1, 0.2, 0.3, 0.4]],
    ]
)


def paper_sensors() -> list[Sensor]:
    """The three sensors, with no hits."""
    empty, same = (np.empty((0, 2)), np.empty(0)), Affine.identity(2)
    return [Sensor(m.name, *empty, np.array(m.pitch), same, cap=CAPS[m.name]) for m in MODALITIES]


def kernel_table(kernel: Kernel) -> Array:
    """Laid out as TABLE_3."""
    widths = [
        [replace(kernel, size=size).half_widths(sensor, _U) for size in _SIZES]
        for sensor in paper_sensors()
    ]
    return 1e3 * np.swapaxes(widths, 1, 2)


def kernel_claims() -> Iterator[Claim]:
    uncapped, sensors = Kernel(cap="none"), paper_sensors()
    as_rounded = replace(sensors[0], pitch=np.array([0.029e-3, 0.2e-3]))
    x, y = 1e3 * uncapped.half_widths(as_rounded, _U)
    holds = bool(np.allclose([x, y], [0.2, 1.3793], atol=5e-5))
    claim = "Eq. 4 gives the kernel of ET (section 3.4)"
    yield Claim(claim, "0.2 by 1.3793 mm", f"{x:.4f} by {y:.4f} mm", holds)

    for claim, kernel in {
        "Eq. 4 with an absolute cap gives Table 3": Kernel(floor=False),
        "A size ratio of at most 3 gives Table 3 (section 3.4)": Kernel(cap="ratio", floor=False),
    }.items():
        equal = np.abs(kernel_table(kernel) - TABLE_3) < 1e-3
        yield Claim(claim, "30 cells", f"{equal.sum()} cells to 0.001 mm", bool(equal.all()))

    ratios = np.array([uncapped.normalisation(s, _U) * _U / s.pitch.min() for s in sensors])
    claim = "Without a cap, eq. 5 is the finest pitch over u (section 2.2.2)"
    measured = f"the ratio is within {np.abs(ratios - 1).max():.0e} of 1"
    yield Claim(claim, "equal", measured, bool(np.allclose(ratios, 1)))


def rule_claims() -> Iterator[Claim]:
    pairs = np.reshape(np.meshgrid(*[np.arange(50) / 7] * 2), (2, -1))
    gap = np.abs(apply_rule(RULES["sumIgnoreMax"], pairs) - pairs.min(axis=0)).max()
    claim = "For two sensors, sumIgnoreMax is the minimum (section 2.2.3)"
    yield Claim(claim, "equal", f"largest difference {number(gap)}", bool(gap < 1e-12))

    on_groove = Indications(np.outer(np.arange(-2, 3), [0, 0.2e-3]), np.arange(1.0, 6))
    (best,) = groove_scores(on_groove, np.zeros((1, 2)), length=1e-3, row_pitch=0.2e-3)
    measured = f"{number(best.rows)} by rows, {number(best.literal)} by membership"
    holds = bool(np.allclose([best.rows, best.literal], 0.5))
    yield Claim("A perfect detection has an AUC-PR-0.5 of 0.5 (Fig. 10)", "0.5", measured, holds)


def sensor_claims(results: StudyResults) -> Iterator[Claim]:
    """These check the generator, which was set from the same tables."""
    depths = results.table("grooves").groupby("groove")["depth_um"].first().tolist()
    claim = "The simulated grooves have the depths of Table 1"
    measured = f"{len(depths)}, from {max(depths)} to {min(depths)} µm"
    yield Claim(claim, "15, from 354 to 11 µm", measured, depths == _TABLE_1)

    means = results.table("sensors").groupby("sensor").mean().loc[[m.name for m in MODALITIES]]
    for what, column, published in [
        ("hits per pixel (Table 2)", "hits_per_pixel", [0.0023, 0.0031, 0.0068]),
        ("widths in mm (Table 2)", "width_mm", [2.0, 0.6, 0.5]),
        ("registration error in mm (section 3.4)", "registration_mm", [0.2]),
    ]:
        values = means[column].to_numpy()[: len(published)]
        close = np.abs(values - published) <= 0.2 * np.array(published)
        listed = (", ".join(number(v, digits=2) for v in each) for each in (published, values))
        claim = f"The simulated images give the {what}, within 20%"
        yield Claim(claim, next(listed), next(listed), bool(close.all()))

"""From a survey to a ranked list of indications (Fig. 2), a slab of the lattice at a time."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.hits.density import Cloud, cloud_of, slab_densities
from ndtcore.hits.evidence import ROBUST, fit_nulls
from ndtcore.hits.geometry import bounds, corners, nearest_turn
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.lattice import Lattice, Slab, extent, lattice_for
from ndtcore.hits.levelling import levelled
from ndtcore.hits.modes import line_maxima, separate, strongest
from ndtcore.hits.rules import RULES, apply_rule
from ndtcore.hits.shifts import shift_shares, shifted
from ndtcore.hits.survey import Survey, check_sensor_count
from ndtcore.indications import Indications
from ndtcore.stats.conformal import conformal_p_values
from ndtcore.threads import Watch, threaded

MAX_SHIFTS, MAX_INDICATIONS = 10_000, 10_000
SEPARATION = 7.5  # times u: the usual distance within which modes make one indication
_FEW_SLABS = 8  # are done before threads would have started
_MOST_MODES = 2_000_000
_ALL_RULES = RULES | {"robust": ROBUST}


@dataclass(frozen=True)
class Settings:
    """`rule` is one of the paper's eight, or "robust".

    unscanned: whether a sensor abstains where it did not scan, or counts as zero as in the paper
    level:     whether to weigh down hits in noisy patches; by default only `robust` does
    samples:   points of the lattice to a half-width; None is the paper's grid
    shifts:    how many, at least, to take p-values from
    """

    rule: str = "robust"
    kernel: Kernel = field(default_factory=lambda: Kernel(size=2))
    unscanned: Literal["abstain", "zero"] = "abstain"
    level: bool | None = None
    samples: float | None = None
    shifts: int = 0

    def __post_init__(self) -> None:
        if self.rule not in _ALL_RULES:
            raise InputError(f"no rule is named {self.rule}; there are {', '.join(_ALL_RULES)}")
        if not 0 <= self.shifts <= MAX_SHIFTS:
            raise InputError(f"the number of shifts must be from 0 to {MAX_SHIFTS}")


@dataclass(frozen=True)
class Fusion:
    """`modes` are the maxima along each row, on the part, and `highest` each shift's top score.

    `clouds` are by the sensor's name.
    """

    survey: Survey
    clouds: dict[str, Cloud]
    modes: Indications
    highest: Array

    @property
    def lattice(self) -> Lattice:
        return next(iter(self.clouds.values())).lattice

    def indications(self, separation: float, most: int) -> Indications:
        """Strongest first, and no two within `separation`."""
        check_listing(separation, most)
        found = separate(self.modes, separation, most, self.survey.circumference)
        p_value = conformal_p_values(found.score, self.highest) if len(self.highest) else None
        return Indications(found.position, found.score, p_value)


def check_listing(separation: float, most: int) -> None:
    if not (0 < most <= MAX_INDICATIONS and 0 <= separation < np.inf):
        raise InputError(
            f"ask for 1 to {MAX_INDICATIONS} indications, at a separation of 0 or more"
        )


def fuse(survey: Survey, settings: Settings, watch: Watch = iter) -> Fusion:
    """Fuse two sensors or more, each of which must overlap another."""
    check_sensor_count(len(survey.sensors))
    _check_overlap(survey, settings.kernel)
    return evaluate(survey, settings, watch)


def evaluate(survey: Survey, settings: Settings, watch: Watch = iter) -> Fusion:
    """As `fuse`, without its checks: the sum of one sensor is that sensor's own density."""
    lattice = lattice_for(survey, settings.kernel, settings.samples)
    named = _clouds(survey, settings, lattice)
    clouds, shares = list(named.values()), shift_shares(settings.shifts, len(named))
    nulls = fit_nulls(clouds) if settings.rule == "robust" else []

    def of_slab(slab: Slab) -> tuple[Indications, Array]:
        images = slab_densities(clouds, slab)
        for null, image in zip(nulls, images, strict=False):
            null.convert(image)
        tops = [_fused(shifted(images, share), settings)[1].max(initial=0) for share in shares]
        return _modes(*_fused(images, settings), slab, lattice), np.array(tops)

    slabs = lattice.slabs()
    parts, highest, held = [], np.zeros(len(shares)), 0
    results = threaded(of_slab, slabs, worthwhile=len(slabs) * (1 + len(shares)) > _FEW_SLABS)
    for _, (modes, tops) in zip(watch(slabs), results, strict=True):
        parts.append(modes)
        highest, held = np.maximum(highest, tops), held + len(modes.score)
        if held > 2 * _MOST_MODES:
            parts, held = [strongest(_joined(parts), _MOST_MODES)], _MOST_MODES
    modes = _joined(parts)
    if survey.circumference:
        modes.position[:, 0] %= survey.circumference
    return Fusion(survey, named, modes, highest)


def _clouds(survey: Survey, settings: Settings, lattice: Lattice) -> dict[str, Cloud]:
    """By weight, so that the shifts depend on neither the order nor the names of the sensors."""
    level = settings.rule == "robust" if settings.level is None else settings.level
    clouds = {}
    for sensor in sorted(survey.sensors, key=lambda sensor: (sensor.weight.sum(), sensor.name)):
        cloud = cloud_of(sensor, survey, settings.kernel, lattice)
        clouds[sensor.name] = levelled(cloud, survey.uncertainty) if level else cloud
    return clouds


def _fused(images: Array, settings: Settings) -> tuple[Array, Array]:
    """The points of a slab that can be above zero, and eq. 3 at each.

    No evidence is an abstention already, so `robust` needs no other.
    """
    rule, values = _ALL_RULES[settings.rule], images.reshape(len(images), -1)
    abstain = settings.unscanned == "abstain" and rule is not ROBUST
    votes = (values != 0 if abstain else values > 0).sum(axis=0, dtype=np.uint8)
    points = np.flatnonzero(votes >= rule.quorum(len(images)))
    values = values.take(points, axis=1)
    return points, _rounded(apply_rule(rule, values if abstain else np.fmax(values, 0)))


def _rounded(scores: Array) -> Array:
    """To 28 bits, so that the order in which hits were added does not break a tie."""
    return np.asarray((scores.view(np.int64) + (1 << 23)) >> 24 << 24).view(float)


def _modes(points: Array, scores: Array, slab: Slab, lattice: Lattice) -> Indications:
    columns = lattice.counts[0]
    peaks = line_maxima(points, scores, columns, periodic=lattice.periodic)
    row, column = np.divmod(points[peaks], columns)
    index = [column, row + slab.rows.start, np.full(len(row), slab.plane)][: len(lattice.counts)]
    return Indications(lattice.placement(np.column_stack(index)), scores[peaks])


def _joined(parts: list[Indications]) -> Indications:
    return Indications(
        np.concatenate([part.position for part in parts]),
        np.concatenate([part.score for part in parts]),
    )


def _check_overlap(survey: Survey, kernel: Kernel) -> None:
    boxes = {
        sensor.name: bounds(sensor.placement(corners(box)))
        for sensor in survey.sensors
        if (box := extent(sensor, kernel.half_widths(sensor, survey.uncertainty))) is not None
    }
    for name, box in boxes.items():
        others = [other for key, other in boxes.items() if key != name]
        if others and not any(_overlap(box, other, survey.circumference) for other in others):
            raise InputError(
                f"{name} does not overlap any other sensor: check its units and registration, or "
                "give the area that it scanned"
            )


def _overlap(first: Array, second: Array, period: float | None) -> bool:
    apart = np.abs(nearest_turn(first.mean(axis=0) - second.mean(axis=0), period))
    return bool((2 * apart < first[1] - first[0] + second[1] - second[0]).all())

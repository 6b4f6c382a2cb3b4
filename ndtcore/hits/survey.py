"""What is to be fused: each sensor's hits, in its own coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.hits.geometry import Affine

MAX_SENSORS = 16
_HEAVIEST = 1e12


@dataclass(frozen=True)
class Sensor:
    """`position` is (hits, axes), and `placement` maps it to the part's coordinates.

    The sensor scanned the box `area`, or else everywhere, apart from the boxes in `gaps`.
    `cap` is its largest kernel half-width, if not the usual one.
    """

    name: str
    position: Array
    weight: Array
    pitch: Array
    placement: Affine
    area: Array | None = None
    gaps: Sequence[Array] = ()
    cap: float | None = None

    def __post_init__(self) -> None:
        with blaming(self.name):
            axes = len(self.pitch)
            if axes not in (2, 3) or self.position.shape != (len(self.weight), axes):
                raise InputError("each hit needs a weight, and 2 or 3 coordinates as the pitch has")
            if not np.isfinite(self.position).all():
                raise InputError("positions must be finite, with no NaN")
            if not ((self.weight >= 0) & (self.weight <= _HEAVIEST)).all():
                raise InputError(f"weights must not be negative, NaN or above {_HEAVIEST:g}")
            if not (np.isfinite(self.pitch) & (self.pitch > 0)).all():
                raise InputError("the pitch must be above 0")
            _check_boxes([*self.gaps, *([] if self.area is None else [self.area])], axes)


@dataclass(frozen=True)
class Survey:
    """`uncertainty` is the paper's u. On a ring, the part's x has the period `circumference`.

    `excluded` holds boxes on the part, whose hits are dropped and in which nothing is found.
    """

    sensors: Sequence[Sensor]
    uncertainty: float
    circumference: float | None = None
    excluded: Sequence[Array] = ()

    def __post_init__(self) -> None:
        names = [sensor.name for sensor in self.sensors]
        if not names or len(set(names)) < len(names):
            raise InputError(f"sensors must have different names, not {names}")
        if len({len(sensor.pitch) for sensor in self.sensors}) > 1:
            raise InputError("some sensors have two coordinates and others three")
        if not 0 < self.uncertainty < np.inf:
            raise InputError("the uncertainty must be above 0")
        if self.circumference is not None and not 0 < self.circumference < np.inf:
            raise InputError("the circumference must be above 0")
        _check_boxes(self.excluded, self.axes)

    @property
    def axes(self) -> int:
        return len(self.sensors[0].pitch)

    def on_part(self, sensor: Sensor, hits: Array) -> Array:
        """Where the sensor's hits with these numbers lie."""
        position = sensor.placement(sensor.position[hits])
        if self.circumference:
            position[:, 0] %= self.circumference
        return position


def check_sensor_count(count: int) -> None:
    if not 2 <= count <= MAX_SENSORS:
        raise InputError(f"fusion needs 2 to {MAX_SENSORS} sensors, not {count}")


def _check_boxes(boxes: Sequence[Array], axes: int) -> None:
    for box in boxes:
        if box.shape != (2, axes) or not (np.isfinite(box) & (box[0] < box[1])).all():
            raise InputError(f"a region needs {axes} ranges, each from a lower to a higher value")

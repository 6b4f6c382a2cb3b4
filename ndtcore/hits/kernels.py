"""The kernel, its size and its normalisation (section 2.2.2)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.hits.survey import Sensor

_USUAL_CAP = 3  # times u


@dataclass(frozen=True)
class Kernel:
    """`size` is the relative size of Table 3.

    cap:       "absolute" as Table 3 has it, "ratio" as section 3.4 has it, or "none"
    floor:     whether a kernel spans one pixel at least, as section 2.2.2 asks
    normalise: "max" is eq. 5. "along" counts pixels along y, as a groove's hits lie; the two
               are equal until a cap applies.
    """

    size: float = 1.0
    cap: Literal["absolute", "ratio", "none"] = "absolute"
    floor: bool = True
    normalise: Literal["max", "along"] = "max"
    weighted: bool = True

    def __post_init__(self) -> None:
        if not 0 < self.size < np.inf:
            raise InputError("the kernel size must be above 0")
        if self.cap not in ("absolute", "ratio", "none") or self.normalise not in ("max", "along"):
            raise InputError("a kernel takes cap absolute, ratio or none; normalise max or along")

    def half_widths(self, sensor: Sensor, uncertainty: float) -> Array:
        """Eq. 4, with the cap and the floor. No cap narrows the finest axis."""
        finest = self.size * uncertainty
        caps = {
            "absolute": max(sensor.cap or _USUAL_CAP * uncertainty, finest),
            "ratio": _USUAL_CAP * finest,
            "none": np.inf,
        }
        widths = np.minimum(finest * sensor.pitch / sensor.pitch.min(), caps[self.cap])
        return np.asarray(np.maximum(widths, sensor.pitch) if self.floor else widths)

    def normalisation(self, sensor: Sensor, uncertainty: float) -> float:
        """Eq. 5."""
        pixels = self.half_widths(sensor, uncertainty) / sensor.pitch
        return float(1 / {"max": pixels.max(), "along": pixels[1]}[self.normalise])


def epanechnikov(scaled: Array) -> Array:
    """Eq. 6, of offsets (..., axes) in half-widths."""
    return np.asarray(np.maximum(1 - scaled**2, 0).prod(axis=-1))

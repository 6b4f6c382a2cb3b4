"""The set-up file: what tables of hits do not say of the part and the scans."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import PositiveFloat, model_validator

from ndtcore.arrays import Array
from ndtcore.io.documents import Strict


class Box(Strict):
    x_mm: tuple[float, float]
    y_mm: tuple[float, float]
    z_mm: tuple[float, float] | None = None

    @model_validator(mode="after")
    def _ranges_rise(self) -> Self:
        if (self.corners[0] >= self.corners[1]).any():
            raise ValueError("each range must go from a lower to a higher value")
        return self

    @property
    def corners(self) -> Array:
        """The lowest and the highest, in metres."""
        spans = [span for span in (self.x_mm, self.y_mm, self.z_mm) if span]
        return np.asarray(1e-3 * np.transpose(spans))


class Scan(Strict):
    """In the sensor's own coordinates."""

    pitch_mm: tuple[PositiveFloat, ...] | None = None
    cap_mm: PositiveFloat | None = None
    area: Box | None = None
    gaps: Sequence[Box] = ()


class Setup(Strict):
    """`excluded` is in the part's coordinates."""

    circumference_mm: PositiveFloat | None = None
    excluded: Sequence[Box] = ()
    sensors: dict[str, Scan] = {}

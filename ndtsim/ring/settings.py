"""The ring and its three sensors.

Tables 1 and 2 give the depths, pitches, widths and hit rates. The paper gives no numbers for the
response or the clutter, so those follow its description in sections 3.2 and 3.4.1.
"""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array

DEPTHS = 1e-6 * np.array([354, 224, 170, 105, 82, 61, 57, 53, 43, 40, 39, 27, 29, 20, 11])
GROOVE_LENGTH = 1e-3


@dataclass(frozen=True)
class Ring:
    """Unrolled: x runs round the ring and y along its axis."""

    diameter: float = 0.215
    length: float = 0.073

    @property
    def circumference(self) -> float:
        return np.pi * self.diameter

    @property
    def size(self) -> Array:
        return np.array([self.circumference, self.length])

    @property
    def strip(self) -> tuple[float, float]:
        """The range of y, between the two rows of grooves, that one sensor does not scan."""
        return 0.46 * self.length, 0.54 * self.length


@dataclass(frozen=True)
class Clutter:
    """Straight marks that are no flaws. `count` is the mean on a ring of the paper's size.

    `extent` is the range of lengths along y, and `slope` that of |dx/dy|. The SNR is log-normal.
    """

    count: float
    extent: tuple[float, float]
    snr: float
    spread: float
    slope: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True)
class Modality:
    """A groove's SNR rises with its depth towards `top_snr`, and is half that at `half_depth`.

    width:      of an indication across the groove, at a tenth of its height
    end_blur:   the standard deviation with which an indication fades at the groove's ends
    unevenness: the standard deviation of the logarithm of the local noise level
    direction:  of the sensor's own axes, against the ring's
    """

    name: str
    pitch: tuple[float, float]
    width: float
    hit_rate: float
    top_snr: float
    half_depth: float
    end_blur: float
    clutter: tuple[Clutter, ...] = ()
    unevenness: float = 0.0
    skips_strip: bool = False
    direction: tuple[int, int] = (1, 1)

    def snr(self, depth: Array) -> Array:
        return np.asarray(self.top_snr * depth / (depth + self.half_depth))

    def pixels(self, ring: Ring) -> tuple[int, int]:
        columns, rows = np.round(ring.size / self.pitch)
        return int(columns), int(rows)

    def pitch_on(self, ring: Ring) -> Array:
        """Adjusted so that a whole number of pixels goes round."""
        return np.array([ring.circumference / self.pixels(ring)[0], self.pitch[1]])

    def skipped_rows(self, ring: Ring) -> range:
        first, last = (round(y / self.pitch[1]) for y in ring.strip)
        return range(first, last if self.skips_strip else first)


# The pitches have the digits that Table 3 and section 3.4 imply; Table 2 rounds them.
ET = Modality(
    "ET",
    pitch=(0.0289e-3, 0.2e-3),
    width=2e-3,
    hit_rate=0.0023,
    top_snr=40,
    half_depth=270e-6,
    end_blur=0.2e-3,
    clutter=(Clutter(25, extent=(2e-3, 10e-3), snr=3.0, spread=0.3, slope=(0.6, 1.7)),),
)
MFL = Modality(
    "MFL",
    pitch=(0.029e-3, 0.2e-3),
    width=0.6e-3,
    hit_rate=0.0031,
    top_snr=7,
    half_depth=25e-6,
    end_blur=0.1e-3,
    unevenness=0.2,
    skips_strip=True,
    direction=(-1, 1),
)
TT = Modality(
    "TT",
    pitch=(0.469e-3, 0.1258e-3),
    width=0.5e-3,
    hit_rate=0.0068,
    top_snr=12,
    half_depth=60e-6,
    end_blur=0.1e-3,
    clutter=(
        Clutter(30, extent=(1e-3, 6e-3), snr=5.0, spread=0.5),
        Clutter(200, extent=(0.1e-3, 0.5e-3), snr=6.0, spread=0.6),
    ),
    direction=(1, -1),
)
MODALITIES = ET, MFL, TT
SHARED = Clutter(20, extent=(0.2e-3, 0.6e-3), snr=3.0, spread=0.3)

"""Raw images of a scene, each on its sensor's grid and in its sensor's coordinates."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ndtcore.arrays import Array, Mask
from ndtsim.ring.scene import Scene, View, bump, crossings, level_at, misplaced
from ndtsim.ring.settings import Ring

_LANDMARKS = 12
_FLAW_FREE = 0.2  # the share of the ring's length, from one end, that is known to have no groove
_FLANK_WIDTH = 1.86  # of the central lobe of the flank's slope, in standard deviations

# The grain of the noise, in pixels (y, x), is set to give Table 2's hit rates. The gain is the raw
# amplitude, over the raw noise, that preprocessing turns into an SNR of about 1.
_GRAIN = {"ET": (0.5, 0.0), "MFL": (0.0, 4.3), "TT": (0.6, 1.4)}
_GAIN = {"ET": 0.34, "MFL": 1.0, "TT": 0.78}


@dataclass(frozen=True)
class Scan:
    """`image` is (y, x), NaN where not scanned. Pixel (0, 0) has its corner at the origin.

    `landmarks` are points in these coordinates, and `on_ring` the same points on the ring.
    """

    name: str
    image: Array
    pitch: Array
    flaw_free: Mask
    landmarks: Array
    on_ring: Array


def draw_scan(rng: np.random.Generator, scene: Scene, view: View) -> Scan:
    """A scan starts at any angle, and may run against the ring's axes."""
    ring, modality = scene.ring, view.modality
    image = mark_image(view, ring) + _noise(rng, view, ring)
    image += _trend(rng, *image.shape)
    image[modality.skipped_rows(ring)] = np.nan
    flaw_free = np.arange(len(image)) < _FLAW_FREE * len(image)

    pitch, (sign_x, sign_y) = modality.pitch_on(ring), modality.direction
    start = rng.integers(image.shape[1])
    on_ring = rng.random((_LANDMARKS, 2)) * ring.size
    seen = misplaced(rng, on_ring, scene.registration_error) - (start * pitch[0], 0)
    seen = np.where(np.array(modality.direction) > 0, seen, pitch * image.shape[::-1] - seen)
    seen[:, 0] %= ring.circumference
    own = np.roll(image, -start, axis=1)[::sign_y, ::sign_x]
    flaw_free = np.broadcast_to(flaw_free[::sign_y, None], own.shape)
    return Scan(modality.name, own, pitch, flaw_free, seen, on_ring)


def mark_image(view: View, ring: Ring) -> Array:
    """The marks alone, in the ring's coordinates. A gradiometer sees a flank, not a peak."""
    modality = view.modality
    columns, rows = modality.pixels(ring)
    at = crossings(view, ring, 2 * modality.width)
    if modality.name == "MFL":
        scaled = at.offset * _FLANK_WIDTH / modality.width
        shape = scaled * np.exp(-(scaled**2) / 2)
    else:
        shape = bump(at.offset, modality)
    image = np.zeros((rows, columns), np.float32)
    np.add.at(image, (at.row, at.column % columns), _GAIN[modality.name] * at.snr * shape)
    return image


def _noise(rng: np.random.Generator, view: View, ring: Ring) -> Array:
    columns, rows = view.modality.pixels(ring)
    white = rng.standard_normal((rows, columns), np.float32)
    noise = ndimage.gaussian_filter(white, _GRAIN[view.modality.name], mode="wrap")
    noise *= level_at(view, ring, np.arange(rows)[:, None], np.arange(columns)) / noise.std()
    return np.asarray(noise)


def _trend(rng: np.random.Generator, rows: int, columns: int) -> Array:
    """Lift-off that varies once a turn, and a drift from line to line."""
    turn = np.linspace(0, 2 * np.pi, columns, endpoint=False) + rng.uniform(0, 2 * np.pi)
    drift = np.linspace(10, 12, rows, dtype=np.float32)[:, None]
    return np.asarray(drift + 3 * np.sin(turn, dtype=np.float32))

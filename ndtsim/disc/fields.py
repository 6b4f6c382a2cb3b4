"""Quantised resel amplitudes of a disc, drawn directly from a known law.

A resel is the largest of eight Rayleigh voxels, times a lognormal texture and its ring's gain.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from ndtcore.arrays import Array

RESEL = 5e-3
BORE, RIM = 0.05, 0.45
FULL_SCALE = 255
_VOXELS = 8
_SIGMA_COUNTS = 6.0  # leaves 10 to 15 levels under a ring's top 5%
_SPILL = 0.7
LAW_TEXTURES = np.linspace(0, 0.6, 61)
LAW_LOG_AMPLITUDES = np.linspace(-1.5, 4.5, 601)


@dataclass(frozen=True)
class Noise:
    """texture: the range of its log-sd, which varies smoothly, or from ring to ring if `rough`
    rho:     the correlation between the channels' normal scores
    """

    texture: tuple[float, float] = (0.1, 0.3)
    rough: bool = False
    rho: float = 0.0


@dataclass(frozen=True)
class Flaws:
    """Each lies in a ring of its own, and shifts the noise of `seen_by` random channels.

    strength: the shift, in Rayleigh sigmas
    length:   resels along the ring
    spill:    whether it also reaches the eight rings around its own
    """

    count: int = 0
    strength: float = 0.0
    seen_by: int = 1
    length: int = 1
    spill: bool = False


@dataclass(frozen=True)
class Rings:
    """Ring i is at `cells[i]`, as (row, column), and holds resels starts[i] to starts[i + 1]."""

    cells: Array
    starts: Array
    position: Array

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)


@dataclass(frozen=True)
class Drawn:
    """`amplitude` is (channels, resels); `gain` and `texture` are (channels, rings)."""

    rings: Rings
    amplitude: Array
    gain: Array
    texture: Array
    flawed: Array


@cache
def rings_of(rows: int, columns: int) -> Rings:
    """A rectangular section from the bore outwards. Eighty columns reach the rim."""
    cells = np.indices((rows, columns)).reshape(2, -1).T
    z, radius = (cells.T + 0.5) * RESEL + [[0], [BORE]]
    sizes = (2 * np.pi * radius / RESEL).astype(int)
    starts, ring = np.append(0, np.cumsum(sizes)), np.repeat(np.arange(len(sizes)), sizes)
    around = radius[ring] * np.exp(2j * np.pi * (np.arange(len(ring)) - starts[ring]) / sizes[ring])
    return Rings(cells, starts, np.column_stack([around.real, around.imag, z[ring]]))


def draw(
    rng: np.random.Generator, rings: Rings, noise: Noise, flaws: Flaws, channels: int = 6
) -> Drawn:
    shape = channels, len(rings.cells)
    gain = _SIGMA_COUNTS * 1.5 ** (2 * _smooth(rng, rings, channels) - 1)
    gain *= np.exp(0.1 * rng.standard_normal(shape))
    share = rng.random(shape) if noise.rough else _smooth(rng, rings, channels)
    texture = noise.texture[0] + share * (noise.texture[1] - noise.texture[0])
    grains, voxels = (_scores(rng, channels, rings.starts[-1], noise.rho) for _ in range(2))
    amplitude = np.sqrt(-2 * np.log(-np.expm1(special.log_ndtr(voxels) / _VOXELS)))
    amplitude *= np.exp(np.repeat(texture, rings.sizes, axis=1) * grains)
    flawed = _plant(rng, amplitude, rings, flaws)
    counts = np.rint(amplitude * np.repeat(gain, rings.sizes, axis=1)).clip(0, FULL_SCALE)
    return Drawn(rings, counts.astype(np.uint8), gain, texture, flawed)


def _smooth(rng: np.random.Generator, rings: Rings, channels: int) -> Array:
    """Between 0 and 1: a wave some 40 cm long, in a random direction for each channel."""
    direction, phase = rng.uniform(0, 2 * np.pi, (2, channels, 1))
    along = np.cos(direction) * rings.cells[:, 0] + np.sin(direction) * rings.cells[:, 1]
    return np.asarray(0.5 + 0.5 * np.sin(2 * np.pi * along / 80 + phase))


def _scores(rng: np.random.Generator, channels: int, resels: int, rho: float) -> Array:
    normal = rng.standard_normal((channels + 1, resels), np.float32)
    return np.asarray(rho**0.5 * normal[0] + (1 - rho) ** 0.5 * normal[1:])


def _plant(rng: np.random.Generator, amplitude: Array, rings: Rings, flaws: Flaws) -> Array:
    """Returns the resel at the centre of each flaw."""
    centres = []
    for home in rng.choice(len(rings.cells), flaws.count, replace=False):
        channels = rng.choice(len(amplitude), flaws.seen_by, replace=False)
        member = rng.integers(rings.sizes[home])
        away = np.abs(rings.cells - rings.cells[home]).max(axis=1)
        for ring in np.flatnonzero(away <= flaws.spill):
            size = rings.sizes[ring]
            middle = round(member * size / rings.sizes[home])
            members = (middle + np.arange(flaws.length) - flaws.length // 2) % size
            shift = flaws.strength * (1 if ring == home else _SPILL)
            amplitude[np.ix_(channels, rings.starts[ring] + members)] += shift
        centres.append(rings.starts[home] + member)
    return np.array(centres, int)


@cache
def surprise_table() -> Array:
    """-ln P(amplitude / gain >= x) under the true law, (LAW_TEXTURES, LAW_LOG_AMPLITUDES)."""
    normal = np.linspace(-8, 16, 97)
    log_weights = special.log_softmax(-(normal**2) / 2)
    rows = []
    for texture in LAW_TEXTURES:
        half_square = np.exp(2 * (LAW_LOG_AMPLITUDES[:, None] - texture * normal)) / 2
        one = np.exp(-half_square.clip(1e-12, 700))
        log_tail = np.log(-np.expm1(_VOXELS * np.log1p(-one)))
        rows.append(-special.logsumexp(log_tail + log_weights, axis=1))
    return np.maximum(rows, 0)

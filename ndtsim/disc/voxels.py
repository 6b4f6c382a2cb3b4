"""The disc's scans as 8-bit envelopes: correlated grain noise, geometry echoes and inclusions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ndtcore.arrays import Array
from ndtcore.io.volumes import Volume, in_memory
from ndtsim.disc.fields import FULL_SCALE, RIM
from ndtsim.disc.section import BLOCKS, Scan, inside, scans

BLUR = 0.8  # voxels: the sd of the pulse, and of the beam along both axes of the scan
_ECHO_SIZE = np.array([1.5e-3, 3e-3, 3e-3])  # an inclusion's sd along and across the beam
_GRAIN, _GRAINS_PER_TURN = 4e-3, 480
_WALL_GATE = 2  # samples behind the front wall that are not judged


@dataclass(frozen=True)
class Inclusion:
    """At (z, r, angle). `snr`, in Rayleigh sigmas, is dealt out at random to the scans that
    reach it; any others do not see it.
    """

    place: tuple[float, float, float]
    snr: Sequence[float]

    @property
    def position(self) -> tuple[float, float, float]:
        z, radius, angle = self.place
        return radius * np.cos(angle), radius * np.sin(angle), z


@dataclass(frozen=True)
class Forging:
    """texture:      log-sd of the grain noise's local level; 0 gives light, Rayleigh tails
    shared:       the share of the texture's variance that all scans have in common
    registration: the range of each scan's distance from where it is believed to be
    """

    scale: float = 1.0
    texture: float = 0.1
    shared: float = 0.0
    registration: tuple[float, float] = (2e-3, 3e-3)
    inclusions: Sequence[Inclusion] = ()


def scan_disc(rng: np.random.Generator, forging: Forging) -> list[Volume]:
    plan, common = scans(forging.scale), _grains(rng)
    snr = np.array([_deal(rng, flaw, plan) for flaw in forging.inclusions]).reshape(-1, len(plan))
    volumes = []
    for scan, seen in zip(plan, snr.T, strict=True):
        grains = forging.shared**0.5 * common + (1 - forging.shared) ** 0.5 * _grains(rng)
        field = _speckle(rng, scan.shape) * _sampled(np.exp(forging.texture * grains), scan)
        error = rng.standard_normal(3)
        error *= rng.uniform(*forging.registration) / np.linalg.norm(error)
        for inclusion, strength in zip(forging.inclusions, seen, strict=True):
            if strength:
                field[0] += strength * _echo(scan, inclusion, error)
        field *= _sigma(rng, scan)[..., None]
        gate = inside(scan.points, BLOCKS * forging.scale)
        field[0] += _geometry_echoes(rng, scan, gate)
        gate[:_WALL_GATE] = False
        counts = np.rint(np.sqrt(field[0] ** 2 + field[1] ** 2)).clip(0, FULL_SCALE)
        volumes.append(in_memory(scan.name, counts.astype(np.uint8), scan.placement, gate))
    return volumes


def _index(scan: Scan, point: Array) -> Array:
    return np.asarray((point - scan.placement.origin) @ np.linalg.inv(scan.placement.steps))


def _deal(rng: np.random.Generator, inclusion: Inclusion, plan: list[Scan]) -> Array:
    indices = np.array([_index(scan, np.array(inclusion.place[:2])) for scan in plan])
    reached = ((indices >= 0) & (indices <= [np.subtract(s.shape[:2], 1) for s in plan])).all(1)
    chosen = rng.permutation(np.flatnonzero(reached))[: len(inclusion.snr)]
    snr = np.zeros(len(plan))
    snr[chosen] = inclusion.snr[: len(chosen)]
    return snr


def _speckle(rng: np.random.Generator, shape: tuple[int, int, int]) -> Array:
    """The real and imaginary parts, each of unit variance."""
    taps = np.exp(-0.5 * (np.arange(-2, 3) / BLUR) ** 2)
    field = rng.standard_normal((2, *shape), np.float32)
    for axis in (1, 2, 3):
        field = ndimage.correlate1d(field, taps / np.linalg.norm(taps), axis, mode="wrap")
    return field


def _grains(rng: np.random.Generator) -> Array:
    rows, columns = np.ceil(BLOCKS.max(axis=0)[[1, 3]] / _GRAIN).astype(int)
    return rng.standard_normal((rows, columns, _GRAINS_PER_TURN), np.float32)


def _sampled(grains: Array, scan: Scan) -> Array:
    cells = (scan.points // _GRAIN).astype(int) % grains.shape[:2]
    around = np.arange(scan.shape[2]) * _GRAINS_PER_TURN // scan.shape[2]
    return np.asarray(grains[cells[..., 0], cells[..., 1]][..., around])


def _depths(scan: Scan) -> Array:
    return np.asarray(np.arange(scan.shape[0])[:, None] * np.linalg.norm(scan.placement.steps[0]))


def _sigma(rng: np.random.Generator, scan: Scan) -> Array:
    """Counts. The distance amplitude correction raises deep noise (Fig. 4), and the hub, which
    is forged least, has the coarsest grains.
    """
    by_depth = 4 + 8 * (_depths(scan) / 0.075) ** 2
    return np.asarray(rng.uniform(0.8, 1.2) * by_depth * (1.2 - 0.4 * scan.points[..., 1] / RIM))


def _echo(scan: Scan, inclusion: Inclusion, error: Array) -> Array:
    z, radius, angle = inclusion.place
    beam = scan.placement.steps[0] / np.linalg.norm(scan.placement.steps[0])
    offset = scan.points + error[:2] - (z, radius)
    along, across = offset @ beam, offset @ [-beam[1], beam[0]]
    turn = 2 * np.pi * np.arange(scan.shape[2]) / scan.shape[2]
    around = radius * np.angle(np.exp(1j * (turn - angle))) + error[2]
    pulse, width, length = (
        np.exp(-0.5 * (distance / size) ** 2)
        for distance, size in zip((along, across, around), _ECHO_SIZE, strict=True)
    )
    return np.asarray((pulse * width)[..., None] * length)


def _geometry_echoes(rng: np.random.Generator, scan: Scan, in_part: Array) -> Array:
    """Counts: the front wall's ringing, the back wall, and a stray echo from a corner that
    lies in the part. All wax and wane once in a turn, as the disc is never quite centred.
    """
    front = 400 * np.exp(-_depths(scan) / 0.8e-3)
    corner = scan.points[tuple(rng.integers(scan.shape[:2]))]
    stray = 25 * np.exp(-0.5 * ((scan.points - corner) ** 2).sum(axis=-1) / 3e-3**2)
    wobble = 1 + 0.1 * np.sin(2 * np.pi * (np.arange(scan.shape[2]) / scan.shape[2] + rng.random()))
    return np.asarray((front + 200 * ~in_part + stray)[..., None] * wobble, np.float32)

"""The disc's rectilinear section, and the scans of its faces. Points are (z, r) in metres."""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.io.volumes import Placement

# Hub, web and rim, each as (top, bottom, inner radius, outer radius).
BLOCKS = np.array([[0, 100, 50, 150], [30, 70, 150, 350], [10, 90, 350, 450]]) * 1e-3
PROBE_ANGLES = (0, 5, -5)  # degrees, in the water
_SPEED_RATIO = 6100 / 1480  # titanium to water
_RANGE, _SIDE_RANGE = 0.075, 0.05  # the depths recorded from a flat face, and from a curved one
_DEPTH_STEP, PROBE_STEP = 1.25e-3, 2.5e-3


@dataclass(frozen=True)
class Scan:
    """`shape` is (depths, probe steps, A-scans in a turn)."""

    name: str
    placement: Placement
    shape: tuple[int, int, int]

    @property
    def points(self) -> Array:
        return self.placement.section(self.shape)


def inside(points: Array, blocks: Array) -> Mask:
    z, r = points[..., :1], points[..., 1:]
    top, bottom, inner, outer = blocks.T
    return np.asarray(((top <= z) & (z < bottom) & (inner <= r) & (r < outer)).any(axis=-1))


def scans(scale: float = 1.0) -> list[Scan]:
    """Ten faces at three angles. `scale` shrinks the disc, but not its voxels."""
    faces = {}
    blocks, side = BLOCKS * scale, _SIDE_RANGE * scale
    for name, (top, bottom, inner, outer) in zip(("hub", "web", "rim"), blocks, strict=True):
        reach = min(_RANGE * scale, bottom - top + 3 * _DEPTH_STEP)
        faces[f"{name} top"] = (top, inner), (top, outer), (1, 0), reach
        faces[f"{name} bottom"] = (bottom, inner), (bottom, outer), (-1, 0), reach
    faces["bore"] = blocks[0, [0, 2]], blocks[0, [1, 2]], (0, 1), side
    faces["edge"] = blocks[2, [0, 3]], blocks[2, [1, 3]], (0, -1), side
    for name, (top, bottom) in {"upper": blocks[:2, 0], "lower": blocks[1::-1, 1]}.items():
        faces[f"{name} shoulder"] = (top, blocks[0, 3]), (bottom, blocks[0, 3]), (0, -1), side
    return [
        _scan(f"{name} {angle:+d}°", np.array(start), np.array(end), np.array(normal), reach, angle)
        for name, (start, end, normal, reach) in faces.items()
        for angle in PROBE_ANGLES
    ]


def _scan(name: str, start: Array, end: Array, normal: Array, reach: float, angle: int) -> Scan:
    length = float(np.linalg.norm(end - start))
    along = (end - start) / length
    refracted = np.arcsin(_SPEED_RATIO * np.sin(np.radians(angle)))
    beam = np.cos(refracted) * normal + np.sin(refracted) * along
    steps = np.array([_DEPTH_STEP * beam, PROBE_STEP * along])
    outermost = max(start[1], end[1]) + reach * max(normal[1], 0)
    shape = (
        round(reach / np.cos(refracted) / _DEPTH_STEP),
        round(length / PROBE_STEP),
        round(2 * np.pi * outermost / PROBE_STEP),
    )
    return Scan(name, Placement(start + steps.sum(axis=0) / 2, steps), shape)

"""The instrument's gain: what turns the ray model's E into the unit of a record's images."""

from dataclasses import replace

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.grid import Grid
from ndtcore.io.setup import Hole, Reference
from ndtcore.ultrasound.analytic import analytic_signal
from ndtcore.ultrasound.beams import wall_echo
from ndtcore.ultrasound.boundaries import boundaries
from ndtcore.ultrasound.focal_laws import focal_laws
from ndtcore.ultrasound.health import Health, check_health
from ndtcore.ultrasound.rays import Geometry
from ndtcore.ultrasound.record import Probe, Record
from ndtcore.ultrasound.sensitivity import sensitivity
from ndtcore.ultrasound.tfm import tfm

_GATE = 2  # cycles either side of the expected arrival
_CLEAR = 4.0  # an echo stands this far above the median amplitude around it
_STRONG = 0.25  # weaker traces and views, against the strongest, are left out
_MOST_TRACES = 512
_OTHER_WAYS = "add `reference` to the set-up, or use Fisher's or Tippett's rule"


def working_probe(probe: Probe, health: Health) -> Probe:
    """An element that works one way still counts: imaging takes its traces by reciprocity."""
    return replace(probe, dead=tuple({*health.dead_transmitters} & {*health.dead_receivers}))


def back_wall_gain(frame: Array, record: Record, geometry: Geometry) -> float:
    """The median ratio of the first longitudinal echo to its model, on traces that do not clip."""
    if not geometry.thickness:
        raise InputError(f"there is no back wall to scale the defects by: {_OTHER_WAYS}")
    health, gate = check_health(frame, record), _GATE / (record.probe.frequency * record.time_step)
    time, model = wall_echo(
        geometry, boundaries(geometry), record.probe, record.tx, record.rx, 2, 0
    )
    offsets = np.arange(-int(gate), int(gate) + 1)
    gates = np.rint((time - record.start_time) / record.time_step).astype(int)[:, None] + offsets
    usable = health.usable(record) & (gates[:, 0] >= 0) & (gates[:, -1] < record.samples)
    usable &= np.abs(model) >= _STRONG * np.abs(model).max()
    if health.clipped_samples:
        heights = np.abs(np.take_along_axis(frame, gates.clip(0, record.samples - 1), 1))
        usable &= heights.max(axis=1) < 0.9 * np.abs(frame).max()
    traces = np.flatnonzero(usable)[:: usable.sum() // _MOST_TRACES + 1]
    if len(traces):
        envelope = np.abs(analytic_signal(frame[traces], record.time_step, record.probe.frequency))
        heights = np.take_along_axis(envelope, gates[traces], 1).max(axis=1)
        if np.median(heights) > _CLEAR * np.median(envelope):
            return float(np.median(heights / np.abs(model[traces])))
    raise InputError(f"the back wall's echo is missing or clipped: {_OTHER_WAYS}")


def hole_gain(frame: Array, record: Record, geometry: Geometry, hole: Reference) -> float:
    """The median ratio of the hole's image to its model, in the views that see it well."""
    centre, radius = np.array([hole.x_mm, hole.z_mm]) * 1e-3, hole.diameter_mm / 2e3
    offsets = np.linspace(-1, 1, 61) * (2 * radius + 2e-3)
    depths = centre[1] + offsets
    grid = Grid(centre[0] + offsets, depths[(depths > 0) & (depths < (geometry.thickness or 1e9))])
    if not centre[1] < (geometry.thickness or np.inf):
        raise InputError("the reference hole is outside the part")
    health = check_health(frame, record)
    laws = focal_laws(record, geometry, grid)
    images = np.abs(next(tfm([frame], laws, usable=health.usable(record))))
    defect = Hole(kind="hole", diameter_mm=hole.diameter_mm)
    (model,) = sensitivity([defect], geometry, working_probe(record.probe, health), centre)
    near = np.linalg.norm(grid.points - centre, axis=-1) < radius + 1e-3
    heights, around = images[:, near].max(axis=1), np.median(images[:, ~near], axis=1)
    views = (heights > _CLEAR * around) & (model >= _STRONG * model[np.isfinite(heights)].max())
    if not views.any():
        raise InputError(f"no view shows a reference hole at ({hole.x_mm:g}, {hole.z_mm:g}) mm")
    return float(np.median(heights[views] / model[views]))

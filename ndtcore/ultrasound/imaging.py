"""From records and a set-up to the views of every frame."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import blaming
from ndtcore.io.setup import Setup
from ndtcore.ultrasound.focal_laws import focal_laws
from ndtcore.ultrasound.front_wall import measure_front_wall
from ndtcore.ultrasound.health import Health, check_health
from ndtcore.ultrasound.record import Probe, Record
from ndtcore.ultrasound.tfm import tfm
from ndtcore.ultrasound.walls import arrival_times, wall_echoes

_DRIFT = 1 / 16  # wavelengths in the couplant that an element may move before rays are retraced


@dataclass(frozen=True)
class Frame:
    """Which frame of which record, its set-up with measured values filled in, and its faults."""

    record: str
    index: int
    probe: Probe
    setup: Setup
    health: Health


@dataclass(frozen=True)
class Imaged:
    """Complex images (views, z, x). If there are `walls`, `views` shows all that they do not."""

    frame: Frame
    views: Array
    walls: Array | None


_Read = tuple[Frame, Record, Array]


def image_records(
    records: Iterable[Record], setup: Setup, *, separate_walls: bool = False
) -> Iterator[Imaged]:
    """Frames are read as they are needed, and alike ones share their rays even across files."""
    for _, alike in groupby(read_frames(records, setup), _layout):
        yield from _image_alike(alike, separate_walls)


def read_frames(records: Iterable[Record], setup: Setup) -> Iterator[_Read]:
    """Each frame's description, its record with the set-up applied, and its samples."""
    known = None
    for stored in records:
        with blaming(stored.name):
            record = setup.apply_to(stored)
            for index, samples in enumerate(record.frames()):
                with blaming(f"frame {index}"):
                    health = check_health(samples, record)
                    known = _measured(setup, known, samples, record, health)
                yield Frame(record.name, index, record.probe, known, health), record, samples


def _measured(
    setup: Setup, last: Setup | None, samples: Array, record: Record, health: Health
) -> Setup:
    if not (setup.couplant and setup.needs_front_wall):
        return setup
    speed, usable = setup.couplant.speed_m_s, health.usable(record)
    now = setup.measured(*measure_front_wall(samples, record, speed=speed, usable=usable))
    if last is None:
        return now
    moved = now.geometry.place(record.probe.x)[1] - last.geometry.place(record.probe.x)[1]
    return now if np.abs(moved).max() > _DRIFT * speed / record.probe.frequency else last


def _layout(read: _Read) -> tuple[object, ...]:
    frame, record, _ = read
    arrays = record.probe.x, record.tx, record.rx, frame.health.usable(record)
    axis = record.start_time, record.time_step, record.samples, record.probe.frequency
    return frame.setup, *axis, *(array.tobytes() for array in arrays)


def _image_alike(reads: Iterator[_Read], separate_walls: bool) -> Iterator[Imaged]:
    first = next(reads)
    frame, record, _ = first
    geometry, usable = frame.setup.geometry, frame.health.usable(record)
    with blaming(record.name):
        laws = focal_laws(record, geometry, frame.setup.region.grid)
    arrivals = arrival_times(geometry, record) if separate_walls else None
    waiting: deque[Frame] = deque()

    def traces() -> Iterator[Array]:
        for frame, _, samples in chain([first], reads):
            waiting.append(frame)
            if arrivals is None:
                yield samples
            else:
                walls = wall_echoes(samples, record, arrivals, usable)
                yield from (samples - walls, walls)

    images = tfm(traces(), laws, usable=usable)
    for views in images:
        yield Imaged(waiting.popleft(), views, next(images) if separate_walls else None)

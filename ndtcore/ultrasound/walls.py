"""The echoes of a flat part's walls, estimated from a frame that may also hold a flaw.

A wall's echo is the same, but for its arrival time, in all traces whose elements are equally far
apart. A flaw's is not, so the median of those traces keeps the wall and drops the flaw.
"""

import numpy as np
from scipy import fft

from ndtcore.arrays import Array, Mask
from ndtcore.threads import threaded
from ndtcore.ultrasound.rays import Geometry, wall_ray
from ndtcore.ultrasound.record import Record

_BEFORE, _AFTER = 6, 14  # cycles around an arrival that belong to its echo
_MOST_ROUND_TRIPS = 4


def arrival_times(geometry: Geometry, record: Record) -> Array:
    """When each wall echo reaches each trace; (echoes, traces)."""
    x, height = geometry.place(record.probe.x)
    apart = np.abs(x[record.tx] - x[record.rx])
    water = height[record.tx] + height[record.rx]
    fast, slow, couplant = geometry.longitudinal, geometry.shear, geometry.couplant
    if couplant:
        second = np.hypot(apart, 2 * water) / couplant  # by way of the array's face
        arrivals = [np.hypot(apart, water) / couplant, second]
    else:
        arrivals = [apart / fast, apart / slow]
    for trips in range(1, _MOST_ROUND_TRIPS + 1) if geometry.thickness else ():
        for slow_legs in range(2 * trips + 1):
            arrivals.append(wall_ray(geometry, apart, water, 2 * trips - slow_legs, slow_legs)[0])
    return np.array(arrivals)


def wall_echoes(frame: Array, record: Record, arrivals: Array, usable: Mask) -> Array:
    """The part of a frame that the walls explain.

    Only the moments around `arrivals` are touched, so a lamination, which looks like a wall at
    another depth, stays in the rest.
    """
    per_cycle = 1 / (record.probe.frequency * record.time_step)
    length = fft.next_fast_len(int((_BEFORE + _AFTER) * per_cycle), real=True)
    offsets = np.abs(record.tx - record.rx)
    starts = (arrivals - record.start_time) / record.time_step - _BEFORE * per_cycle
    walls = np.zeros(frame.shape, np.float32)

    def estimate(offset: int) -> None:
        traces = np.flatnonzero(usable & (offsets == offset))
        rest = np.pad(np.asarray(frame[traces], np.float32), ((0, 0), (length, length)))
        for start in starts[:, traces]:
            if start.min() < record.samples and start.max() > -length:
                _remove_common(rest, start.clip(-length, record.samples) + length, length)
        walls[traces] = frame[traces] - rest[:, length:-length]

    list(threaded(estimate, np.unique(offsets[usable])))
    return walls


def _remove_common(traces: Array, start: Array, length: int) -> None:
    """Line the traces up at `start`, in samples, and take their median off each."""
    whole = np.floor(start).astype(int)
    gate = np.arange(len(traces))[:, None], whole[:, None] + np.arange(length)
    advance = np.exp(2j * np.pi * np.outer(start - whole, fft.rfftfreq(length)).astype(np.float32))
    aligned = fft.irfft(fft.rfft(traces[gate]) * advance, length)
    ramp = np.sin(np.pi / 2 * np.minimum(4 * np.bartlett(length), 1)) ** 2
    common = np.median(aligned, axis=0) * ramp.astype(np.float32)
    traces[gate] -= fft.irfft(fft.rfft(common) * advance.conj(), length)

"""Everything that total focusing can work out before it sees a frame."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.grid import Grid
from ndtcore.threads import threaded
from ndtcore.ultrasound.analytic import BAND_TOP, RINGING, analytic_gain
from ndtcore.ultrasound.delay_and_sum import BLOCK, FOCUS, FRACTION_BITS
from ndtcore.ultrasound.rays import Geometry, travel_times, views
from ndtcore.ultrasound.record import Record

MAX_ELEMENT_PIXELS = 2**25
_STRIP = 20  # pixels are visited in strips this wide, so that neighbours share cached samples


@dataclass(frozen=True)
class Baseband:
    """How a window of real samples becomes an envelope: one FFT, a shift, a gain and back."""

    window: slice
    real_length: int
    length: int
    carrier_bin: int
    gain: Array
    start: float
    duration: float


@dataclass(frozen=True)
class FocalLaws:
    """`focus` is (paths, blocks, pixels) of FOCUS, with the pixels in `order`.

    `covered` lists, for each view, the pixels whose delays all fall inside the record.
    """

    grid: Grid
    views: dict[str, tuple[int, int]]
    focus: Array
    order: Array
    covered: list[Array]
    baseband: Baseband
    frame_shape: tuple[int, int]
    tx: Array
    rx: Array


def focal_laws(record: Record, geometry: Geometry, grid: Grid) -> FocalLaws:
    """Trace the rays of every view, for frames laid out like those of `record`."""
    _check(record, geometry, grid)
    rows, columns = np.indices(grid.shape).reshape(2, -1)
    order = np.lexsort((rows, columns // _STRIP))
    times = travel_times(geometry, record.probe.x, grid.points.reshape(-1, 2)[order])
    pairs = views(geometry.paths)
    out, back = np.array(list(pairs.values())).T
    earliest, latest = (t[out] + t[back] for t in (times.min(axis=1), times.max(axis=1)))
    first, last = record.times[[0, -1]]
    inside = (earliest >= first) & (latest <= last)
    if not inside.any():
        raise InputError(
            f"the region is wholly outside the record: its echoes arrive from "
            f"{earliest.min() * 1e6:.1f} to {latest.max() * 1e6:.1f} us, and the record runs "
            f"from {first * 1e6:.1f} to {last * 1e6:.1f} us"
        )
    baseband = _baseband(record, earliest[inside].min(), latest[inside].max())
    focus = np.stack(list(threaded(lambda path: _focus(path, baseband), times)))
    covered = [np.flatnonzero(view) for view in inside]
    shape = len(record.tx), record.samples
    return FocalLaws(grid, pairs, focus, order, covered, baseband, shape, record.tx, record.rx)


def _check(record: Record, geometry: Geometry, grid: Grid) -> None:
    if grid.z.min() < 0 or grid.z.max() > (geometry.thickness or np.inf) + 1e-9:
        raise InputError("the region reaches outside the part")
    if len(record.probe.x) * len(grid.x) * len(grid.z) > MAX_ELEMENT_PIXELS:
        raise InputError(
            f"elements times pixels is over the limit of {MAX_ELEMENT_PIXELS}: "
            "use a smaller region or a larger step"
        )
    if not 2 < 1 / (record.probe.frequency * record.time_step) < 1000:
        raise InputError(
            f"sampling at {1e-6 / record.time_step:g} MHz does not suit an array "
            f"of {record.probe.frequency / 1e6:g} MHz"
        )


def _baseband(record: Record, earliest: float, latest: float) -> Baseband:
    step, centre = record.time_step, record.probe.frequency
    margin = int(np.ceil(RINGING / (centre * step)))
    first = max(int((earliest - record.start_time) / step) - margin, 0)
    stop = min(int((latest - record.start_time) / step) + margin, record.samples)
    real_length = fft.next_fast_len(stop - first + margin, real=True)
    duration = real_length * step
    # Rounding to the nearest sample averages out over pairs, so small arrays need finer samples.
    per_cycle = np.clip(512 / len(record.probe.x), 4, 32)
    length = fft.next_fast_len(int(per_cycle * centre * duration), real=True)
    bins = np.arange(min(int(BAND_TOP * centre * duration), real_length // 2) + 1)
    carrier_bin = round(centre * duration)
    lookup_response = np.sinc((bins - carrier_bin) / length)
    gain = analytic_gain(bins / duration, centre) / lookup_response * length / real_length
    start = record.start_time + first * step
    return Baseband(
        slice(first, stop), real_length, length, carrier_bin, gain.astype("f4"), start, duration
    )


def _focus(times: Array, baseband: Baseband) -> Array:
    """Delays and phasors of one path. Each end of a pair carries half of every offset."""
    padded = np.pad(times, ((0, -len(times) % BLOCK), (0, 0)), mode="edge")
    share = (padded - baseband.start / 2) / baseband.duration
    share = share.reshape(-1, BLOCK, times.shape[1]).transpose(0, 2, 1)
    focus = np.empty(share.shape[:2], FOCUS)
    focus["delay"] = np.rint((share * baseband.length + 0.25) * 2**FRACTION_BITS)
    cycles = share * baseband.carrier_bin
    phase = (2 * np.pi * (cycles - np.rint(cycles))).astype(np.float32)
    focus["phasor"].real, focus["phasor"].imag = np.cos(phase), np.sin(phase)
    return focus

"""The array's stand-off and angle, from the echo of the front wall."""

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.ultrasound.analytic import analytic_signal
from ndtcore.ultrasound.record import Record

_EXCITATION = 10  # cycles after firing in which the elements still ring


def measure_front_wall(
    frame: Array, record: Record, *, speed: float, usable: Mask
) -> tuple[float, float]:
    """Return the stand-off and the angle. An element's own echo gives its height above the wall."""
    own = usable & (record.tx == record.rx)
    late = record.times > _EXCITATION / record.probe.frequency
    if own.sum() < 3 or not late.any():
        raise InputError("the front wall cannot be measured without three pulse-echo traces")
    envelopes = np.abs(analytic_signal(frame[own], record.time_step, record.probe.frequency))
    arrivals = [_first_echo(envelope, record.times[late]) for envelope in envelopes[:, late]]
    x, heights = record.probe.x[record.tx[own]], speed * np.array(arrivals) / 2
    on_line = _near_a_line(x, heights, tolerance=speed / record.probe.frequency / 2)
    if on_line.mean() > 0.6:
        slope, standoff = np.polyfit(x[on_line], heights[on_line], 1)
        if abs(slope) < 1:
            return float(standoff), float(np.arcsin(slope))
    raise InputError("no flat front wall shows in the record: give standoff_mm and angle_deg")


def _first_echo(envelope: Array, times: Array) -> float:
    """The centre of the first strong lobe, which clipping does not move as it does the peak."""
    rung_down = int(np.argmax(envelope < 0.1 * envelope.max()))
    envelope, times = envelope[rung_down:], times[rung_down:]
    start = int(np.argmax(envelope >= envelope.max() / 2))
    lobe = slice(start, start + 1 + int(np.argmax(envelope[start:] < envelope.max() / 2)))
    excess = np.maximum(envelope[lobe] - envelope.max() / 2, 1e-30)
    return float(np.average(times[lobe], weights=excess))


def _near_a_line(x: Array, heights: Array, tolerance: float) -> Mask:
    """Theil and Sen's line, which a few false picks do not move."""
    first, second = np.triu_indices(len(x), 1)
    residuals = heights - x * np.median((heights[second] - heights[first]) / (x[second] - x[first]))
    return np.asarray(np.abs(residuals - np.median(residuals)) < tolerance)

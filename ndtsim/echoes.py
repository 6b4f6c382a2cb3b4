"""Array records made of plain echoes: a pulse at each travel time, with no scattering physics."""

import numpy as np

from ndtcore.arrays import Array
from ndtcore.ultrasound.rays import Geometry, travel_times
from ndtcore.ultrasound.record import Probe, Record

PULSE_CYCLES = 0.6  # standard deviation of the envelope; a bandwidth of 62% at -6 dB


def blank_record(
    probe: Probe, *, start_time: float, time_step: float, samples: int, half_matrix: bool = False
) -> Record:
    count = len(probe.x)
    tx, rx = np.triu_indices(count) if half_matrix else np.indices((count, count)).reshape(2, -1)

    def silence(_: int) -> Array:
        return np.zeros((len(tx), samples), np.float32)

    return Record("simulated", probe, tx, rx, start_time, time_step, samples, 1, silence)


def add_echoes(frame: Array, record: Record, arrivals: Array, amplitude: Array | float) -> None:
    """Add a Gaussian pulse to each trace for each row of `arrivals`, (echoes, traces).

    A complex amplitude turns the pulse's phase, with time as exp(-iwt).
    """
    frequency, rows = record.probe.frequency, np.arange(len(frame))[:, None]
    reach = int(5 * PULSE_CYCLES / (frequency * record.time_step))
    for arrival, height in zip(arrivals, np.broadcast_to(amplitude, arrivals.shape), strict=True):
        nearest = np.rint((arrival - record.start_time) / record.time_step).astype(int)
        columns = nearest[:, None] + np.arange(-reach, reach + 1)
        cycles = (record.start_time + columns * record.time_step - arrival[:, None]) * frequency
        envelope = np.abs(height)[:, None] * np.exp(-((cycles / PULSE_CYCLES) ** 2) / 2)
        pulse = envelope * np.cos(2 * np.pi * cycles - np.angle(height)[:, None])
        inside = (columns >= 0) & (columns < record.samples)
        frame[rows, columns.clip(0, record.samples - 1)] += pulse * inside


def pulse_spectrum(frequencies: Array, record: Record) -> Array:
    """The discrete Fourier transform of that pulse at time 0."""
    width = PULSE_CYCLES / record.probe.frequency
    gaussian = np.exp(-2 * (np.pi * width * (frequencies - record.probe.frequency)) ** 2)
    return np.asarray(gaussian * width * np.sqrt(np.pi / 2) / record.time_step)


def reflector_arrivals(record: Record, geometry: Geometry, point: Array) -> Array:
    """When a point's echoes arrive, for every path out and every path back; (echoes, traces)."""
    times = travel_times(geometry, record.probe.x, point)
    return np.reshape(times[:, None, record.tx] + times[None, :, record.rx], (-1, len(record.tx)))

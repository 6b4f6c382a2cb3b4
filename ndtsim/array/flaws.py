"""A flaw's echoes: its scattering at every frequency, carried to the array along all the rays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import fft, interpolate

from ndtcore.arrays import Array
from ndtcore.ultrasound.beams import coupling, directivity, trace_beam
from ndtcore.ultrasound.boundaries import boundaries
from ndtcore.ultrasound.rays import Geometry
from ndtcore.ultrasound.record import Record
from ndtcore.ultrasound.scattering import Scattering, Waves, angular_harmonics
from ndtsim.echoes import pulse_spectrum

BAND = 0.3, 1.7  # centre frequencies; outside, the filtered pulse is under -50 dB
_NODES_PER_TURN = 4  # frequencies solved, for each turn of the phase across the flaw
_RINGING = 10e-6  # s, kept clear so that late echoes do not wrap to the start of a trace


@dataclass(frozen=True)
class Response:
    """`coupling` gives that of `beams` at any frequency in the band."""

    coupling: Any
    order: int


def broadband(
    scatter: Callable[[Waves], Scattering], size: float, geometry: Geometry, centre: float
) -> Response:
    """`size` is the flaw's largest extent."""
    turns = np.ptp(BAND) * centre * size / geometry.shear
    frequencies = centre * np.linspace(*BAND, 4 + int(_NODES_PER_TURN * turns))
    all_waves = [Waves(geometry.longitudinal, geometry.shear, f) for f in frequencies]
    solved = [coupling(scatter(waves), geometry, waves).astype(np.complex64) for waves in all_waves]
    side = solved[-1].shape[-1]
    padded = [np.pad(s, [(0, 0)] * 2 + [((side - s.shape[-1]) // 2,) * 2] * 2) for s in solved]
    return Response(interpolate.make_interp_spline(frequencies, padded), side // 2)


def flaw_frame(
    response: Response, position: Array, tilt: float, record: Record, geometry: Geometry
) -> Array:
    """The traces of a flaw that is turned by `tilt` from +x towards +z, in the unit of `beams`."""
    probe, walls = record.probe, boundaries(geometry)
    beams = [trace_beam(geometry, walls, probe, path, position[None]) for path in geometry.paths]
    time, amplitude, lateral, direction = (
        np.array([getattr(beam, name)[:, 0] for beam in beams])
        for name in ("time", "amplitude", "lateral", "direction")
    )
    # (paths, elements, modes * harmonics): the harmonics of each ray, under its own mode.
    modes = np.eye(2)[[beam.mode for beam in beams]][:, None, :, None]
    by_path = modes * angular_harmonics(direction - tilt, response.order)[:, :, None]
    harmonics = by_path.reshape(*time.shape, -1).astype(np.complex64).swapaxes(0, 1)

    start = min(2 * time.min() - _RINGING, record.start_time)
    skipped = int(np.ceil((record.start_time - start) / record.time_step))
    span = max((2 * time.max() + _RINGING - record.start_time) / record.time_step, record.samples)
    length = fft.next_fast_len(skipped + int(span), real=True)
    frequencies = fft.rfftfreq(length, record.time_step)
    low, high = probe.frequency * np.array(BAND)
    spectra = np.zeros((len(frequencies), len(record.tx)), np.complex64)
    for index in np.flatnonzero((low <= frequencies) & (frequencies <= high)):
        frequency = frequencies[index]
        delay = np.exp(2j * np.pi * frequency * (time - record.start_time / 2))
        rays = (amplitude * directivity(lateral, probe, frequency) * delay).astype(np.complex64)
        field = (rays.T[:, None] @ harmonics)[:, 0]
        matrix = response.coupling(frequency).swapaxes(1, 2).astype(np.complex64)
        echoes = field @ matrix.reshape(field.shape[1], -1) @ field.T
        spectra[index] = echoes[record.tx, record.rx].conj()
    spectra *= pulse_spectrum(frequencies, record).astype(np.float32)[:, None]
    return np.ascontiguousarray(fft.irfft(spectra.T, length)[:, : record.samples])

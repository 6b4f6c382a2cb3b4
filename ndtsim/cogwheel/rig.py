"""The paper's test rig (section 2.1): a wheel on three tips, of which one drives and two listen."""

from functools import cache
from typing import Literal, TypeAlias

import numpy as np
from scipy import fft

from ndtcore.arrays import Array
from ndtsim.cogwheel.ring import ring_modes
from ndtsim.cogwheel.wheels import Scatter, Wheel, draw_wheel

Excitation: TypeAlias = Literal["chirp", "rc2", "sinc"]

RATE = 1041.67e3
SAMPLES = 104_674
POSITIONS = 10

_TIPS = np.radians([0, 120, 240])
_TIP_ACROSS = 0.6  # on the lower face, 2.6 mm inside the rim
_RADIAL_SHARE = 0.3  # a tip pushes along the axis, and by friction a little along the radius
_HIGH_PASS = 10e3  # the preamplifier's lower corner
_NOISE = 0.01  # of the recording's RMS
_PEAK_COUNTS = 8192  # of a nominal wheel, so that 16 bits leave room for any other
# Standard deviations between recordings.
_TEMPERATURE, _TIP_ANGLE, _TIP_PLACE, _GAIN = 1e-4, np.radians(0.3), 0.015, 0.05
_BLOCK = 18  # the record is _BLOCK ** 4 samples long, or just under


def excitation_signal(name: Excitation) -> Array:
    if name == "chirp":
        duration, lowest, highest = 20e-3, 1e3, 200e3
        time = np.arange(0, duration, 1 / RATE)
        cycles = time * (lowest + (highest - lowest) * time / (2 * duration))
        return np.asarray(np.sin(2 * np.pi * cycles))
    if name == "rc2":
        cycles = np.arange(0, 2, 75e3 / RATE)
        return np.asarray(0.5 * (1 - np.cos(np.pi * cycles)) * np.cos(2 * np.pi * cycles))
    return np.asarray(np.sinc(np.arange(-10, 10, 2 * 150e3 / RATE)))


def record(rng: np.random.Generator, wheel: Wheel, excitation: Excitation, position: int) -> Array:
    """Both receivers as 16-bit counts, (2, SAMPLES), with the wheel turned to `position`."""
    angles = _TIPS + 2 * np.pi * position / POSITIONS + rng.normal(0, _TIP_ANGLE, 3)
    across = _TIP_ACROSS + rng.normal(0, _TIP_PLACE, 3)
    signal = _response(wheel, excitation, angles, across, 1 + rng.normal(0, _TEMPERATURE))
    signal *= _amplification(excitation) * np.exp(rng.normal(0, _GAIN, (2, 1))).astype(np.float32)
    signal += _NOISE * signal.std() * rng.standard_normal(signal.shape, np.float32)
    return np.asarray(np.rint(signal).clip(-32768, 32767).astype(np.int16))


def ring_down(amplitudes: Array, poles: Array) -> Array:
    """The real part of sum_k amplitudes[c, k] exp(poles[k] t) at sample t; (channels, SAMPLES).

    With t split into a block and a place within it, the sum is a product of two matrices.
    """

    def powers(stride: int) -> Array:
        steps = stride * np.arange(_BLOCK)[:, None] * poles
        coarse, fine = (np.exp(s).astype(np.complex64) for s in (_BLOCK * steps, steps))
        # What has died away would become denormal, and so very slow to multiply.
        coarse[np.abs(coarse) < 1e-9] = 0
        return np.asarray(coarse[:, None] * fine).reshape(-1, len(poles))

    starts = amplitudes.astype(np.complex64)[:, None] * powers(_BLOCK**2)
    blocks = starts.view(np.float32) @ powers(1).conj().view(np.float32).T
    return np.asarray(blocks.reshape(len(amplitudes), -1)[:, :SAMPLES])


def _response(
    wheel: Wheel, excitation: Excitation, angles: Array, across: Array, warmth: float
) -> Array:
    """The velocity at the second and third tips, for a force at the first."""
    radial, _, axial = wheel.modes.displacement(across, -np.ones(3))
    around = np.cos(wheel.modes.harmonic * angles[:, None, None] - wheel.phase)
    coupling = ((axial + _RADIAL_SHARE * radial)[:, None] * around).reshape(3, -1)
    frequency = warmth * wheel.frequency.ravel()
    amplitudes = coupling[0] * coupling[1:] / (1 + _HIGH_PASS / (1j * frequency))
    poles = 2 * np.pi * frequency * (1j - wheel.loss.ravel() / 2) / RATE
    length, drive = _drive(excitation)
    spectrum = fft.rfft(ring_down(amplitudes, poles), length) * drive
    return np.asarray(fft.irfft(spectrum, length)[:, :SAMPLES])


@cache
def _drive(excitation: Excitation) -> tuple[int, Array]:
    signal = excitation_signal(excitation).astype(np.float32)
    length = fft.next_fast_len(SAMPLES + len(signal), real=True)
    return length, fft.rfft(signal, length)


@cache
def _amplification(excitation: Excitation) -> float:
    nominal = draw_wheel(np.random.default_rng(0), ring_modes(), Scatter(0, 0, 0, 0, 0, 0))
    signal = _response(nominal, excitation, _TIPS, np.full(3, _TIP_ACROSS), 1.0)
    return _PEAK_COUNTS / float(np.abs(signal).max())

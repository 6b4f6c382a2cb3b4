"""P-values for any fusion rule, from flaw-free frames that are drawn to match a calibration.

The highest peaks of those frames give the rate of peaks above each score. Past them, that rate is
continued as a Gaussian tail.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import fft

from ndtcore.arrays import Array
from ndtcore.indications import peak_pixels
from ndtcore.multiview.calibration import Noise

FRAMES = 200
_TAIL = 0.3  # peaks for each frame that the tail is fitted to
_PEAKS, _REACH = 10, 2


@dataclass(frozen=True)
class DrawnLaw:
    """Signed squares of scores, rising: `peaks` of `frames` frames, and the top of their `pixels`.

    `pixel_shares` is the share of all pixels at or above each of those.
    """

    frames: int
    peaks: Array
    pixels: Array
    pixel_shares: Array

    def p_values(self, score: Array) -> tuple[Array, Array]:
        """For a pixel, and for a peak anywhere in the frame."""
        tail = min(int(_TAIL * self.frames), len(self.peaks) - 1)
        start, level = self.peaks[-tail - 1], _signed_square(score)
        fall = np.exp(-(level - start).clip(0) / max(np.mean(self.peaks[-tail:] - start), 1e-30))
        level = np.minimum(level, start)
        rate = (len(self.peaks) - np.searchsorted(self.peaks, level)) / self.frames
        pixel = np.interp(level, self.pixels, self.pixel_shares) * fall
        return pixel, np.maximum(-np.expm1(-rate * fall), pixel)


def drawn_law(
    noise: Noise, fuse: Callable[[Array], Array], rng: np.random.Generator, frames: int = FRAMES
) -> DrawnLaw:
    """`fuse` makes an image of scores from x / sigma."""
    peaks, pixels, count = [], [], 0
    for normalised in _flaw_free(noise, rng, frames):
        fused = _signed_square(fuse(normalised))
        peaks.append(fused[peak_pixels(fused, _REACH, _PEAKS)])
        values = np.sort(fused[~np.isnan(fused)])
        pixels.append(values[-max(len(values) // 20, 1) :])
        count += len(values)
    top = np.sort(np.concatenate(pixels))
    shares = np.arange(len(top), 0, -1) / count
    shares[0] = 1  # nothing is known of lower scores
    return DrawnLaw(frames, np.sort(np.concatenate(peaks)), top, shares)


def _flaw_free(noise: Noise, rng: np.random.Generator, frames: int) -> Iterator[Array]:
    """x / sigma, with the speckle's size, the views' coherence, and the error in each sigma."""
    views, *shape = noise.valid.shape
    padded = [fft.next_fast_len(size) for size in shape]
    along_z, along_x = (fft.fftfreq(size, 1 / size) ** 2 for size in padded)
    across, down = noise.roughness.T[..., None, None]
    power = fft.fft2(np.exp(-(across * along_x + down * along_z[:, None]) / 2)).real.clip(0)
    gain = np.sqrt(power / power.mean(axis=(1, 2), keepdims=True)).astype(np.float32)
    values, vectors = np.linalg.eigh(np.sqrt(noise.correlation))
    mixing = vectors * np.sqrt(values.clip(0))
    mixing = (mixing / np.linalg.norm(mixing, axis=1, keepdims=True)).astype(np.float32)
    ramps = np.meshgrid(*(np.linspace(-(3**0.5), 3**0.5, size) for size in shape), indexing="ij")
    planes = np.array([np.ones(shape), *ramps], np.float32)
    for _ in range(frames):
        white = mixing @ rng.standard_normal((views, 2 * gain[0].size), np.float32)
        field = fft.ifft2(white.view(np.complex64).reshape(gain.shape) * gain, norm="ortho")
        error = rng.standard_normal((views, 3)) * np.sqrt(noise.uncertainty / 12)[:, None]
        level = np.exp(np.tensordot(error.astype(np.float32), planes, 1))
        yield np.where(noise.valid, np.abs(field[:, : shape[0], : shape[1]]) * level, np.nan)


def _signed_square(score: Array) -> Array:
    return np.asarray(score * np.abs(score))

"""Multi-view total focusing (eq. 2.1), one frame after another."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from numba import njit
from scipy import fft

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.threads import threaded
from ndtcore.ultrasound.delay_and_sum import BLOCK, kernel
from ndtcore.ultrasound.focal_laws import Baseband, FocalLaws

_BATCH_BYTES = 600e6
_CACHE_LINE = 64


def tfm(frames: Iterable[Array], laws: FocalLaws, *, usable: Mask | None = None) -> Iterator[Array]:
    """Yield each frame's complex views, shape (views, z, x), NaN where the record has no data.

    A pair of elements has one trace, the mean of its `usable` recordings in either direction. So
    a half matrix and a full one give the same image. A few frames are held at a time.
    """
    blocks, baseband = laws.focus.shape[1], laws.baseband
    slots, weights = _slots(laws, usable)
    shape = (blocks * (blocks + 1) // 2 * BLOCK**2, baseband.real_length)
    frame_bytes = 4 * shape[0] * shape[1] + 8 * (blocks + 1) * len(laws.views) * len(laws.order)
    lanes = next(n for n in (8, 4, 2, 1) if n * frame_bytes <= _BATCH_BYTES or n == 1)
    batch, held = np.zeros((lanes, *shape), np.float32), 0
    for frame in frames:
        if frame.shape != laws.frame_shape:
            raise InputError(f"a frame has the shape {frame.shape}, not {laws.frame_shape}")
        window = np.asarray(frame, np.float32)[:, baseband.window]
        _fold(window, slots, weights, batch[held])
        held += 1
        if held == lanes:
            yield from _image(batch, laws)
            held = 0
    while held:  # the rest, in batches of the sizes that are compiled
        lanes = 1 << (held.bit_length() - 1)
        yield from _image(batch[:lanes], laws)
        batch, held = batch[lanes:], held - lanes


def _slots(laws: FocalLaws, usable: Mask | None) -> tuple[Array, Array]:
    """The two traces, and their weights, behind each slot of the upper blocks of the matrix."""
    size = laws.focus.shape[1] * BLOCK
    kept = np.arange(len(laws.tx)) if usable is None else np.flatnonzero(usable)
    trace = np.full((size, size), -1)
    trace[laws.tx[kept], laws.rx[kept]] = kept
    both = np.stack([trace, trace.T], axis=-1).reshape(-1, BLOCK, size // BLOCK, BLOCK, 2)
    slots = np.concatenate(
        [both[i, :, i + gap] for gap in range(len(both)) for i in range(len(both) - gap)]
    ).reshape(-1, 2)
    weights = (slots >= 0) / np.maximum((slots >= 0).sum(axis=1, keepdims=True), 1)
    return np.where(slots < 0, slots[:, ::-1], slots), weights.astype(np.float32)


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _fold(frame: Array, slots: Array, weights: Array, folded: Array) -> None:
    """Average reciprocal traces, and remove their offset, which would add up over all pairs."""
    samples = frame.shape[1]
    for slot in range(len(slots)):
        there, back, trace = frame[slots[slot, 0]], frame[slots[slot, 1]], folded[slot]
        total = np.float32(0)
        if weights[slot, 0] + weights[slot, 1] > 0:
            for sample in range(samples):
                trace[sample] = weights[slot, 0] * there[sample] + weights[slot, 1] * back[sample]
                total += trace[sample]
            trace[:samples] -= total / np.float32(samples)


def _image(batch: Array, laws: FocalLaws) -> Iterator[Array]:
    diagonals = threaded(partial(_sum_diagonal, batch, laws), range(laws.focus.shape[1]))
    total = next(diagonals)
    for diagonal in diagonals:
        total += diagonal
    for frame in np.moveaxis(total, -1, 0):
        image = np.full(frame.shape, np.nan, np.complex64)
        for view, pixels in enumerate(laws.covered):
            image[view, laws.order[pixels]] = frame[view, pixels]
        yield image.reshape(-1, *laws.grid.shape)


def _sum_diagonal(batch: Array, laws: FocalLaws, gap: int) -> Array:
    """The share of the blocks (i, i + gap) and of their mirror images; (views, pixels, frames)."""
    blocks, lanes = laws.focus.shape[1], len(batch)
    first_block = gap * blocks - gap * (gap - 1) // 2
    total = _aligned_zeros((len(laws.views), len(laws.order), lanes))
    traces = _aligned_zeros((BLOCK, BLOCK, laws.baseband.length, lanes))
    add_traces = kernel(lanes)
    for i in range(blocks - gap):
        start = (first_block + i) * BLOCK**2
        _envelopes(batch[:, start : start + BLOCK**2], laws.baseband, traces)
        near, far = laws.focus[:, i], laws.focus[:, i + gap]
        for (out, back), pixels, image in zip(
            laws.views.values(), laws.covered, total, strict=True
        ):
            add_traces(traces, near[out], far[back], pixels, image)
            if gap and out != back:
                add_traces(traces, near[back], far[out], pixels, image)
    if gap:
        total[[out == back for out, back in laws.views.values()]] *= 2
    return total


def _envelopes(block: Array, baseband: Baseband, traces: Array) -> None:
    """Fill `traces` with the envelopes of `block` (frames, pairs, samples), frames interleaved."""
    carrier, gain = baseband.carrier_bin, baseband.gain
    for row, shot in enumerate(traces):  # a row at a time stays in the cache
        spectrum = fft.rfft(block[:, row * BLOCK : (row + 1) * BLOCK])
        _shift(spectrum, gain, carrier, shot)
        shot[...] = fft.ifft(shot, axis=1, overwrite_x=True)


@njit(cache=True, nogil=True)
def _shift(spectrum: Array, gain: Array, carrier: int, shifted: Array) -> None:
    shifted[:, len(gain) - carrier : shifted.shape[1] - carrier] = 0
    for pair in range(spectrum.shape[1]):
        for index in range(len(gain)):
            target = shifted[pair, index - carrier]  # negative frequencies wrap to the end
            for frame in range(len(target)):
                target[frame] = spectrum[frame, pair, index] * gain[index]


def _aligned_zeros(shape: tuple[int, ...]) -> Array:
    """A look-up that straddles two cache lines costs double."""
    size = 8 * int(np.prod(shape))
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    skip = -raw.ctypes.data % _CACHE_LINE
    return raw[skip : skip + size].view(np.complex64).reshape(shape)

"""The inner loop of total focusing, on baseband traces.

A trace's value at the delay t + r is its envelope there times exp(iwt) exp(iwr). The envelope is
slow, so its nearest sample will do, and the two phasors, which belong to single elements, give
the phase exactly. Frames are interleaved sample by sample, so that one look-up serves them all.
The compiler does not find this vector form unaided, so the sum over one block of element pairs
is written in its portable vector instructions.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from ndtcore.arrays import Array

BLOCK = 8  # elements on each side of a block of traces
FRACTION_BITS = 8  # delays are fixed-point numbers of samples

# What one pixel needs to know of one block of elements on one path.
FOCUS = np.dtype([("delay", np.int32, BLOCK), ("phasor", np.complex64, BLOCK)])

_FLOAT, _INT, _LONG = ir.FloatType(), ir.IntType(32), ir.IntType(64)
_FUSED = ("contract",)


class _Lanes:
    """Complex arithmetic on vectors of frames.

    A running sum of products is kept as the two halves (values * cosines, values * sines), which
    costs one multiply-add a term; `close` joins them into complex values.
    """

    def __init__(self, builder: Any, frames: int) -> None:
        self.builder, self.width = builder, 2 * frames

    def load(self, base: Any, index: Any, kind: Any) -> Any:
        pointer = self.builder.bitcast(self.builder.gep(base, [index]), kind.as_pointer())
        return self.builder.load(pointer, align=4)

    def pick(self, vector: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))

    def phasor(self, focus: Any, element: Any) -> Any:
        index = self.builder.add(self.builder.shl(element, _LONG(1)), _LONG(BLOCK))
        pair = self.load(focus, index, ir.VectorType(_FLOAT, 2))
        return self.pick(pair, [0] * self.width + [1] * self.width)

    def delay(self, focus: Any, element: Any) -> Any:
        return self.builder.sext(self.load(focus, element, _INT), _LONG)

    def add_product(self, total: Any, values: Any, phasor: Any) -> Any:
        twice = self.pick(values, 2 * list(range(self.width)))
        product = self.builder.fmul(twice, phasor, flags=_FUSED)
        return product if total is None else self.builder.fadd(total, product, flags=_FUSED)

    def close(self, total: Any) -> Any:
        cosines = self.pick(total, list(range(self.width)))
        sines = self.pick(total, [self.width + (lane ^ 1) for lane in range(self.width)])
        signs = cosines.type([-1.0, 1.0] * (self.width // 2))
        return self.builder.fadd(
            cosines, self.builder.fmul(sines, signs, flags=_FUSED), flags=_FUSED
        )


def _emit_block(lanes: _Lanes, traces: Any, samples: Any, tx: Any, rx: Any, pixel: Any) -> None:
    """pixel += sum over t, r of traces[t, r, delay[t] + delay[r]] * phasor[t] * phasor[r]."""
    builder, values = lanes.builder, ir.VectorType(_FLOAT, lanes.width)
    traces = builder.bitcast(traces, values.as_pointer())
    receivers = []
    for r in range(BLOCK):
        trace_start = builder.mul(samples, _LONG(r << FRACTION_BITS))
        delay = builder.add(lanes.delay(rx, _LONG(r)), trace_start)
        receivers.append((delay, lanes.phasor(rx, _LONG(r))))
    total = cgutils.alloca_once(builder, ir.VectorType(_FLOAT, 2 * lanes.width), zfill=True)
    with cgutils.for_range(builder, _LONG(BLOCK)) as loop:
        shot = builder.gep(traces, [builder.mul(loop.index, builder.mul(samples, _LONG(BLOCK)))])
        tx_delay, row = lanes.delay(tx, loop.index), None
        for rx_delay, phasor in receivers:
            sample = builder.lshr(builder.add(tx_delay, rx_delay), _LONG(FRACTION_BITS))
            row = lanes.add_product(row, lanes.load(shot, sample, values), phasor)
        tx_phasor = lanes.phasor(tx, loop.index)
        builder.store(lanes.add_product(builder.load(total), lanes.close(row), tx_phasor), total)
    updated = builder.fadd(lanes.load(pixel, _LONG(0), values), lanes.close(builder.load(total)))
    builder.store(updated, builder.bitcast(pixel, values.as_pointer()), align=4)


@intrinsic(prefer_literal=True)
def _add_block(
    context: Any, frames: Any, traces: Any, samples: Any, tx: Any, rx: Any, pixel: Any
) -> Any:
    """`traces`, `tx`, `rx` and `pixel` are addresses."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        traces, _, tx, rx, pixel = (builder.inttoptr(a, _FLOAT.as_pointer()) for a in arguments[1:])
        _emit_block(_Lanes(builder, frames.literal_value), traces, arguments[2], tx, rx, pixel)

    return types.void(frames, *[types.int64] * 5), generate


@cache
def kernel(frames: int) -> Callable[[Array, Array, Array, Array, Array], None]:
    """Compile the loop for a number of interleaved frames."""

    @njit(cache=True, nogil=True)
    def add_traces(traces: Array, tx: Array, rx: Array, pixels: Array, image: Array) -> None:
        """Add `traces` (BLOCK, BLOCK, samples, frames) to `image` (pixels, frames) at `pixels`.

        All arrays are contiguous, and the caller sees to it that the delays fall inside the traces.
        """
        for pixel in pixels:
            _add_block(  # type: ignore[call-arg]  # numba supplies the context
                frames,
                traces.ctypes.data,
                traces.shape[2],
                tx.ctypes.data + pixel * tx.strides[0],
                rx.ctypes.data + pixel * rx.strides[0],
                image.ctypes.data + pixel * image.strides[0],
            )

    return add_traces

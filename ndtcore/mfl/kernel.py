"""`kernel_ridge`: depth as a sum of Cauchy kernels, centred on windows of the training signal.

A window's coordinates are split into those that a mirror keeps and those that it negates. A centre
and its mirror image then share a weight, and cost one product and one division between them.
"""

from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import sliding_window_view

from ndtcore.arrays import Array
from ndtcore.mfl.records import Records, mirrored
from ndtcore.mfl.ridge import Ridge, fit_ridge, has_mirror_symmetry

_HALF_WINDOW = 12
_TAPER = 3.0  # samples from the middle at which a tap has half its weight in the distance
_SOFTNESS = 0.5  # of the mean peak; stronger signals are compressed to their square root
_WIDTHS = (0.7, 1.4, 2.8)  # of the kernel, over the spread of the centres
_NEAR, _FAR_ODDS = 3, 0.02  # a sample further than this from a defect is seldom a centre
_BLOCK = 1024


@dataclass(frozen=True)
class KernelRidge:
    """projection: (components * taps, coordinates), of which the first `odd` are the odd ones.

    centres: (centres, coordinates); weights: one for each centre, and then the bias.
    """

    projection: Array
    odd: int
    centres: Array
    weights: Array
    components: int
    scale: float

    @property
    def past(self) -> int:
        return len(self.projection) // self.components // 2

    @property
    def future(self) -> int:
        return self.past

    def depths(self, signal: Array) -> Array:
        depths, factors = np.empty(signal.shape[1]), self._factors()
        sizes = (0,) * self.odd, (0,) * len(factors)
        for start in range(0, len(depths), _BLOCK):
            block = depths[start : start + _BLOCK]
            end = start + len(block) + len(block) % 2
            own = signal.take(np.arange(start - self.past, end + self.future), axis=1, mode="clip")
            windows = sliding_window_view(_compressed(own / self.scale), 2 * self.past + 1, axis=1)
            points = self._points(windows.transpose(1, 0, 2)[:, :, ::-1])
            block[:] = _weighted_sums(points, factors, self.weights, *sizes)[: len(block)]
        return np.asarray(np.maximum(depths, 0, out=depths))

    def features(self, windows: Array) -> Array:
        """Of compressed windows; (windows, centres + 1)."""
        points, factors, odd = self._points(windows), self._factors(), self.odd
        return _kernels(points[:, odd:] @ factors[odd:], points[:, :odd] @ factors[:odd])

    def _points(self, windows: Array) -> Array:
        """The coordinates, their squared length and 1, so that a product gives a distance."""
        points = np.ones((len(windows), self.projection.shape[1] + 2))
        points[:, :-2] = coordinates = windows.reshape(len(windows), -1) @ self.projection
        points[:, -2] = np.einsum("ij,ij->i", coordinates, coordinates)
        return points

    def _factors(self) -> Array:
        """What to multiply points by. The last column gives the constant feature."""
        rows = np.zeros((self.centres.shape[1] + 2, len(self.centres) + 1))
        rows[:-2, :-1], rows[-2, :-1], rows[-1] = -2 * self.centres.T, 1, 1
        rows[-1, :-1] += (self.centres**2).sum(axis=1)
        return rows


@njit(cache=True, error_model="numpy")
def _kernel(even: float, odd: float) -> float:
    """The mean of 1 / (1 + distance^2) to a centre and to its image, which are even +- odd."""
    return even / (even * even - odd * odd)


@njit(cache=True, nogil=True)
def _kernels(even: Array, odd: Array) -> Array:
    for i in range(even.shape[0]):
        for j in range(even.shape[1]):
            even[i, j] = _kernel(even[i, j], odd[i, j])
    return even


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _weighted_sums(
    points: Array, factors: Array, weights: Array, odd: tuple[int, ...], whole: tuple[int, ...]
) -> Array:
    """Two points at a time. Sizes come as the lengths of tuples, so that their loops unroll."""
    sums = np.empty(len(points))
    for i in range(0, len(points), 2):
        first = second = 0.0
        for j in range(len(weights)):
            odd_1 = odd_2 = even_1 = even_2 = 0.0
            for n in range(len(odd)):
                odd_1 += points[i, n] * factors[n, j]
                odd_2 += points[i + 1, n] * factors[n, j]
            for n in range(len(odd), len(whole)):
                even_1 += points[i, n] * factors[n, j]
                even_2 += points[i + 1, n] * factors[n, j]
            first += weights[j] * _kernel(even_1, odd_1)
            second += weights[j] * _kernel(even_2, odd_2)
        sums[i], sums[i + 1] = first, second
    return sums


def kernel_ridge(
    records: Records, rng: np.random.Generator, *, centres: int = 500
) -> tuple[KernelRidge, Array]:
    """The estimator, and its held-out estimates. The width and penalty are cross-validated."""
    windows = _compressed(records.windows(_HALF_WINDOW, _HALF_WINDOW))
    projection, odd = _projection(windows.shape[1:], has_mirror_symmetry(records))
    chosen = _centre_samples(records, rng, centres)
    points = windows[chosen].reshape(len(chosen), -1) @ projection
    spread = np.sqrt(points.var(axis=0).sum()) or 1.0

    def fit(width: float) -> tuple[KernelRidge, Ridge]:
        unfitted = KernelRidge(
            projection / width, odd, points / width, np.empty(0), len(records.signal), records.scale
        )
        origin = np.r_[records.fold[chosen], -1]
        ridge = fit_ridge(records, lambda samples: unfitted.features(windows[samples]), origin)
        return replace(unfitted, weights=ridge.weights), ridge

    best, ridge = min((fit(width * spread) for width in _WIDTHS), key=lambda pair: pair[1].rmse)
    return best, ridge.held_out


def _compressed(signal: Array) -> Array:
    return np.asarray(signal / np.sqrt(np.abs(signal) + _SOFTNESS))


def _projection(shape: tuple[int, ...], mirror: bool) -> tuple[Array, int]:
    """Tapered sums and differences of each tap and its image; and how many of them are odd."""
    size, offsets = shape[0] * shape[1], np.arange(-_HALF_WINDOW, _HALF_WINDOW + 1)
    taper = np.tile(1 / np.hypot(1, offsets / _TAPER), shape[0])
    if not mirror:
        return np.diag(taper), 0
    image = mirrored(np.eye(size).reshape(size, *shape)).reshape(size, size)
    half = np.tile(offsets <= 0, shape[0])
    parts = np.vstack([(np.eye(size) + sign * image)[half] for sign in (-1, 1)])
    lengths = np.linalg.norm(parts, axis=1)
    kept = lengths > 0
    return (taper * parts[kept] / lengths[kept, None]).T, int(kept[: half.sum()].sum())


def _centre_samples(records: Records, rng: np.random.Generator, count: int) -> Array:
    near = np.convolve(records.lost, np.ones(2 * _NEAR + 1), "same") > 0
    odds = np.where(near, 1, _FAR_ODDS)
    return rng.choice(len(odds), min(count, near.sum()), replace=False, p=odds / odds.sum())

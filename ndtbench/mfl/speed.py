"""Training and estimating on one core, beside libraries that do the same sums, and the paper."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ndtbench.mfl import published
from ndtbench.mfl.sources import table_2
from ndtbench.timing import Timing, has_peer, seconds
from ndtcore.arrays import Array
from ndtcore.mfl.filters import Filter
from ndtcore.mfl.inversion import invert
from ndtcore.mfl.kernel import KernelRidge, kernel_ridge
from ndtcore.mfl.mapa import TABLE_1, input_rows, mapa_train
from ndtcore.mfl.methods import calibrated_inversion, records_of
from ndtcore.mfl.records import Records
from ndtcore.mfl.ridge import wide_ridge
from ndtcore.mfl.streams import estimate

_PEER_BLOCK = 128  # windows for each call, which keeps the peer's kernel matrix in the cache


def profiles(rng: np.random.Generator, scale: str) -> Iterator[Timing]:
    small = scale == "smoke"
    specimens = table_2(rng, physics="dipole", train=20 if small else 230)
    train, one = specimens[:-10], specimens[-1].data["tangential"]
    records = records_of(train)
    for own in (records_of(train[:10]), records):
        yield from _training(own)
    filters = {"mapa": mapa_train(records), "wide_ridge": wide_ridge(records)[0]}
    for samples in (100, 10_000 if small else 5_000_000):
        for name, fitted in filters.items():
            signal = np.resize(records.signal, samples)
            ours, theirs = (seconds(partial(f, fitted, signal)) for f in (estimate, _convolved))
            yield Timing(f"{name}_estimate", f"{samples} samples", "numpy convolve", ours, theirs)
    kernel = kernel_ridge(records, rng)[0]
    for samples in (100, 2000 if small else 200_000):
        yield _kernel_estimate(kernel, np.resize(records.signal, samples))

    ours, size = seconds(partial(estimate, filters["mapa"], one), repeats=20), "100 samples"
    inverting = seconds(partial(invert, calibrated_inversion(train), one))
    yield Timing("mapa_estimate", size, "our dipole inversion", ours, inverting)
    yield Timing("mapa_estimate", size, "the paper's laptop", ours, published.ESTIMATING_SECONDS)
    if not small:
        ours, size = seconds(lambda: mapa_train(records_of(train))), "23000 samples"
        yield Timing("mapa_train", size, "the paper's laptop", ours, published.TRAINING_SECONDS)


def _training(records: Records) -> Iterator[Timing]:
    """padasip is handed the rows of eq. 3. We have to build them."""
    if not has_peer("padasip"):
        return
    from padasip.filters import FilterAP

    rows = input_rows(records, TABLE_1)
    options = {"mu": TABLE_1.mu, "order": TABLE_1.order, "ifc": TABLE_1.gamma, "w": "zeros"}
    theirs = seconds(lambda: FilterAP(rows.shape[1], **options).run(records.depth, rows))
    ours = seconds(lambda: mapa_train(Records(records.signal, records.depth, records.edges)))
    yield Timing("mapa_train", f"{len(rows)} samples", "padasip", ours, theirs)


def _convolved(fitted: Filter, signal: Array) -> Array:
    """With zeros beyond the ends and no checks, which spares it some of our work."""
    power = scaled = signal / fitted.scale
    total = np.convolve(scaled, fitted.weights[0, :, 0], "same")
    for weights in fitted.weights[0].T[1:]:
        power = power * scaled
        total += np.convolve(power, weights, "same")
    return total


def _kernel_estimate(kernel: KernelRidge, signal: Array) -> Timing:
    """The peer has the same number of centres and images, and its windows ready made."""
    from sklearn.metrics.pairwise import euclidean_distances

    centres, weights = np.tile(kernel.centres, (2, 1)), np.tile(kernel.weights[:-1], 2)
    lengths = (centres**2).sum(axis=1)
    windows = np.resize(signal, (len(signal), centres.shape[1]))

    def peer() -> None:
        for start in range(0, len(windows), _PEER_BLOCK):
            block = windows[start : start + _PEER_BLOCK]
            values = euclidean_distances(block, centres, Y_norm_squared=lengths, squared=True)
            values += 1
            np.reciprocal(values, out=values) @ weights

    ours, size = seconds(partial(estimate, kernel, signal)), f"{len(signal)} samples"
    return Timing("kernel_ridge_estimate", size, "scikit-learn", ours, seconds(peer))

"""The paper's support-vector machine and isolation forest, and a linear baseline."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.ensemble import IsolationForest
from sklearn.svm import OneClassSVM

from ndtcore.arrays import Array
from ndtcore.resonance.examples import Candidates, Examples, flat

_GAMMAS = tuple(10.0**power for power in range(-10, 0))
_NUS = 0.001, 0.01, 0.1, 0.5, 0.9  # at 1, the paper's upper end, the offset is undefined


def svm(
    examples: Examples,
    tested: Array,
    rng: np.random.Generator,
    *,
    gamma: Sequence[float] = _GAMMAS,
    nu: Sequence[float] = _NUS,
) -> Candidates:
    """Section 3.1.2 and eq. 3. A `gamma` of 0 stands for one over the median squared distance."""
    gram, cross, lengths = _products(examples.good, tested)
    among = np.diag(gram)[:, None] + np.diag(gram) - 2 * gram
    towards = lengths[:, None] + np.diag(gram) - 2 * cross
    for asked in gamma:
        width = asked or 1 / np.median(among[np.triu_indices_from(among, 1)])
        # The solution is the same for any offset and scale of the kernel. Without them a small
        # gamma leaves every entry at 1, to the solver's precision.
        kernel, reach = np.expm1(-width * among), np.expm1(-width * towards)
        scale = -kernel.mean()
        for share in nu:
            with config_context(assume_finite=True, skip_parameter_validation=True):
                machine = OneClassSVM(kernel="precomputed", nu=share).fit(1 + kernel / scale)
            weights, support = machine.dual_coef_[0], machine.support_
            decision = (1 + reach[:, support] / scale) @ weights + machine.intercept_[0]
            norm = np.sqrt(weights @ (1 + kernel[np.ix_(support, support)]) @ weights)
            yield {"gamma": [asked], "nu": [share]}, expit(scale * decision / norm)


def isolation_forest(
    examples: Examples, tested: Array, rng: np.random.Generator, *, trees: int = 100
) -> Candidates:
    """Section 3.1.3 and eq. 4, with the sign that gives an intact wheel the higher score."""
    good = flat(examples.good)
    with config_context(assume_finite=True):
        forest = IsolationForest(n_estimators=trees, random_state=int(rng.integers(2**31)))
        scores = forest.fit(good).score_samples(flat(tested))
    yield {}, expit(scores)


def pca_residual(
    examples: Examples,
    tested: Array,
    rng: np.random.Generator,
    *,
    rank: Sequence[int] = (0, 2, 4, 8, 16, 32, 64, 128),
) -> Candidates:
    """A linear autoencoder, in closed form, scored as in eq. 5. It is not in the paper."""
    gram, cross, lengths = _products(examples.good, tested)
    variances, axes = (part[..., :0:-1] for part in np.linalg.eigh(gram))
    explained = (cross @ axes) ** 2 / np.maximum(variances, 1e-12 * variances[0])
    for count in rank:
        residual = lengths - explained[:, :count].sum(axis=1)
        yield {"rank": [count]}, expit(-residual / tested[0].size)


def _products(good: Array, tested: Array) -> tuple[Array, Array, Array]:
    """About the mean of `good`: good by good, tested by good, and tested's squared lengths."""
    centre = flat(good).mean(axis=0, dtype=float)
    known, new = flat(good) - centre, flat(tested) - centre
    return known @ known.T, new @ known.T, np.einsum("ij,ij->i", new, new)

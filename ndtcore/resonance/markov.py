"""The paper's hidden Markov model (section 3.1.1), trained by hmmlearn's Baum-Welch."""

from typing import Any

import numpy as np
from hmmlearn.base import BaseHMM
from hmmlearn.hmm import GaussianHMM

from ndtcore.arrays import Array
from ndtcore.resonance.examples import Candidates, Examples

STATES = 10
_RIDGE = 1e-2
_LEAST_LOG_DENSITY = -300.0


class FullCovarianceHMM(GaussianHMM):  # type: ignore[misc]
    """hmmlearn's model with its two slow steps as matrix products. The results are the same."""

    def factorise(self) -> None:
        """hmmlearn would factorise the covariances again for every recording."""
        inverse = np.linalg.inv(np.linalg.cholesky(self._covars_))
        self.whitening = np.hstack(list(inverse.transpose(0, 2, 1)))
        self.offsets = np.einsum("sij,sj->si", inverse, self.means_).ravel()
        log_volume = np.log(np.einsum("sii->si", inverse)).sum(axis=1)
        self.log_peak = log_volume - self.n_features * np.log(2 * np.pi) / 2

    _estep_begin = factorise

    def _compute_log_likelihood(self, frames: Array) -> Array:
        white = frames @ self.whitening
        white -= self.offsets
        white = white.reshape(len(frames), self.n_components, -1)
        return np.asarray(self.log_peak - np.einsum("tsi,tsi->ts", white, white) / 2)

    def _compute_likelihood(self, frames: Array) -> Array:
        """For training only, which works with plain densities: none may underflow."""
        return np.asarray(np.exp(self._compute_log_likelihood(frames).clip(_LEAST_LOG_DENSITY)))

    def _accumulate_sufficient_statistics(
        self,
        stats: dict[str, Any],
        frames: Array,
        lattice: Array,
        posteriors: Array,
        *passes: Array,
    ) -> None:
        BaseHMM._accumulate_sufficient_statistics(self, stats, frames, lattice, posteriors, *passes)
        stats["post"] += posteriors.sum(axis=0)
        stats["obs"] += posteriors.T @ frames
        for state, weights in enumerate(posteriors.T):
            own = weights > 1e-12  # a frame belongs to few states
            stats["obs*obs.T"][state] += (frames[own].T * weights[own]) @ frames[own]


def train_hmm(good: Array, iterations: int, kind: Any = FullCovarianceHMM) -> Any:
    """From a flat start: each state begins with its own tenth of every recording."""
    count, frames, bands = good.shape
    ridge = _RIDGE * np.eye(bands)
    model = kind(
        STATES,
        "full",
        covars_prior=ridge,
        transmat_prior=1.01,  # an unheard transition is unlikely, not impossible
        startprob_prior=1.01,
        n_iter=iterations,
        tol=1e-4 * count * frames,
        init_params="",
        implementation="scaling",
    )
    tenths = [part.reshape(-1, bands) for part in np.array_split(good, STATES, axis=1)]
    model.startprob_ = np.full(STATES, 1 / STATES)
    model.transmat_ = 0.9 * np.eye(STATES) + 0.1 / STATES
    model.means_ = np.array([part.mean(axis=0, dtype=float) for part in tenths])
    model.covars_ = np.array([np.cov(part.T) + ridge for part in tenths])
    return model.fit(good.reshape(-1, bands).astype(float), [frames] * count)


def hmm(
    examples: Examples,
    tested: Array,
    rng: np.random.Generator,
    *,
    iterations: int = 20,
    gamma_from_test: bool = False,
) -> Candidates:
    """Eq. 2. Its gamma is the mean NLL of the test set in the paper, and else that of training.

    Densities can make the mean negative, which would turn the score round; so its size is used.
    """
    model = train_hmm(examples.good, iterations)
    model.factorise()
    model.implementation = "log"  # a defective wheel's densities may underflow
    nll = -np.array([model.score(recording.astype(float)) for recording in tested])
    gamma = nll.mean() if gamma_from_test else model.monitor_.history[-1] / examples.intact.sum()
    yield {}, 10 ** -np.clip(nll / abs(gamma), -300, 300)

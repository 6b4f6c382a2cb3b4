"""Iterative inversion of the dipole model: the slow class of method that the paper sets aside."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.linalg import toeplitz
from scipy.optimize import minimize_scalar

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.mfl.dipole import leakage_field, staircase
from ndtcore.mfl.filters import Filter, regressors
from ndtcore.mfl.records import Records
from ndtcore.mfl.ridge import HALF_WINDOW, POWERS
from ndtcore.mfl.streams import estimate

MAX_SAMPLES = 2000
_PENALTIES = (1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6)
_TUNING_RECORDS = 8
_SLOT_DEPTHS = np.geomspace(0.3, 10, 20)  # in samples
_ROUNDING = 0.01  # of the total variation's corner, in samples of depth
_MOST_STEPS, _TOLERANCE = 25, 2e-3


@dataclass(frozen=True)
class Inversion:
    """Lengths are in metres. `correction` turns a signal into the field of the dipole model.

    `penalty` weighs the total variation of the depths, counted in samples. The fitted lift-off
    stays within the factor `lift_off_range` of the nominal one.
    """

    spacing: float
    lift_off: float
    correction: Filter
    deepest: float
    penalty: float = 1e-3
    lift_off_range: float = 2.0


def gain_correction(gain: float) -> Filter:
    """`gain` is the signal for a leakage field equal to the magnetisation."""
    return Filter(np.ones((1, 1, 1)), 0, gain)


def calibrate_inversion(records: Records, *, spacing: float, lift_off: float) -> Inversion:
    """The settings that do best on the first few records, with the lift-off fitted or fixed.

    The correction is a gain or, as steel below saturation needs, a filter like `wide_ridge`'s.
    """
    signals, depths = (np.split(a, records.edges[1:-1]) for a in (records.signal[0], records.depth))
    fields = np.concatenate([_tangential(d / spacing, lift_off / spacing) for d in depths])
    gain = gain_correction(float(fields @ records.signal[0] / (fields @ fields)))
    pairs = list(zip(signals, depths, strict=True))[:_TUNING_RECORDS]

    def tuned(untuned: Inversion) -> tuple[float, Inversion]:
        """The error has one minimum, so the search stops once it rises."""
        best = np.inf, untuned
        for one in (replace(untuned, penalty=penalty) for penalty in _PENALTIES):
            error = sum(float(np.linalg.norm(invert(one, s) - d)) for s, d in pairs)
            if error > best[0]:
                break
            best = error, one
        return best

    candidates = (
        Inversion(spacing, lift_off, correction, records.depth.max(), lift_off_range=factor)
        for correction, factor in product((gain, _wide_correction(records, fields)), (1.0, 2.0))
    )
    return min(map(tuned, candidates), key=lambda pair: pair[0])[1]


def _wide_correction(records: Records, fields: Array) -> Filter:
    rows = regressors(records.windows(HALF_WINDOW, HALF_WINDOW), POWERS, bias=True)
    weights = np.linalg.lstsq(rows.T @ rows, fields @ rows, rcond=1e-10)[0]
    return Filter(weights[:-1].reshape(1, -1, POWERS), HALF_WINDOW, records.scale, weights[-1])


def invert(inversion: Inversion, signal: Array) -> Array:
    """Projected Gauss-Newton on a depth for each sample and the lift-off, from a sound wall."""
    if np.size(signal) > MAX_SAMPLES:
        raise InputError(f"the inversion takes records of up to {MAX_SAMPLES} samples")
    field, nominal = estimate(inversion.correction, signal), inversion.lift_off
    low = np.r_[np.zeros(len(field)), nominal / inversion.lift_off_range] / inversion.spacing
    high = np.r_[np.full(len(field), inversion.deepest), nominal * inversion.lift_off_range]
    high /= inversion.spacing
    state = np.r_[low[:-1], nominal / inversion.spacing]
    cost, residual = _cost(state, field, inversion.penalty)
    for _ in range(_MOST_STEPS):
        curvature, gradient = _linearised(state, residual, field, inversion.penalty)
        free = ~((state <= low) & (gradient > 0) | (state >= high) & (gradient < 0))
        step = np.zeros(len(state))
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        for length in 0.4 ** np.arange(8):
            trial = np.clip(state - length * step, low, high)
            if (outcome := _cost(trial, field, inversion.penalty))[0] < cost:
                break
        else:
            break
        state, before, (cost, residual) = trial, cost, outcome
        if before - cost < _TOLERANCE * cost:
            break
    return np.asarray(state[:-1] * inversion.spacing)


def _tangential(depths: Array, lift_off: float) -> Array:
    """Here and below, lengths are in samples."""
    return np.asarray(leakage_field(staircase(depths, 1), np.arange(len(depths)), lift_off)[0])


def _cost(state: Array, field: Array, penalty: float) -> tuple[float, Array]:
    residual = _tangential(state[:-1], state[-1]) - field
    variation = (np.hypot(np.diff(state[:-1]), _ROUNDING) - _ROUNDING).sum()
    return float(residual @ residual / 2 + penalty * variation), residual


def _linearised(state: Array, residual: Array, field: Array, penalty: float) -> tuple[Array, Array]:
    """Deepening a step adds charge at its two lower corners."""
    depths, lift_off, places = state[:-1], state[-1], np.arange(len(field))
    along, down = places[:, None] - places, (depths + lift_off) ** 2
    left, right = ((along + half) / ((along + half) ** 2 + down) for half in (0.5, -0.5))
    raised = (_tangential(depths, lift_off + 1e-6) - field - residual) / 1e-6
    jacobian = np.column_stack([(left - right) / (2 * np.pi), raised])

    stiffness = penalty / np.hypot(np.diff(depths), _ROUNDING)
    springs = np.diag(np.r_[stiffness, 0, 0] + np.r_[0, stiffness, 0])
    springs[places[1:], places[:-1]] = springs[places[:-1], places[1:]] = -stiffness
    curvature = jacobian.T @ jacobian + springs + 1e-9 * np.eye(len(state))
    return curvature, residual @ jacobian + springs @ state


def best_slot(field: Array, *, spacing: float, lift_off: float) -> Array:
    """The profile of the one slot, whole samples wide, that best explains a tangential field."""
    places = np.arange(len(field))

    def misfits(depth: float) -> Array:
        """For every first sample, and every sample after the last."""
        cell = _tangential(np.where(places, 0, depth), lift_off / spacing)
        sums = np.vstack([np.zeros(len(field)), toeplitz(cell).cumsum(axis=0)])
        gram, match = sums @ sums.T, sums @ field
        misfit = (gram.diagonal() + 2 * match)[:, None] + gram.diagonal() - 2 * match - 2 * gram
        return np.asarray(np.triu(misfit, 1))

    # A shallower, wider slot is a second minimum, so the search starts on a grid.
    rough = min(_SLOT_DEPTHS, key=lambda depth: misfits(depth).min())
    depth = minimize_scalar(lambda d: misfits(d).min(), bounds=(rough / 1.3, rough * 1.3)).x
    first, end = divmod(misfits(depth).argmin(), len(field) + 1)
    return np.asarray(depth * spacing * ((places >= first) & (places < end)))

"""Fuzzy precision and recall, and AUC-PR-0.5, for each groove (section 3.4).

The paper does not say what recall is divided by, so there are two readings. The literal one
divides by the membership of all the method's own indications. The other counts the rows of the
grid that cross the groove; only that one can reach the paper's optimum of 0.5.
"""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.hits.geometry import nearest_turn
from ndtcore.indications import Indications

_ON_GROOVE = 3  # sigmas: a row is found by an indication as near as this
_NEIGHBOURHOOD = 7.5  # sigmas: beyond it the membership is nil, and an indication is false


@dataclass(frozen=True)
class GrooveScore:
    literal: float
    rows: float


def membership(distance: Array, sigma: float) -> Array:
    return np.asarray(np.exp(-0.5 * (distance / sigma) ** 2))


def precision_recall(scores: Array, true: Array, false: Array, total: float) -> tuple[Array, Array]:
    """At each distinct value of `scores`, from the highest.

    Each counts as the share `true` of a true hit. `false` holds the scores, in rising order, of
    indications that are wholly false; thresholds between them would add no recall.
    """
    order = np.argsort(-scores)
    last = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    found = np.cumsum(true[order])[last]
    called = last + 1 + len(false) - np.searchsorted(false, scores[order][last])
    return found / called, np.minimum(found / total, 1)


def auc_pr(precision: Array, recall: Array) -> float:
    """The area under the steps, for recall from 0.5 to 1; nil where recall is not reached."""
    return float(precision @ np.diff(np.maximum(recall, 0.5), prepend=0.5))


def groove_scores(
    modes: Indications,
    grooves: Array,
    *,
    length: float,
    row_pitch: float,
    sigma: float = 0.2e-3,
    circumference: float | None = None,
) -> list[GrooveScore]:
    """Grooves lie along y, centred on `grooves`. Each is judged with the others ignored."""
    reach, x = _NEIGHBOURHOOD * sigma, np.ascontiguousarray(modes.position[:, 0])
    nearby, is_false = [], np.ones(len(x), bool)
    for centre in grooves:
        apart = np.abs(x - centre[0])
        near = np.flatnonzero((apart < reach) | (apart > (circumference or np.inf) - reach))
        offset = nearest_turn(modes.position[near] - centre, circumference)
        distance = np.hypot(offset[:, 0], np.maximum(np.abs(offset[:, 1]) - length / 2, 0))
        kept = distance < reach
        is_false[near[kept]] = False
        nearby.append((modes.score[near[kept]], offset[kept], distance[kept]))
    false = np.sort(modes.score[is_false])
    return [
        GrooveScore(
            _literal(scores, membership(distance, sigma), false),
            _by_rows(scores, offset, false, length, row_pitch, sigma),
        )
        for scores, offset, distance in nearby
    ]


def _literal(scores: Array, true: Array, false: Array) -> float:
    return auc_pr(*precision_recall(scores, true, false, true.sum()))


def _by_rows(
    scores: Array, offset: Array, false: Array, length: float, row_pitch: float, sigma: float
) -> float:
    """The whole rows that fit in the groove's length make a recall of 1."""
    on = (np.abs(offset) <= (_ON_GROOVE * sigma, length / 2)).all(axis=1)
    along = offset[on, 1]
    rows = np.round((along - along[:1]) / row_pitch)
    best = np.array([scores[on][rows == row].max() for row in np.unique(rows)])
    total = max(1, int(length / row_pitch + 1e-6))
    return auc_pr(*precision_recall(best, np.ones(len(best)), false, total))

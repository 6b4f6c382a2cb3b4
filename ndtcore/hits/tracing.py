"""From an indication back to the hits that made it (section 4)."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from ndtcore.arrays import Array
from ndtcore.hits.density import Cloud
from ndtcore.hits.kernels import epanechnikov


@dataclass(frozen=True)
class Trace:
    """The terms of eq. 2: hit number `hit` adds `density` at point number `point`."""

    point: Array
    hit: Array
    density: Array


def trace(cloud: Cloud, points: Array) -> Trace:
    """`points` are on the part. Terms come by point, the largest first."""
    lattice = cloud.lattice
    index = lattice.placement.inverse(points)
    if lattice.periodic:
        index[:, 0] %= lattice.counts[0]
    at, centres = index @ cloud.metric.T, cloud.centre @ cloud.metric.T
    pairs = KDTree(at).sparse_distance_matrix(KDTree(centres), 1, np.inf, output_type="ndarray")
    point, near = pairs["i"], pairs["j"]
    density = cloud.height[near] * epanechnikov(at[point] - centres[near])
    order = np.lexsort((cloud.hit[near], -density, point))
    order = order[density[order] > 0]
    return Trace(point[order], cloud.hit[near][order], density[order])

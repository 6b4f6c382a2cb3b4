"""The operator's list: resels, or regions, in order of severity (section 2)."""

import numpy as np
from scipy import sparse, spatial

from ndtcore.arrays import Array
from ndtcore.indications import highest
from ndtcore.resels.field import Field

_TOUCHING = 1.6  # resels, along any axis
_CANDIDATES_PER_REGION = 200
_JOINED_SHARE = 0.01


def ranked_regions(field: Field, score: Array, most: int) -> Array:
    """The peak of each region. A peak outranks the resels that it touches, and all to which a
    chain of resels in the top 1% joins it.
    """
    severe = int(_JOINED_SHARE * len(score))
    candidates = highest(score, max(severe, _CANDIDATES_PER_REGION * most))
    tree = spatial.KDTree(field.position[candidates] / field.size)
    higher, lower = tree.query_pairs(_TOUCHING, p=np.inf, output_type="ndarray").T
    chains = sparse.coo_array((lower < severe, (higher, lower)), (len(candidates),) * 2)
    chains.eliminate_zeros()
    region = sparse.csgraph.connected_components(chains, directed=False)[1]
    return np.asarray(
        candidates[np.setdiff1d(np.unique(region, return_index=True)[1], lower)][:most]
    )

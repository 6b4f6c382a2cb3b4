"""Less weight for hits where a sensor is noisy, as flux leakage is in patches (section 3.2)."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from ndtcore.hits.density import Cloud
from ndtcore.hits.geometry import circular_mean

_CELL = 10  # times u, so that a neighbourhood is far larger than a kernel
_FEWEST_STEPS = 4  # of the lattice, to a cell
_BLUR = 1.5  # cells
_PRIOR = 30  # hits; a few more than expected, as on a flaw, are no sign of noise
_POWER = 0.5
_LEAST = 1 / 3


def levelled(cloud: Cloud, uncertainty: float) -> Cloud:
    """Divide each weight by the root of the local rate of hits over the mean rate, if above 1."""
    if not len(cloud.hit):
        return cloud
    lattice, x = cloud.lattice, cloud.centre[:, 0]
    counts = np.array(lattice.counts)
    shape = np.ceil(counts / np.maximum(_CELL * uncertainty / lattice.steps, _FEWEST_STEPS) - 1e-6)
    once = (x >= 0) & (x < counts[0]) if lattice.periodic else np.ones(len(x), bool)
    start = circular_mean(x[once], counts[0]) if lattice.periodic else 0.0
    places = [x - start, *cloud.centre.T[1:]]
    indices = [np.floor(p * s).astype(int) for p, s in zip(places, shape / counts, strict=True)]
    wraps = [lattice.periodic] + [False] * (len(counts) - 1)
    cells = tuple(shape.astype(int))
    cell = np.ravel_multi_index(indices, cells, tuple("wrap" if w else "clip" for w in wraps))
    hits = np.bincount(cell, once, int(shape.prod())).reshape(cells)
    local = ndimage.gaussian_filter(hits, _BLUR, mode=["wrap" if w else "reflect" for w in wraps])
    prior = _PRIOR / (2 * np.sqrt(np.pi) * _BLUR) ** len(counts)  # over the cells of the window
    ratio = (local.ravel()[cell] + prior) / (hits.mean() + prior)
    return replace(cloud, height=cloud.height * np.clip(ratio**-_POWER, _LEAST, 1))

import numpy as np

from ndtcore.indications import peaks
from ndtcore.multiview.methods import normalised_views


def detect(train, test, rng, *, strongest=3):
    """Sum the intensities of the few strongest views at each pixel."""
    for views, grid in normalised_views(train, test):
        intensity = np.sort(np.nan_to_num(views) ** 2, axis=0)
        yield peaks(intensity[-strongest:].sum(axis=0), grid)

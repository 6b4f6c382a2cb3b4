import numpy as np
import pytest

from ndtbench.mfl.sources import random_defects


@pytest.fixture(scope="session")
def defects():
    """Dipole records with 1% noise and a lift-off within 20%, as (training, test)."""

    def make(shape, train, test, *, seed=1, **changes):
        options = {"physics": "dipole", "noise": 0.01, "lift_off_error": 0.2} | changes
        rng = np.random.default_rng(seed)
        made = random_defects(rng, shapes=[shape], train=train, test=test, **options)
        return made[:train], made[train:]

    return make

"""The detectors at a single pixel (section 3c), as methods of a study.

A specimen holds `x`, which is x / sigma of each view. The training specimen also holds `snr`, which
is E / sigma of each candidate; (candidates, views).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ndtcore.arrays import Array
from ndtcore.multiview import fusion
from ndtcore.multiview.library import TunedRule, library_test
from ndtcore.specimen import Inputs, Specimen


def pixel_scores(x: Array, snr: Array, rule: fusion.Rule | TunedRule, **options: Any) -> Array:
    """z for each row of `x`."""
    if rule == "tippett":
        return fusion.tippett_statistic(x.T)
    if rule == "fisher":
        return fusion.fisher_statistic(x.T)
    return library_test(rule, snr.T[None], **options)(x[:, None])[0][:, 0]


def fuse(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator, **settings: Any
) -> Array:
    return pixel_scores(
        np.array([inputs["x"] for inputs in test]), train[0].data["snr"], **settings
    )


def oracle(train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator) -> Array:
    """The likelihood ratio for the flaws that are really drawn, and their real error."""
    law, x = train[0].data, np.array([inputs["x"] for inputs in test])
    error_db = float(law["law_error_db"])
    return pixel_scores(x, law["law_snr"], "likelihood_mixture", error_db=error_db, gains_db={0: 1})

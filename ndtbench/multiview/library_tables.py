"""Tables of the library of 49 defects, at one pixel."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ndtbench.columns import Rows
from ndtbench.multiview.pixel_source import libraries, rician
from ndtcore.multiview import tuned
from ndtcore.multiview.pixel_methods import pixel_scores
from ndtcore.stats.classification import area_under_roc


def defect_table(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    noise_db: Sequence[float],
    snr: float,
    per_defect: int,
    clean: int,
) -> Rows:
    """Fig. 3b. Each defect's AUC, its mean z and its share of z over 1, with exact E.

    `best_view` and `matched_filter` are tuned to the defect of their row.
    """
    names, library, _ = libraries(files, noise_db, snr)
    x = rician(rng, np.vstack([library.repeat(per_defect, axis=0), 0 * library[[0] * clean]]))
    common: list[Any] = [
        "tippett",
        "fisher",
        "multiple_best_view",
        "multiple_matched_filter",
        "likelihood_mixture",
    ]
    singles: list[Any] = ["best_view", "matched_filter"]
    scores = {rule: pixel_scores(x, library, rule) for rule in common}
    for number, name in enumerate(names):
        rows = np.r_[number * per_defect : (number + 1) * per_defect, -clean:0]
        own = {rule: z[rows] for rule, z in scores.items()}
        for single in singles:
            own[single] = pixel_scores(x[rows], library[[number]], single)
        kind, size = name.split()
        for rule, z in own.items():
            yield {
                "defect": kind,
                "wavelengths": float(size),
                "snr": np.linalg.norm(library[number]),
                "method": rule,
                "auc": area_under_roc(z[:per_defect], z[per_defect:]),
                "mean_z": z[:per_defect].mean(),
                "z_over_1": np.mean(z[:per_defect] > 1),
            }


def pruning_table(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    noise_db: Sequence[float],
    snr: float,
    per_defect: int,
) -> Rows:
    """What each way to prune the library keeps, and how often that lowers eq. 3.15 on a flaw."""
    _, library, _ = libraries(files, noise_db, snr)
    x, by_pixel = rician(rng, library.repeat(per_defect, axis=0)), library.T[None]
    z = np.array([pixel_scores(x, own[None], "matched_filter") for own in library])
    stronger = np.all(library[:, None] > library, axis=2)
    higher = np.mean([z[first] > z[second] for first, second in np.argwhere(stronger)])
    for rule, kept in {
        "section 6b": ~stronger.any(axis=1),
        "safe": tuned.needed_candidates(by_pixel, tuned.expected_sum(by_pixel)),
    }.items():
        lowered = np.mean(z[kept].max(axis=0) < z.max(axis=0))
        yield {
            "rule": rule,
            "candidates_kept": kept.sum(),
            "scores_lowered": lowered,
            "stronger_scores_higher": higher,
        }

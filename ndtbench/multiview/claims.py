"""The claims of the paper's sections 2 and 3b.i, tested."""

from collections.abc import Iterator

import numpy as np

from ndtbench.claims import Claim, all_hold, describe, is_positive, number
from ndtbench.results import StudyResults
from ndtcore.ultrasound.rays import PATHS, views


def novelty(results: StudyResults) -> Iterator[Claim]:
    count = len(views(PATHS))
    yield Claim("Six paths give 21 unique views (section 2a)", "21", str(count), count == 21)

    errors = results.table("sigma_errors")["error"].to_numpy()
    typical = float(np.sqrt(np.mean(errors**2)))
    measured = f"{typical:.1%}; 95% of views are within {np.quantile(np.abs(errors), 0.95):.1%}"
    claim = "The standard error of sigma from one record is small (section 2c)"
    yield Claim(claim, "5% or less", measured, typical <= 0.05)

    tails = results.table("pixel_tails").query("shared == 0 and nominal > 9e-4")
    for test, sigma in {
        "true sigma": "the true sigma",
        "one view": "sigma from one record",
    }.items():
        own = tails[tails["test"] == test]
        ratio = own["observed"] / own["nominal"]
        yield Claim(
            f"A view's p-values are uniform in speckle, with {sigma} (eq. 3.2)",
            "exact",
            f"observed / nominal is {number(ratio.min())} to {number(ratio.max())}, down to 0.001",
            bool(np.abs(ratio - 1).max() < 0.2),
        )

    levels = results.table("noise_by_coverage").query("pixels >= 100")
    fewest, most = levels.iloc[0], levels.iloc[-1]
    yield Claim(
        "Fisher's fused image has spatially uniform noise (section 3b.i)",
        "uniform",
        f"mean z is {number(fewest['mean_z_fisher'])} under {fewest['views']:.0f} views and "
        f"{number(most['mean_z_fisher'])} under {most['views']:.0f}",
        bool(most["mean_z_fisher"] / fewest["mean_z_fisher"] < 1.02) if len(levels) > 1 else None,
    )

    for claim, pairs in {
        "Fusion beats any single view (section 7)": [
            (condition, rule, "best_single_view")
            for condition in ("general", "edge")
            for rule in ("tippett_published", "fisher_published")
        ],
        "Tippett beats Fisher for a flaw that is clear in few views (section 3b.i)": [
            ("general", "tippett_published", "fisher_published")
        ],
        "Fisher beats Tippett for a flaw that is faint in many views (section 3b.i)": [
            ("edge", "fisher_published", "tippett_published")
        ],
    }.items():
        gains = [results.difference(*pair, "auc") for pair in pairs]
        least = min(gains, key=lambda gain: gain.estimate)
        measured = f"{'least ' if len(gains) > 1 else ''}gain in AUC {describe(least)}"
        yield Claim(claim, "higher", measured, all_hold(*map(is_positive, gains)))


def copper(results: StudyResults) -> Iterator[Claim]:
    table = results.table("copper_moments")
    ratios = (
        f"{row['view']} {row['moment_ratio']:.2f} ± {row['standard_error']:.2f}"
        for row in table.to_dict("records")
    )
    yield Claim(
        "Levelled speckle in copper is Rayleigh (section 2c; on another block of copper)",
        "moment ratio 1",
        ", ".join(ratios),
        bool(((table["moment_ratio"] - 1).abs() < 3 * table["standard_error"]).all()),
    )

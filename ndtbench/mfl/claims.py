"""The claims of the paper's sections 3 and 4, tested."""

from collections.abc import Iterator
from dataclasses import astuple, replace

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from ndtbench.claims import Claim, describe, is_positive, mean_of, number, unpaired
from ndtbench.metrics import profile_errors, rmse_of
from ndtbench.mfl import published, variant_tables
from ndtbench.results import StudyResults
from ndtcore.arrays import Array
from ndtcore.mfl.mapa import TABLE_1, adapt, full_blocks, input_matrix, input_rows
from ndtcore.mfl.methods import records_of
from ndtcore.mfl.records import Records
from ndtcore.stats.resampling import Interval

_NEAR = 1.25  # a mean RMSE within this factor of the paper's reproduces it
_TABLE_2 = "0.0275 to 0.0674, mean 0.046"


def nearest_to_ansys(results: StudyResults) -> str:
    """The finite elements, if this run has them."""
    return "fe" if "fe" in results.study.conditions else results.first_condition


def record_rmse(results: StudyResults, condition: str, method: str) -> Array:
    """In cm, for each test record of each replicate."""
    return 100 * profile_errors(results.trials(condition)[method], rmse_of).values


def table_2(results: StudyResults) -> Iterator[Claim]:
    physics, table = nearest_to_ansys(results), results.table("mapa_variants")
    train = results.specimens(physics).with_role("train")
    yield from _algebra(records_of(train))
    yield from _accuracy(table, physics)
    yield from _parts(table, physics)
    for claim, seconds in {
        "Training on 230 defects is quick (section 4.1)": "1.098 s",
        "Estimating one profile is quick (Table 2)": "0.46 to 0.48 ms",
        "MAPA is faster than iterative inversion (section 4.1)": "0.47 ms against 2 to 64 s",
    }.items():
        yield Claim(claim, seconds, "a time: the speed target puts it in speed.parquet", None)


def _algebra(records: Records) -> Iterator[Claim]:
    rows, k = input_rows(records, TABLE_1), int(records.lost.argmax())
    linear = input_matrix(input_rows(records, replace(TABLE_1, powers=1)), k, TABLE_1)
    block = input_matrix(rows, k, TABLE_1)
    shapes = ", ".join("{} x {}".format(*m.shape) for m in (linear, block, block.T @ block))
    stated = "9 x 7, 18 x 7, 7 x 7"
    yield Claim("The shapes of eqs. 2, 3 and 11 under Table 1", stated, shapes, shapes == stated)

    newest = np.array([k + TABLE_1.reuse_future])
    desired = input_matrix(records.depth[:, None], k, TABLE_1)[0]
    weights = adapt(rows, records.depth, newest, replace(TABLE_1, mu=1, gamma=1e-14))
    left = float(np.linalg.norm(desired - weights @ block) / np.linalg.norm(desired))
    claim = "A full step leaves no error on its block (eqs. 6 to 9)"
    yield Claim(claim, "0", f"{left:.0e} of the error is left", left < 1e-6)

    # Depths that weights of 1 explain exactly, so that the distance to the solution is known.
    exact, blocks = rows.sum(axis=1), full_blocks(records, TABLE_1)
    with np.errstate(all="ignore"):
        misses = [
            adapt(rows, exact, blocks, replace(TABLE_1, mu=mu)) - 1 for mu in (0.1, 1, 1.9, 2.5)
        ]
        *inside, outside = np.sqrt(np.mean(np.square(misses), axis=1))
    measured = (
        f"at most {max(inside):.1g} of the error in the weights is left at mu = 0.1, 1 and 1.9; "
        f"it {'shrinks' if outside < 1 else 'grows'} at 2.5"
    )
    holds = bool(np.max(inside) < 1 and not outside < 1)
    yield Claim("The filter is stable for mu from 0 to 2 (step 1)", "stable", measured, holds)


def _accuracy(table: pd.DataFrame, physics: str) -> Iterator[Claim]:
    rmse, zero = (
        variant_tables.by_defect(table, physics, name) for name in ("rmse", "rmse_of_zero")
    )
    closest = variant_tables.closest_reading(table, physics)
    for claim, reading in {
        "The RMSE of Table 2's ten defects, read as cm like their sizes": variant_tables.AS_BUILT,
        f"The same, under the closest of {rmse.shape[1]} readings of the paper": closest,
    }.items():
        own, ratios = rmse[reading], rmse[reading] / published.TABLE_2_RMSE
        measured = (
            f"{physics}, {reading}: {number(own.min())} to {number(own.max())}, mean "
            f"{number(own.mean())}; {ratios.min():.2f} to {ratios.max():.2f} times the paper's; "
            f"predicting zero gives {number(zero[reading].mean())}"
        )
        near = own.mean() < min(_NEAR * published.TABLE_2_RMSE.mean(), zero[reading].mean() / 2)
        yield Claim(claim, _TABLE_2, measured, bool(near and ratios.max() < 2))

    area = np.prod(published.TABLE_2_SIZES, axis=1)
    found = spearmanr(area, rmse[variant_tables.AS_BUILT])
    yield Claim(
        "The RMSE grows with the size of the defect (section 4.2)",
        f"rank correlation {spearmanr(area, published.TABLE_2_RMSE).statistic:.2f} with area",
        f"{found.statistic:.2f}; predicting zero gives "
        f"{spearmanr(area, zero[variant_tables.AS_BUILT]).statistic:.2f}",
        bool(found.statistic > 0) if found.pvalue < 0.05 else None,
    )


def _parts(table: pd.DataFrame, physics: str) -> Iterator[Claim]:
    fixed, tuned = (
        variant_tables.by_order(table, physics, g) for g in ("ablation", "tuned ablation")
    )
    for claim, without in {
        "Future taps lower the error (section 3)": "no future taps",
        "The second power lowers the error (section 3)": "no second power",
        "Data reuse also lowers the final error (our reading of section 3.1)": "no data reuse",
    }.items():
        gain, best = (
            mean_of((own[without] - own["all parts"]).to_numpy()) for own in (fixed, tuned)
        )
        measured = f"{physics}: gain {describe(gain)} cm; with mu and gamma tuned, {describe(best)}"
        yield Claim(claim, "lower", measured, is_positive(gain))

    early = variant_tables.by_order(table, physics, "early")
    gain = mean_of((early["no data reuse"] - early["all parts"]).to_numpy())
    measured = f"{physics}: gain {describe(gain)} cm after {variant_tables.EARLY} records"
    yield Claim(
        "Data reuse speeds convergence (section 3.1)", "faster", measured, is_positive(gain)
    )
    clean, noisy = (
        fixed["all parts"],
        variant_tables.by_order(table, physics, "departure")[variant_tables.NOISY],
    )
    yield Claim(
        "Noise does little harm (section 4.2)",
        "robust",
        f"{physics}: RMSE {number(noisy.median())} cm with 5% noise, "
        f"{number(clean.median())} without",
        is_positive(mean_of((_NEAR * clean - noisy).to_numpy())),
    )


def grooves(results: StudyResults) -> Iterator[Claim]:
    condition = results.first_condition
    ours, zero = (results.value(condition, name, "rmse_cm") for name in ("mapa", "zero"))
    yield Claim(
        "Profiles of narrow grooves in noise are close to the true ones (section 4.2; simulated)",
        "close: taken as under half the error of predicting zero",
        f"RMSE {describe(ours)} cm, and {describe(zero)} for zero",
        is_positive(unpaired(Interval(*np.divide(astuple(zero), 2)), ours)),
    )
    pair = record_rmse(results, condition, "mapa")[-len(published.TABLE_3_SIZES) :]
    yield Claim(
        "The RMSE of the two measured grooves (Table 3)",
        " and ".join(f"{value:.4f}" for value in published.TABLE_3_RMSE),
        f"the signals are not public; {' and '.join(map(number, pair))} cm on simulated ones, "
        "after training at a spacing of 0.1 mm",
        None,
    )

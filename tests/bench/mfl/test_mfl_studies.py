import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from ndtbench.conformance import check_on_source
from ndtbench.mfl import claims, sources, variant_tables
from ndtbench.mfl.coverage_tables import peak_coverage
from ndtbench.mfl.published import TABLE_2_RMSE
from ndtbench.mfl.speed import _convolved
from ndtcore.mfl import methods
from ndtcore.mfl.mapa import mapa_train
from ndtcore.mfl.streams import estimate

DIPOLE = {"physics": "dipole", "noise": 0.01, "lift_off_error": 0.2}


def few(rng):
    return sources.random_defects(rng, shapes=["slots"], train=10, test=2, **DIPOLE)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("adaptive_filter", {}),
        ("adaptive_filter", {"algorithm": "lms", "tune": True}),
        ("wide_ridge", {"both": True}),
        ("kernel_ridge", {}),
        ("dipole_inversion", {}),
        ("zero", {}),
        ("oracle", {}),
    ],
)
def test_methods_keep_the_contract(name, parameters):
    options = {"parameters": parameters, "examples": 1, "oracle": name == "oracle"}
    check_on_source(getattr(methods, name), few, output="profile", **options)


def test_the_papers_slots_are_240_and_the_last_ten_have_table_2s_sizes():
    specimens = sources.table_2(np.random.default_rng(0), physics="dipole")
    sizes = [(0.508 * np.count_nonzero(s.profile), 100 * s.profile.max()) for s in specimens]
    assert len(np.unique(np.round(sizes, 6), axis=0)) == 240
    assert [s.role for s in specimens] == ["train"] * 230 + ["test"] * 10
    widths = [2.54, 2.54, 3.56, 3.56, 4.57, 4.57, 5.59, 6.60, 7.62, 8.64]
    depths = [0.90, 1.52, 0.51, 1.40, 0.38, 1.65, 1.52, 1.52, 1.65, 0.38]
    assert_allclose(np.transpose(sizes[230:]), [widths, depths], atol=0.012)


def test_the_interval_covers_nine_in_ten_unless_the_shapes_change():
    rng, shapes = np.random.default_rng(1), ["slots", "irregular"]
    rows = peak_coverage(
        rng, shapes=shapes, methods=["wide_ridge"], defects=400, splits=2, **DIPOLE
    )
    coverage = {(row["trained_on"], row["tested_on"]): row["coverage"] for row in rows}
    assert coverage["slots", "slots"] == pytest.approx(0.9, abs=0.045)
    assert coverage["irregular", "irregular"] == pytest.approx(0.9, abs=0.045)
    assert coverage["slots", "irregular"] < 0.85


def test_so_does_that_of_kernel_ridge():
    options = {"shapes": ["irregular"], "methods": ["kernel_ridge"], "defects": 240, "splits": 2}
    (row,) = peak_coverage(np.random.default_rng(1), **options, **DIPOLE)
    assert row["low"] < 0.9 < row["high"]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(1)
    return pd.DataFrame(variant_tables.mapa_variants(rng, physics=["dipole"], orders=2, train=12))


def test_a_reading_changes_only_what_it_names(table):
    rmse, zero = (
        variant_tables.by_defect(table, "dipole", name) for name in ("rmse", "rmse_of_zero")
    )
    assert zero["as built"][1] == pytest.approx(0.889 * np.sqrt(5 / 100))
    assert_allclose(zero["records of 600 samples"], zero["as built"] / np.sqrt(6))
    assert_allclose(rmse["RMSE in inches"], rmse["as built"] / 2.54)


@pytest.mark.parametrize(("floor", "holds"), [(0.35, True), (0.056, False)])
def test_table_2_is_reproduced_only_by_a_reading_that_beats_predicting_zero(table, floor, holds):
    table = table.assign(rmse=0.3, rmse_of_zero=0.35 + 1e-3 * table["defect"])
    own = table["variant"] == "RMSE in inches"
    table.loc[own, "rmse"] = TABLE_2_RMSE[table.loc[own, "defect"] - 1]
    table.loc[own, "rmse_of_zero"] = floor
    table.loc[table["variant"] == "as built", "rmse"] += 1e-3 * table["defect"]
    as_built, closest, _ = claims._accuracy(table, "dipole")
    assert (as_built.holds, closest.holds) == (False, holds)


def test_the_algebra_of_the_paper_holds():
    train = sources.table_2(np.random.default_rng(1), physics="dipole", train=20)[:20]
    assert [claim.holds for claim in claims._algebra(methods.records_of(train))] == [True] * 3


def test_the_peer_in_the_timings_does_the_same_sums():
    records = methods.records_of(few(np.random.default_rng(0)))
    fitted, signal = mapa_train(records), records.signal[0]
    assert_allclose(_convolved(fitted, signal)[4:-4], estimate(fitted, signal)[4:-4], atol=1e-14)

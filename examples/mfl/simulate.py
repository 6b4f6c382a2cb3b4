"""Write calibration.csv, whose depths are known, and scan.csv, a run over three other defects."""

import numpy as np
import pandas as pd

from ndtsim.mfl.scans import Sensor, anywhere, field_of, noisy, scan
from ndtsim.mfl.shapes import SHAPES
from ndtsim.mfl.steel import Wall

rng, sensor = np.random.default_rng(0), Sensor(lift_off_error=0.1)


def run_over(defects: int) -> pd.DataFrame:
    scans = []
    for outline in (SHAPES["irregular"](rng) for _ in range(defects)):
        field = field_of(outline, "dipole", Wall(), sensor)
        x = anywhere(rng, outline, sensor, on_grid=False)
        scans.append(scan(rng, outline, field, x, sensor))
    columns = {
        "position_mm": 1e3 * sensor.spacing * np.arange(defects * sensor.samples),
        "signal": noisy(rng, [one.signal for one in scans], 0.01)[:, 0].ravel(),
        "depth_mm": 1e3 * np.concatenate([one.depth for one in scans]),
    }
    return pd.DataFrame(columns).round(5)


run_over(80).to_csv("calibration.csv", index=False)
unknown = run_over(3)
peaks = unknown.pop("depth_mm").to_numpy().reshape(3, -1).max(axis=1)
unknown.to_csv("scan.csv", index=False)
print("True peak depths in scan.csv (mm):", *peaks.round(1))

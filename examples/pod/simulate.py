"""Sixty cracks, each with a signal that grows with its length."""

import numpy as np
import pandas as pd

length = np.geomspace(0.3, 6, 60)
signal = 20 * length * np.random.default_rng(0).lognormal(0, 0.5, len(length))
table = pd.DataFrame({"length_mm": length, "signal": signal, "found": signal > 30})
table.to_csv("trials.csv", index=False)

"""The figures that the paper prints, and the counts of errors that lie behind them."""

from collections.abc import Mapping

import numpy as np

from ndtbench.columns import Rows
from ndtcore.stats import classification
from ndtcore.stats.classification import Confusion

EXCITATIONS = "chirp", "rc2", "sinc"
FEATURES = "primary", "secondary"
DETECTORS = "hmm", "svm", "isolation_forest", "autoencoder"
CELLS = [(excitation, features) for excitation in EXCITATIONS for features in FEATURES]

# The distinct cells of Tables 5 and 6: BAR, its distances to the lower and upper limit, and MCC.
# The paper gives no counts. These are the ones that yield its figures.
TABLES_5_AND_6 = {
    Confusion(160, 0, 100, 0): (99.25, 1.47, 0.73, 1.0),
    Confusion(212, 0, 100, 0): (99.32, 1.40, 0.65, 1.0),
    Confusion(160, 2, 100, 1): (98.09, 2.02, 1.28, 0.9757),
    Confusion(160, 10, 100, 6): (93.17, 3.45, 2.75, 0.8714),
    Confusion(212, 2, 100, 0): (98.83, 1.56, 0.89, 0.9855),
    Confusion(212, 28, 100, 13): (86.36, 4.29, 3.76, 0.7138),
    Confusion(160, 1, 20, 0): (97.13, 5.86, 2.49, 0.9728),
    Confusion(212, 1, 20, 0): (97.28, 5.81, 2.39, 0.9736),
}
TABLE_7 = {  # in the order of CELLS
    "hmm": (1, 0.9994, 1, 0.9885, 0.9993, 0.9625),
    "svm": (1,) * 6,
    "isolation_forest": (1, 1, 1, 1, 0.9973, 1),
    "autoencoder": (1,) * 6,
    "feed_forward": (1,) * 6,
    "cnn": (1,) * 6,
}
TABLE_4 = "326x15x16, 163x8x16, 82x4x32, 41x2x32, 21x1x64, 11x1x64, 704, 50, 1"
PARAMETERS = {"autoencoder": 20e6, "feed_forward": 12e6, "cnn": 60e3}


def method_name(methods: Mapping[str, object], classifier: str, features: str) -> str:
    """A classifier that gets less training than in the paper has `_cut` after its name."""
    name = f"{classifier}_{features}"
    return f"{name}_cut" if f"{name}_cut" in methods else name


def from_counts(rng: np.random.Generator) -> Rows:
    """Tables 5 and 6 from the counts, on the paper's grid and exactly."""
    for counts, printed in TABLES_5_AND_6.items():
        grid = classification.balanced_accuracy_on_grid(counts)
        exact = classification.balanced_accuracy(counts)
        mcc = classification.matthews(counts)
        bar = 100 * np.array([grid.estimate, grid.estimate - grid.low, grid.high - grid.estimate])
        errors = np.abs(np.append(bar, 100 * mcc) - np.multiply(printed, [1, 1, 1, 100]))
        yield vars(counts) | {
            "bar": bar[0],
            "minus": bar[1],
            "plus": bar[2],
            "mcc": mcc,
            "as_printed": bool(errors.max() <= 0.005),
            "exact_bar": 100 * exact.estimate,
            "exact_low": 100 * exact.low,
            "exact_high": 100 * exact.high,
        }

"""Figures from the paper's Tables 2 and 3."""

import numpy as np

# Table 2's sizes in cm are these numbers of samples, and of twentieths of an inch.
TABLE_2_SIZES = [
    *((5, 7), (5, 12), (7, 4), (7, 11), (9, 3)),
    *((9, 13), (11, 12), (13, 12), (15, 13), (17, 3)),
]
TABLE_2_RMSE = np.array([345, 426, 293, 472, 275, 467, 585, 674, 633, 417]) * 1e-4
TABLE_3_SIZES = [(0.4e-3, 6e-3), (0.2e-3, 4e-3)]
TABLE_3_RMSE = np.array([0.0522, 0.0190])
TRAINING_SECONDS, ESTIMATING_SECONDS = 1.098, 4.69e-4

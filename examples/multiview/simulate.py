"""Two full-matrix records of copper under water: one sound, one with a 1 mm crack."""

from pathlib import Path

import numpy as np

from ndtcore.io.mfmc_writer import write_mfmc
from ndtcore.io.setup import read_setup
from ndtsim.array.records import ArrayFlaw, simulate_record

setup, rng = read_setup(Path("setup.yaml")), np.random.default_rng(0)
crack = ArrayFlaw(setup.defects["crack"], position=(32e-3, 13e-3))
for name, flaws in {"pristine": [], "part": [crack]}.items():
    write_mfmc(Path(f"{name}.mfmc"), simulate_record(rng, setup, flaws), setup.geometry)

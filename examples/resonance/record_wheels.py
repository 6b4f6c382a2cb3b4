"""Write recordings of simulated cogwheels as WAV files, in good/ and new/."""

from pathlib import Path

import numpy as np
import soundfile

from ndtsim.cogwheel.data_sets import population
from ndtsim.cogwheel.rig import RATE
from ndtsim.cogwheel.wheels import Scatter

rng = np.random.default_rng(0)
for folder, name, count, severity in [
    ("good", "wheel", 30, 0.0),
    ("new", "intact", 3, 0.0),
    ("new", "cracked", 2, 0.02),
]:
    Path(folder).mkdir(exist_ok=True)
    for take in population(rng, count, "rc2", Scatter(), name=name, severity=severity):
        soundfile.write(f"{folder}/{take.name}.wav", take.signal.T, round(RATE))

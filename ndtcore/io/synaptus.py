"""The full-matrix record of the Synaptus toolbox, whose file does not describe the array."""

from pathlib import Path

import numpy as np

from ndtcore.errors import parsing
from ndtcore.io.matlab import load_mat
from ndtcore.ultrasound.record import Probe, Record


def read_synaptus(path: Path, probe: Probe) -> Record:
    with parsing(path, "a Synaptus array file"), np.errstate(all="ignore"):
        fields = load_mat(path, "data", "fs", "MWB")
        shots = np.array(fields["data"], np.float32)  # (transmitters, samples, receivers)
        tx, rx = np.indices(shots.shape[::2]).reshape(2, -1)
        frame = shots.transpose(0, 2, 1).reshape(len(tx), -1)
        start, step = float(fields["MWB"]) * 1e-6, 1e-6 / float(fields["fs"])
        return Record(str(path), probe, tx, rx, start, step, frame.shape[1], 1, lambda _: frame)

"""Write a simulated disc's scans, each on its own grid, as `ndtbench resels` reads them."""

import h5py
import numpy as np

from ndtsim.disc.voxels import Forging, Inclusion, scan_disc

inclusion = Inclusion((15e-3, 75e-3, np.radians(40)), snr=[14, 12, 10])
scans = scan_disc(np.random.default_rng(0), Forging(scale=0.3, inclusions=[inclusion]))
for number, scan in enumerate(scans):
    voxels = scan.read(0, scan.shape[1]).astype(np.float32)
    voxels[~scan.gate] = np.nan  # the front wall, and what lies outside the part
    with h5py.File(f"scan_{number:02d}.h5", "w") as file:
        file["amplitude"] = voxels
        file["amplitude"].attrs["origin_mm"] = 1e3 * scan.placement.origin
        file["amplitude"].attrs["steps_mm"] = 1e3 * scan.placement.steps

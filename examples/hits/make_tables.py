"""Scan a simulated ring by three methods, and save each one's hits and landmarks."""

import numpy as np
import pandas as pd

from ndtcore.hits.extraction import extract_hits
from ndtcore.hits.preprocessing import PREPROCESSING
from ndtsim.ring.images import draw_scan
from ndtsim.ring.scene import draw_scene
from ndtsim.ring.settings import Ring


def table(position, **columns):
    return pd.DataFrame(1e3 * position, columns=["x_mm", "y_mm"]).assign(**columns).round(4)


rng = np.random.default_rng(0)
depths = np.array([170e-6, 105e-6, 61e-6, 40e-6])
scene = draw_scene(rng, Ring(diameter=0.04, length=0.025), depths=depths)
landmarks = []
for view in scene.views:
    scan = draw_scan(rng, scene, view)
    polarity = {"sign": view.modality.direction[0]} if scan.name == "MFL" else {}
    image = PREPROCESSING[scan.name](scan.image, scan.pitch, **polarity)
    position, snr = extract_hits(image, scan.pitch, scan.flaw_free)
    table(position, snr=snr).to_csv(f"{scan.name}.csv", index=False)
    names = [f"{scan.name} {number}" for number in range(len(scan.landmarks))]
    landmarks.append(table(scan.landmarks, sensor=scan.name, landmark=names))
    landmarks.append(table(scan.on_ring, sensor="part", landmark=names))
pd.concat(landmarks).to_csv("landmarks.csv", index=False)
print("The grooves:", table(scene.grooves, depth_um=1e6 * depths).round(1), sep="\n")

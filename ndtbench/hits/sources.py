"""Surveys of simulated rings, as the specimens of the studies."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ndtcore.arrays import Array
from ndtcore.hits.extraction import extract_hits
from ndtcore.hits.geometry import Affine
from ndtcore.hits.inputs import to_inputs
from ndtcore.hits.preprocessing import PREPROCESSING
from ndtcore.hits.registration import register
from ndtcore.hits.survey import Sensor, Survey
from ndtcore.specimen import Flaw, Role, Specimen
from ndtsim.ring.hits import draw_hits
from ndtsim.ring.images import draw_scan
from ndtsim.ring.scene import Scene, draw_scene
from ndtsim.ring.settings import DEPTHS, Modality, Ring

CAPS = {"ET": 0.6e-3, "MFL": 0.6e-3, "TT": 0.746e-3}  # Table 3


def scene_of(
    rng: np.random.Generator,
    *,
    flawed: bool = True,
    diameter_mm: float = 215,
    length_mm: float = 73,
    registration_mm: float = 0.2,
    depth_um: tuple[float, float] | None = None,
    faint: Mapping[str, Mapping[str, float]] | None = None,
    **options: Any,
) -> Scene:
    """The grooves of Table 1, or as many with depths drawn from the range `depth_um`."""
    depths = DEPTHS if flawed else DEPTHS[:0]
    if depth_um:
        low, high = np.log(depth_um)
        depths = 1e-6 * np.exp(rng.uniform(low, high, len(depths)))
    return draw_scene(
        rng,
        Ring(diameter_mm * 1e-3, length_mm * 1e-3),
        depths=depths,
        registration_error=registration_mm * 1e-3,
        faint={name: {int(n): f for n, f in own.items()} for name, own in (faint or {}).items()},
        **options,
    )


def drawn_survey(rng: np.random.Generator, scene: Scene) -> Survey:
    ring, registered = scene.ring, Affine.identity(2)
    sensors = [
        _sensor(view.modality, ring, *draw_hits(rng, ring, view), registered)
        for view in scene.views
    ]
    return Survey(sensors, scene.registration_error, ring.circumference)


def imaged_surveys(rng: np.random.Generator, scene: Scene, *levels: float) -> list[Survey]:
    """The whole of section 3.2, from raw images to registered hits, at each confidence level."""
    ring, errors = scene.ring, []
    sensors: list[list[Sensor]] = [[] for _ in levels]
    for view in scene.views:
        scan, modality = draw_scan(rng, scene, view), view.modality
        fit = register(scan.landmarks, scan.on_ring, circumference=ring.circumference)
        errors.append(fit.error)
        polarity = {"sign": modality.direction[0]} if scan.name == "MFL" else {}
        image = PREPROCESSING[scan.name](scan.image, scan.pitch, **polarity)
        for own, level in zip(sensors, levels, strict=True):
            hits = extract_hits(image, scan.pitch, scan.flaw_free, level=level)
            own.append(_sensor(modality, ring, *hits, fit.placement))
    return [Survey(own, float(np.mean(errors)), ring.circumference) for own in sensors]


def _sensor(
    modality: Modality, ring: Ring, position: Array, weight: Array, placement: Affine
) -> Sensor:
    pitch, skipped = modality.pitch_on(ring), modality.skipped_rows(ring)
    columns, rows = modality.pixels(ring)
    area = np.array([[0, 0], [columns, rows]]) * pitch
    strip = np.array([[0, skipped.start], [columns, skipped.stop]]) * pitch
    gaps, name = [strip] if skipped else [], modality.name
    return Sensor(name, position, weight.clip(0), pitch, placement, area, gaps, CAPS[name])


def specimens(
    rng: np.random.Generator,
    *,
    flawed: int,
    clean: int,
    threshold: int,
    tuning: int,
    images: bool = False,
    samples: float | None = None,
    **ring: Any,
) -> Iterator[Specimen]:
    """Each specimen is a ring of its own. With `images` its hits come from simulated images.

    `samples` tells the methods how fine a grid to use, in points to a kernel's half-width; the
    default is the paper's grid.
    """

    def specimen(role: Role, has_grooves: bool) -> Specimen:
        scene = scene_of(rng, flawed=has_grooves, **ring)
        survey = imaged_surveys(rng, scene, 0.99)[0] if images else drawn_survey(rng, scene)
        grooves = enumerate(zip(scene.grooves, scene.depths, strict=True), 1)
        flaws = [Flaw(tuple(centre), depth, f"groove {n}") for n, (centre, depth) in grooves]
        return Specimen(to_inputs(survey) | {"samples": np.array(samples or 0)}, flaws, role=role)

    yield from (specimen("train", True) for _ in range(tuning))
    yield from (specimen("threshold", False) for _ in range(threshold))
    yield from (specimen("test", number < flawed) for number in range(flawed + clean))

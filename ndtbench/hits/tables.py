"""Tables of the ring studies: scores groove by groove, and checks of the sensors and the shifts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ndtbench.columns import Rows
from ndtbench.hits.sources import drawn_survey, imaged_surveys, scene_of
from ndtcore.hits.evaluation import groove_scores
from ndtcore.hits.fusion import Settings, fuse
from ndtcore.hits.inputs import to_inputs
from ndtcore.hits.methods import fusion_of
from ndtcore.hits.preprocessing import PREPROCESSING
from ndtcore.hits.survey import Sensor
from ndtcore.indications import Indications
from ndtsim.ring.images import mark_image
from ndtsim.ring.scene import Marks, Scene, View
from ndtsim.ring.settings import GROOVE_LENGTH, Ring


def grooves(
    rng: np.random.Generator,
    *,
    rings: int,
    variants: Mapping[str, Mapping[str, Any]],
    images: bool = False,
    samples: float = 0,
    **ring: Any,
) -> Rows:
    """AUC-PR-0.5 of each groove under each variant, whose options are those of `fusion_of`.

    With `images`, each sensor's own maxima are scored too, with no threshold (section 3.4.1).
    """
    for number in range(rings):
        scene = scene_of(rng, **ring)
        if images:
            survey, raw = imaged_surveys(rng, scene, 0.99, 0)
            for sensor in raw.sensors:
                modes = Indications(sensor.placement(sensor.position), sensor.weight)
                yield from _groove_rows(number, sensor.name, scene, modes, sensor.pitch[1])
        else:
            survey = drawn_survey(rng, scene)
        inputs = to_inputs(survey) | {"samples": np.array(samples)}
        for name, options in variants.items():
            fusion = fusion_of(inputs, **{"kernel": {}, "unscanned": "zero", **options})
            yield from _groove_rows(number, name, scene, fusion.modes, fusion.lattice.steps[1])


def _groove_rows(
    ring: int, method: str, scene: Scene, modes: Indications, row_pitch: float
) -> Rows:
    scores = groove_scores(
        modes,
        scene.grooves,
        length=GROOVE_LENGTH,
        row_pitch=row_pitch,
        circumference=scene.ring.circumference,
    )
    for groove, (depth, score) in enumerate(zip(scene.depths, scores, strict=True), 1):
        where = {"ring": ring, "method": method, "groove": groove, "depth_um": round(depth * 1e6)}
        yield where | {"auc_rows": score.rows, "auc_literal": score.literal}


def sensors(rng: np.random.Generator, *, rings: int, **ring: Any) -> Rows:
    """What Table 2 lists, measured on simulated images."""
    for number in range(rings):
        scene = scene_of(rng, **ring)
        (survey,) = imaged_surveys(rng, scene, 0.99)
        for view, sensor in zip(scene.views, survey.sensors, strict=True):
            yield {
                "ring": number,
                "sensor": sensor.name,
                "hits_per_pixel": len(sensor.weight) / _pixels(sensor),
                "width_mm": _width(view) * 1e3,
                "registration_mm": survey.uncertainty * 1e3,
            }


def _pixels(sensor: Sensor) -> float:
    area, *gaps = (np.ptp(np.asarray(box), axis=0).prod() for box in (sensor.area, *sensor.gaps))
    return float((area - sum(gaps)) / sensor.pitch.prod())


def _width(view: View) -> float:
    """Of a groove's indication without noise, after preprocessing, at a tenth of its height."""
    ring, modality = Ring(diameter=0.02, length=0.004), view.modality
    pitch = modality.pitch_on(ring)
    centre = (ring.size / 2 // pitch + 0.5) * pitch
    groove = Marks(centre[None], np.array([GROOVE_LENGTH]), np.zeros(1), np.ones(1))
    image = PREPROCESSING[modality.name](mark_image(replace(view, marks=groove), ring), pitch)
    line = image[len(image) // 2]
    return float((line > line.max() / 10).sum() * pitch[0])


def shift_null(
    rng: np.random.Generator, *, rings: int, shifts: int, shared: list[float], **ring: Any
) -> Rows:
    """The least shift p-value of `robust` on rings with no grooves, and `shared` marks.

    `shared` counts the marks that a ring of the paper's size would have.
    """
    for count in shared:
        for _ in range(rings):
            survey = drawn_survey(rng, scene_of(rng, flawed=False, shared=count, **ring))
            found = fuse(survey, Settings(samples=3, shifts=shifts)).indications(0, 1)
            yield {"shared": count, "p_value": np.asarray(found.p_value).min(initial=1)}

"""A survey as the named arrays of a study's specimen, and back."""

import numpy as np

from ndtcore.arrays import Array
from ndtcore.hits.geometry import Affine
from ndtcore.hits.survey import Sensor, Survey
from ndtcore.specimen import Inputs

_FIELDS = "position", "weight", "pitch", "area", "gaps", "cap"


def to_inputs(survey: Survey) -> dict[str, Array]:
    """`sensors` holds the names. NAME_position, NAME_weight and so on describe each."""
    data = {
        "sensors": np.array([sensor.name for sensor in survey.sensors]),
        "uncertainty": survey.uncertainty,
        "circumference": survey.circumference,
        "excluded": survey.excluded,
    }
    for sensor in survey.sensors:
        own = vars(sensor.placement) | {key: getattr(sensor, key) for key in _FIELDS}
        data |= {f"{sensor.name}_{key}": value for key, value in own.items()}
    return {key: np.asarray(value) for key, value in data.items() if value is not None}


def to_survey(inputs: Inputs, names: list[str] | None = None) -> Survey:
    """Of all sensors, or of those named."""
    sensors = [_sensor(inputs, name) for name in names or inputs["sensors"].tolist()]
    circumference = _number(inputs, "circumference")
    return Survey(sensors, float(inputs["uncertainty"]), circumference, list(inputs["excluded"]))


def _sensor(inputs: Inputs, name: str) -> Sensor:
    position, weight, pitch, matrix, offset, gaps = (
        inputs[f"{name}_{key}"]
        for key in ("position", "weight", "pitch", "matrix", "offset", "gaps")
    )
    area, cap = inputs.get(f"{name}_area"), _number(inputs, f"{name}_cap")
    return Sensor(name, position, weight, pitch, Affine(matrix, offset), area, list(gaps), cap)


def _number(inputs: Inputs, key: str) -> float | None:
    return float(inputs[key]) if key in inputs else None

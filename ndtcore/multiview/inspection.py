"""The whole chain, from records to indications, one frame at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ndtcore.errors import InputError, blaming
from ndtcore.io.setup import Setup
from ndtcore.multiview.calibration import Noise, calibrate
from ndtcore.multiview.detection import Detection, detector
from ndtcore.multiview.fusion import Rule
from ndtcore.multiview.self_calibration import calibrate_without_twin
from ndtcore.ultrasound.imaging import Frame, Imaged, image_records
from ndtcore.ultrasound.record import Record

PRISTINE_FRAMES = 16  # more would not improve the calibration


@dataclass(frozen=True)
class Finding:
    """`noise_db` is the frame's median level over that of the calibration; it should be near 0."""

    frame: Frame
    detection: Detection
    noise: Noise
    noise_db: float


def inspect(
    records: Iterable[Record],
    setup: Setup,
    *,
    pristine: Record | None = None,
    rule: Rule = "fisher",
    dilation: float = 0.0,
) -> Iterator[Finding]:
    """Without a `pristine` record each frame is calibrated on itself."""
    grid = setup.region.grid
    if pristine:
        noise = _calibrate_on(pristine, setup, dilation)
        with blaming(pristine.name):
            detect = detector(noise, grid, rule)
    for imaged in image_records(records, setup, separate_walls=pristine is None):
        with blaming(imaged.frame.record):
            if imaged.walls is not None:
                noise = calibrate_without_twin(imaged.views, imaged.walls, grid, dilation=dilation)
                detect = detector(noise, grid, rule)
            elif pristine and not _same_array(imaged, pristine):
                raise InputError(f"its array is not that of the pristine record {pristine.name}")
            detection = detect(imaged.views)
        level = np.nanmedian(noise.normalise(imaged.views)) ** 2 / (2 * np.log(2))
        yield Finding(imaged.frame, detection, noise, float(10 * np.log10(level)))


def _calibrate_on(pristine: Record, setup: Setup, dilation: float) -> Noise:
    chosen = np.unique(np.linspace(0, pristine.frame_count - 1, PRISTINE_FRAMES).round()).astype(
        int
    )
    spread = replace(
        pristine, frame_count=len(chosen), read_frame=lambda k: pristine.read_frame(chosen[k])
    )
    images = np.array([np.abs(imaged.views) for imaged in image_records([spread], setup)])
    with blaming(pristine.name):
        return calibrate(images, setup.region.grid, dilation=dilation)


def _same_array(imaged: Imaged, pristine: Record) -> bool:
    ours, theirs = imaged.frame.probe.x, pristine.probe.x
    return len(ours) == len(theirs) and np.allclose(ours, theirs, 0.01, 1e-6)

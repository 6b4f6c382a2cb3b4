"""The whole chain, from records to indications, one frame at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.io.setup import Setup
from ndtcore.multiview.calibration import Noise, calibrate
from ndtcore.multiview.detection import Detection, Detector, Fusion, detector
from ndtcore.multiview.expectation import expected_views
from ndtcore.multiview.self_calibration import calibrate_without_twin
from ndtcore.ultrasound.imaging import Frame, Imaged, image_records
from ndtcore.ultrasound.record import Record

PRISTINE_FRAMES = 16  # more would not improve the calibration
NOISE_DRIFT_DB = 1.0  # beyond this, p-values from another frame's noise are unreliable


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
    fusion: Fusion,
    *,
    pristine: Record | None = None,
    reference: Record | None = None,
    dilation: float = 0.0,
) -> Iterator[Finding]:
    """Without a `pristine` record each frame is calibrated on itself.

    `reference` is the record that shows the set-up's reference hole.
    """
    if fusion.is_tuned and not setup.defects:
        raise InputError(f"{fusion.rule} needs `defects` in the set-up")

    def expect(record: Record) -> Array | None:
        return expected_views(record, setup, reference=reference) if fusion.is_tuned else None

    if pristine:
        noise = calibrate_on(pristine, setup, dilation)
        with blaming(pristine.name):
            detect = detector(noise, setup.region.grid, fusion, expect(pristine))
        for imaged in image_records(records, setup):
            with blaming(imaged.frame.record):
                if not _same_array(imaged, pristine):
                    raise InputError(
                        f"its array is not that of the pristine record {pristine.name}"
                    )
                yield _finding(imaged, detect)
    elif fusion.is_tuned or fusion.resel:
        for record in records:
            yield from _on_themselves([record], setup, fusion, expect(record), dilation)
    else:
        yield from _on_themselves(records, setup, fusion, None, dilation)


def _on_themselves(
    records: Iterable[Record], setup: Setup, fusion: Fusion, expected: Array | None, dilation: float
) -> Iterator[Finding]:
    """Frames share a drawn law for as long as their noise stays at its level."""
    grid, law, level = setup.region.grid, None, np.inf
    for imaged in image_records(records, setup, separate_walls=True):
        with blaming(imaged.frame.record):
            walls = np.asarray(imaged.walls)
            noise = calibrate_without_twin(imaged.views, walls, grid, dilation=dilation)
            if abs((now := 20 * np.log10(noise.sigma).mean()) - level) > NOISE_DRIFT_DB:
                law, level = None, now
            detect = detector(noise, grid, fusion, expected, law)
            law = detect.law
            yield _finding(imaged, detect)


def _finding(imaged: Imaged, detect: Detector) -> Finding:
    level = np.nanmedian(detect.noise.normalise(imaged.views)) ** 2 / (2 * np.log(2))
    return Finding(imaged.frame, detect(imaged.views), detect.noise, float(10 * np.log10(level)))


def calibrate_on(pristine: Record, setup: Setup, dilation: float = 0.0) -> Noise:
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

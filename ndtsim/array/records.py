"""Whole records of a flat part: wall echoes, grain noise, electronic noise, and flaws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.setup import Crack, Hole, Setup
from ndtcore.ultrasound.beams import wall_echo
from ndtcore.ultrasound.boundaries import boundaries
from ndtcore.ultrasound.rays import travel_times
from ndtcore.ultrasound.record import Record
from ndtcore.ultrasound.sensitivity import scattering_of
from ndtsim.array.finite_elements import Shape, finite_element_scattering
from ndtsim.array.flaws import Response, broadband, flaw_frame
from ndtsim.array.grains import grain_frames
from ndtsim.echoes import add_echoes, blank_record

SAMPLES_PER_CYCLE = 5
GRAINS = 60.0  # puts a 1 mm hole in the paper's set-up about 35 dB above the noise in L-L
ELECTRONIC = 0.3  # r.m.s. over that of the grain noise
_ROUND_TRIPS = 3
_LEAD = 3e-6  # s recorded before the first echo of the region and after its last


@dataclass(frozen=True)
class ArrayFlaw:
    """A `Hole` or `Crack` is solved exactly, and a `Shape` by finite elements.

    `tilt`, from the vertical, turns a shape. `strength` is the beta of eq. 4.5.
    """

    defect: Hole | Crack | Shape
    position: tuple[float, float]
    tilt: float = 0.0
    strength: float = 1.0

    @property
    def size(self) -> float:
        if isinstance(self.defect, Shape):
            return self.defect.length
        return 1e-3 * (
            self.defect.diameter_mm if isinstance(self.defect, Hole) else self.defect.length_mm
        )


class ArrayModel:
    """The parts of a frame, each as a half matrix in the unit of `beams`. They simply add."""

    def __init__(self, setup: Setup) -> None:
        if setup.array is None:
            raise InputError("simulation needs `array` in the set-up")
        self.setup, self.geometry, probe = setup, setup.geometry, setup.array.probe
        times = 2 * travel_times(self.geometry, probe.x, setup.region.grid.points[::4, ::4])
        front = 2 * self.geometry.place(probe.x)[1].min() / (self.geometry.couplant or np.inf)
        start, step = max(front - _LEAD, 0), 1 / (SAMPLES_PER_CYCLE * probe.frequency)
        samples = int((times.max() + 2 * _LEAD - start) / step)
        self.layout = blank_record(
            probe, start_time=start, time_step=step, samples=samples, half_matrix=True
        )
        self._responses: dict[object, Response] = {}

    @cached_property
    def walls(self) -> Array:
        layout, geometry = self.layout, self.geometry
        crossings = range(0 if geometry.couplant else 2, 2 * _ROUND_TRIPS + 1, 2)
        echo = partial(
            wall_echo, geometry, boundaries(geometry), layout.probe, layout.tx, layout.rx
        )
        frame = layout.read_frame(0)
        for legs in crossings if geometry.thickness else [0] * bool(geometry.couplant):
            for slow_legs in range(legs + 1):
                time, amplitude = echo(legs - slow_legs, slow_legs)
                add_echoes(frame, layout, time[None], amplitude[None])
        return frame

    def noise(
        self, rng: np.random.Generator, *, grains: float = GRAINS, electronic: float = ELECTRONIC
    ) -> Iterator[Array]:
        """Independent frames without end."""
        for frame in grain_frames(rng, self.layout, self.geometry, self.setup.region.grid):
            hiss = rng.standard_normal(frame.shape, np.float32)
            yield np.float32(grains) * (frame + np.float32(electronic * frame[::16].std()) * hiss)

    def flaw(self, flaw: ArrayFlaw) -> Array:
        defect, turn = flaw.defect, 0.0
        if isinstance(defect, Shape):
            solve, turn = partial(finite_element_scattering, defect), flaw.tilt - np.pi / 2
        else:
            if isinstance(defect, Crack):  # all tilts share one solution
                turn, defect = (
                    np.radians(defect.tilt_deg),
                    defect.model_copy(update={"tilt_deg": 0}),
                )
            solve = partial(scattering_of, defect)
        if defect not in self._responses:
            centre = self.layout.probe.frequency
            self._responses = {defect: broadband(solve, flaw.size, self.geometry, centre)}
        place = np.array(flaw.position)
        frame = flaw_frame(self._responses[defect], place, turn, self.layout, self.geometry)
        return np.float32(flaw.strength) * frame


def simulate_record(
    rng: np.random.Generator,
    setup: Setup,
    flaws: Sequence[ArrayFlaw] = (),
    *,
    frames: int = 1,
    grains: float = GRAINS,
    electronic: float = ELECTRONIC,
) -> Record:
    """A full-matrix record, with new noise in each frame. `ndtcore.io.mfmc_writer` saves it."""
    model = ArrayModel(setup)
    steady, half = sum(map(model.flaw, flaws), model.walls), model.layout
    noise = model.noise(rng, grains=grains, electronic=0)
    stored = [next(noise) for _ in range(frames)]
    hiss, seed = np.float32(electronic * stored[0].std()), int(rng.integers(2**63))
    tx, rx = np.indices((len(half.probe.x),) * 2).reshape(2, -1)
    trace = np.zeros((len(half.probe.x),) * 2, int)
    trace[half.tx, half.rx] = trace[half.rx, half.tx] = np.arange(len(half.tx))

    def read_frame(index: int) -> Array:
        frame = (steady + stored[index])[trace[tx, rx]]
        own = np.random.default_rng([seed, index])
        return np.asarray(frame + hiss * own.standard_normal(frame.shape, np.float32))

    start = half.start_time + setup.delay_us * 1e-6
    return replace(half, tx=tx, rx=rx, start_time=start, frame_count=frames, read_frame=read_frame)

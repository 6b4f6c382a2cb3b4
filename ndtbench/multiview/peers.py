"""What our imaging and our sensitivity model are timed against."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

from ndtcore.arrays import Array
from ndtcore.grid import Grid
from ndtcore.threads import threaded
from ndtcore.ultrasound.analytic import analytic_signal
from ndtcore.ultrasound.beams import trace_beam
from ndtcore.ultrasound.boundaries import boundaries
from ndtcore.ultrasound.rays import Geometry, views
from ndtcore.ultrasound.record import Record

_WALL_POINTS = 1000  # as in arim's own examples
_ANGLES = 90
_BASELINE = "baseline (plain numba loops)"

Task = tuple[str, Callable[[], object]]


@dataclass(frozen=True)
class Peer:
    """`trace_rays` must be called before `image`."""

    name: str
    trace_rays: Callable[[], object]
    image: Callable[[Array], object]


def _wall(record: Record, grid: Grid) -> Array:
    ends = np.append(record.probe.x, grid.x)
    return np.linspace(ends.min(), ends.max(), _WALL_POINTS)


def _arim_views(record: Record, geometry: Geometry, grid: Grid) -> tuple[Any, Any, Any, Any]:
    import arim.models.block_in_immersion

    shapes, x = arim.geometry, record.probe.x
    probe = arim.Probe.make_matrix_probe(len(x), x[1] - x[0], 1, np.nan, record.probe.frequency)
    probe.rotate(shapes.rotation_matrix_y(geometry.angle))
    probe.translate([0, 0, -geometry.standoff])
    span = _wall(record, grid)[[0, -1]]
    walls = {
        name: shapes.points_1d_wall_z(*span, z, _WALL_POINTS, name=name, is_block_above=not z)
        for name, z in {"Frontwall": 0.0, "Backwall": geometry.thickness}.items()
    }
    solid = arim.Material(geometry.longitudinal, geometry.shear, 8900.0, "solid")
    water = arim.Material(geometry.couplant, density=1000.0, state_of_matter="liquid")
    block = arim.BlockInImmersion(solid, water, walls)
    pixels = shapes.Grid(*grid.x[[0, -1]], 0, 0, *grid.z[[0, -1]], grid.step)
    all_views = arim.models.block_in_immersion.make_views(
        block, probe.to_oriented_points(), pixels.to_oriented_points(), ["Backwall"], True
    )
    return probe, block, pixels, all_views


def arim(record: Record, geometry: Geometry, grid: Grid) -> Peer:
    """Its fastest setting: nearest samples in single precision, with Fortran-ordered rays."""
    import arim.im
    import arim.ray
    import arim.signal

    probe, block, pixels, named = _arim_views(record, geometry, grid)
    all_views = named.values()
    time = arim.Time(record.start_time, record.time_step, record.samples)

    def image(samples: Array) -> object:
        frame = arim.Frame(samples, time, record.tx, record.rx, probe, block)
        frame = frame.apply_filter(arim.signal.Hilbert())
        return [
            arim.im.tfm.tfm_for_view(frame, pixels, v, interpolation="nearest") for v in all_views
        ]

    def trace_rays() -> object:
        return arim.ray.ray_tracing(all_views, convert_to_fortran_order=True)

    return Peer(f"arim {arim.__version__}", trace_rays, image)


def arim_sensitivity(record: Record, geometry: Geometry, grid: Grid) -> Task:
    """One view of one flaw, with the rays, their weights and the scattering matrix all at hand."""
    import arim.model
    import arim.ray
    import arim.scat

    _, block, _, named = _arim_views(record, geometry, grid)
    chosen, probe = {"L-T": named.get("L-T") or named["L - T"]}, record.probe
    arim.ray.ray_tracing(chosen.values())
    weights = arim.models.block_in_immersion.ray_weights_for_views(
        chosen, probe.frequency, probe.width
    )
    hole = arim.scat.scat_factory("sdh", block.block_material, radius=0.5e-3)
    matrices = hole.as_single_freq_matrices(probe.frequency, _ANGLES)
    model = arim.model.model_amplitudes_factory(
        record.tx, record.rx, chosen["L-T"], weights, matrices
    )
    return f"arim {arim.__version__}", lambda: model.sensitivity_uniform_tfm(
        np.ones(len(record.tx))
    )


def arim_crack(length: float, geometry: Geometry, frequency: float) -> Task:
    import arim.scat

    crack = arim.scat.CrackCentreScat(length, geometry.longitudinal, geometry.shear, 8900.0)
    return f"arim {arim.__version__}", lambda: crack.as_single_freq_matrices(frequency, _ANGLES)


def baseline_sensitivity(record: Record, geometry: Geometry, grid: Grid) -> Task:
    """As `arim_sensitivity`: a compiled sum over element pairs, with the nearest entry of S."""
    walls, points = boundaries(geometry), grid.points.reshape(-1, 2)
    beams = [trace_beam(geometry, walls, record.probe, path, points) for path in "LT"]
    rows = [np.rint(b.direction.T / (2 * np.pi) * _ANGLES).astype(int) % _ANGLES for b in beams]
    matrix, heights = (
        np.ones((_ANGLES, _ANGLES), np.complex64),
        [b.amplitude.T.copy() for b in beams],
    )
    return _BASELINE, lambda: _pair_sums(matrix, *heights, *rows)


@njit(cache=True, nogil=True, fastmath=True)
def _pair_sums(matrix: Array, out: Array, back: Array, rows: Array, columns: Array) -> Array:
    sums = np.zeros(len(out), np.complex64)
    for point in range(len(out)):
        for tx in range(out.shape[1]):
            total = np.complex64(0)
            for rx in range(out.shape[1]):
                total += matrix[rows[point, tx], columns[point, rx]] * back[point, rx]
            sums[point] += total * out[point, tx]
    return sums


def baseline(record: Record, geometry: Geometry, grid: Grid) -> Peer:
    """The textbook way, compiled and threaded: least time over wall points; nearest samples."""
    wall, (element_x, height) = _wall(record, grid), geometry.place(record.probe.x)
    x, z = grid.points.reshape(-1, 2).T
    times: list[Array] = []
    thickness = geometry.thickness or 0.0

    def trace(path: str) -> Array:
        so_far = np.hypot(element_x[:, None] - wall, height[:, None]) / (geometry.couplant or 1)
        if len(path) == 2:
            so_far = _quickest(
                so_far, np.hypot(wall[:, None] - wall, thickness) / geometry.speed(path[0])
            )
        depth = thickness - z if len(path) == 2 else z
        return _quickest(so_far, np.hypot(wall[:, None] - x, depth) / geometry.speed(path[-1]))

    def trace_rays() -> None:
        times[:] = [
            (t - record.start_time / 2) / record.time_step for t in threaded(trace, geometry.paths)
        ]

    def image(samples: Array) -> object:
        traces = analytic_signal(samples, record.time_step, record.probe.frequency)
        pairs = views(geometry.paths).values()
        return list(
            threaded(
                lambda p: _nearest(traces, record.tx, record.rx, times[p[0]], times[p[1]]), pairs
            )
        )

    return Peer(_BASELINE, trace_rays, image)


@njit(cache=True, nogil=True)
def _quickest(before: Array, after: Array) -> Array:
    best = np.full((len(before), after.shape[1]), np.inf)
    for element in range(len(before)):
        for via in range(len(after)):
            for end in range(after.shape[1]):
                best[element, end] = min(best[element, end], before[element, via] + after[via, end])
    return best


@njit(cache=True, nogil=True)
def _nearest(traces: Array, tx: Array, rx: Array, out: Array, back: Array) -> Array:
    image = np.zeros(out.shape[1], np.complex64)
    for trace in range(len(traces)):
        for pixel in range(len(image)):
            sample = int(out[tx[trace], pixel] + back[rx[trace], pixel] + 0.5)
            if 0 <= sample < traces.shape[1]:
                image[pixel] += traces[trace, sample]
    return image

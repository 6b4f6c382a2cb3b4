"""Section 3c: the views of one pixel, drawn from the laws that the detectors assume."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from ndtcore.arrays import Array
from ndtcore.io.setup import Crack, Hole, Setup, read_setup
from ndtcore.specimen import Flaw, Specimen
from ndtcore.ultrasound.sensitivity import sensitivity

SIZES = np.arange(2, 9) / 4  # longitudinal wavelengths
TILTS = np.arange(0, 180, 30)
_CENTRE = np.array([33e-3, 13e-3])


def paper_library(setup: Setup, *, between: bool = False) -> dict[str, Hole | Crack]:
    """The 49 defects; or those half-way `between` them in size and tilt."""
    assert setup.array is not None
    wavelength_mm = 1e3 * setup.specimen.longitudinal_m_s / setup.array.probe.frequency
    sizes, tilts = SIZES + between / 8, TILTS + 15 * between
    holes = {f"hole {s:g}": Hole(kind="hole", diameter_mm=s * wavelength_mm) for s in sizes}
    cracks = {
        f"{tilt}° {s:g}": Crack(kind="crack", length_mm=s * wavelength_mm, tilt_deg=float(tilt))
        for tilt in tilts
        for s in sizes
    }
    return {**holes, **cracks}


def libraries(
    files: Mapping[str, Path], noise_db: Sequence[float], snr: float, *, between: bool = False
) -> tuple[list[str], Array, Array]:
    """The flaws' names, and E / sigma of the library and of the flaws.

    `snr` is the norm over views that nine tenths of the library exceed.
    """
    setup = read_setup(files["setup"])
    assert setup.array is not None
    listed, flaws = paper_library(setup), paper_library(setup, between=between)
    defects = [*listed.values(), *flaws.values()]
    both = sensitivity(defects, setup.geometry, setup.array.probe, _CENTRE)
    library, actual = np.split(both / 10 ** (np.array(noise_db) / 20), 2)
    gain = snr / np.quantile(np.linalg.norm(library, axis=1), 0.1)
    return list(flaws), gain * library, gain * actual


def rician(rng: np.random.Generator, snr: Array) -> Array:
    return np.hypot(snr + rng.standard_normal(snr.shape), rng.standard_normal(snr.shape))


def specimens(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    noise_db: Sequence[float],
    snr: float,
    per_defect: int,
    clean: int,
    error_db: float = 0.0,
    flaws: Literal["listed", "between", "shuffled"] = "listed",
) -> Iterator[Specimen]:
    """`shuffled` flaws have a listed one's amplitudes in the wrong views."""
    names, library, actual = libraries(files, noise_db, snr, between=flaws == "between")
    if flaws == "shuffled":
        actual = rng.permuted(actual, axis=1)
    law = {"law_snr": actual, "law_error_db": np.array(error_db)}
    yield Specimen({"snr": library, **law}, role="train")
    for name, own in zip(names, actual, strict=True):
        errors = 10 ** (rng.normal(0, error_db, (per_defect, len(own))) / 20)
        yield from (Specimen({"x": x}, [Flaw(label=name)]) for x in rician(rng, own * errors))
    yield from (Specimen({"x": x}) for x in rician(rng, np.zeros((clean, library.shape[1]))))

"""Specimens: what a study's source makes, and what a method may train on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array

Inputs: TypeAlias = Mapping[str, Array]
Role: TypeAlias = Literal["train", "threshold", "test"]


@dataclass(frozen=True)
class Flaw:
    """Position and size are in metres. A part that is only known to be bad has `Flaw()`."""

    position: tuple[float, ...] = ()
    size: float = np.nan
    label: str = ""


@dataclass(frozen=True)
class Specimen:
    """Named arrays, and the truth about them: `flaws`, or a `profile`.

    Methods get `train` specimens whole, and of the others only `data`. Flaw-free `threshold`
    specimens set thresholds, and `test` specimens are scored. Specimens that are not independent,
    such as recordings of one part, share a `group` and are resampled together. Arrays whose names
    start with `law_` reach only an oracle.
    """

    data: Inputs
    flaws: Sequence[Flaw] = ()
    profile: Array | None = None
    role: Role = "test"
    group: str = ""

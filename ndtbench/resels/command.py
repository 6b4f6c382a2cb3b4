"""The work behind `ndtbench resels`: from volumes to tables and a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ndtbench.figures.style import journal_style, save
from ndtbench.outputs import staged
from ndtbench.parquet import write_results
from ndtbench.resels.command_figures import overview
from ndtbench.resels.settings import Settings, open_channels
from ndtbench.terminal import progress
from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.documents import validated
from ndtcore.io.volumes import Volume
from ndtcore.resels.association import associate
from ndtcore.resels.field import Field
from ndtcore.resels.fusion import Fused, fuse
from ndtcore.resels.ranking import ranked_regions
from ndtcore.resels.sizing import measured_lengths, resel_size
from ndtcore.stats.combination import tippett

_REGISTRATION_MM = 2.5
_STRONG_CORRELATION, _FEW_RESELS = 0.25, 2000


@dataclass(frozen=True)
class Report:
    indications: pd.DataFrame
    channels: pd.DataFrame
    warnings: list[str]


def inspect_volumes(files: Sequence[Path | str], *, out: Path | str, **options: Any) -> Report:
    """Write two tables and a figure into `out`. `options` are those of `Settings`."""
    settings = validated(Settings, options)
    volumes = open_channels(list(map(Path, files)), settings)
    with staged(Path(out)) as scratch:
        field, channels = resels_of(volumes, settings)
        fused = fuse(
            field, model=settings.model, null=settings.null, dependent=not settings.independent
        )
        regions = ranked_regions(field, -fused.log_p, settings.most)
        regions = regions[field.coverage[field.ring[regions]] > 0]
        indications = _indications(field, fused, regions, volumes, settings)
        write_results(indications, scratch / "indications.parquet")
        write_results(channels, scratch / "channels.parquet")
        with journal_style():
            rings = settings.symmetry == "rings"
            save(overview(field, -fused.log_p, regions[:10], rings=rings), scratch / "fused")
    return Report(indications, channels, _warnings(field, fused, volumes))


def resels_of(volumes: Sequence[Volume], settings: Settings) -> tuple[Field, pd.DataFrame]:
    """The resels, and a table of each volume's correlation lengths."""
    parts, left = (
        divmod(len(volumes), settings.channels) if settings.symmetry == "parts" else (1, 0)
    )
    if left:
        raise InputError(f"{len(volumes)} volumes are not {settings.channels} for each part")
    lengths = measured_lengths(volumes, settings.symmetry, settings.channels)
    registration = settings.registration_mm
    if registration is None:
        registration = _REGISTRATION_MM if len(volumes) > 1 else 0
    size = resel_size(volumes, lengths, registration * 1e-3, settings.symmetry)
    size = np.array(settings.resel_mm) * 1e-3 if settings.resel_mm else size
    watch = partial(progress, what="Slabs")
    field = associate(volumes, size, settings.symmetry, parts=parts, watch=watch)
    axes = "depth", "step", "scan"
    table = {f"correlation_{axis}_mm": 1e3 * lengths[:, n] for n, axis in enumerate(axes)}
    sizes = {f"resel_{axis}_mm": 1e3 * field.size[n] for n, axis in enumerate("xyz")}
    return field, pd.DataFrame({"volume": [volume.name for volume in volumes]} | table | sizes)


def _indications(
    field: Field, fused: Fused, regions: Array, volumes: Sequence[Volume], settings: Settings
) -> pd.DataFrame:
    x, y, z = 1e3 * field.position[regions, :3].T
    place = {"x_mm": x, "y_mm": y, "z_mm": z}
    if settings.symmetry == "rings":
        place |= {"r_mm": np.hypot(x, y), "angle_deg": np.degrees(np.arctan2(y, x)) % 360}
    log_p, names = fused.log_p[regions], np.array([volume.name for volume in volumes])
    first = np.zeros(len(regions), int)
    if settings.symmetry == "parts":
        first = field.position[regions, 3].astype(int) * settings.channels
    return pd.DataFrame(
        {"rank": np.arange(len(regions)) + 1}
        | {name: np.round(column, 6) for name, column in place.items()}
        | {
            "score": -log_p + 0.0,
            "resel_p_value": np.exp(log_p),
            "p_value": np.exp(tippett(log_p, np.diff(field.starts) @ (field.coverage > 0))),
            "views": field.coverage[field.ring[regions]],
            "clearest_in": names[first + fused.evidence.surprise[:, regions].argmax(axis=0)],
        }
    )


def _warnings(field: Field, fused: Fused, volumes: Sequence[Volume]) -> list[str]:
    warnings, small = [], []
    for volume, amplitude, seen in zip(volumes, field.amplitude, field.seen, strict=False):
        own = amplitude[np.repeat(seen, np.diff(field.starts))]
        if own.min() == own.max():
            warnings.append(f"{volume.name}: all its resels are equal, so it adds nothing")
        elif len(own) < _FEW_RESELS:
            small.append(volume.name)
    if small:
        others = f" and {len(small) - 1} more" if len(small) > 1 else ""
        warnings.append(f"{small[0]}{others}: under {_FEW_RESELS} resels, small p-values are rough")
    if fused.correlation is not None:
        shared = np.triu(fused.correlation, 1)
        first, second = divmod(int(shared.argmax()), len(shared))
        if shared.max() > _STRONG_CORRELATION:
            warnings.append(
                f"{volumes[first].name} and {volumes[second].name} are correlated at "
                f"{shared.max():.2f}; the correction is tested only up to {_STRONG_CORRELATION}"
            )
    return warnings

"""The work behind `ndtbench multiview`: from files to tables and a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from ruamel.yaml import YAML

from ndtbench.figures.style import journal_style, save
from ndtbench.multiview.command_figures import fused_figure
from ndtbench.outputs import staged
from ndtbench.parquet import write_results
from ndtbench.terminal import progress
from ndtcore.errors import InputError
from ndtcore.io.records import only_record, read_records
from ndtcore.io.setup import read_setup
from ndtcore.multiview.detection import Fusion
from ndtcore.multiview.fusion import Rule
from ndtcore.multiview.inspection import NOISE_DRIFT_DB, Finding, inspect
from ndtcore.multiview.library import TunedRule
from ndtcore.ultrasound.record import Record


@dataclass(frozen=True)
class Report:
    indications: pd.DataFrame
    frames: pd.DataFrame
    warnings: list[str]


def inspect_files(
    records: Sequence[Path | str],
    setup: Path | str,
    *,
    out: Path | str,
    pristine: Path | str | None = None,
    reference: Path | str | None = None,
    method: Rule | TunedRule | None = None,
    resel_mm: float = 0.0,
    dilation_mm: float = 0.0,
) -> Report:
    """Write indications.parquet, frames.parquet, setup.yaml and the worst frame's fused image.

    The method is `likelihood_mixture` if the set-up lists defects, and `fisher` if it does not.
    """
    paths, out = list(dict.fromkeys(map(Path, records))), Path(out)
    settings = read_setup(Path(setup))
    if missing := [path for path in paths if not path.is_file()]:  # before hours on the others
        raise InputError(f"{missing[0]}: no such file")
    twin = _pristine_record(Path(pristine), paths) if pristine else None
    method = method or ("likelihood_mixture" if settings.defects else "fisher")
    findings = inspect(
        (record for path in paths for record in read_records(path)),
        settings,
        Fusion(method, resel_mm * 1e-3),
        pristine=twin,
        reference=only_record(Path(reference)) if reference else None,
        dilation=dilation_mm * 1e-3,
    )
    with staged(out) as scratch:
        indications, frames, worst = [], [], None
        for finding in progress(findings, "Frames", _frame_count(paths)):
            indications.append(_indication_rows(finding))
            frames.append(_frame_row(finding))
            worst = max(worst or finding, finding, key=_severity)
        if worst is None:
            raise InputError("give at least one record")
        by_frame = _ranked(pd.DataFrame(frames))
        report = Report(_ranked(pd.concat(indications)), by_frame, _warnings(by_frame))
        write_results(report.indications, scratch / "indications.parquet")
        write_results(report.frames, scratch / "frames.parquet")
        if (out / "setup.yaml").resolve() != Path(setup).resolve():  # never over the user's own
            YAML().dump(worst.frame.setup.document(), scratch / "setup.yaml")
        with journal_style():
            save(fused_figure(worst, method), scratch / "fused")
    return report


def _pristine_record(path: Path, tested: list[Path]) -> Record:
    record = only_record(path)
    if len(tested) == 1 and path.samefile(tested[0]):
        raise InputError(f"{path}: as its own twin it would mask its flaws; leave out --pristine")
    return record


def _frame_count(paths: list[Path]) -> int:
    """A BRAIN file has one frame, and need not be loaded to say so."""
    scans = [path for path in paths if path.suffix.lower() != ".mat"]
    return (
        len(paths) - len(scans) + sum(r.frame_count for path in scans for r in read_records(path))
    )


def _severity(finding: Finding) -> tuple[float, float]:
    row = _frame_row(finding)
    return -row["p_value"], row["score"]


def _ranked(table: pd.DataFrame) -> pd.DataFrame:
    """By p-value, which compares frames with different masks; by score where it underflows."""
    return table.sort_values(["p_value", "score"], ascending=[True, False], ignore_index=True)


def _indication_columns(finding: Finding) -> dict[str, Any]:
    found = finding.detection.indications
    x_mm, z_mm = np.round(found.position.T * 1e3, 6)
    columns = {
        "x_mm": x_mm,
        "z_mm": z_mm,
        "score": found.score,
        "pixel_p_value": finding.detection.pixel_p_value,
        "p_value": found.p_value,
    }
    if (candidate := finding.detection.candidate) is not None:
        columns["defect"] = np.array(list(finding.frame.setup.defects))[candidate]
    return columns


def _indication_rows(finding: Finding) -> pd.DataFrame:
    frame = finding.frame
    return pd.DataFrame(
        {"record": frame.record, "frame": frame.index} | _indication_columns(finding)
    )


def _frame_row(finding: Finding) -> dict[str, Any]:
    frame, noise, geometry = finding.frame, finding.noise, finding.frame.setup.geometry
    return {
        "record": frame.record,
        "frame": frame.index,
        **{name: column[0] for name, column in _indication_columns(finding).items()},
        "standoff_mm": geometry.standoff * 1e3,
        "angle_deg": np.degrees(geometry.angle),
        "dead_transmitters": np.array(frame.health.dead_transmitters, int) + 1,
        "dead_receivers": np.array(frame.health.dead_receivers, int) + 1,
        "clipped_samples": frame.health.clipped_samples,
        "views": noise.valid.any(axis=(1, 2)).sum(),
        "rayleigh_views": noise.rayleigh.sum(),
        "covered": np.isfinite(finding.detection.fused).mean(),
        "noise_db": finding.noise_db,
    }


def _warnings(frames: pd.DataFrame) -> list[str]:
    """Each kind of fault once, for the most severe frame that has it."""
    faults = {
        "dead or weak elements were left out: transmitters {dead_transmitters}, "
        "receivers {dead_receivers}": frames["dead_transmitters"].map(len)
        + frames["dead_receivers"].map(len)
        > 0,
        "{clipped_samples} samples are clipped": frames["clipped_samples"] > 0,
        "only {rayleigh_views} of {views} views are Rayleigh speckle, "
        "so p-values are too small": frames["rayleigh_views"] < 0.8 * frames["views"],
        "only {covered:.0%} of the region is seen by any view": frames["covered"] < 0.99,
        "the noise is {noise_db:+.1f} dB from that of the calibration, "
        "so p-values are unreliable": frames["noise_db"].abs() > NOISE_DRIFT_DB,
    }
    return [
        ("{record}, frame {frame}: " + text).format(**frames[found].iloc[0])
        + (f" (and {found.sum() - 1} more frames)" if found.sum() > 1 else "")
        for text, found in faults.items()
        if found.any()
    ]

"""Figures of the studies that have a library of defects."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ndtbench.figures.images import decibels, tiles, tiles_height
from ndtbench.figures.methods import line_style, point_style
from ndtbench.figures.style import TWO_COLUMNS, panels, plain, shared_legend
from ndtbench.multiview.metrics import auc_by_label, scan_peaks
from ndtbench.results import StudyResults
from ndtcore.multiview.methods import detections, grid_of

_FUSE = "ndtcore.multiview.methods:fuse"


def library_defects(results: StudyResults) -> Figure:
    table = results.table("defects")
    figure, all_axes = panels(table["defect"].nunique(), columns=4, height=1.7, sharey=True)
    singles = {"best_view": "multiple_best_view", "matched_filter": "multiple_matched_filter"}
    for axes, (kind, rows) in zip(all_axes, table.groupby("defect", sort=False), strict=True):
        for method, own in rows.groupby("method", sort=False):
            name, points = str(method), (own["wavelengths"], own["auc"])
            single = {"linestyle": ":", "marker": "x", "label": name} if name in singles else {}
            style: dict[str, Any] = line_style(results, singles.get(name, name)) | single
            axes.plot(*points, **style)
        axes.set(title=kind if kind == "hole" else f"crack at {kind}", xlabel="Size (wavelengths)")
    for axes in all_axes[::4]:
        axes.set_ylabel("AUC (probability)")
    shared_legend(figure)
    return figure


def image_defects(results: StudyResults) -> Figure:
    conditions = results.study.conditions
    figure, all_axes = panels(len(conditions), columns=2, height=2.4, sharey=True)
    for axes, condition in zip(all_axes, conditions, strict=True):
        trials = results.trials(condition)
        for shift, (name, trial) in zip(
            np.linspace(-0.3, 0.3, len(trials)), trials.items(), strict=True
        ):
            aucs = auc_by_label(trial)
            places = np.arange(len(aucs))
            axes.plot(places + shift, aucs.to_numpy(), **point_style(results, name))
        axes.set_xticks(places, [plain(label) for label in aucs.index], rotation=45)
        axes.set(title=condition, xlabel="Defect (name)")
    for axes in all_axes[::2]:
        axes.set_ylabel("AUC (probability)")
    shared_legend(figure)
    return figure


def fused_examples(
    results: StudyResults,
    *,
    condition: str,
    labels: Sequence[str],
    methods: Sequence[str] | None = None,
) -> Figure:
    """The first record of each label, by those of the methods that are built in."""
    train, test = results.specimens(condition).replicate(0)
    inputs = [next(s.data for s in test if s.flaws and s.flaws[0].label == n) for n in labels]
    shown: dict[str, Any] = {
        name: method.parameters | {"null_frames": 0}
        for name, method in results.study.methods_in(condition).items()
        if method.function == _FUSE and name in results.methods_among(methods)
    }
    fused = np.array(
        [[d.fused for d in detections(train, inputs, **settings)] for settings in shown.values()]
    ).swapaxes(0, 1)
    levels = decibels(fused / np.abs(np.nanmax(fused, axis=(2, 3), keepdims=True)))
    grid, count = grid_of(inputs[0]), len(labels) * len(shown)
    height = tiles_height(count, grid, len(shown)) + 0.4
    figure = Figure(figsize=(TWO_COLUMNS, height), layout="constrained")
    titles = [
        plain(f"{method.replace('_', chr(10))}\n" * (label == labels[0]) + label)
        for label in labels
        for method in shown
    ]
    images = levels.reshape(count, *grid.shape)
    image = tiles(figure.subplots(), images, titles, grid, len(shown), vmin=-20, vmax=0)
    figure.colorbar(image, label="Score (dB re each image's peak)", shrink=0.6)
    return figure


def scan(results: StudyResults) -> Figure:
    """As Fig. 6a and 6b."""
    figure, (curves, levels) = panels(2, height=2.4)
    condition = results.first_condition
    for name, trial in results.trials(condition).items():
        frames = scan_peaks(trial)
        curves.plot(*_apparent_positives(frames), **line_style(results, name))
        first = frames[frames["scan"] == frames["scan"].min()]
        lead = decibels((first["inside"] / first["level"]).to_numpy()).clip(-6)
        levels.plot(first["y_mm"], lead, **line_style(results, name))
    curves.set(
        xlabel="Apparent false positives (per scan)", ylabel="Apparent true positives (per scan)"
    )
    levels.axhline(0, color="black", linewidth=0.5)
    levels.set(
        xlabel="y (mm)", ylabel="Flaw over the highest false call (dB)", title="The first scan"
    )
    shared_legend(figure)
    return figure


def _apparent_positives(frames: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """As the threshold falls, a frame counts for whichever of its two peaks is the higher."""
    ranked = frames.assign(top=frames[["inside", "outside"]].max(axis=1)).sort_values("top")[::-1]
    true, scans = ranked["inside"] >= ranked["outside"], frames["scan"].nunique()
    return (~true).cumsum() / scans, true.cumsum() / scans

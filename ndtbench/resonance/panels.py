"""Figures of the resonance studies."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ndtbench.figures.methods import point_style
from ndtbench.figures.style import PALETTE, panels, plain, shared_legend
from ndtbench.resonance.metrics import experiments
from ndtbench.resonance.published import CELLS, DETECTORS, FEATURES, TABLE_7, method_name
from ndtbench.results import StudyResults
from ndtbench.trials import Trial
from ndtcore.resonance.features import SHIFT, fit_secondary
from ndtcore.stats.classification import area_under_roc, equal_error_threshold, margin

_INTACT, _DEFECTIVE = PALETTE[:2]


def features(results: StudyResults, *, condition: str) -> Figure:
    """As the paper's Fig. 2, for the first channel."""
    train = results.specimens(condition).with_role("train")
    secondary = fit_secondary(np.array([s.data["primary"][0] for s in train if not s.flaws]))
    figure, all_axes = panels(6, height=1.6, sharex=True)
    for row, specimen in enumerate((train[0], train[-1])):
        signal, primary = specimen.data["signal"][0], specimen.data["primary"][:1]
        step, (wave, *maps) = 1e3 / specimen.data["rate"], all_axes[3 * row : 3 * row + 3]
        blocks = signal[: len(signal) // SHIFT * SHIFT].reshape(-1, SHIFT)
        time = step * SHIFT * np.arange(len(blocks))
        wave.fill_between(time, blocks.min(axis=1), blocks.max(axis=1), linewidth=0)
        title = f"{specimen.group}, {'defective' if specimen.flaws else 'intact'}"
        wave.set(title=title, ylabel="Amplitude (counts)", ylim=(-9000, 9000))
        images = {
            "Primary": (10 / np.log(10) * primary, "Mel band", "Power (dB re 1 count²)", (40, 120)),
            "Secondary": (secondary(primary), "Component", "Value (standardised)", (-3, 3)),
        }
        for axes, (name, (image, rows, unit, limits)) in zip(maps, images.items(), strict=True):
            extent = 0, time[-1], 0.5, image.shape[2] + 0.5
            shown = axes.imshow(image[0].T, origin="lower", aspect="auto", extent=extent)
            shown.set_clim(*limits)
            figure.colorbar(shown, label=unit)
            axes.set(title=name, ylabel=f"{rows} (number)")
    for axes in all_axes[3:]:
        axes.set_xlabel("Time (ms)")
    return figure


def histograms(results: StudyResults, *, condition: str) -> Figure:
    """As the paper's Figs. 7 to 9, for the detectors that ran."""
    trials = results.trials(condition)
    names = [method_name(trials, detector, kind) for detector in DETECTORS for kind in FEATURES]
    names = [name for name in names if name in trials]
    figure, all_axes = panels(len(names), columns=2, height=1.25)
    for axes, name in zip(all_axes, names, strict=True):
        _histogram(axes, name, trials[name])
    figure.supylabel("Recordings (count)", fontsize="medium")
    shared_legend(figure)
    return figure


def _histogram(axes: Axes, name: str, trial: Trial) -> None:
    flawed, clean = next(experiments(trial))
    edges = np.histogram_bin_edges(-np.append(flawed, clean), 50)
    for label, scores, colour in ("intact", clean, _INTACT), ("defective", flawed, _DEFECTIVE):
        axes.stairs(np.histogram(-scores, edges)[0], edges, fill=True, color=colour, alpha=0.7)
        axes.plot([], [], "s", color=colour, label=label)
    axes.axvline(
        -equal_error_threshold(flawed, clean), color="black", ls=":", label="EER threshold"
    )
    gap = margin(flawed, clean)
    title = f"{name}: {f'margin {gap:.0%}' if gap > 0 else 'the classes overlap'}"
    axes.set(title=title, xlabel="Score (pseudo-probability of being intact)")
    axes.locator_params(axis="x", nbins=5)
    axes.ticklabel_format(axis="x", useOffset=False)


def tables(results: StudyResults) -> Figure:
    """Tables 5 to 7 in the paper's layout."""
    figure, all_axes = panels(3, columns=1, height=1.3)
    titles = {
        "bar": "Table 5: balanced accuracy (%), with its 95% interval",
        "mcc": "Table 6: MCC (correlation)",
        "auc": "Table 7: AUC (probability)",
    }
    for axes, (metric, title) in zip(all_axes, titles.items(), strict=True):
        cells = [[_cell(results, name, *cell, metric) for cell in CELLS] for name in TABLE_7]
        header = ["", *(f"{excitation}, {kind}" for excitation, kind in CELLS)]
        rows = [[name, *row] for name, row in zip(TABLE_7, cells, strict=True)]
        table = axes.table([header, *rows], cellLoc="center", edges="open", bbox=Bbox.unit())
        table.auto_set_font_size(False)
        table.set_fontsize(6)
        axes.set_title(title)
        axes.set_axis_off()
    return figure


def _cell(results: StudyResults, classifier: str, excitation: str, kind: str, metric: str) -> str:
    name = method_name(results.study.methods, classifier, kind)
    value, cut = results.value(excitation, name, metric), "*" if name.endswith("_cut") else ""
    if np.isnan(value.estimate):
        return "not run"
    if metric != "bar":
        return f"{value.estimate:.4f}{cut}"
    below, above = value.estimate - value.low, value.high - value.estimate
    return f"{value.estimate:.2f} -{below:.2f} +{above:.2f}{cut}"


def identity(results: StudyResults) -> Figure:
    """The AUC of each set of five intact wheels."""
    conditions = list(results.study.conditions)
    figure, all_axes = panels(len(conditions), height=1.7, sharey=True)
    for axes, condition in zip(all_axes, conditions, strict=True):
        trials = results.trials(condition)
        for row, (name, trial) in enumerate(trials.items()):
            aucs = [area_under_roc(*pair) for pair in experiments(trial)]
            axes.plot(aucs, np.full(len(aucs), row), alpha=0.6, **point_style(results, name))
        axes.axvline(0.5, color="black", linewidth=0.5)
        axes.set_yticks(range(len(trials)), list(map(plain, trials)))
        axes.set(title=condition, xlim=(-0.03, 1.03), ylim=(len(trials) - 0.5, -0.5))
        axes.set_xlabel("AUC for an intact Z05 (probability)")
    return figure

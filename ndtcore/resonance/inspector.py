"""A trained `modal` as it goes to the production line, and its file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import parsing
from ndtcore.io.models import load_model, save_model
from ndtcore.io.recordings import MAX_SAMPLES, Recording
from ndtcore.resonance.health import check_alike, check_length, check_onset
from ndtcore.resonance.modal import Departure, Modal
from ndtcore.resonance.onsets import aligned
from ndtcore.resonance.resonances import Resonances
from ndtcore.resonance.spectra import LogAxis
from ndtcore.stats.conformal import conformal_threshold, least_calibration

_KIND = "resonance"


@dataclass(frozen=True)
class Inspector:
    """A model, with the recordings that it suits and the false-alarm rate that it was asked for.

    `onsets` are the first and the last sample at which a blow came in training.
    """

    model: Modal
    rate: float
    channels: int
    pfa: float
    onsets: Array

    @property
    def frequencies(self) -> Array:
        """Of the good parts' resonances, in Hz."""
        return np.asarray(self.rate * np.exp(self.model.usual[0]))

    @property
    def widths(self) -> Array:
        """In Hz. For a lone resonance that dies away in the record, this is pi f / Q."""
        return np.asarray(self.frequencies * np.exp(self.model.usual[1]))

    @property
    def threshold(self) -> float:
        return conformal_threshold(self.model.calibration, self.pfa)

    def inspect(self, recording: Recording) -> Departure:
        check_alike(recording, (self.rate, self.channels), "the model")
        samples = self.model.resonances.axis.samples
        check_length(recording.signal.shape[1], samples, 0.9, "the model")
        check_onset(recording.signal, samples)
        return self.model.departure(aligned(recording.signal, self.onsets, samples))


def save_inspector(path: Path, inspector: Inspector) -> None:
    model, found = inspector.model, inspector.model.resonances
    arrays = vars(inspector) | vars(model) | vars(found) | {"samples": found.axis.samples}
    nested = {"model", "resonances", "axis"}
    save_model(path, _KIND, {name: a for name, a in arrays.items() if name not in nested})


def load_inspector(path: Path) -> Inspector:
    stored = load_model(path, _KIND)
    with parsing(path, "a resonance model"):
        found = Resonances(LogAxis(int(stored["samples"])), stored["template"], stored["edges"])
        model = Modal(found, stored["usual"], stored["precision"], stored["calibration"])
        pfa, finite = float(stored["pfa"]), all(np.isfinite(a).all() for a in stored.values())
        if not (
            finite and _is_whole(model) and len(model.calibration) >= least_calibration(pfa) > 0
        ):
            raise ValueError("its arrays do not fit together")
        return Inspector(
            model,
            float(stored["rate"]),
            int(stored["channels"]),
            pfa,
            stored["onsets"].reshape(2).astype(int),
        )


def _is_whole(model: Modal) -> bool:
    found, count = model.resonances, len(model.resonances.edges) - 1
    return bool(
        found.axis.samples <= MAX_SAMPLES
        and found.template.shape == found.axis.centres.shape
        and found.edges.dtype.kind == "i"
        and (np.diff([-1, *found.edges, len(found.template)]) > 0).all()
        and model.usual.shape == (2, count)
        and model.precision.shape == (2 * count, 2 * count)
        and model.calibration.ndim == 1
    )

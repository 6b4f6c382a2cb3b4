"""What the paper says of its networks themselves: their shapes, and when training stops."""

from typing import Any

import numpy as np

from ndtbench.columns import Rows
from ndtbench.resonance.sources import five_wheels
from ndtcore.resonance import networks
from ndtcore.resonance.features import BANDS, COMPONENTS
from ndtcore.resonance.methods import examples_of
from ndtcore.resonance.protocols import FOLDS, channel_of
from ndtcore.specimen import Specimen

_FRAMES = 652
_LISTED = "Conv2D", "Pooling", "Flatten", "Dense"


def architectures(rng: np.random.Generator) -> Rows:
    for name in networks.DESIGNS:
        for features, bands in {"primary": BANDS, "secondary": COMPONENTS}.items():
            model = networks.build(name, (_FRAMES, bands))
            listed = [layer for layer in model.layers if type(layer).__name__ in _LISTED]
            yield {
                "network": name,
                "features": features,
                "parameters": sum(layer.count_params() for layer in listed),
                "with_normalisation": model.count_params(),
                "sizes": ", ".join("x".join(map(str, layer.output.shape[1:])) for layer in listed),
            }


def stopping(rng: np.random.Generator, *, epochs: int | None = None, **source: Any) -> Rows:
    """The autoencoder's number of epochs in each fold, on the first channel's primary features."""
    train = [specimen for specimen in five_wheels(rng, **source) if specimen.role == "train"]
    for fold in range(FOLDS):
        examples = examples_of([Specimen(s.data, s.flaws) for s in train if s.data["fold"] != fold])
        scaled, _ = channel_of(examples, examples.features[:1], 0, "cell")
        yield {"fold": fold, "epochs": networks.train("autoencoder", scaled, rng, epochs)[1]}

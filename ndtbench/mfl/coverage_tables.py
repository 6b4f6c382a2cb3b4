"""How often the 90% interval on peak depth holds the truth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy.stats import binomtest

from ndtbench.columns import Rows
from ndtbench.mfl.sources import random_defects
from ndtcore.mfl.methods import signal_of
from ndtcore.mfl.model import Method, Model, train_model
from ndtcore.mfl.streams import estimate
from ndtcore.specimen import Specimen


def peak_coverage(
    rng: np.random.Generator,
    *,
    shapes: Sequence[str],
    methods: Sequence[Method],
    defects: int,
    splits: int,
    zero_error: float = 0.0,
    **source: Any,
) -> Rows:
    """Each defect is tested once, by a model that was trained on the other splits.

    It is also tested by the models of the other shapes, for which the interval promises nothing.
    Each tested record's zero is off by up to `zero_error`, as the models expect.
    """
    pools = {s: random_defects(rng, shapes=[s], train=defects, test=0, **source) for s in shapes}
    outcomes: dict[tuple[str, str, str], list[tuple[bool, float]]] = defaultdict(list)
    for method, trained, split in product(methods, shapes, range(splits)):
        train = [one for n, one in enumerate(pools[trained]) if n % splits != split]
        model = train_model(
            [signal_of(one.data) for one in train],
            [np.asarray(one.profile) for one in train],
            spacing=float(train[0].data["spacing"]),
            method=method,
            zero_error=zero_error,
            seed=int(rng.integers(2**32)),
        ).model
        for tested in shapes:
            outcomes[method, trained, tested] += _outcomes(rng, model, pools[tested][split::splits])
    for key, pairs in outcomes.items():
        covered, widths = np.transpose(pairs)
        low, high = binomtest(int(covered.sum()), len(covered)).proportion_ci()
        row = {"coverage": covered.mean(), "low": low, "high": high, "n": len(covered)}
        names = dict(zip(("method", "trained_on", "tested_on"), key, strict=True))
        yield names | row | {"width_cm": 100 * widths.mean()}


def _outcomes(
    rng: np.random.Generator, model: Model, test: Sequence[Specimen]
) -> Iterator[tuple[bool, float]]:
    for one in test:
        drift = model.zero_error * model.estimator.scale * rng.uniform(-1, 1)
        depths = estimate(model, signal_of(one.data) + drift)
        low, high = model.interval.around(depths.max())
        yield bool(low <= np.asarray(one.profile).max() <= high), float(high - low)

"""The resel detectors, and their floors and oracle, as methods of a study.

A specimen holds the arrays of a `Field`. Each method lists the most severe tenth of its resels,
or, if `regions` is given, that many regions.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import ndimage

from ndtcore.arrays import Array
from ndtcore.indications import Indications, highest
from ndtcore.resels import fusion
from ndtcore.resels.field import Field, field_of
from ndtcore.resels.ranking import ranked_regions
from ndtcore.specimen import Inputs, Specimen
from ndtcore.stats.combination import fisher, tippett

LISTED_SHARE = 0.1


def listed(field: Field, score: Array, regions: int | None, *, is_p: bool = False) -> Indications:
    """With `is_p` the score is -ln of a resel's p-value."""
    if regions:
        chosen = ranked_regions(field, score, regions)
    else:
        chosen = highest(score, int(np.ceil(LISTED_SHARE * len(score))))
    anywhere = np.exp(tippett(-score[chosen], np.array(len(score)))) if is_p else None
    return Indications(field.position[chosen, :3], score[chosen], anywhere)


def dfd(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    model: fusion.Model = "pareto",
    null: fusion.Null = "exact",
    dependent: bool = False,
    tail: Mapping[str, float] | None = None,
    regions: int | None = None,
) -> Iterator[Indications]:
    """The paper's data fusion detector. The exact null is what its sampling tends to."""
    for field in map(field_of, test):
        fused = fusion.fuse(field, model=model, null=null, dependent=dependent, seed=rng, tail=tail)
        yield listed(field, -fused.log_p, regions, is_p=True)


def dfd_pooled(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    dependent: bool = True,
    regions: int | None = None,
) -> Iterator[Indications]:
    """Ours: the pooled noise model, the exact null, and the correction for dependence."""
    return dfd(train, test, rng, model="pooled", dependent=dependent, regions=regions)


def logical_and(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    regions: int | None = None,
) -> Iterator[Indications]:
    for field in map(field_of, test):
        surprise = fusion.evidence(field, "pareto").surprise
        surprise[~field.seen[:, field.ring]] = np.inf
        yield listed(field, -fusion.log_and(surprise), regions)


def logical_or(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    regions: int | None = None,
) -> Iterator[Indications]:
    for field in map(field_of, test):
        yield listed(field, -fusion.log_or(fusion.evidence(field, "pareto").surprise), regions)


def single_channel(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    channel: int = 0,
    regions: int | None = None,
) -> Iterator[Indications]:
    """The LEN detector: one channel's p-values, with no fusion."""
    for field in map(field_of, test):
        yield listed(field, fusion.evidence(field.only([channel]), "pareto").surprise[0], regions)


def amplitude_threshold(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    regions: int | None = None,
) -> Iterator[Indications]:
    """The ATD: the highest amplitude in any channel."""
    for field in map(field_of, test):
        yield listed(field, field.amplitude.max(axis=0).astype(float), regions)


def oracle(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator
) -> Iterator[Indications]:
    """Fisher's test under the true noise law of independent channels.

    `law_table` holds surprises. Its row for a channel's ring is `law_row`, and its columns are at
    `law_log_amplitudes`, for amplitudes in units of `law_gain`.
    """
    for inputs in test:
        field, axis = field_of(inputs), inputs["law_log_amplitudes"]
        ring, total = field.ring, np.zeros(field.starts[-1])
        laws = zip(field.amplitude, inputs["law_gain"], inputs["law_row"], strict=True)
        for amplitude, gain, row in laws:
            column = (np.log((amplitude + 1e-9) / gain[ring]) - axis[0]) / (axis[1] - axis[0])
            place = row[ring], column
            total += ndimage.map_coordinates(inputs["law_table"], place, order=1, mode="nearest")
        yield listed(field, -fisher(total, np.array(len(field.amplitude))), None)

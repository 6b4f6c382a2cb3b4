"""Random generators that depend on names, and not on the order in which jobs run."""

import hashlib
import json

import numpy as np


def generator(seed: int | None, *names: object) -> np.random.Generator:
    digest = hashlib.sha256(json.dumps([seed, *map(str, names)]).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))

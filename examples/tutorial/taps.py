import numpy as np

from ndtcore.io.tables import read_table
from ndtcore.specimen import Flaw, Specimen


def load(rng, *, files):
    table = read_table(files["table"], "role", "cracked", "pitch_hz")
    rows = zip(table.text("role"), table.flags("cracked"), table.numbers("pitch_hz"), strict=True)
    for role, cracked, pitch_hz in rows:
        yield Specimen({"pitch_hz": pitch_hz}, [Flaw()] if cracked else [], role=role)


def pitch(train, test, rng):
    """A crack lowers the pitch."""
    usual = np.mean([part.data["pitch_hz"] for part in train])
    return [usual - part["pitch_hz"] for part in test]


def guess(train, test, rng):
    return rng.uniform(size=len(test))

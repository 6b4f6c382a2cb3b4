"""E for the defects of a set-up, in the unit of a record's images (section 2c)."""

from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.io.setup import Setup
from ndtcore.ultrasound.gain import back_wall_gain, hole_gain, working_probe
from ndtcore.ultrasound.imaging import read_frames
from ndtcore.ultrasound.record import Record
from ndtcore.ultrasound.sensitivity import sensitivity


def expected_views(record: Record, setup: Setup, *, reference: Record | None = None) -> Array:
    """For the record's first frame; (defects, views, z, x).

    The gain is that of the set-up's reference hole, in the record `reference` or else in this one.
    With no such hole it is that of this record's back wall.
    """
    if reference and not setup.reference:
        raise InputError(
            f"{reference.name}: the set-up has no `reference` to say where its hole is"
        )
    frame = next(read_frames([record], setup))[0]
    with blaming(record.name):
        probe, points = working_probe(frame.probe, frame.health), setup.region.grid.points
        model = sensitivity(list(setup.defects.values()), frame.setup.geometry, probe, points)
    return _gain(reference or record, setup) * model


def _gain(stored: Record, setup: Setup) -> float:
    frame, record, samples = next(read_frames([stored], setup))
    with blaming(record.name):
        if setup.reference:
            return hole_gain(samples, record, frame.setup.geometry, setup.reference)
        return back_wall_gain(samples, record, frame.setup.geometry)

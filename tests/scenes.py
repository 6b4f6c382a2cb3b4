"""Small inspections that several test files share."""

from dataclasses import replace

import numpy as np

from ndtbench.locations import RULES
from ndtcore.grid import Grid
from ndtcore.io.setup import Setup, read_setup
from ndtcore.ultrasound.walls import arrival_times
from ndtsim.echoes import add_echoes, blank_record, reflector_arrivals

COPPER = read_setup(RULES / "setups/copper_immersion.yaml")


def aluminium(angle_deg=None, elements=24, **changes):
    """A 20 mm plate, in contact or else in water at an angle."""
    centre = 0 if not angle_deg else 9
    document = {
        "specimen": {"thickness_mm": 20, "longitudinal_m_s": 6300, "shear_m_s": 3100},
        "array": {"elements": elements, "pitch_mm": 0.6, "width_mm": 0.5, "frequency_mhz": 5},
        "region": {"x_mm": [centre - 8, centre + 8], "z_mm": [4, 18], "step_mm": 0.25},
    }
    if angle_deg is not None:
        document["couplant"] = {"speed_m_s": 1480, "standoff_mm": 20, "angle_deg": angle_deg}
    return Setup.model_validate(document | changes)


def with_frames(record, *frames):
    return replace(record, frame_count=len(frames), read_frame=frames.__getitem__)


def simulate(setup, rng, *, flaw_mm=None, strength=0.03, noise=0.02, walls=1.0, **layout):
    """One frame of wall echoes, noise and perhaps a point reflector."""
    start = 22e-6 if setup.couplant else 0.0
    layout = {"start_time": start, "time_step": 40e-9, "samples": 1000} | layout
    record = blank_record(setup.array.probe, **layout)
    frame = noise * rng.standard_normal((len(record.tx), record.samples), np.float32)
    if walls:
        arrivals = arrival_times(setup.geometry, record)
        fading = 0.4 ** np.arange(len(arrivals))[:, None]
        add_echoes(frame, record, arrivals, walls * fading * (1 + 0.001 * (record.tx + record.rx)))
    if flaw_mm:
        arrivals = reflector_arrivals(record, setup.geometry, np.array(flaw_mm) * 1e-3)
        add_echoes(frame, record, arrivals, strength)
    return with_frames(record, frame)


def brain_fields(record):
    x, zeros = record.probe.x, np.zeros(len(record.probe.x), np.uint8)
    array = {f"el_{axis}{point}": zeros for axis in "yz" for point in "c12"}
    array |= {"el_xc": x, "el_x1": x + record.probe.width / 2, "el_x2": x, "centre_freq": 5e6}
    return {
        "time_data": record.read_frame(0).T,
        "time": record.times,
        "tx": (record.tx + 1).astype(np.uint8),
        "rx": (record.rx + 1).astype(np.uint8),
        "array": array,
        "material": {"vel_spherical_harmonic_coeffs": 6300},
    }


def square(pixels, step_mm=0.25):
    return Grid(*[np.arange(pixels) * step_mm * 1e-3] * 2)

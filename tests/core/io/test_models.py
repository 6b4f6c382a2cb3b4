from pathlib import Path

import numpy as np
import pytest

from ndtcore.errors import InputError
from ndtcore.io.models import load_model, save_model
from ndtcore.io.recordings import Recording
from ndtcore.mfl.model_files import read_model
from ndtcore.mfl.streams import estimate
from ndtcore.resonance.inspector import load_inspector


def test_a_model_comes_back_only_as_its_own_kind(tmp_path):
    save_model(tmp_path / "m", "taps", {"weights": np.arange(3.0)})
    assert list(load_model(tmp_path / "m", "taps")["weights"]) == [0, 1, 2]
    with pytest.raises(InputError, match="for taps, not for flux"):
        load_model(tmp_path / "m", "flux")


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"format_version": 1, "weights": np.array([{}])}, "pickle"),
        ({"format_version": 99}, "newer"),
    ],
)
def test_pickles_and_later_formats_are_refused(tmp_path, arrays, cause):
    np.savez(tmp_path / "m.npz", model_kind="taps", **arrays)
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "m.npz", "taps")


def test_models_of_version_1_give_the_results_that_they_gave():
    folder, time = Path(__file__).parents[2] / "fixtures", np.arange(1000)
    flux = read_model(folder / "mfl_version_1.npz")
    assert estimate(flux, 0.1 * np.hanning(40) ** 8).max() == pytest.approx(0.00388547725)
    inspector = load_inspector(folder / "resonance_version_1.npz")
    ringing = np.exp(-time / 150) * np.sin(np.outer([0.5, 1.01, 1.7], time)).sum(axis=0)
    score = inspector.inspect(Recording(np.roll(ringing, 100)[None], 1e4)).score
    assert (score, inspector.threshold) == pytest.approx((17.66522, 6.414536), rel=1e-4)

import numpy as np
import pytest

from ndtcore.errors import InputError
from ndtcore.io.models import load_model, save_model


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

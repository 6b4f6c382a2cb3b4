import numpy as np
import pytest

from ndtbench.conformance import check_on_source
from ndtbench.resonance.network_tables import architectures
from ndtbench.resonance.published import TABLE_4
from ndtcore.resonance import methods, networks
from ndtcore.resonance.examples import Examples
from ndtcore.specimen import Flaw, Specimen
from ndtcore.stats.classification import area_under_roc


def source(rng):
    """A defective part is louder."""
    return [
        Specimen({"primary": features + 3 * flawed}, [Flaw()] * flawed, role=role)
        for role in ("train", "test")
        for flawed in (False, True)
        for features in rng.standard_normal((10, 1, 12, 6), np.float32)
    ]


def test_the_networks_have_their_published_shapes():
    rows = {(row["network"], row["features"]): row for row in architectures(None)}
    counts = [20_115_624, 16_105_824, 11_947_101, 9_599_901, 58_597, 58_597]
    assert [row["parameters"] for row in rows.values()] == counts
    totals = [rows[name, "primary"]["with_normalisation"] for name in networks.DESIGNS]
    assert totals == [20_119_976, 11_951_101, 59_245]
    assert rows["cnn", "primary"]["sizes"] == TABLE_4


def test_our_pooling_and_dropout_are_those_of_keras():
    inputs = np.random.default_rng(0).normal(-2, 1, (20, 41, 15, 3)).astype(np.float32)
    theirs = networks.layers.MaxPooling2D(2, padding="same")(inputs)
    assert np.array_equal(networks.Pooling()(inputs), theirs)
    dropout = networks.QuarterKept()
    first, second = (np.asarray(dropout(inputs, training=True)) / inputs for _ in range(2))
    assert set(np.unique(first)) == {0, 4}
    assert first.mean() == pytest.approx(1, abs=0.04)
    assert (first * second).mean() == pytest.approx(1, abs=0.08)
    assert np.array_equal(dropout(inputs), inputs)


@pytest.mark.parametrize("name", ["cnn", "feed_forward", "autoencoder"])
def test_a_network_conforms_and_learns(name):
    recipe = {"classifier": name, "scaling": ["cell"], "options": {"epochs": 1}}
    check_on_source(methods.classify, source, output="score", parameters=recipe, examples=1)
    rng = np.random.default_rng(0)
    specimens, recipe["options"] = source(rng), {"epochs": 60 if name == "cnn" else 8}
    scores = methods.classify(specimens[:20], [s.data for s in specimens[20:]], rng, **recipe)
    assert area_under_roc(scores[10:], scores[:10]) > 0.9


def test_training_stops_when_the_held_out_loss_no_longer_falls(monkeypatch):
    monkeypatch.setattr(networks, "PATIENCE", 3)
    rng = np.random.default_rng(0)
    noise = Examples(rng.standard_normal((10, 12, 6), np.float32), np.ones(10, bool), np.arange(10))
    assert 3 < networks.train("autoencoder", noise, rng)[1] < 100
    with pytest.raises(ValueError, match="needs defective"):
        networks.train("cnn", noise, rng)

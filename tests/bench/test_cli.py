"""The command line spells out its choices, so that --help need not import the methods."""

import re
from typing import get_args

import pytest

from ndtcore.hits.rules import RULES
from ndtcore.mfl.model import ZERO_ERROR, Method
from ndtcore.multiview.fusion import Rule
from ndtcore.multiview.library import TunedRule
from ndtcore.resels.fusion import Model
from ndtcore.resels.sizing import Symmetry
from ndtcore.stats.fisher_sampling import Sampler


@pytest.mark.parametrize(
    ("command", "option", "choices"),
    [
        ("multiview", "method", get_args(Rule) + get_args(TunedRule)),
        ("resels", "model", get_args(Model)),
        ("resels", "symmetry", get_args(Symmetry)),
        ("resels", "null", ("exact", *get_args(Sampler))),
        ("mfl train", "method", get_args(Method)),
    ],
)
def test_an_option_offers_what_the_methods_have(cli, command, option, choices):
    offered = re.search(rf"--{option} [\[<]([\w|]+)", cli(*command.split(), "--help")[1])[1]
    assert set(offered.split("|")) == set(choices)


def test_the_help_names_every_rule_and_the_usual_drift(cli):
    assert {"robust", *RULES} <= set(re.findall(r"\w+", cli("hits", "--help")[1]))
    assert re.search(
        rf"mean\s+peak.\s+\[default:\s+{ZERO_ERROR}]", cli("mfl", "train", "--help")[1]
    )

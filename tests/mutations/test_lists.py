from pathlib import Path

import pytest

from ndtcore.io.documents import read_yaml

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("*.yaml")))
def test_each_planted_error_still_has_its_place_and_its_test(name):
    for mutation in read_yaml(HERE / name):
        assert (HERE.parents[1] / mutation["file"]).read_text().count(mutation["old"]) == 1, (
            mutation
        )
        assert (HERE.parents[1] / mutation["test"]).exists()

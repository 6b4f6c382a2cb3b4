import pytest

from ndtcore.errors import InputError
from ndtcore.io.documents import Strict, read_yaml, validated

ALIASES = "".join(f"\n  - &a{k + 1} [{f'*a{k}, ' * 9}]" for k in range(12))


class Part(Strict):
    size_mm: float


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_yaml_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.yaml").write_bytes("size_mm:\u00a02  # ±5 µm\r\n".encode(encoding))
    assert read_yaml(tmp_path / "a.yaml") == {"size_mm": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("part:\n\tsize_mm: 2", "line 2: YAML takes spaces, not tabs"),
        ("size_mm:", "size_mm has no value"),
        ("size_mm: !!python/name:os.getcwd", "line 1: could not determine a constructor"),
        ("size_mm:\n  - &a0 1" + ALIASES, "size_mm: Input should be a valid number"),
    ],
    ids=["tab", "blank", "code", "aliases"],
)
def test_faulty_yaml_gets_an_error_that_names_the_cause(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        validated(Part, read_yaml(tmp_path / "a.yaml"))

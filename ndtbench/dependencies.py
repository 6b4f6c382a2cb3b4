"""The source files behind a job, so that Snakemake reruns it when one of them changes."""

import ast
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from ndtbench.locations import LOCK, PACKAGE, PACKAGES
from ndtcore.errors import InputError


def source_files(*references: str) -> list[str]:
    """The files of these modules or functions, all of ours or the user's that they import, and
    the lock, which stands for the libraries."""
    found: set[Path] = set()
    for reference in references:
        found |= _closure(reference.rpartition(":")[0] or reference)
    return sorted(map(str, found | {LOCK}))


@cache
def _closure(place: str) -> frozenset[Path]:
    if place.endswith(".py"):
        if not Path(place).is_file():
            raise InputError(f"there is no file {place} in {Path.cwd()}")
        root, waiting = Path(place).parent, [Path(place)]
    else:
        root = _root_of(place.partition(".")[0])
        waiting = _locate(place, root)
    found: set[Path] = set()
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imported_files(path, root)
    return frozenset(found)


def _root_of(package: str) -> Path:
    if package in PACKAGES:
        return PACKAGE.parent
    spec = PathFinder.find_spec(package)
    if spec is None or spec.origin is None:
        return Path()
    return Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]


def _locate(module: str, root: Path) -> list[Path]:
    """The module's file and those of the packages around it, if they are under `root`."""
    parts = module.split(".")
    if parts[0] in PACKAGES:
        root = PACKAGE.parent
    elif root.name == "site-packages":
        return []
    stems = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
    files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py"))]
    return [file for file in files if file.is_file()]


@cache
def _imported_files(path: Path, root: Path) -> list[Path]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    files = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            files += [file for alias in node.names for file in _locate(alias.name, root)]
        elif isinstance(node, ast.ImportFrom):
            start = path.parents[node.level - 1] if node.level else root
            names = [".".join(filter(None, (node.module, alias.name))) for alias in node.names]
            files += [file for name in names for file in _locate(name, start)]
    return files


def _statements(node: ast.AST) -> list[ast.AST]:
    """Like ast.walk, but much quicker for not entering expressions."""
    children = [c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr)]
    return [node, *(statement for child in children for statement in _statements(child))]

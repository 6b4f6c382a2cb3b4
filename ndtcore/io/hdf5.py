"""HDF5 files that keep to themselves, and data sets that hold what they claim.

A file is first opened inside a call of `isolated`, and chunks are always read there.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.limits import check_bytes

MAX_CHUNK_BYTES = 2**31


@contextmanager
def open_hdf5(path: Path) -> Iterator[tuple[h5py.File, list[Any]]]:
    """The file, and every group and data set in it. It must not refer to another file."""
    with _opened(path) as file:
        kinds: dict[bytes, int] = {}
        file.id.links.visit(lambda name, link: kinds.update({name: link.type}), info=True)
        nodes: dict[Any, Any] = {}
        for name, kind in kinds.items():
            if kind == h5py.h5l.TYPE_SOFT:
                continue
            node = file[name] if kind == h5py.h5l.TYPE_HARD else None
            if node is None or (is_data(node) and (node.is_virtual or node.external)):
                shown = name.decode(errors="replace")
                raise InputError(f"{shown!r} is stored in other files, which are not followed")
            nodes.setdefault(node.id, node)  # several names can lead to one node
        yield file, list(nodes.values())


@contextmanager
def _opened(path: Path) -> Iterator[h5py.File]:
    """As a stream: given a name, the library keeps a lock and a cache on a file that fails."""
    with path.open("rb") as stream, h5py.File(stream) as file:
        yield file


def is_data(node: Any) -> bool:
    return isinstance(node, h5py.Dataset)


def check_written(data: h5py.Dataset, *, gaps_ok: bool = False) -> None:
    """HDF5 reads what is missing as the fill value, which must not pass for a quiet scan."""
    if not data.chunks:
        whole = data.id.get_storage_size() == data.nbytes
    else:
        size = chunk_bytes(data)
        check_bytes(size, MAX_CHUNK_BYTES, "an HDF5 chunk")
        filtered, found = data.id.get_create_plist().get_nfilters(), set()
        shape = data.shape

        def note(chunk: Any) -> None:
            inside = all(at < n for at, n in zip(chunk.chunk_offset, shape, strict=True))
            if inside and (chunk.size == size or (filtered and not chunk.filter_mask)):
                found.add(chunk.chunk_offset)

        data.id.chunk_iter(note)
        needed = math.prod(-(-n // c) for n, c in zip(shape, data.chunks, strict=True))
        whole = gaps_ok or len(found) == needed
    if not whole:
        raise InputError(f"damaged, or parts of {data.name!r} were never written")


def chunk_bytes(data: h5py.Dataset) -> int:
    return int(math.prod(data.chunks or ()) * data.dtype.itemsize)


def read_part(path: Path, name: str, index: Any) -> Array:
    """Of a data set that `open_hdf5` and `check_written` have passed."""
    with _opened(path) as file:
        return np.asarray(file[name][index])

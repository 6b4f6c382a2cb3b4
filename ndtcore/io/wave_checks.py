"""Damage to a WAV file that libsndfile passes over: it reads what is there, and says nothing."""

import os
import struct
from typing import BinaryIO

from ndtcore.errors import InputError

_UNCOMPRESSED = {1, 3, 0xFFFE}
_STREAMED = 0x7FFF0000  # a writer that cannot seek back claims at least this many bytes
_TAGS = b"TAG", b"ID3"


def check_wave(file: BinaryIO) -> None:
    """The header must agree with itself and with the size of the file. Other formats pass."""
    if file.read(4) not in (b"RIFF", b"RF64"):
        return
    end, place, long_size = file.seek(0, os.SEEK_END), 12, 0
    while file.seek(place) + 8 <= end:
        name, size = struct.unpack("<4sI", file.read(8))
        if name != b"data" and place + 8 + size > end:
            raise InputError("damaged: its header runs past the end of the file")
        if name == b"ds64":
            (long_size,) = struct.unpack("<8xQ", file.read(16))
        elif name == b"fmt ":
            _check_format(*struct.unpack("<HHIIHH", file.read(16)))
        elif name == b"data":
            if long_size or size < _STREAMED:
                _check_data(file, long_size or size, end - place - 8)
            return
        place += 8 + size + size % 2


def _check_format(
    kind: int, channels: int, rate: int, per_second: int, per_frame: int, bits: int
) -> None:
    per_sample = [3, 4] if bits == 24 else [(bits + 7) // 8]
    agree = per_second == rate * per_frame and per_frame in [channels * n for n in per_sample]
    if kind in _UNCOMPRESSED and not agree:
        raise InputError(
            f"damaged: its header has {channels} channel(s) of {bits} bits at {rate} Hz, "
            f"but {per_second} bytes a second in frames of {per_frame}"
        )


def _check_data(file: BinaryIO, size: int, left: int) -> None:
    """Only padding, a tag or another chunk may follow the samples."""
    if size > left:
        raise InputError(f"damaged: cut short, with {left} of its {size} bytes of samples")
    file.seek(size, os.SEEK_CUR)
    after = file.read(4096).lstrip(b"\0")
    is_chunk = len(after) >= 8 and all(32 <= letter < 127 for letter in after[:4])
    fits = is_chunk and int.from_bytes(after[4:8], "little") <= left - size - 8
    if after and not fits and not after.startswith(_TAGS):
        raise InputError(f"damaged: {left - size} stray bytes follow its {size} bytes of samples")

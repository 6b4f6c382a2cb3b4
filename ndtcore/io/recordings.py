"""Recordings of sound: audio files, and tables of time and amplitude."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming, parsing
from ndtcore.io import workbooks
from ndtcore.io.headings import SECONDS, words
from ndtcore.io.numbers import Decimal, starts_numeric
from ndtcore.io.tables import Table, read_table
from ndtcore.io.wave_checks import check_wave

MAX_SAMPLES = 2**24  # of all channels
LEAST_SAMPLES = 256
_LARGEST = 1e15  # squares must fit in single precision
_AUDIO = {".wav", ".flac"}
_TABLES = {".csv", ".tsv", ".txt", ".dat", *workbooks.SUFFIXES}
_TIME = {"time", "zeit", "temps", "t", "s"}
_TWO_COLUMNS = "it needs a column of time and one of amplitude"


@dataclass(frozen=True)
class Recording:
    """`signal` is (channels, samples), and `rate` is in Hz."""

    signal: Array
    rate: float

    @property
    def format(self) -> tuple[float, int]:
        """The sample rate and the number of channels."""
        return self.rate, len(self.signal)


def recording_files(folder: Path) -> list[Path]:
    """Those in the folder and below it, by name, without hidden files; or the one file given."""
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in _AUDIO | _TABLES
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not path.is_dir()
    ]
    if not files:
        raise InputError(f"{folder}: no recordings ({', '.join(sorted(_AUDIO | _TABLES))})")
    return files


def read_recording(
    path: Path, *, sheet: str | None = None, decimal: Decimal | None = None
) -> Recording:
    with blaming(path):
        if path.suffix.lower() in _AUDIO:
            recording = _from_audio(path)
        else:
            recording = _from_table(read_table(path, sheet=sheet, decimal=decimal))
        if not (np.abs(recording.signal) < _LARGEST).all():
            raise InputError(f"damaged: some samples are not finite, or are over {_LARGEST:g}")
        return recording


def _check_size(samples: int, channels: int) -> None:
    if samples < LEAST_SAMPLES:
        raise InputError(f"it has {samples} samples, and a recording needs {LEAST_SAMPLES}")
    if samples * channels > MAX_SAMPLES:
        raise InputError(f"longer than the limit of {MAX_SAMPLES} samples, over all channels")


def _from_audio(path: Path) -> Recording:
    import soundfile

    with parsing(path, "an audio file"):
        with path.open("rb") as file:
            check_wave(file)
        try:
            with soundfile.SoundFile(path) as sound:
                _check_size(sound.frames, sound.channels)
                samples = sound.read(dtype="float32", always_2d=True)
                return Recording(np.ascontiguousarray(samples.T), float(sound.samplerate))
        except soundfile.LibsndfileError as error:
            raise ValueError(error.error_string) from None  # its own text repeats the path


def _from_table(table: Table) -> Recording:
    """Time is the column so named, or else the first. Other columns of numbers are channels."""
    names = [words(name) for name in table.header]
    clocks = [k for k, name in enumerate(names) if _TIME.intersection(name[:1])]
    clock = min(clocks, default=0)
    places = range(max(map(len, table.rows)))
    others = [k for k in places if k != clock and any(map(starts_numeric, table.text(k)))]
    _check_size(len(table), len(others))
    if not others:
        raise InputError(_TWO_COLUMNS)
    _check_end(table, max(clock, *others))
    units = [SECONDS[word] for word in (names[clock] if names else []) if word in SECONDS]
    step = _time_step(table, clock) * (units[-1] if units else 1.0)
    columns = [table.numbers(k) for k in others]
    # A column that only ever rises counts the rows; it is no sound.
    channels = [column for column in columns if not (np.diff(column) > 0).all()]
    if not channels:
        raise InputError(_TWO_COLUMNS)
    if len(channels) < len(columns) and not clocks:
        raise InputError("more than one column could be the time: put `time` at the head of one")
    with np.errstate(over="ignore"):
        return Recording(np.array(channels, np.float32), 1 / step)


def _check_end(table: Table, column: int) -> None:
    """A cut last number would pass for a whole one."""
    *lengths, last = (len(cell.lstrip("+-")) for cell in table.text(column))
    if 0 < last < min(lengths) == max(lengths):
        raise table.error(len(table) - 1, column, "is cut short")


def _time_step(table: Table, clock: int) -> float:
    time = table.numbers(clock)
    steps, mean = np.diff(time), (time[-1] - time[0]) / (len(time) - 1)
    worst = int(np.abs(steps - np.median(steps)).argmax())
    if not np.abs(steps - mean).max() < 0.7 * mean:  # rounded times pass, and a lost row does not
        raise table.error(worst + 1, clock, "breaks the even, rising steps that time must have")
    rows = np.arange(len(time)) - (len(time) - 1) / 2
    return float(rows @ (time - time[0]) / (rows @ rows))  # least squares evens out the rounding

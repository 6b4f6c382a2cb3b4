import re
import wave

import numpy as np
import openpyxl
import pytest
import soundfile

from ndtcore.errors import InputError
from ndtcore.io.recordings import read_recording
from ndtcore.resonance.health import check_signal

RATE = 44_100
TIME = np.arange(3001) / RATE
NOISE = np.random.default_rng(0).normal(0, 1e-3, len(TIME))
SIGNAL = 0.4 * np.exp(-30 * TIME) * np.sin(2 * np.pi * 3000 * TIME) + NOISE
ROWS = [f"{t:.7f},{x:.5f}\n" for t, x in zip(TIME[:300], SIGNAL, strict=False)]
WAVES = [("WAV", "PCM_16"), ("WAVEX", "PCM_24"), ("WAV", "FLOAT"), ("RF64", "PCM_16")]


def written(folder, form, subtype):
    path = folder / ("tap.flac" if form == "FLAC" else "tap.wav")
    soundfile.write(path, SIGNAL, RATE, subtype, format=form)
    return path, path.read_bytes()


def refused(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}: .*({cause})") as caught:
        read_recording(path)
    assert "\n" not in str(caught.value) and str(caught.value).count(path.name) == 1


@pytest.mark.parametrize("kind", [*WAVES, ("FLAC", "PCM_16")])
def test_an_audio_file_that_lost_bytes_is_refused(tmp_path, kind):
    path, whole = written(tmp_path, *kind)
    assert read_recording(path).signal[0] == pytest.approx(SIGNAL, abs=1e-4)
    for length in [*range(0, 120, 3), *range(120, len(whole), 499), len(whole) - 2]:
        refused(path, whole[:length], "damaged|has 0 samples")
    refused(path, whole[:1000] + whole[1100:], "damaged")
    refused(path, whole[:1000] + whole[900:], "damaged")


@pytest.mark.parametrize("kind", WAVES)
def test_no_damage_to_a_wav_header_changes_the_recording_unnoticed(tmp_path, kind):
    path, whole = written(tmp_path, *kind)
    clean, messages = read_recording(path), []
    for place in range(whole.index(b"data") + 8):
        for mask in 0x01, 0x10, 0xFF:
            path.write_bytes(whole[:place] + bytes([whole[place] ^ mask]) + whole[place + 1 :])
            try:
                recording = read_recording(path)
            except InputError as error:
                messages.append(str(error))
            else:
                assert recording.rate == RATE and np.array_equal(recording.signal, clean.signal)
    assert messages and all(text.startswith(f"{path}: damaged") for text in messages)


@pytest.mark.parametrize("kind", WAVES)
@pytest.mark.parametrize(
    ("block", "cause"),
    [(bytes(1024), "drops out to zero"), (np.random.default_rng(0).bytes(1024), "burst|finite")],
    ids=["zeros", "junk"],
)
def test_overwritten_samples_are_noticed(tmp_path, kind, block, cause):
    path, whole = written(tmp_path, *kind)
    assert check_signal(read_recording(path).signal) == 0
    for start in range(500, len(whole) - 2000, 1111):
        path.write_bytes(whole[:start] + block + whole[start + len(block) :])
        with pytest.raises(InputError, match=f"damaged.*({cause})"):
            check_signal(read_recording(path).signal)


def test_sound_wav_files_with_oddities_are_read(tmp_path):
    path, whole = written(tmp_path, "WAV", "PCM_16")
    clean, streamed = read_recording(path).signal, whole[:40] + b"\xff" * 4 + whole[44:]
    tails = bytes(100), b"TAG" + b" " * 125, b"LIST\4\0\0\0INFO", b"_PMX\2\0\0\0<>"
    for content in streamed, *(whole + tail for tail in tails):
        path.write_bytes(content)
        assert np.array_equal(read_recording(path).signal, clean)
    with wave.open(str(path), "wb") as file:  # it leaves an odd number of bytes unpadded
        file.setparams((1, 1, RATE, 0, "NONE", ""))
        file.writeframes(np.rint(128 + 128 * SIGNAL).astype(np.uint8).tobytes())
    assert read_recording(path).signal[0] == pytest.approx(SIGNAL, abs=1 / 256)


def test_padding_and_a_coarse_quiet_tail_are_no_damage():
    coarse = np.rint(40 * SIGNAL * np.exp(-60 * TIME))
    coarse[2500] = 1
    assert (
        check_signal(np.array([coarse])) == check_signal(np.pad([SIGNAL], ((0, 0), (99, 99)))) == 0
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "no rows"),
        (ROWS[:100], "it has 100 samples"),
        ([*ROWS[:-1], ROWS[-1][:-3]], "line 301.*cut short"),
        ([*ROWS[:-1], ROWS[-1][:10]], "line 301.*empty cell"),
        (["0.0#" + ROWS[0][4:], *ROWS[1:]], "line 2.*neither a header nor"),
        ([*ROWS[:50], *ROWS[51:]], "line 52.*even"),
        ([*ROWS[:51], *ROWS[50:]], "line 53.*even"),
        ([*ROWS, *ROWS], "line 302.*even"),
        ([*ROWS[:50], ROWS[50].strip(), *ROWS[51:]], "line 52 has 3 cells"),
        ([*ROWS[:50], ROWS[50][:10] + "NaN\n", *ROWS[51:]], "line 52.*not a number"),
        ([*ROWS[:50], ROWS[50][:10] + "1e99\n", *ROWS[51:]], "not finite"),
        ([*ROWS[:50], "\0" * 512, *ROWS[80:]], "not a text table"),
    ],
)
def test_a_damaged_table_is_refused(tmp_path, rows, cause):
    refused(tmp_path / "tap.csv", "".join(["time,volts\n", *rows]).encode(), cause)


def test_a_damaged_workbook_is_refused(tmp_path):
    path, book = tmp_path / "tap.xlsx", openpyxl.Workbook()
    for row in zip(TIME[:300], SIGNAL, strict=False):
        book.active.append(row)
    book.save(path)
    whole = path.read_bytes()
    assert read_recording(path).rate == pytest.approx(RATE)
    for length in range(0, len(whole), 997):
        refused(path, whole[:length], "damaged")
    sheet = whole.index(b"sheet1.xml") + 1000
    refused(path, whole[:sheet] + bytes(512) + whole[sheet + 512 :], "damaged")


@pytest.mark.parametrize(
    ("header", "row", "per_second"),
    [
        ("", "{t:.5f} {x}", 1),
        ("Scope 1\nSegments 1\nTime Ampl\n", "{t} {x}", 1),
        ("Zeit [ms];Kanal\n", "{t};{x}", 1e3),
        ("time_us,volts,\n", "{t},{x},", 1e6),
        ("Time (µs)\tA\n", "{t}\t{x}", 1e6),
        ("Time,Channel A\n(ms),(V)\n", "{t},{x}", 1e3),
        (",time,amplitude\n", "{n},{t},{x}", 1),
        ("time,volts,note\n", "{t},{x},checked", 1),
        ("amplitude,t\n", "{x},{t}", 1),
    ],
)
def test_tables_as_people_save_them(tmp_path, header, row, per_second):
    signal = SIGNAL[:1000]
    body = "\n".join(row.format(n=n, t=per_second * TIME[n], x=x) for n, x in enumerate(signal))
    text = header + (body.replace(".", ",") if ";" in row else body)
    (tmp_path / "tap.csv").write_text(text, encoding="utf-8")
    recording = read_recording(tmp_path / "tap.csv")
    assert recording.rate == pytest.approx(RATE, rel=5e-4)
    assert np.array_equal(recording.signal, [signal.astype(np.float32)])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (np.delete(np.c_[TIME, SIGNAL], 500, axis=0), "line 501.*even"),
        (np.c_[SIGNAL], "a column of time and one of amplitude"),
        (np.c_[np.arange(len(TIME)), TIME, SIGNAL], "more than one column could be the time"),
    ],
)
def test_a_table_without_a_clear_clock_is_refused(tmp_path, table, cause):
    np.savetxt(tmp_path / "tap.txt", table[:1000])
    with pytest.raises(InputError, match=cause):
        read_recording(tmp_path / "tap.txt")

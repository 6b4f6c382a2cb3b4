"""Files of text, in the encodings that editors, spreadsheets and instruments write."""

from pathlib import Path

from ndtcore.errors import InputError


def read_text(path: Path, expected: str) -> str:
    from charset_normalizer import from_bytes

    # With a sample of one letter, the first encoding that fits wins. Numbers are no language,
    # and a guess by language reads UTF-8's minus sign as three letters of Windows-1252.
    match = from_bytes(
        path.read_bytes(),
        steps=1,
        chunk_size=1,
        threshold=1,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(f"not {expected}: it is not text in UTF-8, UTF-16 or Windows-1252")
    if "\0" in (text := str(match)):
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"not {expected}: line {line} holds a zero byte")
    return text.removeprefix("\ufeff")

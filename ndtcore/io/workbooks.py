"""The cells of a spreadsheet, as text."""

import zipfile
from pathlib import Path

from ndtcore.errors import InputError
from ndtcore.io.headings import key
from ndtcore.io.isolation import isolated
from ndtcore.io.limits import check_bytes

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
MAX_CELLS = 20_000_000
MAX_UNPACKED_BYTES = 1_000_000_000


def read_sheets(path: Path, wanted: str | None) -> dict[str, list[list[str]]]:
    """The rows of each sheet, or of the one that is `wanted`."""
    return isolated(_sheets, path, wanted, size=_unpacked_bytes(path))


def _unpacked_bytes(path: Path) -> int:
    """Checksums are tested here, because calamine stops short of them."""
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_bytes(size, MAX_UNPACKED_BYTES, "an unpacked workbook")
        if broken := archive.testzip():
            raise InputError(f"damaged: its part {broken!r} fails its checksum")
    return size


def _sheets(path: Path, wanted: str | None) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineWorkbook

    sheets, cells = {}, 0
    with CalamineWorkbook.from_path(path) as book:
        names = book.sheet_names
        alike = [name for name in names if wanted is None or key(name) == key(wanted)]
        for name in [wanted] if wanted and wanted in names else alike:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            if (cells := cells + (last_row + 1) * (last_column + 1)) > MAX_CELLS:
                raise InputError(f"its sheets span more than the limit of {MAX_CELLS} cells")
            sheets[name] = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    if not sheets:
        raise InputError(f"no sheet is named {wanted!r}: it has {names}")
    return sheets


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

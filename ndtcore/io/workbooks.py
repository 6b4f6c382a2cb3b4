"""The cells of a spreadsheet, as text."""

from pathlib import Path

from ndtcore.errors import InputError
from ndtcore.io.headings import key
from ndtcore.io.isolation import isolated

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
MAX_CELLS = 20_000_000
_UNPACKED = 10  # times the size of the file


def read_sheets(path: Path, wanted: str | None) -> dict[str, list[list[str]]]:
    """The rows of each sheet, or of the one that is `wanted`."""
    return isolated(_sheets, path, wanted, size=_UNPACKED * path.stat().st_size)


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

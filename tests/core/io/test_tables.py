import numpy as np
import openpyxl
import pytest

from ndtcore.errors import InputError
from ndtcore.io.tables import read_table

CLEAN = "size,signal,hit\n0.5,1200.5,0\n1.25,80,1\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "   ").encode(),
        CLEAN.replace(",", ";").replace(".", ",").encode(),
        ("Trial 7, 3 µm probe\n\n" + CLEAN.upper() + ",,\n\n").encode("cp1252"),
        b"sep=;\n Size ; Signal ; Hit \n\n0,5;1.200,5;miss\n;;\n1,25;80;HIT\n",
        b'size,signal,hit\n"0.5","1,200.5",FALSE\n# checked\n1.25E+00,80,True\n',
    ],
)
@pytest.mark.parametrize("required", [(), ("size", "hit")])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved, required):
    (tmp_path / "t.csv").write_bytes(saved)
    table = read_table(tmp_path / "t.csv", *required)
    read = [table.numbers("size"), table.numbers("signal"), table.flags("hit")]
    np.testing.assert_array_equal(read, [[0.5, 1.25], [1200.5, 80], [0, 1]])


def test_a_workbook_is_searched_for_the_sheet_that_fits(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this trial"])
    for row in (["Title"], [], [None, "Size", "Hit"], [None, 1.234, True], [None, 2, False]):
        (book["data"] if "data" in book else book.create_sheet("data")).append(row)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", "size", "hit")
    np.testing.assert_array_equal([table.numbers("size"), table.flags("hit")], [[1.234, 2], [1, 0]])

    book.copy_worksheet(book["data"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        read_table(tmp_path / "t.xlsx", "size")
    assert len(read_table(tmp_path / "t.xlsx", "size", sheet="DATA")) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("size,hit\n", "no rows"),
        ("length,hit\n1,0\n", "no column is named 'size'"),
        ("size,SIZE,size\n1,2,3\n", "more than one column"),
        ("size,hit\n1,0\n2 mm,1\n", "line 3, column size: '2 mm' is not a number"),
        ("size,hit\n1,0\n,1\n", "line 3, column size: the empty cell"),
        ("size,hit\n0,5,1\n", "line 2 has 3 cells"),
        ("size;hit\n1,234;1\n", "ambiguous"),
        ("size;hit\n1.234;1\n", "ambiguous"),
        ("size;hit\n1,5;1\n2.5;0\n", "line 3"),
    ],
)
def test_a_doubtful_table_gets_an_error_that_names_the_cause(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=rf"t\.csv: .*{cause}"):
        read_table(tmp_path / "t.csv", "size").numbers("size")


def test_a_stated_decimal_mark_settles_the_doubt(tmp_path):
    (tmp_path / "t.csv").write_text("size;hit\n1,234;1\n")
    assert read_table(tmp_path / "t.csv", decimal=",").numbers("size") == [1.234]
    assert read_table(tmp_path / "t.csv", decimal=".").numbers("size") == [1234]


def test_an_oscilloscopes_header_is_skipped(public):
    table = read_table(public("impact_echo/scope_header/x01y01--00000.txt"))
    assert (table.header, len(table.numbers(1))) == (["Time", "Ampl"], 3127)

import numpy as np
import openpyxl
import pytest

from ndtcore.errors import InputError
from ndtcore.io.flux import Layout, read_flux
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


def saved(folder, text, encoding="utf-8"):
    (folder / "t.csv").write_text(text, encoding=encoding)
    return folder / "t.csv"


@pytest.mark.parametrize(
    "head",
    [
        "Position Mm,Signal",
        "Position (mm),Signal [mT]",
        "POSITION / MM,signal",
        "PositionMm,signal",
        "position_mm,signal\nmm,mT",
        "position_mm,signal\n-,[a.u.]",
        "Scan 4\nPosition,Signal\n(millimetres),%FSH",
        "position-mm,signal\n-----,-----",
    ],
)
@pytest.mark.parametrize("required", [(), ("position_mm", "signal")])
def test_a_header_matches_however_its_names_and_units_are_spelt(tmp_path, head, required):
    table = read_table(saved(tmp_path, f"{head}\n0.5,7\n1.5,8\n"), *required)
    read = [table.numbers("position_mm"), table.numbers("signal")]
    np.testing.assert_array_equal(read, [[0.5, 1.5], [7, 8]])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_row_of_units_scales_lengths_and_may_come_again(tmp_path, encoding):
    head = "x;signal\nµm;V\n"
    path = saved(tmp_path, f"{head}0;1\n500;2\n{head}1000;3\n", encoding)
    (record,) = read_flux(path, Layout(position="x"))
    assert record.position == pytest.approx([0, 0.5e-3, 1e-3])


@pytest.mark.parametrize("name", ["x_mm", "X (mm)"])
@pytest.mark.parametrize("unit", ["cm", "[m]", "inches", "steps"])
@pytest.mark.parametrize("required", [(), ("x_mm",)])
def test_a_unit_that_contradicts_its_columns_name_is_an_error(tmp_path, name, unit, required):
    with pytest.raises(InputError, match=r"line 2: the unit .* contradicts"):
        read_table(saved(tmp_path, f"{name},Channel A\n{unit},V\n1,2\n"), *required)


@pytest.mark.parametrize(
    "row",
    ["0.0#,0.5", "O.1,0.5", "abc,3", ",0.5", "0.1 0.5", "???", "#N/A,#N/A", "n/a,n/a", "#.1,x"],
)
@pytest.mark.parametrize("head", ["", "t,v\n", "Title\nt,v\n", "t,v\ns,V\n"])
def test_a_damaged_first_row_is_not_lost(tmp_path, head, row):
    path = saved(tmp_path, f"{head}{row}\n0.2,0.6\n0.3,0.7\n0.4,0.8\n")
    for required in [(), ("t", "v")] if head else [()]:
        with pytest.raises(InputError, match=rf"line {head.count(chr(10)) + 1}\b"):
            read_table(path, *required).numbers(0)


@pytest.mark.parametrize("row", [",,m", "A,,", "#bad,x,yes"])
def test_a_damaged_first_row_is_not_taken_for_units_or_a_comment(tmp_path, row):
    with pytest.raises(InputError, match="line 2, column size"):
        read_table(saved(tmp_path, f"id,size,hit\n{row}\nB,2,h\n"), "size").numbers("size")


def test_words_under_the_header_do_not_hide_its_units(tmp_path):
    assert read_table(saved(tmp_path, "t_ms,v\n# gain up, ok\n1.5,2\n")).unit("t_ms") == "ms"
    with pytest.raises(InputError, match="line 2"):
        read_table(saved(tmp_path, "t_ms,v\nabc,def\n1.5,2\n2.5,3\n3.5,4\n"))


@pytest.mark.parametrize(
    "head", ["x-axis,1,2\nsecond,Volt,Volt", "time,1,2", ",0,1", "Scan 4", "# run 4, at 2 kHz"]
)
def test_numbers_in_a_title_or_a_header_are_no_damage(tmp_path, head):
    table = read_table(saved(tmp_path, f"{head}\n0.5,7,1\n1.5,8,1\n2.5,9,1\n"))
    assert list(table.numbers(1)) == [7, 8, 9]


def test_columns_between_spaces_do_not_shift(tmp_path):
    np.savetxt(tmp_path / "t.txt", [[1, 2, 3], [4, 5, 6]], header="x y z")
    assert list(read_table(tmp_path / "t.txt", "x", "y").numbers("x")) == [1, 4]
    with pytest.raises(InputError, match="line 3 has 2 cells under a header of 3"):
        read_table(saved(tmp_path, "x y z\n1 2 3\n4   6\n"), "x", "y")


def test_a_minus_sign_and_look_alike_names_survive(tmp_path):
    assert read_table(saved(tmp_path, "t,v\n0.5,\u22120.25\n")).numbers("v") == [-0.25]
    table = read_table(saved(tmp_path, "id,v\nWeld é,1\nWeld\u00a0e\u0301,2\n"), "id")
    assert table.text("id") == ["Weld é"] * 2


@pytest.mark.parametrize("text", ["x_mm,y_mm\n", "x;y\nmm;mm\n"])
def test_a_table_may_have_no_rows_if_the_caller_says_so(tmp_path, text):
    assert len(read_table(saved(tmp_path, text), "x_mm", "y_mm", empty_ok=True)) == 0


@pytest.mark.parametrize(("first", "cause"), [("A1", "damaged|limit"), ("XFD1048575", "limit")])
def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused(tmp_path, first, cause):
    book = openpyxl.Workbook()
    book.active[first] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "t.xlsx")


TRIAL = "flaw,size,signal\n" + "".join(f"f{n},{n},{10 * n}\n" for n in range(1, 10))


@pytest.mark.parametrize(
    "end", ["Total,45,450", "GRAND TOTAL:,,450", "Mean,5,50\n\nSD,2.7,27\nn,9,9"]
)
def test_labelled_totals_are_not_data(tmp_path, end):
    (tmp_path / "t.csv").write_text(TRIAL + end)
    assert list(read_table(tmp_path / "t.csv", "size").numbers("size")) == list(range(1, 10))


@pytest.mark.parametrize("end", ["SD,10,100", "sum,10,100\nsum,11,110", ",10,100"])
def test_last_rows_that_only_look_like_totals_are_data(tmp_path, end):
    (tmp_path / "t.csv").write_text(TRIAL + end)
    assert read_table(tmp_path / "t.csv", "size").numbers("size")[9] == 10


def test_totals_with_no_label_are_named(tmp_path):
    (tmp_path / "t.csv").write_text(TRIAL + ",45,450")
    with pytest.raises(InputError, match=r"line 11, column size: '45' is the sum of its column"):
        read_table(tmp_path / "t.csv", "size").numbers("size")

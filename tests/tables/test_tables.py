import csv
import io
import zipfile
from datetime import datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.tables.cells import MAX_TABLE_BYTES, MAX_UNPACKED_BYTES, tidy
from scoring.tables.reading import Column, read_table
from scoring.tables.writing import Format, write_table

COLUMNS = [
    Column("name", ("student",), required=True),
    Column("user name"),
    Column("key point", ("kp",), numbered=True),
]
seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
texts = st.text(st.sampled_from([*"ab07 ,;\t|\"'\n=+-@#é李ع"]), max_size=8).map(tidy)
pairs = st.lists(st.tuples(texts.filter(bool), texts), min_size=1, max_size=5)


def read(data, **options):
    table = read_table(data.encode() if isinstance(data, str) else data, COLUMNS, **options)
    return [(row["name"], row["user name"]) for row in table.rows]


def workbook_of(*sheets, change=lambda workbook: None):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = workbook.create_sheet() if number else workbook.active
        for row in rows:
            sheet.append(row)
    change(workbook)
    workbook.save(file)
    return file.getvalue()


@seeded
@given(pairs, st.sampled_from(Format))
def test_export_then_import_gives_the_same_text(rows, file_format):
    assert read(write_table(["name", "user name"], rows, file_format)) == rows


@seeded
@given(
    rows=pairs.filter(lambda rows: not any(cell.startswith(("'", "=")) for row in rows for cell in row)),
    delimiter=st.sampled_from(",;\t"),
    newline=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.lists(st.sampled_from([[], ["Year 9, autumn"], ["", ""], ["Name:", "Year 9"]]), max_size=3),
    header=st.sampled_from([["name", "username"], [" NAME ", "User_Name"], ["Student*", "User name (optional)"]]),
    gap=st.sampled_from([[], [[]], [["", " "]]]),
)
def test_how_a_file_was_saved_makes_no_difference(rows, delimiter, newline, encoding, title, header, gap):
    text = io.StringIO()
    lines = [*title, header, *(line for row in rows for line in [*gap, row])]
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(lines)
    table = read_table(text.getvalue().encode(encoding), COLUMNS)
    assert [(row["name"], row["user name"]) for row in table.rows] == rows
    assert table.rows[-1].number == len(lines)


@seeded
@given(st.integers(0, 10_000), st.binary(min_size=1, max_size=20))
def test_a_damaged_workbook_is_read_or_refused(position, damage):
    data = workbook_of([["name"], ["Ada"]])
    position %= len(data)
    try:
        assert read(data[:position] + damage + data[position + len(damage) :]) == [("Ada", "")]
    except InputError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("name;username\r\nJosé Muñoz;007\r\n".encode("cp1252"), [("José Muñoz", "007")]),
        ('sep=;\nname;username\nAda;="007"\n', [("Ada", "007")]),
        ("name\nLovelace, Ada\n", [("Lovelace, Ada", "")]),
        ("name;\nAda;\n", [("Ada", "")]),
        ("name,username\rAda,a\rname,username\rBen\r", [("Ada", "a"), ("Ben", "")]),
        ("student,name\n1,Ada\n", [("Ada", "")]),
    ],
)
def test_files_as_people_save_them(data, expected):
    assert read(data) == expected


def test_numbered_and_unknown_columns():
    table = read_table(b"Name,KP10,Key Point #2,key point 3,Room\nAda,ten,two,,12\n", COLUMNS)
    assert list(table.rows[0].numbered("key point").items()) == [(2, "two"), (10, "ten")]
    assert (table.other_headings, table.rows[0].others) == (("Room",), {"Room": "12"})
    assert table.headings["key point 10"] == "KP10"


def test_a_workbook_is_read_as_it_is_shown():
    def pad(workbook):
        workbook.worksheets[1]["B4"].number_format = "00000"
        workbook.worksheets[1]["B5"].number_format = '"S"000'

    rows = [["Year 9"], [], ["Name", "Username"], ["Ada", 42], ["Ben", 7], ["Cy", 12345678901.0], ["Di", 2.5]]
    data = workbook_of([["How to fill this in"], ["name"], ["The whole name"]], rows, change=pad)
    assert read(data) == [("Ada", "00042"), ("Ben", "S007"), ("Cy", "12345678901"), ("Di", "2.5")]


def oversized_workbook():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(MAX_UNPACKED_BYTES + 1))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "", "is empty"),
        (lambda: "Ada,a\n", "No row of headings"),
        (lambda: "username\na\n", "no column called “name”"),
        (lambda: "name,Name\nAda,Ben\n", "two columns called “name”"),
        (lambda: "name,username\nAda,a\nLovelace, Ada,b\n", "Row 3 has more cells"),
        (lambda: 'name,username\n"Ada,a\nBen,b\n', "Row 2 has a quotation mark"),
        (lambda: "name\n" + "Ada\n" * 11, "more than 10 rows"),
        (lambda: bytes(MAX_TABLE_BYTES + 1), "larger than 20 MB"),
        (lambda: b"\xd0\xcf\x11\xe0 and so on", "old .xls"),
        (lambda: workbook_of([["name"], ["Ada"]], [["name"], ["Ben"]]), "both have a table"),
        (oversized_workbook, "unpacks to more than"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, message):
    with pytest.raises(InputError, match=message):
        read(make(), max_rows=10)


def test_text_is_never_a_formula_and_numbers_stay_numbers():
    rows = [["=1+1", "@me", -0.5, None, datetime(2026, 5, 4, 9, 30, tzinfo=ZoneInfo("Europe/Madrid"))]]
    assert write_table("abcde", rows, Format.CSV).decode().split("\r\n")[:2] == [
        '\ufeff"a","b","c","d","e"',
        '"\'=1+1","\'@me",-0.5,"","2026-05-04 09:30:00"',
    ]
    cells = openpyxl.load_workbook(io.BytesIO(write_table("abcde", rows, Format.XLSX))).active[2]
    assert [cell.value for cell in cells] == ["=1+1", "@me", -0.5, None, datetime(2026, 5, 4, 9, 30)]
    assert cells[0].data_type == "s"

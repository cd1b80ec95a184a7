"""Headers, cells and the separate tables of a sheet."""

import io
import zipfile
from datetime import timedelta

import openpyxl
import pytest
import xlsxwriter

from hillock.documents.office.numerals import formatted
from hillock.errors import InputError


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def rewritten(content, change):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return stream.getvalue()


def records(document):
    rows = (block for block in document.blocks if block.kind == "row")
    return [dict(zip(row.columns, row.text.split(" | "), strict=True)) for row in rows]


@pytest.fixture(params=["csv", "xlsx"])
def sheet(read, request):
    def sheet(text):
        cells = ([cell or None for cell in line.split(",")] for line in text.split("\n"))
        content = text if request.param == "csv" else saved(workbook(*cells))
        return read(content, f"a.{request.param}")

    return sheet


def test_an_empty_cell_keeps_its_place(sheet):
    assert records(sheet("Payee,Paid out,Paid in\nCorby,40,\nWages,,900\nBo")) == [
        {"Payee": "Corby", "Paid out": "40", "Paid in": ""},
        {"Payee": "Wages", "Paid out": "", "Paid in": "900"},
        {"Payee": "Bo", "Paid out": "", "Paid in": ""},
    ]


FLOCK = {"Farm": "Tarn", "2024 Sheep": "1", "2024 Goats": "2", "2025 Sheep": "3", "2025 Goats": "4"}


@pytest.mark.parametrize(
    "header",
    [
        ",2024,,2025,\nFarm,Sheep,Goats,Sheep,Goats",
        "Farm,2024,,2025,\n,Sheep,Goats,Sheep,Goats",
        "Flocks\nFarm,2024,2024,2025,2025\nFarm,Sheep,Goats,Sheep,Goats",
    ],
)
def test_a_header_of_two_rows_is_joined(sheet, header):
    assert records(sheet(f"{header}\nTarn,1,2,3,4")) == [FLOCK]


def test_merged_headers_are_joined_in_a_workbook_and_a_page(read):
    book = workbook(
        ["Farm", 2024, None, 2025], [None, *["Sheep", "Goats"] * 2], ["Tarn", 1, 2, 3, 4]
    )
    for area in ("A1:A2", "B1:C1", "D1:E1"):
        book.active.merge_cells(area)
    page = (
        "<table><tr><th rowspan=2>Farm<th colspan=2>2024<th colspan=2>2025"
        "<tr><th>Sheep<th>Goats<th>Sheep<th>Goats<tr><td>Tarn<td>1<td>2<td>3<td>4</table>"
    )
    assert records(read(saved(book), "a.xlsx")) == records(read(page, "a.html")) == [FLOCK]


def test_a_line_above_the_header_is_no_part_of_it(sheet):
    document = sheet("Holder,Ines Varga\nPayee,Town,Out,In\nCorby,Tarn,4,\nBo,Porto,,9")
    assert document.blocks[-1].columns == ("Payee", "Town", "Out", "In")


def test_a_first_row_that_repeats_itself_is_no_header(sheet):
    rows = records(sheet("Name,Mon,Tue,Wed,Thu\nInes,in,out,in,out\nBo,out,in,in,in"))
    assert [row["Tue"] for row in rows] == ["out", "in"]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Phone\nInes,555 0142\nBo,555 0177\n\nBoat,Berth\nKestrel,B4",
        "Crew\nName,Phone\nInes,555 0142\nBo,555 0177\n\n\nFleet\n\nBoat,Berth\nKestrel,B4",
        "Name,Phone,,Boat,Berth\nInes,555 0142,,Kestrel,B4\nBo,555 0177",
    ],
)
def test_two_tables_on_a_sheet_stay_apart(sheet, text):
    assert records(sheet(text)) == [
        {"Name": "Ines", "Phone": "555 0142"},
        {"Name": "Bo", "Phone": "555 0177"},
        {"Boat": "Kestrel", "Berth": "B4"},
    ]


def test_a_bold_row_after_a_gap_heads_a_table_of_words(read):
    book = workbook(["Boat", "Skipper"], ["Tern", "Ines"], [], ["Pier", "Warden"], ["North", "Bo"])
    for cell in book.active[4]:
        cell.font = openpyxl.styles.Font(bold=True)
    assert records(read(saved(book), "a.xlsx"))[1:] == [{"Pier": "North", "Warden": "Bo"}]


def test_empty_rows_and_columns_inside_a_table_do_not_part_it(sheet):
    text = "Name,Town,,Jan,Feb\n\nInes,Porto,,1,2\nBo,Tarn,,3,4\n\nAl,Tarn,,n/a,6\nJo,Ely,,7,8"
    assert [row["Feb"] for row in records(sheet(text)) if row["Name"]] == list("2468")


def test_labels_between_rows_become_a_column_and_a_note_stays_text(sheet):
    document = sheet("Age,Count\nWomen\nyoung,4\nMen\nyoung,7\nold,9\n\nCounted in May")
    assert [(row["Section"], row["Count"]) for row in records(document)] == [
        ("Women", "4"),
        ("Men", "7"),
        ("Men", "9"),
    ]
    assert document.blocks[-1].text == "Counted in May"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["01/02/2024", "25/02/2024"], ["2024-02-01", "2024-02-25"]),
        (["01/02/2024", "2/25/2024"], ["2024-01-02", "2024-02-25"]),
        (["01/02/2024", "03/02/2024"], ["01/02/2024", "03/02/2024"]),
        (["14-Mar-1984", "Sept 3, 1952", "May 2024"], ["1984-03-14", "1952-09-03", "May 2024"]),
        (["1.234,50 €", "7,5", "1.000"], ["1234.50 €", "7.5", "1000"]),
        (["1,234", "12,000"], ["1,234", "12,000"]),
        (["(£4.50)", "4.50-", "−3", "9.00", "(2)"], ["-£4.50", "-4.50", "-3", "9.00", "(2)"]),
    ],
)
def test_a_column_settles_how_its_cells_are_written(read, written, meant):
    text = "Name\tValue\tTown\n" + "".join(f"Bo\t{cell}\tTarn\n" for cell in written)
    assert [row["Value"] for row in records(read(text, "a.tsv"))] == meant


def test_short_rows_under_a_vast_header_are_refused(read):
    with pytest.raises(InputError, match="short rows filled out"):
        read(",".join(f"c{n}" for n in range(5_000)) + "\na,1" * 5_000, "a.csv")


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.155, "0.0%", "15.5%"),
        (-1450, '"£"#,##0.00;[Red]\\-"£"#,##0.00', "-£1,450.00"),
        (-12, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', "-$12.00"),
        (2.5, "#,##0\\ [$€-407]", "2.5 €"),
        (142, "00000", "00142"),
        (4000123412341234, "0", "4000123412341234"),
        (1234567, "0.00E+00", "1234567"),
        (0.25, ".00", "0.25"),
        (1500, '#,##0 "Cr";#,##0 "Dr"', "1,500 Cr"),
        (-1500, '#,##0 "Cr";#,##0 "Dr"', "-1,500 Dr"),
        (1500, '0.0,,"M"', "1500"),
        (550142, "000-0000", "055-0142"),
        (2125550142, "\\(###\\)\\ ###\\-####", "(212) 555-0142"),
        (1.5, "# ?/?", "1.5"),
        (3, 'General" kg"', "3 kg"),
    ],
)
def test_a_number_keeps_its_true_value(value, pattern, shown):
    assert formatted(value, pattern) == shown


def test_a_duration_and_a_line_break_read_plainly(read):
    book = workbook(["Job", "Took"], ["Paint_x000D_\nhull", timedelta(hours=36, minutes=30)])
    assert records(read(saved(book), "a.xlsx")) == [{"Job": "Paint hull", "Took": "36:30"}]


def test_what_is_hidden_is_left_out_and_reported(read):
    book = workbook(["Plant", "Was", "Price"], ["Fern", 1, 2], ["Fern", 3, 4], ["Ivy", 5, 6])
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["B"].hidden = True
    book.copy_worksheet(book.active).sheet_state = "hidden"
    document = read(saved(book), "a.xlsx")
    assert records(document) == [{"Plant": "Fern", "Price": "4"}, {"Plant": "Ivy", "Price": "6"}]
    assert [warning.split()[3] for warning in document.warnings] == ["rows", "columns", "sheets"]


@pytest.mark.parametrize(("flag", "total", "notices"), [(b"1", "", 1), (b"0", "0", 0)])
def test_a_formula_saved_as_nought_to_be_calculated_has_no_value(read, flag, total, notices):
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["Plant", "Sold", "Total"])
        page.write_row(1, 0, ["Fern", 0, "=B2*2"])
    content = rewritten(stream.getvalue(), lambda xml: xml.replace(b'Load="1', b'Load="' + flag))
    document = read(content, "a.xlsx")
    assert records(document) == [{"Plant": "Fern", "Sold": "0", "Total": total}]
    assert len(document.warnings) == notices


def test_a_strict_workbook_reads_as_the_usual_one(read):
    def strict(xml):
        for kind in (b"spreadsheetml", b"officeDocument"):
            usual = b"schemas.openxmlformats.org/%s/2006" % kind
            xml = xml.replace(usual, b"purl.oclc.org/ooxml/" + kind)
        return xml

    content = rewritten(saved(workbook(["Plant", "Price"], ["Fern", 4])), strict)
    assert records(read(content, "a.xlsx")) == [{"Plant": "Fern", "Price": "4"}]

"""Files as people and spreadsheets save them give the same scene as a clean one."""

import datetime
import io
import random

import openpyxl
import pytest

from scenewright.formats.tables import grid

CLEAN = "name,x,y,asset,price,note\n水泵 1,1.5,-2,007,1250.5,一号车间\nTank,1200.25,0.125,012,99,ok\n"
GERMAN = "name;x;y;asset;price;note\n水泵 1;1,5;-2;007;1.250,5;一号车间\nTank;1.200,25;0,125;012;99;ok\n"
ROWS = [
    CLEAN.split("\n")[0].split(","),
    ["水泵 1", 1.5, -2, "007", 1250.5, "一号车间"],
    ["Tank", 1200.25, 0.125, "012", 99, "ok"],
]

FORMS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "gbk": CLEAN.encode("gbk"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decimal commas": GERMAN,
    "all at once": f"设备清单, 2024;;;\n\n{GERMAN};;;;;\n".replace("name;x", "Name; X ").encode("gbk"),
    "separator line": f"sep=;\n{GERMAN}",
    "notes above": f"Name,Plant A\nExported,today\n\n{CLEAN}",
    "capitals": CLEAN.replace("name,x,y,asset,price,note", "NAME ,X,Y,Asset,PRICE,Note"),
    "spaces": CLEAN.replace(",", " , "),
    "bars": CLEAN.replace(",", "|"),
    "quoted": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.splitlines()),
    "trailing separators": CLEAN.replace("\n", "," * 2000 + "\n") + ",,,\n \n",
    "index column": "".join(f"{number or ''},{line}\n" for number, line in enumerate(CLEAN.splitlines())),
    "totals": f"{CLEAN}Total,,,,1349.5,\n",
    "header again": CLEAN.replace("Tank", "name,x,y,asset,price,note\nTank"),
    "thousands": CLEAN.replace("1250.5", '"1,250.5"').replace("1200.25", "1\u202f200.25"),
    "typography": CLEAN.replace("-2", "−2").replace(",1.5", ",１．５"),
    "apostrophes": CLEAN.replace(",0", ",'0").replace("'0.", "0."),
    "code fence": f"```csv\n{CLEAN}```\n",
}


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.fixture
def clean(other):
    other.load(CLEAN)
    assert other.record("水泵_1")["properties"] == {"asset": "007", "price": 1250.5, "note": "一号车间"}
    return other.records()


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_as_the_clean_file(sheets, clean, form):
    sheets.load(FORMS[form], "ROWS.CSV")
    assert sheets.records() == clean


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("泵", "gbk"),
        ("阀门 灯", "gbk"),
        ("水泵 阀门 照明灯", "gbk"),
        ("会議室 ポンプ", "shift_jis"),
        ("насос", "cp1251"),
        ("tür küche", "cp1252"),
        ("tür 泵", "utf-16"),
        ("Müller café", "cp1252"),
        ("20°C à côté", "cp1252"),
        ("año €5", "utf-8"),
    ],
)
def test_a_few_letters_are_enough_to_tell_the_encoding(sheets, text, encoding):
    data = sheets.load(f"name,note\na,{text}\n".encode(encoding))
    assert sheets.record("a")["properties"]["note"] == text
    assert bool(data["warnings"]) == (not encoding.startswith("utf"))


def test_the_warning_about_an_encoding_shows_how_a_word_was_read(sheets):
    assert "'水泵'" in sheets.load("name,note\na,水泵\n".encode("gbk"))["warnings"][0]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("name;x;n\na;1,500;2\n", (1.5, 2)),
        ("name;x;n\na;0,5;1.500\n", (0.5, 1500)),
        ("name;x;n\na;1.500;2\n", (1.5, 2)),
        ('name,x,n\na,0.5,"1,500"\n', (0.5, 1500)),
        ('name,x,n\na,0.5,"1,2"\n', (0.5, "1,2")),
        ("name;x;n\na;0,5;10.100.200.201\n", (0.5, "10.100.200.201")),
    ],
)
def test_other_cells_settle_what_a_comma_or_point_means(sheets, table, expected):
    sheets.load(table)
    assert (sheets.record("a")["position"][0], sheets.record("a")["properties"]["n"]) == expected


def test_text_among_numbers_and_local_dates_are_pointed_out(sheets):
    mixed, dates, amounts = sheets.load("name,kg,bought,price\na,1,31/01/2024,$5\nb,about 2,\n")["warnings"]
    assert "'about 2' in row 3" in mixed and "31/01/2024" in dates and "$5" in amounts


def test_a_workbook_with_notes_a_title_and_formatted_ids(sheets, clean):
    book = workbook([["Equipment"], [], *([None, *row] for row in ROWS)])
    book.active.merge_cells("A1:D1")
    book.active["E4"], book.active["E4"].number_format = 7, "000"
    book.active["XFD900000"].number_format = "0.0"  # Formatted, but empty.
    book.create_sheet("Read me", 0).append(["Ask before editing"])
    old = book.create_sheet("Old", 0)
    old.append(["name"])
    old.sheet_state = "hidden"
    assert "'Sheet'" in sheets.load(saved(book), "rows.xlsx")["warnings"][0]
    assert sheets.records() == clean


def test_a_workbooks_own_types_and_merged_cells(sheets):
    book = workbook(
        [["name", "color", "due", "ok", "room"], [101, 8000, datetime.date(2024, 1, 31), True, "lab"], ["b"]]
    )
    book.active.merge_cells("E2:E3")
    sheets.load(saved(book), "rows.xlsx")
    assert sheets.record("101")["color"] == "#008000"
    assert sheets.record("101")["properties"] == {"due": "2024-01-31", "ok": True, "room": "lab"}
    assert sheets.record("b")["properties"] == {"room": "lab"}


@pytest.mark.parametrize(
    ("cell", "said"), [("#DIV/0!", "#DIV/0!"), ("=1+1", "without its result"), (True, "not a number")]
)
def test_a_bad_cell_of_a_workbook_has_the_row_that_the_spreadsheet_shows(sheets, cell, said):
    envelope = sheets.refuses(saved(workbook([[], [], ["name", "x"], ["a", 1], ["b", cell]])), "rows.xlsx")
    assert (envelope["data"]["row"], envelope["data"]["column"]) == (5, "x") and said in envelope["message"]


def test_limits(sheets, monkeypatch):
    book = workbook(ROWS)
    book.active["XFD1048576"] = "stray"
    assert sheets.refuses(saved(book), "rows.xlsx")["data"]["error"] == "limit_exceeded"
    assert sheets.refuses("name" + ",a" * grid.MAX_COLUMNS)["data"]["error"] == "limit_exceeded"
    packed = saved(workbook([["name"], ["a" * 30_000]]))
    monkeypatch.setattr(grid, "MAX_TABLE_BYTES", 2 * len(packed))
    assert sheets.refuses(packed, "rows.xlsx")["data"]["error"] == "limit_exceeded"


def test_files_that_are_no_tables_say_so(sheets):
    assert "is empty" in sheets.refuses("")["message"]
    assert "not an XLSX workbook" in sheets.refuses(CLEAN, "rows.xlsx")["message"]
    assert sheets.refuses('name,note\na,"open\nb,2\n')["data"]["row"] == 2
    assert "no rows" in sheets.load("name,x\n")["warnings"][0]


def test_damaged_files_never_crash(sheets):
    chance = random.Random(8)
    for name, whole in (("rows.csv", GERMAN.encode()), ("rows.xlsx", saved(workbook(ROWS)))):
        for _ in range(60):
            data = bytearray(whole)
            for _ in range(chance.randint(1, 4)):
                data[chance.randrange(len(data))] = chance.choice(b"\0\n\"',;.-\xff9")
            envelope = sheets.envelope("import_file", path=sheets.save(bytes(data), name), dry_run=True)
            assert envelope["data"].get("error") != "internal_error", envelope["message"]

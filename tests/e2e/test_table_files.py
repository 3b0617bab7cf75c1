"""Tables as people have them. Other programs write the files and read the results."""
import csv
import gzip
import io
import json
import re
import subprocess
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter

WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
HEADER = ["id", "first_name", "last_name", "birth_date", "postcode", "phone", "remark"]
PEOPLE = [
    [1, "Zoë", "Lefèvre", date(1984, 3, 12), 1067, "+32475112233", 'Said "hello", twice'],
    [2, "Zoe", "Lefevre", date(1984, 3, 12), 1067, "+32 475 11 22 33", "Two\nlines"],
    [3, "Søren", "Müller", date(1971, 11, 2), 28195, "0475 44 55 66", "5 €"],
    [4, "Iñaki", "Muñoz", date(2001, 1, 30), 48001, "", ""],
]
TERMS = "http://rs.tdwg.org/dwc/terms/"


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


SHOWN = [HEADER] + [[*map(str, row[:4]), f"{row[4]:05}", *row[5:]] for row in PEOPLE]
CLEAN = as_text(SHOWN)


def workbook(sheets, formats=None, **options):
    """Sheets are lists of rows, by name. `formats` has number formats by column."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_formulas": False, **options}) as book:
        styles = {column: book.add_format({"num_format": code})
                  for column, code in (formats or {}).items()}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                for column, value in enumerate(row):
                    sheet.write(number, column, value, styles.get(column))
    return file.getvalue()


def people_workbook(sheets=None, **options):
    sheets = sheets or {"Leden": [HEADER, *PEOPLE]}
    return workbook(sheets, {3: "dd/mm/yyyy", 4: "00000"}, **options)


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_sheet_xml(change):
    with zipfile.ZipFile(io.BytesIO(people_workbook())) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    return zipped(files | {sheet: change(files[sheet])})


def darwin_core_archive(core, attributes, names=HEADER[1:], more=""):
    fields = "".join(f'<field index="{i}" term="{TERMS}{name}"/>'
                     for i, name in enumerate(names, 1))
    meta = (f'<archive xmlns="http://rs.tdwg.org/dwc/text/"><core {attributes}><files><location>'
            f'core.txt</location></files><id index="0"/>{fields}</core>{more}</archive>')
    return zipped({"eml.xml": "<eml/>", "core.txt": core, "meta.xml": meta})


FORMS = {
    "windows-1252 text": CLEAN.encode("cp1252"),
    "UTF-16LE text": b"\xff\xfe" + as_text(SHOWN, delimiter="\t").encode("utf-16-le"),
    "UTF-16BE text": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
    "UTF-8 text in gzip": gzip.compress(CLEAN.encode()),
    "windows-1252 text in 'a/b.csv' of a zip archive":
        zipped({"a/b.csv": CLEAN.encode("cp1252"), "__MACOSX/a/._b.csv": "x"}),
    "windows-1252 text in 'core.txt' of a Darwin Core Archive":
        darwin_core_archive(as_text(SHOWN[1:]).encode("cp1252"), 'encoding="windows-1252"'),
    "the sheet 'Leden' of a workbook": people_workbook(),
    "the sheet 'Mac' of a workbook":
        people_workbook({"Empty": [], "Notes": [["Read me"]], "Mac": [HEADER, *PEOPLE]},
                        date_1904=True),
    "the sheet 'Leden' of a workbook in 'a.xlsx' of a zip archive":
        zipped({"a.xlsx": people_workbook(constant_memory=True)}),
}


@pytest.fixture
def dedupe(run, tmp_path):
    """dedupe(file's bytes, options...) runs the command, which must succeed."""
    def run_dedupe(file, *options):
        (tmp_path / "input").write_bytes(file)
        result = run("dedupe", "input", *options, text=False)
        assert result.returncode == 0, result.stderr
        return result

    return run_dedupe


@pytest.fixture
def cells(dedupe, tmp_path):
    """cells(file's bytes, options...) gives the rows that were read, without duplicates."""
    def read_cells(file, *options):
        dedupe(file, "--action", "remove", "-o", "cells.csv", *options)
        with (tmp_path / "cells.csv").open(encoding="utf-8", newline="") as text:
            return list(csv.reader(text))

    return read_cells


def sheet_of(file):
    return openpyxl.load_workbook(io.BytesIO(file)).active


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_result_of_its_clean_csv(form, dedupe, run):
    def results(file):
        report = json.loads(dedupe(file, "--action", "report", "--key", "first_name,last_name",
                                   "--fold", "accents").stdout)
        del report["warnings"]
        matched = run("match", "input", "--format", "documents")
        return report.pop("read", None), report, matched.stdout, matched.stderr

    read, report, documents, messages = results(FORMS[form])
    assert (None, report, documents) == results(CLEAN.encode())[:3]
    assert report["partial_duplicates"]["ids"] == ["2"] and "Søren" in documents
    assert read == form and f"input was read as {form}\n" in messages


def test_the_routes_read_each_form(serve):
    server = serve()
    columns = server.post("/api/v0/columns", CLEAN).json["columns"]
    assert server.post("/sources", CLEAN).json["added"] == len(PEOPLE)
    for form, file in FORMS.items():
        receipt = server.post("/sources", file).json
        assert (receipt["read"], receipt["unchanged"]) == (form, len(PEOPLE))
        assert server.post("/api/v0/columns", file).json["columns"] == columns
        assert server.post("/api/v0/dedupe", file).json["read"] == form


def test_a_workbook_comes_back_over_http(serve):
    server = serve()
    file = people_workbook({"Notes": [["note"], ["x"]], "Leden": [HEADER, *PEOPLE, PEOPLE[0]]})
    assert server.post("/api/v0/columns", file).json["sheets"] == ["Notes", "Leden"]
    path = "/api/v0/dedupe?action=remove&sheet=Leden"
    link = server.post(path, file, headers={"Content-Type": WORKBOOK_TYPE}).json["file"]
    for reply in (server.get(link.removeprefix(server.url)),
                  server.post(path, file, headers={"Accept": WORKBOOK_TYPE})):
        assert reply.headers["Content-Type"] == WORKBOOK_TYPE
        assert [cell.value for cell in sheet_of(reply.body)["A"]] == ["id", 1, 2, 3, 4]
    reply = server.post(path, file, headers={"Accept": "text/csv"})
    assert (reply.text, reply.headers["Dedupe-Read"]) == (CLEAN, "the sheet 'Leden' of a workbook")


def test_a_small_body_cannot_inflate_past_its_route(serve):
    server = serve(config="[server]\nimport_memory_mb = 1")
    reply = server.post("/sources", gzip.compress(b"id,name\n1," + b"x" * 200_000))
    assert reply.status == 413 and "server.import_memory_mb" in reply.text
    reply = server.post("/lookup", gzip.compress(b"name\n" + b"x" * (2 << 20)))
    assert reply.status == 413 and "inflates to over the limit of 1 MB" in reply.text


@pytest.mark.parametrize("encoding, mark", [("cp1252", ""), ("utf-16-le", "\ufeff")])
def test_kept_rows_stay_in_their_encoding(dedupe, encoding, mark):
    kept = mark + "naam;stad\r\nZoë;Liège\r\n"
    file = (kept + "Zoe;Liege\r\n").encode(encoding)
    assert dedupe(file, "--action", "remove", "--fold", "accents").stdout == kept.encode(encoding)


def test_a_first_accent_far_down_is_folded_and_kept(dedupe):
    kept = b"name\n" + b"x" * (5 << 20) + b"\nZo\xeb\n"
    assert dedupe(kept + b"Zoe\n", "--action", "remove", "--fold", "accents").stdout == kept
    assert dedupe(kept + b"Zo\xeb\n", "--action", "remove").stdout == kept


def test_accents_are_not_folded_in_text_of_mixed_encodings(run):
    result = run("dedupe", "-", "--fold", "accents", input=b"\xef\xbb\xbfa\nZo\xeb\n", text=False)
    assert result.returncode == 1 and b"line 2: this is not UTF-8" in result.stderr


def test_the_name_of_the_output_chooses_its_form(dedupe, run, tmp_path):
    dedupe(FORMS["UTF-8 text in gzip"], "--action", "remove", "-o", "out.csv.gz")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode() == CLEAN
    assert run("match", "input", "--format", "golden", "-o", "out.xlsx").returncode == 0
    assert "Søren" in [cell.value for cell in sheet_of((tmp_path / "out.xlsx").read_bytes())["B"]]
    assert run("dedupe", "input", "--action", "report", "-o", "report.xlsx").returncode == 2


@pytest.mark.parametrize("command", ["dedupe", "match"])
def test_a_workbook_is_not_replaced_by_one_of_its_sheets(run, tmp_path, command):
    (tmp_path / "a.xlsx").write_bytes(file := people_workbook())
    assert run(command, "a.xlsx", "-o", "a.xlsx").returncode == 2
    assert (tmp_path / "a.xlsx").read_bytes() == file


TYPED = [
    (date(1900, 1, 1), 14, "1900-01-01"),
    (date(2024, 2, 29), '[$-813]d\\ mmmm\\ yyyy;@', "2024-02-29"),
    (datetime(2024, 5, 1, 23, 59, 59), 22, "2024-05-01 23:59:59"),
    (time(8, 30), "h:mm AM/PM", "08:30:00"),
    (timedelta(hours=25), "[h]:mm", "25:00:00"),
    (5073003328, "00\\.00\\.00\\-000\\.00", "05.07.30-033.28"),
    (475112233, '"+32 "0', "+32 475112233"),
    (85073003328123, "General", "85073003328123"),
    (1234.567, '#,##0.00 "days"', "1234.567"),
    (-0.15, "0%", "-0.15"),
    (True, "General", "TRUE"),
    ("007", "@", "007"),
]


def test_typed_cells_are_spelled_in_one_way_and_keep_their_type(dedupe, cells):
    values, formats, spelled = zip(*TYPED)
    names = [f"name {chr(97 + i)}" for i in range(len(TYPED))]
    file = workbook({"S": [names, values]}, dict(enumerate(formats)))
    assert cells(file) == [names, list(spelled)]
    before, after = sheet_of(file)[2], sheet_of(dedupe(file).stdout)[2]
    assert after[0].value == "1900-01-01"  # Spreadsheets disagree on the number of this day.
    assert ([(cell.value, cell.number_format) for cell in after[1:len(TYPED) - 1]]
            == [(cell.value, cell.number_format) for cell in before[1:-1]])
    assert [cell.value for cell in after[len(TYPED) - 1:]] == ["007", 0, None, None]


@pytest.mark.parametrize("change", [
    lambda xml: re.sub(r' r="\w+"', "", xml),
    lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    lambda xml: xml.replace("<c ", "\n  <c ").replace("</row>", '<c r="Z9" s="1"/></row>'),
    lambda xml: re.sub('<c r="B2".*?</c>', '<c r="B2" t="inlineStr"><is><r><t>Z</t></r><r><t>oë</t>'
                       '</r><rPh><t>zo-ee</t></rPh></is></c>', xml),
    lambda xml: xml.replace('<c r="A3">', '<c r="A3"><f>A2+1</f>'),
    lambda xml: re.sub('<c r="D2".*?</c>', '<c r="D2" t="d"><v>1984-03-12T00:00:00</v></c>', xml),
], ids=["no places", "prefixes", "indented", "rich text", "formula", "strict date"])
def test_sheets_as_other_programs_write_them(cells, change):
    assert cells(with_sheet_xml(change)) == cells(CLEAN.encode())


def test_a_workbook_with_backslashes_in_its_paths(cells):
    with zipfile.ZipFile(io.BytesIO(people_workbook())) as archive:
        files = {name.replace("/", "\\"): archive.read(name) for name in archive.namelist()}
    assert cells(zipped(files)) == SHOWN


def test_a_long_sheet_with_a_title_gaps_and_a_total(dedupe, cells):
    rows = [[n, f"name {n}", n % 7 or ""] for n in range(1, 9000)]
    total = ["Total", "", 9]
    file = workbook({"S": [["Members"], [], ["id", "name", "day"], *rows, rows[0], total]})
    assert cells(file)[3:] == [list(map(str, row)) for row in [*rows, total]]
    assert b"9000 records: 1 strict" in dedupe(file).stderr


def test_a_sheet_or_a_file_can_be_chosen(dedupe, cells):
    file = workbook({"Één": [["a"], ["x"]], "Twee": [["b"], ["y"]]})
    assert "choose among: Één, Twee" in dedupe(file).stderr.decode()
    assert cells(file, "--sheet", "twee") == [["b"], ["y"]]
    assert cells(zipped({"d/a.csv": "a\nx\n", "d/b.csv": "b\ny\n"}), "--sheet", "b.csv")[1] == ["y"]


def test_an_archive_says_what_its_columns_are_and_whether_quotes_count(dedupe):
    core = 'ID\tPlaats\tx\na\t"Gent"\t1\nb\tGent\t2\nc\t"Gent\t3\nd\tGent\t4"\n'
    result = dedupe(darwin_core_archive(
        core, r'fieldsTerminatedBy="\t" fieldsEnclosedBy="" ignoreHeaderLines="1"', ["locality"],
        "<extension/>"), "--key", "locality", "--action", "remove")
    assert result.stdout == b'id\tlocality\tcolumn 3\na\t"Gent"\t1\nb\tGent\t2\nc\t"Gent\t3\n'
    assert b"and no extension" in result.stderr


@pytest.mark.parametrize("file, options, message", [
    (people_workbook(), ["--sheet", "x"], "no sheet 'x'. The sheets are: Leden"),
    (people_workbook()[:-30], [], "cut off"),
    (with_sheet_xml(lambda xml: xml[:700]), [], "no whole <sheetData>"),
    (with_sheet_xml(lambda xml: xml.replace("<v>3</v>", "<f>1+2</f><v/>")), [], "never calculated"),
    (with_sheet_xml(lambda xml: xml.replace('"s"><v>0<', '"s"><v>999<')), [], "cell A1 refers"),
    (with_sheet_xml(lambda xml: xml.replace('row r="3"', 'row r="1"')), [], "row 1 is out of"),
    (zipped({"a.csv": "a", "b.csv": "b"}), [], "set sheet to one of: a.csv, b.csv"),
    (darwin_core_archive("", "fieldsEnclosedBy=\"'\""), [], "another quote"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_fault_is_named(run, file, options, message):
    result = run("dedupe", "-", *options, input=file, text=False)
    assert (result.returncode, result.stdout) == (1, b"")
    assert message in result.stderr.decode()


def test_the_round_trip_through_libreoffice(dedupe, serve, run, tmp_path):
    def convert(to, *names):
        subprocess.run(["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
                        "--headless", "--convert-to", to, "--outdir", "saved", *names],
                       cwd=tmp_path, check=True, capture_output=True, timeout=120)

    def shown(name):
        with (tmp_path / "saved" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    formula = [5, "=1+1", "@SUM(1)", date(1999, 9, 9), 5, "-2+3", "+A1"]
    rows = [HEADER, *PEOPLE, formula, PEOPLE[0]]
    (tmp_path / "own.xlsx").write_bytes(people_workbook({"S": rows}))
    convert("xlsx", "own.xlsx")
    file = (tmp_path / "saved" / "own.xlsx").read_bytes()
    dedupe(file, "--action", "remove", "-o", "kept.xlsx")
    dedupe(file, "--action", "remove", "-o", "text.csv")
    server = serve()
    assert server.post("/sources", (tmp_path / "kept.xlsx").read_bytes()).status == 200
    (tmp_path / "export.xlsx").write_bytes(server.get("/export/sources?format=xlsx").body)
    convert("csv:Text - txt - csv (StarCalc):44,34,76", "own.xlsx", "kept.xlsx", "export.xlsx",
            "text.csv")

    assert shown("kept") == shown("own")[:-1] and shown("kept")[1][3] == "12/03/1984"
    assert [row[3:] for row in shown("export")] == [row[1:] for row in SHOWN] + [
        ["=1+1", "@SUM(1)", "1999-09-09", "00005", "-2+3", "+A1"]]
    assert shown("text")[-1][1] == "'=1+1"


def test_match_finds_a_column_as_dedupe_does(run):
    result = run("match", "-", "--role", "lastName=ignore", input=CLEAN)
    assert "last_name=ignore" in result.stderr


def test_extracted_groups_come_back_in_the_form_of_their_table(dedupe):
    file = people_workbook({"S": [*PEOPLE, PEOPLE[2], ["Total", 5]]})
    rows = sheet_of(dedupe(file, "--action", "extract", "--header", "none").stdout).values
    assert [(row[1], row[4], row[7]) for row in rows] == [("Søren", 28195, 0), ("Søren", 28195, 1)]

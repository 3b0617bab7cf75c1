"""`reconciler dedupe`, as a user calls it."""
import csv
import io
import json

import pytest

from tests.tools.make_occurrences import write_occurrences

KEY = ("locality", "scientificName", "recordedBy", "eventDate")


@pytest.fixture(scope="module")
def occurrences(tmp_path_factory):
    """Several blocks long, so that more than one thread reads it."""
    path = tmp_path_factory.mktemp("tables") / "occurrences.csv"
    with path.open("w", encoding="utf-8", newline="") as output:
        return path, write_occurrences(output, 15000, seed=3)


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode(), newline="")))


def plainly_flagged(rows):
    seen, ids_by_key = set(), {}
    for row in rows:
        cells, own_id = tuple(row.values()), row["occurrenceID"]
        earlier = ids_by_key.setdefault(tuple(row[name] for name in KEY), {})
        if cells in seen:
            flags = "1", "1", own_id
        else:
            flags = ("1", "2", "|".join(earlier)) if earlier else ("0", "", "")
        yield row | dict(zip(("isDuplicate", "duplicateType", "duplicateOf"), flags))
        seen.add(cells)
        earlier[own_id] = None


def test_flag_and_remove_agree_with_a_plain_twin(run, occurrences):
    path, _ = occurrences
    rows = rows_of(path.read_bytes())
    expected = list(plainly_flagged(rows))
    assert rows_of(run("dedupe", path, text=False).stdout) == expected
    kept = [row for row, flagged in zip(rows, expected) if flagged["isDuplicate"] == "0"]
    assert rows_of(run("dedupe", path, "--action", "remove", text=False).stdout) == kept


def test_the_report_finds_what_was_planted(run, occurrences):
    path, planted = occurrences
    report = json.loads(run("dedupe", path, "--action", "report").stdout)
    assert (report["fields"], report["records"], report["warnings"]) == (20, 15000, [])
    for kind in ("strict", "partial"):
        found = report[f"{kind}_duplicates"]
        assert found["count"] == len(found["index_pairs"]) == len(found["ids"]) == planted[kind]


def test_a_table_without_key_or_id_says_so(run):
    report = json.loads(run("dedupe", "-", "--action", "report", input="a;b\n\n1;2\n1;2\n").stdout)
    assert "Only strict duplicates" in report.pop("warnings")[0]
    assert report == {"fields": 2, "records": 2, "partial_duplicates": {"count": 0},
                      "strict_duplicates": {"count": 1, "index_pairs": [[1, 2]]}}


def test_rows_come_out_byte_for_byte(run):
    kept = b'\xef\xbb\xbfMembers\r\n\r\nn;name\r\n007;"Ek\nJr"\r\n8;Zo\xeb\r\n'
    result = run("dedupe", "-", "--action", "remove", input=kept + b'"8";Zo\xeb', text=False)
    assert result.stdout == kept
    assert b"header was taken from line 3" in result.stderr


def test_a_header_that_may_be_a_title_is_named(run):
    result = run("dedupe", "-", input="Members, Ghent\nname,city\nAn,Gent\nBo,Lier\n")
    assert "Line 1 was taken for the header; if it is a title" in result.stderr


def test_a_file_can_replace_itself(run, tmp_path):
    (tmp_path / "t.csv").write_text("a\n1\n1\n")
    assert run("dedupe", "t.csv", "--action", "remove", "-o", "t.csv").returncode == 0
    assert (tmp_path / "t.csv").read_text() == "a\n1\n"


@pytest.mark.parametrize("table, options, code, message", [
    ('a,b\n1,2\n3,"4\n', [], 1, "line 3: a quote is not closed"),
    ("a,b\n1,2\n3,4,5\n", [], 1, "line 3: the row has 3 cells"),
    ("a,b\n1,2\n", ["--key", "c"], 1, "no column 'c'"),
    ("PK\x03\x04", [], 1, "workbook"),
    ("a,b\n1,2\n", ["--action", "drop"], 2, "flag, remove, report"),
])
def test_a_fault_is_named_and_nothing_is_written(run, tmp_path, table, options, code, message):
    (tmp_path / "out.csv").write_text("old")
    for output in ("out.csv", "-"):
        result = run("dedupe", "-", "-o", output, *options, input=table)
        assert (result.returncode, result.stdout) == (code, "")
        assert message in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_report_never_replaces_its_table(run, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("a\n1\n1\n")
    result = run("dedupe", table, "--action", "report", "-o", table)
    assert result.returncode == 2
    assert table.read_text() == "a\n1\n1\n"

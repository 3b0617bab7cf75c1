"""`reconciler match`, as a user runs it."""
import csv
import io
import json
import re
from pathlib import Path

import pytest

from tests.tools.make_customers import write_customers
from tests.tools.score import read_clusters, score

EXAMPLES = Path(__file__).parents[2] / "examples"
BOND, FAMILY = EXAMPLES / "bond.json", EXAMPLES / "household.csv"


def rows_of(result):
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def clusters_of(result):
    return [int(row["cluster"]) for row in rows_of(result)]


@pytest.fixture(scope="module")
def customers(tmp_path_factory):
    path = tmp_path_factory.mktemp("customers") / "customers.csv"
    truth = read_clusters(write_customers(path, 6000, seed=3))
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    return path, header, rows, truth


def match_rows(run, header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return {row["id"]: row["cluster"] for row in rows_of(run("match", "-", input=text.getvalue()))}


def test_the_bonds_become_one_document(run):
    result = run("match", BOND, "--format", "documents")
    assert json.loads(result.stdout) == {
        "_id": "1", "master": {"first_name": "JAMES", "last_name": "BOND", "dob": "1968-07-28"},
        "sources": json.loads(BOND.read_text())}
    assert "_id=id, first_name=given_name, last_name=family_name, dob=birth_date" in result.stderr


def test_values_are_traced_to_their_sources(run):
    document = json.loads(run("match", BOND, "--format", "documents", "--trace").stdout)
    assert document["origins"]["last_name"] == [{"value": "BOND", "sources": ["A-001", "B-005"]}]


def test_clusters_keep_the_rows_and_can_be_matched_again(run):
    result = run("match", FAMILY)
    assert clusters_of(result) == [1, 1, 1, 2, 3, 4, 5, 6, 6]
    kept = [line.rsplit(",", 2)[0] for line in result.stdout.splitlines()]
    assert kept == FAMILY.read_text().splitlines()
    assert run("match", "-", input=result.stdout).stdout == result.stdout


@pytest.mark.parametrize("options", [[], ["--format", "golden"], [BOND]])
@pytest.mark.parametrize("cluster, confidence", [("north", "high"), ("3", "0.95")])
def test_the_users_own_cluster_and_confidence_are_kept(run, options, cluster, confidence):
    table = f"id,name,cluster,confidence\n1,Ann Lee,{cluster},{confidence}\n"
    row = rows_of(run("match", "-", *options, input=table))[0]
    assert (row["cluster"], row["confidence"], row["_cluster"]) == (cluster, confidence, "1")


def test_json_can_be_matched_again(run):
    once = run("match", BOND).stdout
    assert '"confidence"' in once
    assert run("match", "-", input=once).stdout == once


def test_a_header_that_may_be_a_title_is_named(run):
    result = run("match", "-", input="Members, Ghent\nname,city\nAn,Gent\nBo,Lier\n")
    assert "Line 1 was taken for the header; if it is a title" in result.stderr


@pytest.mark.parametrize("content, message", [
    (b"\xef\xbb\xbfid,name\n1,Ann\n2,Ren\xe9\n", "line 3: this is not UTF-8"),
    (b'{"data": [{"name": "Ann"}, {"name": "Ann"}]}', "give only the array in its 'data'"),
])
def test_input_that_would_be_misread_is_refused(run, tmp_path, content, message):
    (tmp_path / "people").write_bytes(content)
    result = run("match", "people", "--format", "documents")
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize("options", [
    ["--format", "doubtful", "-o"], ["--format", "golden", "-o"], ["--explain", "1,2", "-o"],
    [BOND, "-o"], ["--save-model"]])
def test_a_report_does_not_replace_the_input(run, tmp_path, options):
    (tmp_path / "people.csv").write_text(FAMILY.read_text())
    result = run("match", "people.csv", *options, "./people.csv")
    assert (result.returncode, (tmp_path / "people.csv").read_text()) == (2, FAMILY.read_text())
    assert "would replace people.csv" in result.stderr


def test_a_delimiter_goes_by_its_name(run):
    result = run("match", "-", "--delimiter", "semicolon", input="a,b;c\n1,2;3\n")
    assert result.stdout == "a,b;c;cluster;confidence\n1,2;3;1;1.000\n"


def test_golden_records_follow_the_selectors(run):
    rows = rows_of(run("match", FAMILY, "--config", EXAMPLES / "match.toml", "--format", "golden"))
    assert len(rows) == 6
    assert rows[0] == {
        "cluster": "1", "first_name": "Margaret", "last_name": "Oakes", "dob": "1958-03-09",
        "street": "4 Quay Lane", "city": "Whitby", "phone": "0113 496 0172|+44 113 496 0172",
        "updated": "2024-06-30", "sources": "1|2|3"}


def test_golden_records_run_nothing_in_a_spreadsheet(run):
    rows = rows_of(run("match", "-", "--format", "golden", input="id,note\n1,=SUM(A1)\n"))
    assert rows[0]["note"] == "'=SUM(A1)"


def test_files_of_different_kinds_are_sources(run, tmp_path):
    (tmp_path / "crm.tsv").write_text("id\tvoornaam\tnaam\tgeboorte\n7\tJim\tBond\t28-7-1968\n")
    rows = rows_of(run("match", "crm.tsv", BOND))
    assert [(row["source"], row["cluster"]) for row in rows] == [("crm", "1")] + [("bond", "1")] * 3
    assert clusters_of(run("match", "crm.tsv", BOND, "--one-per-source")) == [1, 2, 1, 3]
    golden = rows_of(run("match", "crm.tsv", BOND, "--format", "golden"))
    assert golden[0]["sources"] == "crm:7|bond:A-001|bond:B-005|bond:C-023"


def test_a_pair_is_explained(run):
    text = run("match", BOND, "--explain", "B-005,C-023").stdout
    assert re.search(r"first_name +jim +james +variant +\+\d", text)
    assert "They are in one cluster" in text


def test_nicknames_can_be_added(run, tmp_path):
    (tmp_path / "names.txt").write_text("Giuseppe; Beppo\r\n")
    table = "first_name,last_name,dob\nGiuseppe,Riva,1950-01-09\nBeppo,Riva,1950-01-09\n"
    assert clusters_of(run("match", "-", input=table)) == [1, 2]
    assert clusters_of(run("match", "-", "--nicknames", "names.txt", input=table)) == [1, 1]


@pytest.mark.parametrize("threshold, entities", [(0.1, 3), (0.12, 2), (0.35, 1)])
def test_the_distance_rule_replaces_the_model(run, tmp_path, threshold, entities):
    (tmp_path / "rule.toml").write_text(
        f'[match]\ndiscriminator = "dob"\ndistance_threshold = {threshold}\n'
        "distance_fields = {first_name = 0.4, last_name = 0.6}\n")
    result = run("match", BOND, "--config", "rule.toml", "--format", "golden")
    assert len(rows_of(result)) == entities


def test_customers_are_matched_and_the_model_can_be_reused(run, tmp_path, customers):
    path, _, _, truth = customers
    result = run("match", path, "-o", "out.csv", "--save-model", "model.json",
                 "--truth", path.with_suffix(".truth.csv"))
    measured = score(truth, read_clusters(tmp_path / "out.csv"))
    assert measured.f1 > 0.983
    assert "Precision {:.4f}, recall {:.4f}, F1 {:.4f}".format(*measured) in result.stderr
    again = run("match", path, "--model", "model.json", "--threads", 1)
    assert again.stdout == (tmp_path / "out.csv").read_text()

    doubtful = rows_of(run("match", path, "--model", "model.json", "--format", "doubtful"))
    right = [truth[row["first"]] == truth[row["second"]] for row in doubtful]
    assert 0.1 < sum(right) / len(right) < 0.9


def test_unknown_headers_and_names_cost_little(run, customers):
    _, header, rows, truth = customers
    foreign = str.maketrans("aeiouAEIOU", "eiouaEIOUA")
    found = match_rows(run, ["id", *(f"c{number}" for number in range(1, len(header)))],
                       [[row[0], *(cell.translate(foreign) for cell in row[1:])] for row in rows])
    # A nickname that is not known looks like a twin's name, and is left for review.
    assert score(truth, found).precision > 0.995 and score(truth, found).recall > 0.87


def test_households_without_duplicates_yield_next_to_none(run, customers):
    _, header, rows, truth = customers
    people = list({truth[row[0]]: row for row in rows}.values())
    assert len(set(match_rows(run, header, people).values())) >= len(people) - 3


@pytest.mark.parametrize("arguments, code, message", [
    (["--role", "dob=birthday"], 2, "the roles are: id, ignore"),
    (["--role", "surname=family_name"], 2, "no column 'surname'"),
    (["--one-per-source"], 2, "two or more files"),
    (["--explain", "A-001,Z-9"], 2, 'No record has the id "Z-9"'),
    (["--model", BOND], 1, "no saved model"),
    (["--truth", FAMILY], 1, "none of the records' ids"),
    (["missing.csv"], 1, "missing.csv"),
])
def test_mistakes_are_named_and_the_old_output_stays(run, tmp_path, arguments, code, message):
    (tmp_path / "out").write_text("old")
    result = run("match", BOND, *arguments, "-o", "out")
    assert (result.returncode, (tmp_path / "out").read_text()) == (code, "old")
    assert message in result.stderr

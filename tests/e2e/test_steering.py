"""What users steer a matching with: the threshold, rules, labels, and the reports."""
import csv
import re

import pytest

from tests.tools.matching import (are_together, groups_of, pairs_of, rows_of,
                                  write_sparse_customers)
from tests.tools.program import ROOT

BOND = ROOT / "examples" / "bond.json"
# The second has a slip in the year, and the third no date.
SLIP = """id,first_name,last_name,dob,phone,email
a,Marleen,Verhulst,1968-07-28,0470 12 34 56,m.verhulst@mail.example
b,Marleen,Verhulst,1969-07-28,0470 12 34 56,m.verhulst@mail.example
c,Marleen,Verhulst,,0470 12 34 56,m.verhulst@mail.example
d,Tobias,Okonkwo,1985-02-11,0471 88 20 17,tobi@post.example
"""
FUZZY = "--duplicates", "fuzzy"


@pytest.fixture(scope="module")
def customers(tmp_path_factory):
    path = tmp_path_factory.mktemp("customers") / "customers.csv"
    write_sparse_customers(path, 2000, seed=5)
    return path


@pytest.fixture(params=["match", "dedupe"])
def grouped(request, run):
    """grouped(file, *options) gives the groups of each command in turn."""
    def groups(*arguments, **options):
        if request.param == "match":
            return groups_of(rows_of(run("match", *arguments, **options)))
        result = run("dedupe", *arguments, *FUZZY, "--action", "group", **options)
        return groups_of(rows_of(result), "duplicateGroup")
    return groups


def test_a_higher_threshold_joins_fewer(run, grouped, customers, tmp_path):
    counts = [len(grouped(customers, "--threshold", level)) for level in (0.3, 0.9, 0.999)]
    assert counts[0] < counts[1] < counts[2]
    (tmp_path / "sure.toml").write_text("match.threshold = 0.999")
    assert len(grouped(customers, "--config", "sure.toml")) == counts[2]
    assert len(grouped(customers, "--config", "sure.toml", "--threshold", 0.3)) == counts[0]


def test_a_rule_forbids_a_join_also_through_a_third(grouped, tmp_path):
    assert are_together(grouped("-", input=SLIP), "abc")
    (tmp_path / "rule.toml").write_text("match.never_differ = ['dob:year']")
    for options in ["--never-differ", "phone,dob:year"], ["--config", "rule.toml"]:
        assert not are_together(grouped("-", *options, input=SLIP), "ab")
    other_day = SLIP.replace("1969-07-28", "1968-07-29")
    assert are_together(grouped("-", "--never-differ", "dob:year", input=other_day), "abc")


def test_labels_hold_against_the_evidence(grouped, tmp_path):
    (tmp_path / "labels.csv").write_text("First;Second;Same\r\na;b;No\r\nd;c;WAAR\r\na;d;\r\n")
    (tmp_path / "labels.toml").write_text("match.labels = 'labels.csv'")
    for options in ["--labels", "labels.csv"], ["--config", "labels.toml"]:
        groups = grouped("-", *options, input=SLIP)
        assert are_together(groups, "cd") and not are_together(groups, "ab")


def test_scored_pairs_hold_the_clusters_together(run, customers):
    clusters = groups_of(rows_of(run("match", customers)))
    pairs = rows_of(run("match", customers, "--format", "pairs"))
    reached = {name: {name} for cluster in clusters for name in cluster}
    for first, second in pairs_of(row for row in pairs if row["together"] == "true"):
        joined = reached[first] | reached[second]
        reached |= dict.fromkeys(joined, joined)
    assert set(map(frozenset, reached.values())) == clusters
    doubtful = rows_of(run("match", customers, "--format", "doubtful"))
    assert [dict(list(row.items())[:4]) for row in pairs[:len(doubtful)]] == doubtful
    assert all(row[f"{side}.id"] == row[side] for row in pairs for side in ("first", "second"))


def test_judged_pairs_come_back_as_labels_and_are_not_asked_again(run, customers, tmp_path):
    pairs = rows_of(run("match", customers, "--format", "pairs"))
    pairs[0]["same"], pairs[1]["same"] = "yes", "no"
    with (tmp_path / "pairs.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows([pairs[0], *(row.values() for row in pairs)])
    result = run("match", customers, "--labels", "pairs.csv")
    assert "Labels: 1 same, 1 different" in result.stderr
    groups = groups_of(rows_of(result))
    assert [are_together(groups, *pairs_of([row])) for row in pairs[:2]] == [True, False]
    asked = rows_of(run("match", customers, "--labels", "pairs.csv", "--format", "doubtful"))
    assert not pairs_of(asked) & pairs_of(pairs[:2])


def test_an_id_that_looks_like_a_formula_can_be_labelled(run, tmp_path):
    table = SLIP.replace("\na,", "\n=a,")
    pairs = run("match", "-", "--format", "pairs", input=table).stdout
    assert "'=a" in pairs and not re.search("(^|,)=", pairs, re.M)
    (tmp_path / "labels.csv").write_text("first,second,same\n'=a,d,yes\n")
    groups = groups_of(rows_of(run("match", "-", "--labels", "labels.csv", input=table)))
    assert are_together(groups, ["=a", "d"])


@pytest.mark.parametrize("labels, message", [
    ("first,second,same\na,b,yes\na,z,no\n", 'line 3: No record has the id "z"'),
    ("first,second,same\na,b,maybe\n", "line 2: same must be yes, no or blank, not 'maybe'"),
    ("first,second,same\na,a,no\n", "line 2: first and second are one record"),
    ("first,second,together\na,b,true\n", "no column 'same'"),
    ("first,second,same\na,b,yes\nb,d,yes\nd,a,no\n", "d and a are labelled different"),
])
def test_faulty_labels_are_named(run, tmp_path, labels, message):
    (tmp_path / "labels.csv").write_text(labels)
    result = run("match", "-", "--labels", "labels.csv", input=SLIP)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize("command", [["match"], ["dedupe", *FUZZY]])
@pytest.mark.parametrize("options, message", [
    (["--threshold", "90"], "probability from"),
    (["--threshold", "nan"], "probability from"),
    (["--never-differ", "born:year"], "no column 'born'"),
    (["--labels", "labels.csv", "-o", "labels.csv"], "would replace"),
])
def test_wrong_calls_are_named(run, tmp_path, command, options, message):
    (tmp_path / "labels.csv").write_text("first,second,same\n")
    result = run(*command, "-", *options, input=SLIP)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("options", [["--threshold", "0.9"], ["--same", "1-2"], ["--labels", BOND]])
def test_an_exact_search_refuses_what_steers_a_fuzzy_one(run, options):
    result = run("dedupe", "-", *options, input=SLIP)
    assert result.returncode == 2 and "fuzzy" in result.stderr


def test_the_report_says_what_the_clusters_show(run, customers):
    rows = rows_of(run("match", customers))
    groups, report = groups_of(rows), run("match", customers, "--format", "report").stdout
    assert re.search(rf"^Entities +{len(groups)}$", report, re.M)
    assert re.search(r"^dob +birth_date$", report, re.M)
    assert re.search(r"^dob +same +\+\d", report, re.M)
    first_of = r"The {} clusters\n.*\n +\d+ +(\d+) +([\d.]+)".format
    assert int(re.search(first_of("largest"), report)[1]) == max(map(len, groups))
    joined = set().union(*(group for group in groups if len(group) > 1))
    least = min(row["confidence"] for row in rows if row["id"] in joined)
    assert re.search(first_of("weakest"), report)[2] == least


def test_an_implausible_result_gets_a_warning_everywhere(run, serve):
    table = SLIP + "".join(f"t{number},Test,User,2001-02-03,0499 11 22 33,test@shop.example\n"
                           for number in range(200))
    server = serve()
    server.post("/sources", table)
    for text in (run("match", "-", input=table).stderr,
                 run("match", "-", "--format", "report", input=table).stdout,
                 run("dedupe", "-", *FUZZY, input=table).stderr,
                 server.post("/api/v0/dedupe?duplicates=fuzzy", table).json["warnings"][0],
                 server.get("/single-view").json["model"]["report"]["warnings"][0]):
        assert "holds 200 of the 204 records" in text
    assert "Warning" not in run("match", "-", input=SLIP).stderr


def test_over_http_pairs_go_by_record_number(serve):
    server = serve()

    def found(query):
        return server.post(f"/api/v0/dedupe?duplicates=fuzzy&action=report&{query}", SLIP)

    assert found("").json["fuzzy_duplicates"]["index_pairs"] == [[1, 2], [1, 3]]
    assert found("different=1-2,1-3&same=1-4").json["fuzzy_duplicates"]["index_pairs"] == [
        [2, 3], [1, 4]]
    assert [1, 2] not in found("never-differ=dob:year").json["fuzzy_duplicates"].get(
        "index_pairs", [])
    assert found("threshold=0.95").json["matching"]["threshold"] == 0.95
    for query, message in [("same=1-5", "no record 5"), ("same=1", "two record numbers"),
                           ("threshold=high", "probability"),
                           ("same=1-2&different=2-1", "labelled")]:
        assert found(query).status == 400 and message in found(query).json["message"]


def test_a_preview_has_the_least_sure_groups_and_the_doubtful_rows(serve, customers):
    report = serve().post("/api/v0/dedupe?duplicates=fuzzy&preview=5", customers.read_bytes()).json
    least = [min(row["confidence"] for row in group) for group in report["groups"]]
    assert least == sorted(least)
    assert least[0] == pytest.approx(report["matching"]["weakest"][0]["confidence"], abs=0.001)
    assert [[row["record"] for row in rows] for rows in report["doubtful_rows"]] == [
        pair["records"] for pair in report["doubtful"]["pairs"][:5]] != []


def test_the_groups_do_not_replace_the_table(run, tmp_path):
    (tmp_path / "people.csv").write_text(SLIP)
    result = run("dedupe", "people.csv", "--action", "extract", "-o", "people.csv")
    assert (result.returncode, (tmp_path / "people.csv").read_text()) == (2, SLIP)

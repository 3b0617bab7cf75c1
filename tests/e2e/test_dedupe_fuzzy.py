"""`duplicates=fuzzy`, which takes its groups from the matcher."""
import json

import pytest

PEOPLE = """id,first_name,last_name,birth_date,email,city
a1,Marleen,Verhulst,1968-07-28,m.verhulst@mail.example,Gent
b2,Tobias,Okonkwo,1985-02-11,tobi@post.example,Leuven
c3,Marleen,Verhults,1968-07-28,m.verhulst@mail.example,Gent
d4,Ingrid,Sandoval,1992-11-03,ingrid.s@web.example,Brugge
"""
MOVED = PEOPLE + "e5,Paul,Dubois,1950-01-09,tobi@post.example,Leuven\n"
FUZZY = ("dedupe", "-", "--duplicates", "fuzzy")


def test_a_row_with_a_typo_gets_code_3(run):
    flagged = run(*FUZZY, input=PEOPLE).stdout
    assert [line.split(",", 6)[6] for line in flagged.splitlines()[1:]] == [
        "0,,", "0,,", "1,3,a1", "0,,"]
    assert run(*FUZZY, input=flagged).stdout == flagged


def test_keep_chooses_the_row_that_stays(run):
    kept = run(*FUZZY, "--action", "remove", "--keep", "last", input=PEOPLE).stdout
    assert [line[:2] for line in kept.splitlines()[1:]] == ["b2", "c3", "d4"]


def test_ignored_columns_are_no_evidence(run):
    def pairs(*options):
        report = json.loads(run(*FUZZY, "--action", "report", *options, input=MOVED).stdout)
        return report["fuzzy_duplicates"]["index_pairs"]

    assert pairs() == [[1, 3]]
    assert pairs("--ignore", "first_name,last_name,birth_date") == [[1, 3], [2, 5]]


def test_a_table_without_rows_has_none(run):
    report = json.loads(run(*FUZZY, "--action", "report", input="a,b\n").stdout)
    assert report["fuzzy_duplicates"] == {"count": 0}


def test_bytes_that_are_not_in_the_encoding_are_refused(run):
    result = run(*FUZZY, "--encoding", "utf-8", text=False,
                 input=PEOPLE.replace("Tobias", "Zoë").encode("latin-1"))
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"line 3: this is not UTF-8" in result.stderr


@pytest.mark.parametrize("settings, pairs, warning", [
    ("one_per_source = true", [[1, 3]], None),
    ('roles = {first_name = "ignore", last_name = "ignore", birth_date = "ignore"}',
     [[1, 3], [2, 5]], None),
    ('roles = {surname = "ignore"}', [[1, 3]], "no column 'surname'"),
    ("distance_fields = {city = 1}", [[1, 3], [2, 5]], None),
    ("distance_fields = {city = 0.5, street = 0.5}", [[1, 3]], "learned model was used"),
])
def test_the_match_settings_apply(run, serve, tmp_path, settings, pairs, warning):
    config = f"[match]\n{settings}\n"
    (tmp_path / "match.toml").write_text(config)
    printed = run(*FUZZY, "--action", "report", "--config", "match.toml", input=MOVED).stdout
    reply = serve(config=config).post("/api/v0/dedupe?duplicates=fuzzy&action=report", MOVED,
                                      headers={"Content-Type": "text/csv"})
    for report in (json.loads(printed), reply.json):
        assert report["fuzzy_duplicates"]["index_pairs"] == pairs
        assert [warning in text for text in report["warnings"]] == ([True] if warning else [])


def test_columns_show_the_roles_that_are_set(serve):
    reply = serve(config='[match.roles]\ncity = "ignore"').post(
        "/api/v0/columns", PEOPLE, headers={"Content-Type": "text/csv"})
    assert reply.json["columns"][-1]["role"] == "ignore"


def test_http_gives_the_same_table(run, serve):
    reply = serve().post("/api/v0/dedupe?duplicates=fuzzy", PEOPLE,
                         headers={"Content-Type": "text/csv", "Accept": "text/csv"})
    assert "1,3,a1" in reply.text
    assert reply.text == run(*FUZZY, input=PEOPLE).stdout


def test_http_refuses_more_rows_than_the_matcher_should_hold(serve):
    reply = serve().post("/api/v0/dedupe?duplicates=fuzzy", "a\n" + "1\n" * 2_000_001,
                         headers={"Content-Type": "text/csv"})
    assert reply.status == 413
    assert "over 2000000 rows" in reply.json["message"]

"""`duplicates=fuzzy`, which takes its groups from the matcher."""
import json

PEOPLE = """id,first_name,last_name,birth_date,email,city
a1,Marleen,Verhulst,1968-07-28,m.verhulst@mail.example,Gent
b2,Tobias,Okonkwo,1985-02-11,tobi@post.example,Leuven
c3,Marleen,Verhults,1968-07-28,m.verhulst@mail.example,Gent
d4,Ingrid,Sandoval,1992-11-03,ingrid.s@web.example,Brugge
"""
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
    moved = PEOPLE + "e5,Paul,Dubois,1950-01-09,tobi@post.example,Leuven\n"

    def pairs(*options):
        report = json.loads(run(*FUZZY, "--action", "report", *options, input=moved).stdout)
        return report["fuzzy_duplicates"]["index_pairs"]

    assert pairs() == [[1, 3]]
    assert pairs("--ignore", "first_name,last_name,birth_date") == [[1, 3], [2, 5]]


def test_a_table_without_rows_has_none(run):
    report = json.loads(run(*FUZZY, "--action", "report", input="a,b\n").stdout)
    assert report["fuzzy_duplicates"] == {"count": 0}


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

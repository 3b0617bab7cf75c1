"""The single view, as a client of its routes sees it."""
import csv
import io
import itertools
import json

import pytest

from tests.tools.make_customers import write_customers
from tests.tools.single_view import BONDS, View


@pytest.fixture
def view(serve):
    return View(serve())


@pytest.fixture
def customers(view):
    view.post_example()
    return view


@pytest.mark.parametrize("order", itertools.permutations(BONDS))
def test_the_bonds_end_as_one_master_in_any_order(view, order):
    for record in order:
        view.post(record)
    (master,) = view.masters()
    assert master["master"] == {"first_name": "JAMES", "last_name": "BOND", "dob": "1968-07-28"}
    assert master["sources"] == BONDS


def test_an_empty_view_answers(view):
    assert view.masters(last_name="bond") == []
    assert view.server.post("/lookup", json=BONDS[0]).json == {"masters": []}
    assert view.server.get("/masters/1").status == 404
    assert view.sweep()["state"] == "done"


@pytest.mark.parametrize("body", [
    json.dumps(BONDS, indent=2),
    "\n".join(map(json.dumps, BONDS)),
    "_id;first_name;last_name;dob\r\n" + "\r\n".join(";".join(b.values()) for b in BONDS)])
def test_each_format_gives_the_same(view, body):
    assert view.server.post("/sources", body).json["added"] == 3
    assert [master["sources"] for master in view.masters()] == [BONDS]
    assert view.server.post("/sources", body).json["unchanged"] == 3


def test_a_source_stays_as_it_was_written(view):
    document = '{"_id": 7, "name": {"first": "Zo\\u00eb"}, "sum": 1.50, "tags": [], "x": null}'
    view.server.post("/sources", document)
    for path in ("/sources/7", "/masters", "/masters/1", "/export/sources", "/export/masters"):
        assert document in view.server.get(path).text
    assert view.masters()[0]["master"] == {"name": {"first": "Zoë"}, "sum": 1.5}


@pytest.mark.parametrize("body, message", [
    ('[{"_id": "a", "name": "Ann"}, {"name": "Bea"}]', "Record 2 (line 1) has no _id"),
    ('[{"_id": "a"}, {"_id": "b"}, 5]', "Record 3 cannot be read"),
    ('[{"_id": "a"}, {"_id": "b", "name": }]', "Record 2 cannot be read"),
    ('{"_id": "a"}\n{"_id": "b", "name": }', "line 2"),
    ('{"_id": "a"}\n{"_id": "a"}', "Record 2 (line 2) has the same id as record 1"),
    ("id,name\na,Ann\n,Bea\n", "Record 2 (line 3) has no id"),
    (b"\xef\xbb\xbfid,name\na,Ann\nb,Zo\xeb\n", "Record 2 (line 3) is not UTF-8"),
    ("Members,Gent\nid,name\n1,Ann\n2,Bea\n3,Cas\n", "if it is a title, remove it"),
    ("", "no records")])
def test_a_bad_record_is_named_and_nothing_changes(view, body, message):
    reply = view.server.post("/sources", body)
    assert reply.status == 400
    assert message in reply.json["errors"][0]["detail"]
    assert view.server.get("/single-view").json["sources"] == 0


def test_too_many_fields_are_refused(view):
    reply = view.server.post("/sources", json={"_id": "a"} | {f"f{n}": n for n in range(401)})
    assert reply.status == 413
    assert view.server.get("/single-view").json["fields"] == []


def test_systems_may_spell_their_fields_and_ids_differently(view):
    view.post(BONDS[0])
    view.server.post("/sources?id=nr&system=crm",
                     "nr,First_Name,LAST_NAME,DOB\n9,JAMES,BOND,28/7/1968")
    (master,) = view.masters(last_name="bond")
    assert list(master["master"]) == ["first_name", "last_name", "dob"]
    assert [reason["system"] for reason in view.master(master["_id"])["reasons"]] == ["", "crm"]


def test_a_master_tells_origins_and_reasons(view):
    view.post(BONDS)
    master = view.master(view.master_of("A-001"))
    assert master["origins"]["last_name"] == {"value": "BOND", "sources": ["A-001", "B-005"]}
    jim = master["reasons"][1]
    assert (jim["source"], jim["reason"]) == ("B-005", "match")
    assert {it["field"]: it["agreement"] for it in jim["evidence"]}["first_name"] == "variant"


@pytest.mark.parametrize("other_date, city", [("12/25/2020", "Ashby"), ("25/12/2020", "Calder")])
def test_all_sources_tell_whether_the_day_comes_first(serve, other_date, city):
    view = View(serve(config="""[match]
        recency_field = "updated"
        truth_fields = {city = "selectMostRecent"}
        roles = {updated = "ignore"}"""))
    view.post([BONDS[0] | {"city": "Ashby", "updated": "04/03/2020"},
               BONDS[1] | {"city": "Calder", "updated": "03/04/2020"},
               {"_id": "D", "first_name": "Osman", "last_name": "Yilmaz", "updated": other_date}])
    for _ in "before", "after a restart":
        assert view.master(view.master_of("A-001"))["master"]["city"] == city
        assert [master["master"]["city"] for master in view.masters(last_name="bond")] == [city]
        assert f'"city":"{city}"' in view.server.get("/export/masters").text.split('"sources"')[0]
        view.server.restart()


def test_filters_and_free_text(customers):
    def names(**query):
        return [master["master"]["first_name"] for master in customers.masters(**query)]

    assert sorted(names(last_name="DUNMORE", dob="1960-12-28")) == ["Hazel"]
    assert names(last_name="okonjo") == ["Robert"]
    assert names(first_name="bob") == []
    assert names(q="bob okojno") == ["Robert"]
    assert names(q="zerhuni westholm") == ["Fatima"]
    assert names(q="zerhouni calder") == []
    assert customers.server.get("/masters?colour=red").status == 400


@pytest.mark.parametrize("query", [{}, {"q": "calder"}, {"city": "Northmere"}])
def test_pages_add_up_to_the_whole(customers, query):
    whole = customers.masters(**query)
    assert len({master["_id"] for master in whole}) == len(whole) > 3
    assert customers.masters(limit=2, **query) == whole


def test_a_lookup_ranks_and_stores_nothing(customers):
    before = customers.masters()
    record = {"first_name": "Will", "last_name": "Dunmoor", "dob": "1957-05-16"}
    ranked = customers.server.post("/lookup", json=record).json["masters"]
    assert ranked[0]["_id"] == customers.master_of("shop-106")
    assert ranked[0]["probability"] > 0.5
    assert customers.masters() == before


def test_exports_hold_everything_and_no_formula(customers):
    customers.post({"id": "=x", "first_name": "=1+1", "last_name": "@SUM(A1)"})
    lines = customers.server.get("/export/masters").text.splitlines()
    assert list(map(json.loads, lines)) == customers.masters()
    for name, count in (("masters", len(lines)), ("sources", 41)):
        text = customers.server.get(f"/export/{name}?format=csv").text
        rows = list(csv.reader(io.StringIO(text)))
        assert len(rows) == count + 1
        assert any("'=1+1" in row for row in rows)
        assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)


def test_a_large_file_is_stored_and_exported_whole_and_in_order(view, tmp_path):
    write_customers(file := tmp_path / "customers.csv", 13_000, seed=1)
    view.server.post("/sources", file.read_bytes())
    posted = list(csv.DictReader(io.StringIO(file.read_text())))
    assert list(map(json.loads, view.server.get("/export/sources").text.splitlines())) == posted
    sources = csv.DictReader(io.StringIO(view.server.get("/export/sources?format=csv").text))
    assert [source["_id"] for source in sources] == [record["id"] for record in posted]
    masters = view.server.get("/export/masters").text.splitlines()
    assert list(map(json.loads, masters)) == view.masters()


def test_a_merge_leaves_out_its_answer_if_asked_to(customers):
    survivor, other = customers.master_of("web-42"), customers.master_of("shop-101")
    reply = customers.server.post(f"/masters/{survivor}/merge", json={"master": other},
                                  headers={"Prefer": "return=minimal"})
    assert (reply.status, customers.master_of("shop-101")) == (204, survivor)


def test_a_merge_lasts_redirects_and_can_be_withdrawn(customers):
    before = customers.partition()
    survivor, other = customers.master_of("web-42"), customers.master_of("shop-101")
    merged = customers.server.post(f"/masters/{survivor}/merge", json={"master": other}).json
    assert (merged["_id"], len(merged["sources"])) == (survivor, 4)
    customers.sweep()
    customers.server.restart()
    redirect = customers.server.get(f"/masters/{other}")
    assert (redirect.status, redirect.headers["Location"]) == (308, f"/masters/{survivor}")
    assert customers.server.delete(f"/decisions/{merged['decisions'][0]['id']}").status == 204
    assert customers.master_of("web-42") != customers.master_of("shop-101")
    customers.sweep()  # The last one learned from the decision.
    assert sorted(map(sorted, customers.partition().values())) == \
        sorted(map(sorted, before.values()))


def test_a_source_taken_out_stays_out_until_that_is_withdrawn(view):
    view.post(BONDS)
    before = view.partition()
    alone = view.server.post("/sources/A-001/take-out").json
    view.sweep()
    assert view.partition() == {alone["_id"]: {"A-001"}, "1": {"B-005", "C-023"}}
    assert view.server.post("/sources/A-001/take-out").status == 409
    view.server.delete(f"/decisions/{alone['decisions'][0]['id']}")
    assert view.partition() == before


def test_the_later_of_two_decisions_holds(customers):
    a, b = customers.master_of("shop-101"), customers.master_of("web-42")
    customers.server.post(f"/masters/{a}/merge", json={"master": b})
    alone = customers.server.post("/sources/shop-101/take-out").json["_id"]
    customers.sweep()
    assert customers.partition()[a] == {"crm-2001", "web-31", "web-42"}
    customers.server.post(f"/masters/{a}/merge", json={"master": alone})
    customers.sweep()
    assert customers.master_of("shop-101") == a


def test_a_pin_lasts_is_found_and_follows_its_master(customers):
    pinned, other = customers.master_of("shop-101"), customers.master_of("web-42")
    customers.server.post(f"/masters/{pinned}/pin", json={"field": "City", "value": "Zennor"})
    customers.server.post(f"/masters/{other}/merge", json={"master": pinned})
    customers.sweep()
    customers.server.restart()
    assert [master["_id"] for master in customers.masters(city="zennor")] == [other]
    pin = customers.master(other)["origins"]["city"]["pin"]
    customers.server.delete(f"/decisions/{pin}")
    assert customers.master(other)["master"]["city"] == "Ashby"


def test_a_nested_field_is_pinned_in_its_place(view):
    view.post({"_id": "a", "name": {"first": "Ann", "last": "Lee"}})
    master = view.server.post("/masters/1/pin", json={"field": "name.first", "value": "Anne"}).json
    assert master["master"] == {"name": {"first": "Anne", "last": "Lee"}}


@pytest.mark.parametrize("answer, state, together", [("accept", "accepted", True),
                                                     ("reject", "rejected", False)])
def test_a_decided_pair_outlives_sweeps_and_can_be_withdrawn(customers, answer, state, together):
    before = customers.partition()
    review = customers.doubts()[0]
    assert len(review["pair"]) == 2 and review["evidence"]
    assert customers.server.post(f"/reviews/{review['id']}/{answer}").json["state"] == state
    assert customers.server.post(f"/reviews/{review['id']}/{answer}").status == 409
    customers.sweep()
    assert customers.server.get(f"/reviews/{review['id']}").json["together"] == together
    assert review["members"] not in [held["members"] for held in customers.doubts()]
    assert customers.server.delete(f"/reviews/{review['id']}").status == 204
    customers.sweep()  # Until then the model keeps what the decision taught it.
    assert customers.partition() == before
    assert review["members"] in [held["members"] for held in customers.doubts()]


def test_a_deleted_source_is_in_no_review_and_no_file(customers):
    review = customers.doubts()[0]
    source = review["pair"][1]["source"] | {"note": "Quillfeather"}
    customers.post(source)
    assert customers.server.delete(f"/sources/{source['id']}").status == 204
    assert all(source["id"] not in held["members"] for held in customers.doubts())
    for path in customers.server.data.rglob("*.db*"):
        assert b"uillfeather" not in path.read_bytes()
    assert customers.masters(q="quillfeather") == []


def test_deleting_every_source_leaves_a_view_that_works(view):
    view.post(BONDS)
    view.server.post("/masters/1/pin", json={"field": "dob", "value": None})
    for record in BONDS:
        view.server.delete(f"/sources/{record['_id']}")
    assert view.server.get("/masters/1").status == 404
    assert view.server.get("/decisions").json["decisions"] == []
    assert view.post(BONDS[0])["sources"] == [{"_id": "A-001", "master": "2"}]


def test_the_routes_need_the_token(serve):
    server = serve(env={"RECONCILER_TOKEN": "a-token-for-this-test"})
    for path in ("/masters", "/masters/1", "/sources/a", "/export/sources", "/decisions"):
        assert server.get(path).status == 401
    for path in ("/sources", "/lookup", "/sweep", "/look-alikes"):
        assert server.post(path, json=BONDS[0]).status == 401

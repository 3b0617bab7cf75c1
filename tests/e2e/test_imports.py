"""An import is a unit: whose ids are, one field for kindred columns, and a steward's work."""
import concurrent.futures
import contextlib
import json
import sqlite3
from typing import Any
from urllib.parse import quote

import pytest

from tests.tools.program import wait_until
from tests.tools.single_view import View, people

CRM = """id,First name,Last name,Birth date,Email,Phone,City
1,Katarzyna,Wojciechowska,1984-03-12,kasia.w@post.example,+32 475 11 22 33,Liège
2,Robert,Veltkamp,1961-11-02,r.veltkamp@mail.example,+32 498 76 54 32,Gent
3,Ana,Lim,1990-07-23,ana.lim@mail.example,+32 486 20 30 41,Brugge
"""
SHOP = """id,Given name,Surname,DOB,E-mail address,Mobile,Town
1,Robert,Veltkamp,1961-11-02,r.veltkamp@mail.example,0498765432,Gent
2,Ousmane,Diallo,1975-01-30,o.diallo@post.example,0471908070,Namur
3,Katarzyna,Wojciechowska,1984-03-12,kasia.w@post.example,0475112233,Liège
"""
FIELDS = ["First name", "Last name", "Birth date", "Email", "Phone", "City"]


@pytest.fixture
def view(serve: Any) -> View:
    view = View(serve())
    view.send(CRM, system="crm")
    return view


def source(view: View, source_id: str) -> Any:
    return view.server.get(f"/sources/{source_id}").json


def correct(view: View, read: Any, **changes: str) -> int:
    path = f"/sources/{read['_id']}?version={read['version']}"
    return view.server.request("PUT", path, json=read["source"] | changes).status


def names(view: View, words: str) -> list[str]:
    return [master["master"]["Last name"] for master in view.masters(q=words)]


def test_two_exports_give_one_master_a_person_with_one_value_a_field(view: View) -> None:
    answer = view.send(SHOP, system="shop")
    assert [answer[name] for name in ("added", "replaced", "joined")] == [3, 0, 2]
    masters = view.masters()
    assert sorted(len(master["sources"]) for master in masters) == [1, 1, 2, 2]
    assert [list(master["master"]) for master in masters] == [FIELDS] * 4
    assert source(view, "2")["source"]["City"] == "Gent"
    assert source(view, "shop:2")["source"]["Town"] == "Namur"
    assert view.send(SHOP, system="Shop")["unchanged"] == 3


def test_without_a_system_nobody_is_replaced_by_a_stranger(serve: Any) -> None:
    view = View(serve())
    view.send(CRM)
    before = view.snapshot()
    refusal = view.server.post("/sources", SHOP.encode())
    assert refusal.status == 409 and "would replace source '1'" in refusal.text
    assert view.snapshot() == before
    assert view.send(CRM.replace("Gent", "Aalst"))["replaced"] == 1


def test_a_source_without_a_system_gives_way_only_to_its_copy(serve: Any) -> None:
    view, moved = View(serve()), CRM.replace("Gent", "Aalst")
    view.send(CRM)
    answer = view.send(moved, system="crm")
    assert "beside 2," in answer["warnings"][0] and view.master_of("crm:2") == view.master_of("2")
    assert source(view, "2")["source"]["City"] == "Gent"
    view.undo(answer["import"])
    assert view.send(moved, system="crm", overwrite="")["added"] == 0
    assert source(view, "2")["source"]["City"] == "Aalst"


def test_a_freed_id_goes_only_to_the_system_that_had_it(view: View) -> None:
    for number in "123":
        view.server.delete(f"/sources/{number}")
    for change in "added", "unchanged":
        assert view.send(SHOP, system="shop")[change] == 3
    assert view.server.get("/sources/2").status == 404
    view.send(CRM, system="crm")
    assert source(view, "2")["source"]["Last name"] == "Veltkamp"


def test_an_id_that_the_history_names_outlasts_its_import(serve: Any) -> None:
    view = View(serve())
    crm = view.send(CRM, system="crm")["import"]
    view.server.post(f"/masters/{view.master_of('2')}/pin", json={"field": "City", "value": "Mol"})
    view.undo(crm)
    assert [it["_id"] for it in view.send(SHOP, system="shop")["sources"]] == ["1", "shop:2", "3"]


def test_only_a_browser_gets_csv_with_a_byte_order_mark(view: View) -> None:
    path = "/export/masters?format=csv"
    saved = view.server.get(path, headers={"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"})
    assert saved.body.startswith(b"\xef\xbb\xbf_id")
    assert saved.body[3:] == view.server.get(path).body
    assert saved.body[3:] == view.server.get(path, headers={"Accept": "text/html, */*"}).body


def test_previews_leave_the_index_as_it_was(view: View) -> None:
    view.post(people(4000))
    before = view.snapshot()
    for seed in range(2, 40):
        view.send(people(40, seed), **{"dry-run": ""})
    assert view.snapshot() == before
    view.send(SHOP, system="shop")
    assert view.master_of("shop:1") == view.master_of("2")


@pytest.mark.parametrize("others", [0, 500])
def test_a_copy_joins_a_master_of_thousands(serve: Any, others: int) -> None:
    view, (record, *_) = View(serve()), people(1, seed=2)
    view.post([record | {"_id": str(number)} for number in range(3000)] + people(others))
    view.post(record)
    assert view.master_of(record["_id"]) == view.master_of("0") == view.master_of("2999")


@pytest.mark.parametrize("row, status", [
    ("Lea,Veltkamp,2004-02-02,lea@mail.example,+32 498 76 54 32,Gent", 409),
    ("Robert,Veltkamp,1990-05-17,,,", 409),
    ("Robert,Maes,1961-11-02,rm@post.example,+32 498 76 54 32,Mol", 200),
    ("Robert,Veltkamp,1972-05-17,r.veltkamp@mail.example,+32 498 76 54 32,Gent", 200)])
def test_a_housemate_or_a_namesake_is_someone_else(view: View, row: str, status: int) -> None:
    assert view.server.post("/sources", f"{CRM.splitlines()[0]}\n2,{row}\n").status == status


def test_a_stranger_under_a_known_id_is_told_of_and_gets_no_pin(view: View) -> None:
    old = view.master_of("2")
    view.server.post(f"/masters/{view.master_of('1')}/pin", json={"field": "City", "value": "Mol"})
    assert view.server.post("/sources?system=crm", SHOP.encode()).status == 409
    header, _, stranger, _ = SHOP.splitlines()
    assert "replaced 2." in view.send(f"{header}\n{stranger}\n", system="crm")["warnings"][0]
    assert view.master_of("2") != old


def test_a_file_without_ids_goes_in_once(view: View) -> None:
    bare = "".join(line.split(",", 1)[1] for line in SHOP.splitlines(keepends=True))
    assert view.send(bare, system="shop")["added"] == 3
    assert view.send(bare, system="shop")["unchanged"] == 3


def test_an_email_as_the_id_stays_in_the_master(serve: Any) -> None:
    view = View(serve())
    view.send(CRM, id="Email")
    assert view.masters(q="lim")[0]["master"]["Email"] == "ana.lim@mail.example"


def test_a_preview_tells_what_the_import_does_and_changes_nothing(view: View) -> None:
    before = view.snapshot()
    preview = view.send(SHOP, **{"system": "shop", "dry-run": ""})
    assert view.snapshot() == before
    assert [it["master"] for it in preview["sources"]] == [
        view.master_of("2"), None, view.master_of("1")]
    real = view.send(SHOP, system="shop")
    assert preview | {"import": real["import"], "sources": real["sources"]} == real


def test_a_mapping_is_corrected_and_remembered(view: View) -> None:
    view.send(SHOP, system="shop")
    change = {"system": "shop", "column": "Town", "field": "Shop"}
    assert view.server.post("/mapping", json=change).status == 204
    view.server.restart()
    assert change | {"by": "person"} in view.send(SHOP, system="shop")["mapping"]
    assert view.masters(Shop="namur")[0]["master"]["Last name"] == "Diallo"


def test_pairs_that_a_crash_kept_from_review_are_held_at_the_next_start(serve: Any) -> None:
    view = View(serve())
    view.post_example()
    held = sorted(review["members"] for review in view.doubts())
    view.server.stop()
    for file, undone in (("state.db", "DELETE FROM reviews"),
                         ("single-view.db", "UPDATE tally SET owes_reviews = 1")):
        with contextlib.closing(sqlite3.connect(view.server.data / file)) as database, database:
            database.execute(undone)
    view.server.start()
    assert sorted(review["members"] for review in view.doubts()) == held != []


def test_a_cancelled_import_changes_nothing(view: View) -> None:
    before = view.snapshot()
    with concurrent.futures.ThreadPoolExecutor() as pool:
        posting = pool.submit(view.server.post, "/sources?ticket=big", json=people(30_000))
        wait_until(lambda: view.server.get("/imports").json["running"], pause=0.002)
        assert view.server.delete("/running-imports/big").status == 204
        assert posting.result().status == 409
    assert view.snapshot() == before


def test_a_correction_outlasts_imports_until_its_system_changes_that_value(view: View) -> None:
    read = source(view, "2")
    assert correct(view, read, City="Aalst") == 200
    assert correct(view, read, City="Genk") == 409
    answer = view.send(CRM.replace("76 54 32", "76 54 00"), system="crm")
    assert answer["warnings"] == ["Corrections were kept in 2"]
    assert source(view, "2")["source"] == read["source"] | {"City": "Aalst",
                                                            "Phone": "+32 498 76 54 00"}
    answer = view.send(CRM.replace("Gent", "Mol"), system="crm")
    assert answer["warnings"] == ["Corrections were replaced in 2"]
    read = source(view, "2")
    view.server.delete("/sources/2")
    assert correct(view, read, City="Genk") == 409


def test_an_erased_person_leaves_no_trace_and_stays_away(view: View) -> None:
    view.send(SHOP.replace("r.veltkamp", "secretbox"), system="shop")
    master = view.master_of("shop:1")
    pin = {"field": "Email", "value": "secretbox@mail.example"}
    assert view.server.post(f"/masters/{master}/pin", json=pin).status == 200
    changed = SHOP.replace("r.veltkamp", "secretbox").replace("Gent", "Mol")
    last = view.send(changed, system="shop")["import"]
    assert view.server.delete("/sources/shop:1?erase").status == 204
    view.undo(last)
    assert view.send(changed, system="shop")["erased"] == 1
    assert view.master(master)["master"]["Email"] == "r.veltkamp@mail.example"
    files = [file for file in view.server.data.rglob("*") if file.is_file()]
    assert [file for file in files if b"secretbox" in file.read_bytes()] == []


def test_an_erased_person_stays_away_under_another_id_and_address(view: View) -> None:
    view.server.delete("/sources/2?erase")
    housemate = "7,Lea,Veltkamp,2004-02-02,r.veltkamp@mail.example,0498765432,Gent\n"
    answer = view.send(SHOP.replace("Gent", "Mol") + housemate, system="shop")
    assert (answer["erased"], answer["added"]) == (1, 3)


def test_a_copy_follows_a_record_that_was_taken_out(view: View) -> None:
    view.send(SHOP, system="shop")
    view.server.post("/sources/shop:1/take-out")
    view.send(SHOP.replace("\n1,", "\n9,"), system="shop")
    assert view.master_of("9") == view.master_of("shop:1") != view.master_of("2")


def test_an_import_is_taken_back_under_later_decisions(view: View) -> None:
    shop = view.send(SHOP.replace("Town", "Basket"), system="shop",
                     mapping=json.dumps({"Basket": "Basket"}))["import"]
    view.server.post(f"/masters/{view.master_of('2')}/pin", json={"field": "City", "value": "Mol"})
    view.server.post(f"/masters/{view.master_of('1')}/pin", json={"field": "Basket", "value": "7"})
    view.undo(shop)
    assert view.server.get("/single-view").json["fields"] == FIELDS
    assert list(view.masters()[0]["master"]) == FIELDS
    assert [master["master"]["City"] for master in view.masters()] == ["Liège", "Mol", "Brugge"]
    assert view.server.post(f"/imports/{shop}/undo").status == 409
    actions = [event["action"] for event in view.server.get("/history").json["events"]]
    assert actions == ["undo-import", "pin", "pin", "import", "import"]


@pytest.mark.parametrize("words, found", [
    ("Velt", "Veltkamp"), ("Katarzyna Woj", "Wojciechowska"), ("bob veltkamp", "Veltkamp"),
    ("R. Veltkamp", "Veltkamp"), ("desmet", "De Smedt"),
    ("Ana Lin", "Lim"), ("0475112233", "Wojciechowska"), ("0032 (0)486/20.30.41", "Lim")])
def test_search_forgives(view: View, words: str, found: str) -> None:
    view.send("id,First name,Last name\n4,Fien,De Smedt\n", system="CRM")
    assert names(view, words) == [found]


def test_search_pages_through_exact_hits_first(view: View) -> None:
    view.send("id,First name,Last name\n4,Theo,Lin\n5,Uma,Limburg\n6,Per,Lim\n", system="crm")
    path, found = f"/masters?limit=1&q={quote('lim')}", []
    while path:
        page = view.server.get(path).json
        found += [master["master"]["Last name"] for master in page["masters"]]
        path = page["next"]
    assert found == ["Lim", "Lim", "Limburg", "Lin"]


def test_many_merges_into_one_master_hold_through_a_sweep_and_a_deletion(serve: Any) -> None:
    view, records = View(serve()), [it for it in people(160) if it["_id"].endswith("a")]
    view.post(records)
    ids = [record["_id"] for record in records[:60]]
    master = view.master_of(ids[0])
    for other in ids[1:]:
        view.server.post(f"/masters/{master}/merge", json={"master": view.master_of(other)})
    assert len(view.server.get("/decisions").json["decisions"][-1]["sources"]) < 10
    view.server.delete(f"/sources/{ids.pop(0)}")
    view.sweep()
    assert view.partition()[master] == set(ids)

"""The single view once it is too large to regroup at each write: growth, sweeps and crashes."""
import contextlib
import http.client
import json
import random
import threading
import time

import pytest

from tests.tools.program import wait_until
from tests.tools.single_view import BONDS, View, people


def assert_grouped_by_person(view, records):
    persons = {}
    for record in records:
        persons.setdefault(record["_id"].split("-")[0], set()).add(record["_id"])
    assert sorted(map(sorted, view.partition().values())) == sorted(map(sorted, persons.values()))


@pytest.fixture
def view(serve):
    view = View(serve())
    view.post(people(1000))
    return view


def test_records_posted_one_by_one_are_grouped_and_the_model_keeps_up(serve):
    view, records = View(serve()), people(320)
    for record in records:
        view.post(record)
    wait_until(lambda: view.server.get("/single-view").json["model"]["learned_from"] > 350)
    assert_grouped_by_person(view, records)


def test_a_record_links_two_masters_and_its_deletion_or_change_parts_them(view):
    whole = people(1, seed=2)[0]
    halves = [{name: whole[name] for name in names} | {"_id": half} for half, names in
              (("x", ["first_name", "last_name", "dob"]), ("y", ["phone", "email"]))]
    first, second = (view.post(half)["sources"][0]["master"] for half in halves)
    assert first != second
    for part in (lambda: view.server.delete(f"/sources/{whole['_id']}"),
                 lambda: view.send(people(1, seed=3)[0] | {"_id": whole["_id"]}, overwrite="")):
        assert view.post(whole)["sources"][0]["master"] == first
        assert view.server.get(f"/masters/{second}").headers["Location"] == f"/masters/{first}"
        part()
        assert (view.master_of("x"), view.master_of("y")) == (first, second)


def test_ids_last_across_sweeps_restarts_and_large_posts(view):
    before = view.partition()
    assert view.sweep()["moved"] == 0
    view.server.restart()
    view.post(people(500, seed=2))
    assert view.partition().items() >= before.items()


def test_a_sweep_applies_new_settings_and_its_dry_run_only_counts(serve):
    view = View(serve())
    view.post(BONDS)
    view.server.stop()
    view = View(serve(data=view.server.data, config="[match.distance_fields]\nfirst_name = 1.0"))
    before = view.partition()
    dry = view.sweep("?dry-run")
    assert (dry["groups"], dry["split"], dry["moved"]) == (2, 1, 1)
    assert view.partition() == before
    plan = dry["plan"]
    (part,) = map(json.loads, view.server.get(plan).text.splitlines())
    assert part["master"] is None
    assert [(source["_id"], source["master"]) for source in part["sources"]] == [("B-005", "1")]
    assert view.server.get(f"{plan}?after={part['id']}").text == ""
    view.sweep()
    assert view.partition() == {"1": {"A-001", "C-023"}, "2": {"B-005"}}


def test_writes_during_sweeps_are_kept(view):
    view.post(people(10_000, seed=2))
    old, new = people(1000) + people(10_000, seed=2), people(100, seed=3)
    for index, record in enumerate(new):
        if index % 10 == 0:
            job = view.server.post("/sweep").headers["Location"]
        view.post(record)
        assert view.server.delete(f"/sources/{old.pop()['_id']}").status == 204
    view.server.wait_for_job(job)
    assert {job["state"] for job in view.server.get("/jobs").json["jobs"]} == {"done"}
    assert_grouped_by_person(view, old + new)
    for record in new:
        found = view.masters(q=record["last_name"], first_name=record["first_name"])
        assert [master["_id"] for master in found] == [view.master_of(record["_id"])]


@pytest.mark.parametrize("size", [1, 300])
def test_a_kill_loses_no_acknowledged_record_and_keeps_no_half_request(view, size):
    rng, acknowledged, requests = random.Random(size), people(1000), []

    def post_until_killed():
        with contextlib.suppress(OSError, http.client.HTTPException):
            while True:
                requests.append(people(size, seed=len(requests) + 2))
                view.post(requests[-1])
                acknowledged.extend(requests[-1])
                view.server.post("/sweep")

    for _ in range(5):
        poster = threading.Thread(target=post_until_killed)
        poster.start()
        time.sleep(rng.uniform(0.05, 0.3))
        view.server.kill()
        poster.join()
        view.server.start()
        stored = set().union(*view.partition().values())
        assert stored >= {record["_id"] for record in acknowledged}
        assert len({record["_id"] in stored for record in requests[-1]}) == 1
        assert view.server.get("/single-view").json["sources"] == len(stored)


@pytest.mark.parametrize("path", ["/sweep", "/look-alikes"])
def test_a_dry_run_asked_for_in_the_body_starts_nothing(serve, path):
    server = serve()
    assert server.post(path, json={"dry-run": True}).status == 400
    assert server.get("/jobs").json["jobs"] == []


def test_a_row_without_its_header_is_not_acknowledged(serve):
    server = serve()
    assert server.post("/sources", b"7,James,Bond\n").status == 400
    assert server.post("/sources", b"id,first_name,last_name\n").json["added"] == 0
    assert server.post("/sources", b"[]").json["added"] == 0


def test_sources_are_exported_in_the_order_in_which_they_came(serve):
    server = serve()
    for name in "dacb":
        server.post(f"/sources?system={name}", json={"id": name, "first_name": name})
    rows = server.get("/export/sources?format=csv").text.splitlines()[1:]
    assert [row[0] for row in rows] == list("dacb")

"""Who did what, when and why."""
import contextlib
import csv
import io
import json
import os
import pwd
import sqlite3
from urllib.parse import urlencode

from tests.e2e.safety.deployment import (Deployment, deletes, inserts, ok, on_embedded,
                                         on_virtuoso, refusal)
from tests.e2e.safety.people import AALST, GENK, GENT, KEY, pair, pairs, person, strangers, url
from tests.tools.program import wait_until
from tests.tools.single_view import BONDS, View


def events(site, **query):
    """Oldest first."""
    return ok(site.get(f"/history?{urlencode(query)}"))["events"][::-1]


def story(site, **query):
    return [(event["action"], event["actor"], event["note"]) for event in events(site, **query)]


def stored_bytes(site):
    return b"".join(file.read_bytes() for file in site.server.data.glob("*.db*"))


def clerk(run, site, name):
    token = run("token", "add", name, "--role", "clerk", "--data", site.server.data).stdout
    return {"Authorization": f"Bearer {token.strip()}"}


def test_withdrawing_adds_to_the_history_and_erases_nothing(deploy, run):
    site = deploy(strangers())
    ada, tom = clerk(run, site, "ada"), clerk(run, site, "tom")
    site.sweep()
    path = f"/reviews/{site.reviews()[0]['id']}"
    merge = ok(site.post(f"{path}/accept", json={"note": "Same passport"}, headers=ada))
    assert (merge["actor"], merge["note"]) == ("ada", "Same passport")
    ok(site.delete(path, json={"note": "A forgery"}, headers=tom), 204)
    assert "withdrawn already" in refusal(site.delete(path))

    assert ok(site.get(path)).items() >= {
        "state": "withdrawn", "actor": "ada", "note": "Same passport"}.items()
    whole = [("merge", "ada", "Same passport"), ("accept", "ada", "Same passport"),
             ("undo", "tom", "A forgery"), ("withdraw", "tom", "A forgery")]
    assert story(site) == story(site, key=KEY) == story(site, iri=url("b")) == whole
    assert story(site, actor="Tom") == story(site, since=events(site)[2]["time"]) == whole[2:]
    assert story(site, action="accept") == [whole[1]]
    assert story(site, iri=url("nobody")) == story(site, until="2001-01-01") == []
    assert {(it["key"], *sorted(it["members"])) for it in events(site)} == {
        (KEY, url("a"), url("b"))}


@on_embedded
def test_deltas_the_schedule_and_the_command_line_are_named(deploy, run):
    site = deploy(pair(), config='[merge]\nschedule = "* * * * * *"')
    wait_until(lambda: events(site))
    site.server.stop()
    run("undo", "--merge", "1", "--note", "Too hasty", *site.flags)
    user = f"(command line: {pwd.getpwuid(os.getuid()).pw_name})"
    site.server.start()
    assert story(site) == [("merge", "(schedule)", None), ("undo", user, "Too hasty"),
                           ("reject", user, "Too hasty")]

    other = deploy(person("a", GENT))
    other.edit(person("b", AALST))
    other.edit(person("c", GENK))
    assert story(other, iri=url("b")) == [("merge", "(delta)", None)] * 2


@on_virtuoso
def test_a_killed_job_goes_on_in_the_name_of_whoever_started_it(deploy, run):
    site = deploy(pairs(3))
    site.kill_at(inserts)
    with contextlib.suppress(OSError):
        site.post("/reconciliate", json={"note": "Yearly"}, headers=clerk(run, site, "ada"))
    site.server.process.wait(30)
    site.kill_at(deletes)
    with contextlib.suppress(Exception):
        site.server.start()
    site.server.process.wait(30)
    site.server.start()
    assert site.finish("1")["actor"] == "ada"
    assert story(site) == [("merge", "ada", "Yearly")] * 3


@on_embedded
def test_the_export_has_every_event_and_no_formula(deploy):
    site = deploy(pairs(520))
    note = '=HYPERLINK("x"),\nZoë'
    site.finish(ok(site.post("/reconciliate", json={"note": note}), 202)["id"])
    lines = [json.loads(line) for line in site.get("/export/history").text.splitlines()]
    assert len({line["merge"] for line in lines}) == 520 and lines[0]["note"] == note
    text = site.get("/export/history?format=csv").body.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["id"] for row in rows] == [line["id"] for line in lines]
    assert {row["note"] for row in rows} == {"'" + note}
    second = ok(site.get(ok(site.get("/history?limit=2"))["next"]))
    assert second["events"] == lines[2:4]


@on_embedded
def test_a_bad_note_changes_nothing(deploy):
    site = deploy(pair())
    for body in {"note": 1}, {"note": "x" * 1001}, {"note": "x", "dry-run": True}, ["note"]:
        refusal(site.post(f"/reconciliate/{KEY}", json=body), 400)
    assert site.dump() == site.before


@on_embedded
def test_erasure_leaves_who_and_when_and_retention_nothing(deploy):
    site = deploy(strangers(), config="[journal]\nretention_days = 1")
    site.sweep()
    path = f"/reviews/{site.reviews()[0]['id']}"
    ok(site.post(f"{path}/accept", json={"note": "Her brother phoned"}))
    ok(site.delete(path, json={"note": "Her brother lied"}), 204)
    ok(site.delete(f"/history?key={KEY}", json={"note": "Request 12"}))
    *erased, erasure = events(site)
    assert [(it["erased"], it["note"], it["key"], it["members"]) for it in erased] == [
        (True, None, "", [])] * 4
    assert (erasure["action"], erasure["note"], erasure["members"]) == ("erase", "Request 12", [])
    assert b"Her brother" not in stored_bytes(site)

    site.server.stop()
    with contextlib.closing(sqlite3.connect(site.server.data / "state.db")) as database, database:
        database.execute("UPDATE events SET time = time - 2 * 86400000")
    site.server.start()
    wait_until(lambda: b"Request 12" not in stored_bytes(site))
    assert events(site) == []


def test_the_single_views_decisions_are_kept_until_their_source_is_deleted(serve):
    site = Deployment(serve(), None)
    view = View(site.server)
    view.post(BONDS + [{"_id": "D", "first_name": "Eve", "last_name": "Penny"}])
    master = view.master_of("A-001")
    ok(site.post(f"/masters/{master}/merge", json={"master": view.master_of("D"), "note": "Alias"}))
    pinned = ok(site.post(f"/masters/{master}/pin",
                          json={"field": "last_name", "value": "Sterling", "note": "Deed poll"}))
    pin = pinned["decisions"][-1]
    assert pin["note"] == "Deed poll"
    ok(site.delete(f"/decisions/{pin['id']}"), 204)
    ok(site.post("/sources/D/take-out", json={"note": "No alias"}))
    decisions = [it for it in events(site, source="D") if it["action"] != "import"]
    assert [(it["action"], it["note"]) for it in decisions] == [
        ("merge", "Alias"), ("pin", "Deed poll"), ("withdraw", None), ("take-out", "No alias")]
    assert decisions[2]["detail"]["value"] == "Sterling"

    ok(site.delete("/sources/D"), 204)
    assert events(site, source="D") == [] and events(site)[-1]["action"] == "erase"
    assert not any(text in stored_bytes(site) for text in (b"Alias", b"Sterling", b"Deed poll"))

"""The history of merges: search, resolving, retention and erasure."""
import contextlib
import sqlite3
from urllib.parse import urlencode

import pytest

from tests.e2e.safety.deployment import ok, on_embedded, on_virtuoso, refusal
from tests.e2e.safety.people import (AALST, GENK, GENT, KEY, KNOWS, OTHER_KEY, iri, mandate, number,
                                     pair, pairs, person, persons, strangers, url)
from tests.tools.make_persons import make_persons
from tests.tools.program import wait_until
from tests.tools.vocabulary import FAMILY, SAME_AS, bare


def resolve(site, name):
    return ok(site.get("/resolve?" + urlencode({"iri": url(name)})))


def stored_bytes(site):
    return b"".join(file.read_bytes() for file in site.server.data.rglob("*") if file.is_file())


def test_a_merge_tells_what_was_done_and_why(deploy):
    site = deploy(pair())
    job = site.sweep()
    site.server.restart()
    merge = ok(site.get(f"/merges/{site.merges()[0]['id']}"))
    assert job["started"] <= merge["time"] <= job["finished"]
    assert (merge["key"], merge["trigger"], merge["job"]) == (KEY, "sweep", job["id"])
    assert (merge["master"], merge["retired"]) == (url("a"), [url("b")])
    assert {node["iri"] for node in merge["retired_nodes"]} == {url("b-id"), url("b-birth")}
    [family] = [field for field in merge["fields"] if field["field"] == bare(FAMILY)]
    assert [(value["value"], value["member"]) for value in family["chosen"] + family["beaten"]] == [
        ("Proefmans", url("a")), ("Proefmanss", url("b"))]
    after = site.dump()
    for lines, quads in (merge["add"], after - site.before), (merge["remove"], site.before - after):
        assert set(lines) == {" ".join(quad) + " ." for quad in quads}


@on_embedded
def test_search_and_paging(deploy):
    site = deploy(pairs(8))
    first = site.merge(number(1))
    site.sweep("?dry-run")
    job = site.sweep()

    def found(**query):
        page, ids = {"next": "/merges?" + urlencode(query | {"limit": 3})}, []
        while page["next"]:
            page = ok(site.get(page["next"]))
            ids += [merge["id"] for merge in page["merges"]]
        return ids

    *swept, oldest = found()
    assert oldest == first["id"] and swept == sorted(set(swept), key=int, reverse=True)
    assert len(swept) == 7 and found(job=job["id"]) == found(since=job["started"]) == swept
    dotted = f"71.04.12-001.{number(1)[-2:]}"
    for query in ({"key": dotted}, {"iri": url("a0")}, {"iri": url("b0")}, {"iri": url("b0-birth")},
                  {"until": job["started"]}):
        assert found(**query) == [oldest], query
    assert found(since="2001-01-01T00:00:00+01:00") == found()
    assert found(key=number(1), job=job["id"]) == found(iri=url("z")) == []
    for query in "since=yesterday", "limit=0", "kind=other", "key=", "job=first":
        refusal(site.get(f"/merges?{query}"), 400)


@on_embedded
def test_resolve_follows_the_merges_that_are_in_effect(deploy):
    site = deploy(pair())
    first = site.merge(KEY)
    assert resolve(site, "b-birth")["iri"] == url("a-birth")
    site.edit(person("z", GENK) | {(iri(f"old{n}"), SAME_AS, iri("z"), GENK) for n in range(3)})
    second = site.merge(KEY)
    assert resolve(site, "b") == {"iri": url("z"), "retired": True,
                                  "merges": [first["id"], second["id"]]}
    for name in "z", "old1":
        assert resolve(site, name) == {"iri": url(name), "retired": False, "merges": []}
    ok(site.post(f"/merges/{second['id']}/undo"))
    assert resolve(site, "b")["iri"] == url("a")
    refusal(site.get("/resolve"), 400)


@on_virtuoso
def test_past_retention_only_retired_iris_and_decisions_remain(deploy):
    site = deploy(pair() | pair("c", "d", OTHER_KEY) | pair("e", "f", number(7)),
                  config="[journal]\nretention_days = 30")
    old = site.merge(KEY)
    ok(site.post(f"/merges/{site.merge(OTHER_KEY)['id']}/undo"))
    recent = site.merge(number(7))
    site.server.stop()
    with contextlib.closing(sqlite3.connect(site.server.data / "state.db")) as state, state:
        state.execute("PRAGMA secure_delete = ON")
        state.execute("UPDATE entries SET time = time - iif(id = ?, 29, 31) * 86400000",
                      [int(recent["id"])])
        state.execute("UPDATE reviews SET decided = decided - 31 * 86400000")
    site.server.start()
    wait_until(lambda: not any(key.encode() in stored_bytes(site) for key in (KEY, OTHER_KEY)), 10)

    assert ok(site.get(f"/merges/{old['id']}"))["expired"]
    assert "retention" in refusal(site.post(f"/merges/{old['id']}/undo"))
    assert resolve(site, "b")["iri"] == url("a")
    site.edit({mandate("late-seat", "b")})
    job = site.sweep()
    assert (job["late_links"], job["rejected"], job["merged"]) == (1, 1, 0)
    ok(site.post(f"/merges/{recent['id']}/undo"))


@on_virtuoso
@pytest.mark.parametrize("query", [{"key": KEY}, {"iri": url("a")}, {"iri": url("b")}],
                         ids=["key", "master", "retired"])
def test_erasure_leaves_no_byte_of_a_person(deploy, query):
    site = deploy(person("a", GENT, family="Zeldzaam") | person("b", AALST, family="Zeldzaams")
                  | pair("c", "d", OTHER_KEY))
    site.undo(site.sweep())
    site.sweep("?dry-run&retake")
    site.sweep("?retake")
    site.edit({mandate("late-seat", "b")})
    site.sweep()
    traces = [KEY.encode(), b"Zeldzaam", url("b-id").encode(), b"late-seat"]
    assert all(trace in stored_bytes(site) for trace in traces)
    merged = site.dump()

    assert ok(site.delete("/history?" + urlencode(query)))["erased"] == 5
    assert not [trace for trace in traces if trace in stored_bytes(site)]
    assert {merge["key"] for merge in site.merges()} == {OTHER_KEY}
    assert site.dump() == merged
    refusal(site.delete("/history"), 400)


@on_virtuoso
def test_erasure_leaves_no_stale_copy_in_a_journal_of_many_pages(deploy):
    site = deploy(make_persons(400, duplicated=1, graphs=3))
    site.sweep()
    keys = [merge["key"] for merge in site.merges("?limit=1000")][::2]
    for key in keys:
        ok(site.delete(f"/history?key={key}"))
    stored = stored_bytes(site)
    assert len(keys) == 200 and not [key for key in keys if key.encode() in stored]


@on_virtuoso
@pytest.mark.parametrize("records", [person("rare", GENT), pair("rare", "rarer")])
def test_erasure_takes_a_persons_links_out_of_the_merges_of_others(deploy, records):
    links = {(iri("rare"), KNOWS, iri("d"), GENT), (iri("d"), KNOWS, iri("rare"), AALST)}
    site = deploy(records | pair("c", "d", OTHER_KEY) | links
                  | {mandate("c-other", "c"), mandate("c-third", "c")})
    site.sweep("?dry-run")
    merge = site.merge(OTHER_KEY)
    site.sweep()
    ok(site.delete(f"/history?key={KEY}"))
    assert url("rare").encode() not in stored_bytes(site)
    site.delete_resource("rare")
    ok(site.post(f"/merges/{merge['id']}/undo"))
    assert pair("c", "d", OTHER_KEY) <= site.dump() and not links & site.dump()


@on_embedded
@pytest.mark.parametrize("no_person", [GENT, FAMILY])
def test_erasing_what_is_no_person_leaves_every_undo_whole(deploy, no_person):
    site = deploy(pair())
    job = site.sweep()
    assert ok(site.delete("/history?" + urlencode({"iri": bare(no_person)})))["erased"] == 0
    site.undo(job)
    assert site.dump() == site.before


@on_embedded
def test_erasure_also_covers_the_values_that_the_embedded_store_removed(deploy):
    site = deploy(pair())
    site.sweep()
    ok(site.delete(f"/history?key={KEY}"))
    assert b"Proefmanss" not in stored_bytes(site)


@on_virtuoso
def test_a_rejection_outlasts_erasure(deploy):
    site = deploy(strangers())
    site.sweep()
    ok(site.post("/reviews/1/reject"))
    ok(site.delete(f"/history?key={KEY}"))
    assert not [text for text in (KEY, "Voorbeeld") if text.encode() in stored_bytes(site)]
    assert site.sweep()["rejected"] == 1 and persons(site.dump()) == {"a", "b"}

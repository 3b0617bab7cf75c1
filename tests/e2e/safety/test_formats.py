"""A data folder of format version 1 goes on working, with its plans and its hashes of terms."""
import contextlib
import sqlite3
from pathlib import Path

import pytest

from tests.e2e.safety.deployment import Deployment, ok
from tests.e2e.safety.people import KEY, OTHER_KEY, mandate, persons, url
from tests.tools import quads

# registry.nq after a sweep that merged a and b, a rejection of c and d, and a delta set aside.
VERSION_1 = Path(__file__).parent / "version-1"
# Review 1 merged p0 and p1 without p2, 2 and 6 were rejected, and the others are held.
WITH_REVIEWS = Path(__file__).parent / "version-1-reviews"
REGISTRY = quads.read(VERSION_1 / "registry.nq")


def restored(dumps, folder):
    for dump in dumps.glob("*.sql"):
        with contextlib.closing(sqlite3.connect(folder / f"{dump.stem}.db")) as database:
            database.executescript(dump.read_text())
    return folder


@pytest.fixture
def old_folder(tmp_path):
    return restored(VERSION_1, tmp_path)


def test_its_history_decisions_and_queue_are_read(serve, old_folder):
    site = Deployment(serve(data=old_folder), None)
    assert [merge["key"] for merge in site.merges(f"?iri={url('b')}")] == [KEY]
    assert [(item["iri"], item["key"]) for item in ok(site.get("/queue"))["items"]] == [
        (url("d"), OTHER_KEY)]
    assert site.sweep()["rejected"] == 1
    site.undo(ok(site.get("/jobs/1")))
    assert site.dump() == REGISTRY


def test_its_store_remembers_what_was_removed(serve, old_folder):
    longer = old_folder / "longer.nq"
    longer.write_bytes(quads.as_nquads(REGISTRY | {mandate("new-seat", "a")}))
    after = Deployment(serve("--load", longer, data=old_folder), None).dump()
    assert persons(after) == {"a", "c", "d"} and mandate("new-seat", "a") in after


def test_its_reviews_of_every_kind_can_be_decided_and_withdrawn(serve, tmp_path):
    site = Deployment(serve(data=restored(WITH_REVIEWS, tmp_path)), None)
    assert {it["actor"] for it in ok(site.get("/history"))["events"]} == {None}
    assert ok(site.get("/reviews/1"))["left_out"] == [url("p2")]
    assert site.sweep("?dry-run")["rejected"] == 1
    held = site.reviews()
    assert [(it["reason"], [apart["review"] for apart in it["apart"]]) for it in held] == [
        ("strangers", []), ("decided-before", ["2"]), ("missing-key", []), ("doubtful", []),
        ("doubtful", [])]
    for review in held:
        ok(site.post(f"/reviews/{review['id']}/accept"))
    for review in [*(it["id"] for it in held), "6"]:
        ok(site.delete(f"/reviews/{review}"), 204)
    assert site.dump() == site.before
    ok(site.delete("/reviews/1"), 204)
    assert ok(site.get("/decisions"))["decisions"] == []
    asked = [it["members"] for it in site.reviews()]
    assert sorted(len(group) for group in asked if group[0].startswith("http")) == [2, 2, 3, 3]
    # Today's matcher may be sure of a pair that the released one asked about.
    pairs = [["shop-111", "web-37"], ["shop-113", "shop-114"], ["shop-115", "web-38"]]
    joined = [pair for pair in pairs
              if len({ok(site.get(f"/sources/{name}"))["master"] for name in pair}) == 1]
    assert joined != pairs and all((pair in asked) != (pair in joined) for pair in pairs)

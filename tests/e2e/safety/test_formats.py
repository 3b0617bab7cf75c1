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
REGISTRY = quads.read(VERSION_1 / "registry.nq")


@pytest.fixture
def old_folder(tmp_path):
    for name in "state", "store":
        with contextlib.closing(sqlite3.connect(tmp_path / f"{name}.db")) as database:
            database.executescript((VERSION_1 / f"{name}.sql").read_text())
    return tmp_path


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

"""A single view that release 0.2.0 made opens whole, and a regrouping mends its wrong joins."""
import contextlib
import json
import sqlite3
from pathlib import Path

import pytest

from tests.tools.single_view import View

# Made with SETTINGS. It took three siblings for one, by their father's name. A person then merged
# maiden and married, took namesake out, and pinned a city.
VERSION_1 = Path(__file__).parent / "single-view-1"
SETTINGS = "[match]\nnicknames = '{}'\nroles = {{desk = 'ignore', contact = 'phone'}}"
SIBLINGS = {"sister", "brother", "youngest"}
OTHERS = {"2": {"formal", "familiar"}, "3": {"maiden", "married"}, "5": {"one"},
          "6": {"right", "mistyped"}, "7": {"alone"}, "8": {"namesake"}}


@pytest.fixture
def old_folder(tmp_path):
    (folder := tmp_path / "old").mkdir()
    for name in "state", "single-view":
        with contextlib.closing(sqlite3.connect(folder / f"{name}.db")) as database:
            database.executescript((VERSION_1 / f"{name}.sql").read_text())
    return folder


def assert_decisions_hold(view):
    decisions = view.server.get("/decisions").json["decisions"]
    assert [(it["kind"], it["sources"], it["others"]) for it in decisions] == [
        ("merge", ["maiden"], ["married"]), ("apart", ["namesake"], ["one"]), ("pin", [], [])]
    assert view.master("7")["master"]["city"] == "Damme"
    assert view.server.get("/masters/4").headers["Location"] == "/masters/3"


def test_it_opens_with_its_ids_decisions_roles_and_nicknames(serve, old_folder):
    view = View(serve(data=old_folder))
    assert view.partition() == {"1": SIBLINGS} | OTHERS
    assert_decisions_hold(view)
    model = view.server.get("/single-view").json["model"]
    assert model["outdated"] and "POST /sweep?dry-run" in view.server.log
    assert (model["roles"]["desk"], model["roles"]["contact"]) == ("ignore", "phone")
    assert any(field["agreement"] == "variant"
               for field in view.master("2")["reasons"][0]["evidence"])


def test_writes_do_not_regroup_it_unseen(serve, old_folder):
    view = View(serve(data=old_folder))
    copy = view.server.get("/sources/alone").json["source"] | {"id": "copy", "note": "new"}
    view.post(copy)
    view.server.restart()
    assert view.partition() == {"1": SIBLINGS} | OTHERS | {"7": {"alone", "copy"}}
    assert view.server.get("/jobs").json["jobs"] == []
    assert view.server.get("/single-view").json["model"]["outdated"]


def test_a_new_record_is_not_misjudged_as_the_old_ones_were(serve, old_folder):
    view = View(serve(data=old_folder))
    sibling = view.server.get("/sources/sister").json["source"] | {"name": "Edgar Varnam"}
    view.post(sibling | {"id": "eldest"})
    assert {"eldest"} in view.partition().values()


def test_a_regrouping_shows_and_then_mends_the_wrong_joins(serve, old_folder, tmp_path):
    (nicknames := tmp_path / "nicknames.txt").write_text("gaspare,rino\n")
    view = View(serve(data=old_folder, config=SETTINGS.format(nicknames)))
    dry = view.sweep("?dry-run")
    assert (dry["split"], dry["merged"], dry["moved"]) == (1, 0, 2)
    parts = [json.loads(line) for line in view.server.get(dry["plan"]).text.splitlines()]
    assert {source["_id"] for part in parts for source in part["sources"]} == SIBLINGS - {"sister"}
    assert view.partition() == {"1": SIBLINGS} | OTHERS

    view.sweep()
    after = view.partition()
    assert after.items() >= (OTHERS | {"1": {"sister"}}).items() and len(after) == 9
    assert_decisions_hold(view)
    assert not view.server.get("/single-view").json["model"]["outdated"]

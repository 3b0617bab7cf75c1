"""Any sequence of imports, taken back in reverse, restores the view exactly, also across kills."""
import contextlib
import http.client
import random
import threading
from collections.abc import Callable
from typing import Any

import pytest

from tests.tools.single_view import View, people

OTHER_NAMES = {"first_name": "Given name", "last_name": "Surname", "dob": "Birth date"}


def some_import(rng: random.Random, view: View, everyone: list[Any]) -> None:
    """Few or many records of one system: new, changed, partial, or a stranger under a known id."""
    system = rng.choice(["crm", "shop", "club"])
    records = []
    for record in rng.sample(everyone, rng.choice([1, 3, 8, 150])):
        if rng.random() < 0.1:
            record = rng.choice(everyone) | {"_id": record["_id"]}
        record = record | dict.fromkeys(rng.sample(["phone", "email", "dob"], rng.randrange(4)), "")
        if system == "shop":
            record = {OTHER_NAMES.get(name, name): value for name, value in record.items()}
        records.append(record)
    if rng.random() < 0.3:
        records[0][f"extra {rng.randrange(3)}"] = "yes"
    view.server.post(f"/sources?system={system}", json=records)


def with_kill(rng: random.Random, view: View, action: Callable[[], object]) -> None:
    killer = threading.Timer(rng.expovariate(50), view.server.kill)
    killer.start()
    with contextlib.suppress(OSError, http.client.HTTPException):
        action()
    killer.join()
    view.server.start()


@pytest.mark.parametrize("seed, kills", [(1, False), (2, False), (3, True), (4, True)])
def test_imports_taken_back_in_reverse_restore_the_view(serve: Any, seed: int, kills: bool) -> None:
    rng, view, everyone = random.Random(seed), View(serve()), people(250, seed)

    def do(action: Callable[[], object]) -> None:
        with_kill(rng, view, action) if kills and rng.random() < 0.5 else action()

    def standing() -> list[str]:
        view.wait_for_jobs()
        return [it["id"] for it in view.server.get("/imports").json["imports"] if not it["undone"]]

    if seed % 2:
        view.send(everyone[:300], system="crm")
    stack = []
    for _ in range(12):
        before, known = view.snapshot(), standing()
        do(lambda: view.server.post("/sweep") if rng.random() < 0.15
           else some_import(rng, view, everyone))
        new = [it for it in standing() if it not in known]
        stack += [(it, before) for it in reversed(new)]
        assert new or view.snapshot() == before
    assert len(stack) >= 4
    for last, before in reversed(stack):
        do(lambda: view.server.post(f"/imports/{last}/undo"))
        if last in standing():
            view.undo(last)
        assert view.snapshot() == before


def test_a_source_that_was_taken_back_can_be_erased_from_the_history(serve: Any) -> None:
    view = View(serve())
    server = view.server
    server.post("/sources?system=crm", json=[{"id": "1", "name": "Zoë Verzinsel", "city": "Gent"}])
    server.post("/masters/1/pin", json={"field": "city", "value": "Proefdorp", "note": "Zoë rang"})
    server.post("/imports/1/undo")
    view.wait_for_jobs()
    assert "Proefdorp" in server.get("/history?source=1").text
    for _ in range(2):
        assert server.delete("/sources/1").status == 404
    assert [(it["action"], it["erased"]) for it in server.get("/history").json["events"]] == [
        ("erase", False), ("undo-import", False), ("pin", True), ("import", True)]
    stored = b"".join(it.read_bytes() for it in server.data.iterdir() if it.is_file())
    assert b"Proefdorp" not in stored and "Zoë".encode() not in stored

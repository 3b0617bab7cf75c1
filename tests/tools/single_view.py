"""A client of the single view's routes."""
import json
import random
from datetime import date, timedelta
from typing import Any
from urllib.parse import urlencode

from tests.tools.program import ROOT, Reply, Server, wait_until

BONDS = [{"_id": "A-001", "first_name": "JAMES", "last_name": "BOND", "dob": "1968-07-28"},
         {"_id": "B-005", "first_name": "JIM", "last_name": "BOND", "dob": "1968-07-28"},
         {"_id": "C-023", "first_name": "JAMES", "last_name": "BONDY", "dob": "1968-07-28"}]

SYLLABLES = [a + b + c for a in "bdfgklmnprstvz" for b in "aeiou" for c in "lnrs"]


def people(count: int, seed: int = 1) -> list[dict[str, str]]:
    """Made-up records whose ids start with their person's number. Some have a second, mistyped."""
    rng = random.Random(seed)

    def word(syllables: int) -> str:
        return "".join(rng.choices(SYLLABLES, k=syllables))

    records = []
    for number in range(count):
        record = {"_id": f"{seed}.{number}-a", "first_name": word(2), "last_name": word(3),
                  "dob": str(date(1940, 1, 1) + timedelta(rng.randrange(24_000))),
                  "phone": str(rng.randrange(10**9, 10**10)), "email": f"{word(4)}@mail.example"}
        records.append(record)
        if number % 2:
            records.append(record | {"_id": f"{seed}.{number}-b",
                                     "last_name": record["last_name"] + "x",
                                     rng.choice(["phone", "email", "dob"]): ""})
    rng.shuffle(records)
    return records


def _body(reply: Reply) -> Any:
    if reply.status != 200:
        raise RuntimeError(f"status {reply.status}: {reply.text}")
    return reply.json


class View:
    def __init__(self, server: Server) -> None:
        self.server = server

    def post(self, records: Any) -> Any:
        return _body(self.server.post("/sources", json=records))

    def send(self, table: Any, **options: str) -> Any:
        text = table if isinstance(table, str) else json.dumps(table)
        return _body(self.server.post(f"/sources?{urlencode(options)}", text.encode()))

    def undo(self, import_id: str) -> None:
        reply = self.server.post(f"/imports/{import_id}/undo")
        if reply.status != 202:
            raise RuntimeError(f"status {reply.status}: {reply.text}")
        job = self.server.wait_for_job(reply.headers["Location"])
        if job["state"] != "done":
            raise RuntimeError(f"the job is {job}")

    def wait_for_jobs(self) -> None:
        wait_until(lambda: all(job["state"] not in ("queued", "running")
                               for job in _body(self.server.get("/jobs"))["jobs"]))

    def snapshot(self) -> list[Any]:
        """All that a reader can see of the view. The search goes through its indexes."""
        paths = ["/single-view", "/export/masters", "/export/sources?format=csv", "/decisions",
                 "/masters?q=example&limit=1000"]
        doubts = sorted(review["members"] for review in self.doubts())
        return [*(self.server.get(path).text for path in paths), doubts]

    def post_example(self) -> None:
        _body(self.server.post("/sources", (ROOT / "examples" / "customers.csv").read_bytes()))

    def sweep(self, query: str = "") -> Any:
        return self.server.wait_for_job(self.server.post(f"/sweep{query}").headers["Location"])

    def master(self, master_id: str) -> Any:
        return _body(self.server.get(f"/masters/{master_id}"))

    def master_of(self, source_id: str) -> str:
        return str(_body(self.server.get(f"/sources/{source_id}"))["master"])

    def masters(self, **query: object) -> list[Any]:
        return self._all("masters", f"/masters?{urlencode({'limit': 1000} | query)}")

    def doubts(self) -> list[Any]:
        return self._all("reviews", "/reviews?kind=doubtful-pair")

    def partition(self) -> dict[str, set[str]]:
        """The ids of each master's sources."""
        return {master["_id"]: {source.get("_id") or source["id"] for source in master["sources"]}
                for master in self.masters()}

    def _all(self, name: str, path: str) -> list[Any]:
        items = []
        while path:
            page = _body(self.server.get(path))
            items += page[name]
            path = page["next"]
        return items

"""A client of the single view's routes."""
from typing import Any
from urllib.parse import urlencode

from tests.tools.program import ROOT, Reply, Server

BONDS = [{"_id": "A-001", "first_name": "JAMES", "last_name": "BOND", "dob": "1968-07-28"},
         {"_id": "B-005", "first_name": "JIM", "last_name": "BOND", "dob": "1968-07-28"},
         {"_id": "C-023", "first_name": "JAMES", "last_name": "BONDY", "dob": "1968-07-28"}]


def _body(reply: Reply) -> Any:
    if reply.status != 200:
        raise RuntimeError(f"status {reply.status}: {reply.text}")
    return reply.json


class View:
    def __init__(self, server: Server) -> None:
        self.server = server

    def post(self, records: Any) -> Any:
        return _body(self.server.post("/sources", json=records))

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

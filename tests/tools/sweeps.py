"""One sweep, done in each of the ways that an operator can."""
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from tests.tools import quads
from tests.tools.check_merge import expect
from tests.tools.program import Server
from tests.tools.store import Store

Run = Callable[..., CompletedProcess[str]]


@dataclass(frozen=True)
class Swept:
    before: set[quads.Quad]
    after: set[quads.Quad]
    plans: list[Any]

    def check(self, strategy: str = "selectFirst") -> None:
        """Compares the quads, the merges and the holds with those of the reference."""
        expected = expect(self.before, majority=strategy == "selectMajority")
        differences = expected.differences(self.after)
        assert not differences, differences
        held = {plan["key"]: plan["reason"] for plan in self.plans if plan["state"] == "held"}
        assert held == expected.held, (held, expected.held)
        merged = sum(plan["state"] != "held" for plan in self.plans)
        assert merged == expected.merged, (merged, expected.merged)


def json_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.split("\n") if line]


def sweep(server: Server, query: str = "") -> Any:
    """Returns the job once it has ended."""
    reply = server.post(f"/reconciliate{query}")
    assert reply.status == 202, reply.text
    return server.wait_for_job(reply.headers["Location"], timeout=300)


def plans_of(server: Server, job: Any) -> list[Any]:
    return json_lines(server.get(job["plan"]).text)


def exported(server: Server) -> set[quads.Quad]:
    return quads.parse(server.get("/data").body)


def sweep_file(run: Run, file: Path, settings: Path) -> Swept:
    planned = run("merge", file, "--config", settings, "--dry-run", "--json")
    merged = run("merge", file, "--config", settings)
    assert planned.returncode == merged.returncode == 0, merged.stderr
    return Swept(quads.read(file), quads.parse(merged.stdout), json_lines(planned.stdout))


def sweep_embedded(serve: Callable[..., Server], file: Path, settings: Path) -> Swept:
    server = serve("--load", file, "--config", settings)
    job = sweep(server)
    assert (job["state"], job["failed"]) == ("done", 0), plans_of(server, job)
    return Swept(quads.read(file), exported(server), plans_of(server, job))


def sweep_endpoint(run: Run, store: Store, file: Path, settings: Path) -> Swept:
    store.load(file)
    before = store.dump()
    merged = run("merge", "--endpoint", store.endpoint, "--config", settings, "--json",
                 "--data", file.with_suffix(".data"))
    plans = json_lines(merged.stdout)
    assert merged.returncode == 0, (merged.stderr, [plan.get("message") for plan in plans])
    return Swept(before, store.dump(), plans)

"""Keeps one service under mixed load, and shows whether its use of the machine levels off."""
import itertools
import os
import random
import re
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from bench.customers import customers
from bench.harness import Area, Benchmark, Row, Trial, require
from bench.stores import Site, fresh_site
from bench.sweeps import time_job
from tests.tools.make_persons import new_human, record
from tests.tools.program import Server, wait_until
from tests.tools.vocabulary import IDENTIFIER, bare

HUMANS, SOURCES, ROWS_IN_IMPORT = 2_000, 10_000, 50
SECONDS_PER_ROUND, ROUNDS_PER_SWEEP = 2, 15
MOST_GROWTH = 1.1  # From the middle third to the last.


class Use(NamedTuple):
    memory_mb: float
    descriptors: float
    folder_mb: float


def use_of(server: Server) -> Use:
    status = Path(f"/proc/{server.pid}/status").read_text()
    return Use(int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6,
               len(os.listdir(f"/proc/{server.pid}/fd")),
               sum(file.stat().st_size for file in server.data.rglob("*")) / 1e6)


class Load:
    """What an office does in a day. Each round takes back what it added, but for the history."""

    def __init__(self, site: Site, server: Server, lines: list[str], seed: int) -> None:
        assert site.virtuoso
        self.store, self.server, self.rng = site.virtuoso, server, random.Random(f"soak {seed}")
        self.header, self.stored, self.spare = lines[0], lines[1:SOURCES], lines[SOURCES:]
        self.call("POST", "/sources?system=crm", self.table(self.stored))
        time_job(server, "/reconciliate")

    def call(self, method: str, path: str, body: str | None = None, **options: Any) -> Any:
        reply = self.server.request(method, path, body, **options)
        require(reply.status < 300, f"{method} {path} gave {reply.status}: {reply.text}")
        return reply

    def table(self, rows: list[str]) -> str:
        return "".join([self.header, *rows])

    def merge_by_delta(self) -> None:
        human = new_human(self.rng, set())
        quads = [quad for graph in range(2)
                 for quad in record(self.rng, f"<http://example.org/graphs/{graph}>", human)]
        data = " ".join(f"GRAPH {g} {{ {s} {p} {o} }}" for s, p, o, g in quads)
        self.store.update(f"INSERT DATA {{ {data} }}")
        inserts = [{part: {"type": "uri", "value": bare(iri)}
                    for part, iri in zip(("subject", "predicate", "object"), quad)}
                   for quad in quads if quad[1] == IDENTIFIER]
        self.call("POST", "/delta", json=[{"inserts": inserts, "deletes": []}])
        wait_until(lambda: bool(self.call("GET", f"/merges?key={human.number}").json["merges"]),
                   120, 0.1)
        self.call("GET", f"/search?q={quote(human.family)}")
        self.call("DELETE", f"/history?key={human.number}")

    def import_and_take_back(self) -> None:
        rows = self.table(self.rng.sample(self.spare, ROWS_IN_IMPORT))
        number = self.call("POST", "/sources?system=shop", rows).json["import"]
        self.call("GET", f"/masters?q={quote(self.rng.choice(self.stored).split(',')[2] or 'a')}")
        job = self.server.wait_for_job(
            self.call("POST", f"/imports/{number}/undo").headers["Location"])
        require(job["state"] == "done", f"an import was not taken back: {job}")

    def look_around(self) -> None:
        for path in "/metrics", "/ready", "/reviews", "/merges", "/jobs", "/history", "/":
            self.call("GET", path)
        self.call("POST", "/api/v0/dedupe?action=remove", self.table(self.stored[:1000]),
                  headers={"Content-Type": "text/csv", "Accept": "text/csv"})  # Links last a day.

    def audit(self) -> None:
        self.call("GET", "/report")
        time_job(self.server, "/reconciliate?dry-run")
        time_job(self.server, "/reconciliate")

    def round(self, number: int) -> list[Callable[[], None]]:
        return [self.merge_by_delta, self.import_and_take_back, self.look_around,
                *([] if number % ROUNDS_PER_SWEEP else [self.audit])]


def soak(trial: Trial) -> Iterator[Row]:
    lines = customers(replace(trial, size=2 * SOURCES)).read_text().splitlines(keepends=True)
    uses = []
    with (fresh_site(replace(trial, size=HUMANS)) as site, site.serve() as server,
          ThreadPoolExecutor() as clients):
        load, start = Load(site, server, lines, trial.seed), time.monotonic()
        for number in itertools.takewhile(lambda _: time.monotonic() - start < trial.size,
                                          itertools.count(1)):
            for running in [clients.submit(work) for work in load.round(number)]:
                running.result()
            uses.append(use_of(server))
            time.sleep(max(0, start + number * SECONDS_PER_ROUND - time.monotonic()))
    third = len(uses) // 3
    middle, last = (Use._make(statistics.median(values) for values in zip(*part))
                    for part in (uses[third:2 * third], uses[2 * third:]))
    for work, unit, now, before in zip(("Memory", "Descriptors", "Data folder"),
                                       ("MB", "open", "MB"), last, middle):
        yield Row(f"{work}, last third", now, before, MOST_GROWTH, unit, "the middle third")
    yield Row("Data folder, growth in a round", 1000 * (last.folder_mb - middle.folder_mb) / third,
              unit="kB")


AREA = Area("Mixed load", {"soak": Benchmark(soak, {"small": [60], "large": [3600]}, ["virtuoso"])},
            lambda trial: None)

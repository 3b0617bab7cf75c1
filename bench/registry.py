"""Times the merging of a made-up registry beside its peers, and checks every result.

Each run on Virtuoso gets a fresh one. For example:
python3 -m bench.registry sweep file --sizes 10000 100000 --seed 7
"""
import argparse
import contextlib
import http.client
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from bench.harness import Measurement, Row, percentile, print_table, repeat, time_call, time_command
from tests.tools import quads
from tests.tools.check_merge import Expected, expect
from tests.tools.make_persons import write_persons
from tests.tools.program import ROOT, Server, find_binary, wait_until
from tests.tools.proxy import Proxy
from tests.tools.reference.registry import Registry
from tests.tools.store import Store
from tests.tools.virtuoso import Virtuoso
from tests.tools.vocabulary import IDENTIFIER, PERSON, TYPE, bare

BUFFERS = 170_000  # Virtuoso's advice for 2 GB of memory.
TIMED_KEYS, COUNTED_KEYS = 200, 20
PATIENCE = 3600  # Seconds.


def require(condition: object, problem: str) -> None:
    if not condition:
        raise RuntimeError(problem)


@contextlib.contextmanager
def serving(store: Store) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        with Server(find_binary(), Path(folder), ["--endpoint", store.endpoint]) as server:
            yield server


def run_sweep(server: Server) -> None:
    location = server.post("/reconciliate").headers["Location"]
    job = server.wait_for_job(location, PATIENCE)
    require(job["state"] == "done" and not job["failed"], f"the sweep failed: {job}")


def count_duplicates(server: Server) -> int:
    return int(server.get("/report", timeout=PATIENCE).json["duplicates"])


def merge_key(server: Server, key: str) -> Measurement:
    return time_call(lambda: require(server.post(f"/reconciliate/{key}").status == 204,
                                     "a key was not merged"))


def post_deltas(server: Server, bodies: list[str]) -> None:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        for body in bodies:
            connection.request("POST", "/delta", body.encode(),
                               {"Content-Type": "application/json"})
            reply = connection.getresponse()
            reply.read()
            require(reply.status == 202, f"a delta got {reply.status}")


def count_persons(store: Store) -> int:
    rows = store.select(f"SELECT (COUNT(*) AS ?n) {{ GRAPH ?g {{ ?s a {PERSON} }} }}")
    return int(rows[0]["n"]["value"])


class Workload:
    """One registry, and the runs on it that several benchmarks share."""

    def __init__(self, folder: Path, humans: int, seed: int) -> None:
        self.humans, self.seed = humans, seed
        self.name = f"{humans:,} persons"
        self.file = write_persons(folder / "persons.nq", humans, seed)

    @cached_property
    def before(self) -> set[quads.Quad]:
        return quads.read(self.file)

    @cached_property
    def groups(self) -> dict[str, set[str]]:
        return Registry(self.before).groups()

    @cached_property
    def expected(self) -> Expected:
        return expect(self.before)

    def check(self, after: set[quads.Quad]) -> None:
        differences = self.expected.differences(after)
        require(not differences, f"wrong result: {differences}")

    @contextlib.contextmanager
    def fresh_store(self) -> Iterator[Virtuoso]:
        with Virtuoso(buffers=BUFFERS) as store:
            store.load(self.file)
            yield store

    @cached_property
    def peer_seconds(self) -> float:
        with self.fresh_store() as store:
            command = [sys.executable, "-m", "bench.peers.batched_rename", store.endpoint]
            groups, seconds = subprocess.check_output(command, cwd=ROOT).split()
            require(int(groups) == len(self.groups), "the peer missed groups")
        return float(seconds)

    @cached_property
    def sweeps(self) -> tuple[Measurement, Measurement, Measurement]:
        """The sweep; then, with nothing left to do, another sweep and the report."""
        with self.fresh_store() as store, serving(store) as server:
            first = time_call(lambda: run_sweep(server), server.pid)
            idle = repeat(lambda: time_call(lambda: run_sweep(server)))
            report = repeat(lambda: time_call(lambda: count_duplicates(server)))
            require(count_duplicates(server) == len(self.expected.held), "duplicates are left")
            self.check(store.dump())
        return first, idle, report

    def deltas(self) -> list[str]:
        """As many as there are humans, one identifier each, and among them every duplicate's."""
        members = {member for group in self.groups.values() for member in group}
        links = sorted((quad for quad in self.before if quad[1] == IDENTIFIER),
                       key=lambda quad: (quad[0] not in members, quad))[:self.humans]
        random.Random(self.seed).shuffle(links)
        parts = "subject", "predicate", "object", "graph"
        inserts = ({part: {"type": "uri", "value": bare(iri)} for part, iri in zip(parts, link)}
                   for link in links)
        return [json.dumps([{"inserts": [insert], "deletes": []}]) for insert in inserts]


def bench_report(work: Workload) -> Iterator[Row]:
    with work.fresh_store() as store, serving(store) as server:
        report = repeat(lambda: time_call(lambda: count_duplicates(server)))
        require(count_duplicates(server) == len(work.groups), "the report is wrong")
    yield Row(f"Report, {work.name}, {len(work.groups):,} duplicates", report.seconds)


def bench_sweep(work: Workload) -> Iterator[Row]:
    ours, _, _ = work.sweeps
    yield Row(f"Sweep, {work.name}", ours.seconds, work.peer_seconds, 0.8, "s", "batched rename")
    yield Row(f"Sweep, {work.name}: memory", ours.peak_mb or 0, target=200, unit="MB")


def bench_idle(work: Workload) -> Iterator[Row]:
    _, idle, report = work.sweeps
    yield Row(f"Idle sweep, {work.name}", idle.seconds, report.seconds, 2, "s", "our report")


def bench_key(work: Workload) -> Iterator[Row]:
    keys = sorted(work.groups)
    random.Random(work.seed).shuffle(keys)
    counted, timed = keys[:COUNTED_KEYS], keys[COUNTED_KEYS:][:TIMED_KEYS]
    with work.fresh_store() as store:
        with serving(store) as server:
            milliseconds = [1000 * merge_key(server, key).seconds for key in timed]
        with Proxy(store) as proxy, serving(proxy) as server:
            requests = []
            for key in counted:
                proxy.requests.clear()
                merge_key(server, key)
                requests.append(len(proxy.requests))
        left = Registry(store.dump()).groups()
        require(left.keys() == set(keys) - {*counted, *timed}, "other keys were merged")
    per_group = 1000 * work.peer_seconds / len(keys)
    name = f"One key, {work.name}"
    yield Row(f"{name}: p50", percentile(milliseconds, 50), per_group, 7, "ms", "batched rename")
    yield Row(f"{name}: p99", percentile(milliseconds, 99), unit="ms")
    yield Row(f"{name}: most requests", max(requests), target=8, unit="requests")


def bench_deltas(work: Workload) -> Iterator[Row]:
    bodies = work.deltas()
    persons = sum(quad[1:3] == (TYPE, PERSON) for quad in work.expected.quads)
    with work.fresh_store() as store:
        with serving(store) as server:
            def drain() -> None:
                post_deltas(server, bodies)
                # A retired person's type is the last thing that a merge removes.
                wait_until(lambda: count_persons(store) == persons, PATIENCE, pause=0.1)
            ours = time_call(drain)
        work.check(store.dump())
    yield Row(f"{len(bodies):,} deltas, until merged", ours.seconds, work.sweeps[0].seconds, 2,
              "s", "our sweep")


def bench_file(work: Workload) -> Iterator[Row]:
    merged, copy = work.file.with_name("merged.nq"), work.file.with_name("copy.nq")
    ours = repeat(lambda: time_command([find_binary(), "merge", work.file, "-o", merged]))
    serdi = ["serdi", "-b", "-i", "nquads", "-o", "nquads", work.file]
    peer = repeat(lambda: time_command(serdi, stdout=copy))
    work.check(quads.read(merged))
    name = f"File to file, {work.name}"
    yield Row(name, ours.seconds, peer.seconds, 1, "s", "serdi copying")
    yield Row(f"{name}: memory", ours.peak_mb or 0, work.file.stat().st_size / 1e6, 1, "MB",
              "the file's size")


BENCHMARKS = {"report": bench_report, "sweep": bench_sweep, "idle": bench_idle, "key": bench_key,
              "deltas": bench_deltas, "file": bench_file}


def measure(names: list[str], sizes: list[int], seed: int) -> Iterator[Row]:
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            work = Workload(Path(folder), size, seed)
            for name in names:
                yield from BENCHMARKS[name](work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000], help="distinct people")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    print_table(measure(options.names or list(BENCHMARKS), options.sizes, options.seed))


if __name__ == "__main__":
    main()

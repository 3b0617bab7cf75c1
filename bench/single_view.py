"""Times the single view over keep-alive HTTP, and scores it against matching a whole file.

    python3 -m bench.single_view CUSTOMERS.csv [PART...]

The file is one that make_customers wrote, with its .truth.csv beside it. `load` stores all but its
last records, which `latency` then looks up and adds.
"""
import argparse
import csv
import http.client
import io
import itertools
import json
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from bench.harness import Row, peak_mb, percentile, print_table, time_call
from tests.tools.program import Server, find_binary

HELD_BACK = 2000


class Client:
    def __init__(self, server: Server) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=600)

    def call(self, path: str, body: str | None = None) -> bytes:
        self.connection.request("GET" if body is None else "POST", path,
                                None if body is None else body.encode())
        response = self.connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{path} gave {response.status}: {response.read()!r}")
        return response.read()

    def latency(self, work: str, calls: Iterable[tuple[str, str | None]],
                target: float | None = None) -> Iterator[Row]:
        times = []
        for path, body in calls:
            start = time.perf_counter()
            self.call(path, body)
            times.append((time.perf_counter() - start) * 1000)
        yield Row(f"{work}, p50", percentile(times, 50), unit="ms")
        yield Row(f"{work}, p99", percentile(times, 99), target=target, unit="ms")


def split(file: Path, last: int) -> tuple[str, list[dict[str, str]]]:
    """The start of the file as text, and its last records."""
    lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
    return "".join(lines[:-last]), list(csv.DictReader([lines[0], *lines[-last:]]))


def clusters_in(text: str, id_column: str, cluster_column: str) -> dict[str, str]:
    return {row[id_column]: row[cluster_column] for row in csv.DictReader(io.StringIO(text))}


def f1_of(found: Mapping[str, str], truth: Mapping[str, str]) -> float:
    def pairs(labels: Iterable[Any]) -> int:
        return sum(size * (size - 1) // 2 for size in Counter(labels).values())

    right = pairs((found[name], cluster) for name, cluster in truth.items())
    return 2 * right / (pairs(found.values()) + pairs(truth.values()))


def accuracy(file: Path, folder: Path) -> Iterator[Row]:
    truth = clusters_in(file.with_suffix(".truth.csv").read_text(), "id", "cluster")
    whole = subprocess.check_output([find_binary(), "match", file], text=True,
                                    stderr=subprocess.DEVNULL)
    start, last = split(file, len(truth) // 10)
    with Server(find_binary(), folder / "accuracy") as server:
        client = Client(server)
        client.call("/sources", start)
        yield from client.latency("Add the last tenth",
                                  (("/sources", json.dumps(record)) for record in last))
        living = client.call("/export/sources?format=csv").decode()
    errors = 1 - f1_of(clusters_in(whole, "id", "cluster"), truth)
    living_errors = 1 - f1_of(clusters_in(living, "_id", "_master"), truth)
    yield Row("1 - F1, beside matching the whole file", living_errors, errors, unit="")
    yield Row("F1 lost", living_errors - errors, target=0.005, unit="")


def load(file: Path, folder: Path) -> Iterator[Row]:
    start, _ = split(file, HELD_BACK)
    with Server(find_binary(), folder / "loaded") as server:
        posting = time_call(lambda: Client(server).call("/sources", start))
        yield Row("Post the file", posting.seconds)
        yield Row("Its peak memory", peak_mb(server.pid), unit="MB")


def latency(file: Path, folder: Path) -> Iterator[Row]:
    _, last = split(file, HELD_BACK)
    bodies = [json.dumps(record) for record in last]
    started = time.perf_counter()
    with Server(find_binary(), folder / "loaded") as server:
        client = Client(server)
        client.call("/ready")
        yield Row("Restart until ready", time.perf_counter() - started, target=10)
        yield Row("Its peak memory", peak_mb(server.pid), unit="MB")
        yield from client.latency("/health", [("/health", None)] * len(bodies))
        yield from client.latency("Look up", (("/lookup", body) for body in bodies), 10)
        before = json.loads(client.call("/single-view"))["sources"]
        yield from client.latency("Add", (("/sources", body) for body in bodies), 10)
        if json.loads(client.call("/single-view"))["sources"] != before + len(bodies):
            raise RuntimeError("The records were there already; run `load` in a new folder")
        named = [record for record in last if record["last_name"].isalpha()][:200]
        filters = [{"last_name": record["last_name"]} for record in named]
        texts = [{"q": f"{record['first_name']} {record['last_name']}x"} for record in named]
        for work, queries in (("Filter", filters), ("Free text", texts)):
            yield from client.latency(work, ((f"/masters?{urlencode(q)}", None) for q in queries))


def sweep(file: Path, folder: Path) -> Iterator[Row]:
    """Meanwhile a client looks up and rewrites up to a hundred records a second."""
    _, last = split(file, HELD_BACK)
    with Server(find_binary(), folder / "loaded") as server:
        client, started = Client(server), time.perf_counter()
        job = server.post("/sweep").headers["Location"]
        waits = {"/lookup": 0.0, "/sources": 0.0}
        for turn, record in enumerate(itertools.cycle(last)):
            state = json.loads(client.call(job))["state"]
            if state not in ("queued", "running"):
                break
            for path in waits:
                body = json.dumps(record | {"middle_name": chr(ord("A") + turn % 23)})
                waits[path] = max(waits[path], time_call(lambda: client.call(path, body)).seconds)
            time.sleep(0.01)
        if state != "done":
            raise RuntimeError(f"The sweep is {state}")
        yield Row("Sweep", time.perf_counter() - started)
        yield Row("Its peak memory", peak_mb(server.pid), unit="MB")
        for path, seconds in waits.items():
            yield Row(f"The longest {path} meanwhile", seconds)


def export(_: Path, folder: Path) -> Iterator[Row]:
    with Server(find_binary(), folder / "loaded") as server:
        for path in ("/export/masters", "/export/sources?format=csv"):
            yield Row(path, time_call(lambda: Client(server).call(path)).seconds)


PARTS = {part.__name__: part for part in (accuracy, load, latency, sweep, export)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--folder", type=Path, help="keeps what `load` stored for a later run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        print_table(row for name in options.parts for row in PARTS[name](options.file, folder))


if __name__ == "__main__":
    main()

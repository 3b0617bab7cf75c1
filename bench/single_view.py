"""Times the single view over keep-alive HTTP, and scores it against matching a whole file.

Each part takes a file that make_customers wrote, and a folder. `load` stores all but the file's
last records there, which `latency` then looks up and adds.
"""
import csv
import http.client
import io
import itertools
import json
import subprocess
import time
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from bench.harness import Row, peak_mb, percentile, require, time_call, time_command, timed
from tests.tools.program import Server, find_binary
from tests.tools.score import read_clusters, score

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


def accuracy(file: Path, folder: Path) -> Iterator[Row]:
    truth = read_clusters(file.with_suffix(".truth.csv"))
    whole = subprocess.check_output([find_binary(), "match", file], text=True,
                                    stderr=subprocess.DEVNULL)
    start, last = split(file, len(truth) // 10)
    with Server(find_binary(), folder / "accuracy") as server:
        client = Client(server)
        client.call("/sources", start)
        yield from client.latency("Add the last tenth",
                                  (("/sources", json.dumps(record)) for record in last))
        living = client.call("/export/sources?format=csv").decode()
    errors = 1 - score(truth, clusters_in(whole, "id", "cluster")).f1
    living_errors = 1 - score(truth, clusters_in(living, "_id", "_master")).f1
    yield Row("1 − F1, a tenth added one by one", living_errors, errors, unit="",
              peer_name="the whole file at once")
    yield Row("F1 lost", living_errors - errors, target=0.005, unit="")


def load(file: Path, folder: Path) -> Iterator[Row]:
    start, _ = split(file, HELD_BACK)
    with Server(find_binary(), folder / "loaded") as server:
        posting = time_call(lambda: Client(server).call("/sources", start))
        yield Row("Post the file", posting.seconds, peak_mb=peak_mb(server.pid))
        stored = server.get("/single-view").json["sources"]
        require(stored == start.count("\n") - 1, "not every source was stored")


def latency(file: Path, folder: Path) -> Iterator[Row]:
    _, last = split(file, HELD_BACK)
    bodies = [json.dumps(record) for record in last]
    started = time.perf_counter()
    with Server(find_binary(), folder / "loaded") as server:
        client = Client(server)
        client.call("/ready")
        yield Row("Restart until ready", time.perf_counter() - started, target=10,
                  peak_mb=peak_mb(server.pid))
        yield from client.latency("/health", [("/health", None)] * len(bodies))
        yield from client.latency("Look up", (("/lookup", body) for body in bodies), 10)
        before = json.loads(client.call("/single-view"))["sources"]
        yield from client.latency("Add", (("/sources", body) for body in bodies), 10)
        after = json.loads(client.call("/single-view"))["sources"]
        require(after == before + len(bodies), "not every source was added")
        named = [record for record in last if record["last_name"].isalpha()][:200]
        filters = [{"last_name": record["last_name"]} for record in named]
        texts = [{"q": f"{record['first_name']} {record['last_name']}x"} for record in named]
        begun = [{"q": f"{it['first_name'][:length]} {it['last_name'][:4]}"}
                 for it in named for length in (1, 3)]
        phones = [{"q": it["phone"]} for it in last[:200] if it["phone"]]
        for work, queries in (("Filter", filters), ("Free text", texts), ("Beginnings", begun),
                              ("Phone", phones)):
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
        require(state == "done", f"the regrouping is {state}")
        yield Row("Regroup, under load", time.perf_counter() - started, peak_mb=peak_mb(server.pid))
        for path, seconds in waits.items():
            yield Row(f"The longest {path} meanwhile", 1000 * seconds, unit="ms")


def imports(file: Path, folder: Path) -> Iterator[Row]:
    """Records under the ids of another system, so that each joins a master."""
    lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
    with Server(find_binary(), folder / "loaded") as server:
        client = Client(server)
        before = client.call("/single-view")
        for count in (1, 1000, len(lines) // 10):
            started = time.perf_counter()
            answer = json.loads(client.call("/sources?system=shop", "".join(lines[:count + 1])))
            yield Row(f"Import {count:,} more", time.perf_counter() - started)
            require(answer["added"] == count, "not every source was added")
            started = time.perf_counter()
            job = server.post(f"/imports/{answer['import']}/undo").headers["Location"]
            server.wait_for_job(job, timeout=600)
            yield Row(f"Take back {count:,}", time.perf_counter() - started)
            require(client.call("/single-view") == before, "the view is not as it was")


def export(_: Path, folder: Path) -> Iterator[Row]:
    answer = folder / "exported"
    with Server(find_binary(), folder / "loaded") as server:
        counts = server.get("/single-view").json
        for name, kind in itertools.product(("masters", "sources"), ("jsonl", "csv")):
            command = ["curl", "-sSf", f"{server.url}/export/{name}?format={kind}"]
            ours = time_call(partial(time_command, command, answer), server.pid)
            with answer.open(encoding="utf-8", newline="") as lines:
                exported = sum(1 for _ in (csv.DictReader(lines) if kind == "csv" else lines))
            require(exported == counts[name], f"{exported} of {counts[name]} {name} were exported")
            answer.unlink()
            yield timed(f"Export {name}, as {kind.upper()}", ours)

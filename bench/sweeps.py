"""Our sweep and the peer's, each measured once for all the benchmarks that need it."""
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any
from urllib.parse import urlencode

from bench.harness import Measurement, Trial, repeat, require, time_call
from bench.persons import persons
from bench.stores import PATIENCE, Site, fresh_site, fresh_virtuoso
from tests.tools.program import ROOT, Server, request
from tests.tools.proxy import Proxy
from tests.tools.store import FORM, checked
from tests.tools.vocabulary import PERSON

PEER = "batched rename"
LARGEST_FOR_PEER = 100_000  # Humans; beyond that the measure is our own time at a tenth.


def poll(server: Server, path: str, has_ended: Callable[[Any], bool]) -> Any:
    """Asks ever less often, so as not to slow the work; the end is seen at most 1% late."""
    start = time.monotonic()
    while not has_ended(answer := server.get(path, timeout=PATIENCE).json):
        waited = time.monotonic() - start
        require(waited < PATIENCE, f"still waiting for {path}")
        time.sleep(max(0.002, waited / 100))
    return answer


def time_job(server: Server, path: str, body: str | None = None, /, **counts: int) -> Measurement:
    """Starts a job, which must end without failures and with these counts."""
    def run() -> None:
        reply = server.post(path, body)
        require(reply.status == 202, f"{path} gave {reply.status}: {reply.text}")
        job = poll(server, reply.headers["Location"],
                   lambda job: job["state"] not in ("queued", "running"))
        wanted = {"state": "done", "failed": 0, **counts}
        require(wanted.items() <= job.items(), f"expected {wanted}, but the job is {job}")

    return time_call(run, server.pid)


def time_report(server: Server, duplicates: int) -> Measurement:
    def run() -> None:
        report = server.get("/report", timeout=PATIENCE).json
        require(report["duplicates"] == duplicates, f"expected {duplicates}, but got {report}")

    return time_call(run, server.pid)


def _runs(shape: str) -> int:
    return 3 if shape == "usual" else 1


@dataclass(frozen=True)
class Swept:
    """A service after its first job, which was the sweep."""
    site: Site
    server: Server
    sweep: Measurement


@cache
def swept(trial: Trial, shape: str) -> Swept:
    """Each run has a fresh store. The last one is checked, and stays up until the trial ends."""
    registry = persons(trial, shape)
    stack = trial.stack.enter_context(ExitStack())
    runs = []

    def once() -> Measurement:
        stack.close()
        site = stack.enter_context(fresh_site(trial, shape))
        server = stack.enter_context(site.serve())
        runs.append((site, server))
        return time_job(server, "/reconciliate", merged=len(registry.keys))

    sweep = repeat(once, _runs(shape))
    site, server = runs[-1]
    require(site.fingerprint(server) == registry.after, "the sweep left other quads")
    return Swept(site, server, sweep)


@cache
def peer_sweep(trial: Trial, shape: str) -> Measurement | None:
    """It needs Virtuoso itself, and would miss links past the row cap."""
    if trial.store != "virtuoso" or shape == "popular" or trial.size > LARGEST_FOR_PEER:
        return None

    def once() -> Measurement:
        with fresh_virtuoso(trial, shape) as store:
            command = [sys.executable, "-m", "bench.peers.batched_rename", store.endpoint]
            _, seconds = subprocess.check_output(command, cwd=ROOT).split()
            left, = store.select(
                f"SELECT (COUNT(DISTINCT ?s) AS ?n) {{ GRAPH ?g {{ ?s a {PERSON} }} }}")
            require(int(left["n"]["value"]) == trial.size, "the peer left duplicates")
        return Measurement(float(seconds))

    return repeat(once, _runs(shape))


def replay(trial: Trial) -> Measurement:
    """The store's own share of our sweep: its requests on two connections, with no wait between
    them but that insertions go one at a time."""
    with fresh_site(trial) as site:
        assert site.virtuoso
        with Proxy(site.virtuoso) as proxy, replace(site, endpoint=proxy.endpoint).serve() as ours:
            time_job(ours, "/reconciliate")
    calls = [(urlencode({"update" if sent.is_update else "query": sent.text}),
              {"Content-Type": FORM, "Accept": sent.headers["Accept"] or "*/*"},
              sent.text.startswith("INSERT")) for sent in proxy.requests]
    inserting = threading.Lock()

    def send(endpoint: str, call: tuple[str, dict[str, str], bool]) -> None:
        body, headers, inserts = call
        with ExitStack() as stack:
            if inserts:
                stack.enter_context(inserting)
            checked(request("POST", endpoint, body, headers))

    def once() -> Measurement:
        with fresh_virtuoso(trial, "usual") as store, ThreadPoolExecutor(2) as senders:
            taken = time_call(lambda: list(senders.map(partial(send, store.endpoint), calls)))
            require(store.fingerprint() == persons(trial).after, "the replay left other quads")
        return taken

    return repeat(once)

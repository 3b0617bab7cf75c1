"""Times the merging of a made-up registry on each store, and checks every result."""
import json
import socket
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from urllib.parse import urlencode

from bench import search
from bench.harness import (COMMAND_LINE, HTTP, Area, Benchmark, Measurement, Row, Trial, percentile,
                           repeat, require, time_call, time_command, time_writing, timed)
from bench.persons import LINKS_PER_HUMAN, fingerprint, mistyped_pairs, persons
from bench.stores import PATIENCE, STORES, Site, fresh_site, loaded_embedded, loaded_virtuoso
from bench.sweeps import PEER, peer_sweep, poll, replay, swept, time_job, time_report
from tests.tools.program import Server, find_binary
from tests.tools.proxy import Proxy
from tests.tools.vocabulary import bare

TIMED_KEYS, COUNTED_KEYS = 200, 20
MEMORY_TARGETS_AT = 100_000  # Humans.


@cache
def untouched(trial: Trial) -> Server:
    """For the benchmarks that change nothing."""
    return trial.stack.enter_context(trial.stack.enter_context(fresh_site(trial)).serve())


def latencies(work: str, server: Server, method: str, paths: Iterable[str],
              is_right: Callable[[int, bytes], bool]) -> tuple[Row, Row]:
    """The p50 and p99 of these calls, each on a new connection."""
    def call(path: str) -> None:
        reply = server.request(method, path)
        require(is_right(reply.status, reply.body), f"{path} gave {reply.status}: {reply.text}")

    runs = [time_call(partial(call, path), server.pid) for path in paths]
    times, peak = [1000 * run.seconds for run in runs], max(run.peak_mb or 0 for run in runs)
    return (Row(f"{work}, p50", percentile(times, 50), unit="ms", peak_mb=peak),
            Row(f"{work}, p99", percentile(times, 99), unit="ms"))


def drain(server: Server) -> None:
    queue = poll(server, "/queue", lambda queue: not queue["waiting"])
    require(queue["set_aside"] == 0, "deltas were set aside")


def report(trial: Trial) -> Iterator[Row]:
    yield timed("Report", repeat(lambda: time_report(untouched(trial), len(persons(trial).keys))))


def dry_run(trial: Trial) -> Iterator[Row]:
    server, groups = untouched(trial), len(persons(trial).keys)
    ours = repeat(lambda: time_job(server, "/reconciliate?dry-run", merged=groups))
    time_report(server, groups)
    yield timed("Dry run", ours)


def inspection(trial: Trial) -> Iterator[Row]:
    server = untouched(trial)
    seen = server.get("/report", timeout=PATIENCE).json["persons"]
    ours = repeat(lambda: time_job(server, "/inspections", persons=seen))
    dry = repeat(lambda: time_job(server, "/reconciliate?dry-run"))
    yield timed("Inspection", ours, HTTP, dry, "our dry run", 1)


def named(trial: Trial) -> Iterator[Row]:
    """The groups of a sweep, as a list."""
    done, registry = swept(trial, "usual"), persons(trial)
    plans = done.server.get("/jobs/1/plan?summary", timeout=PATIENCE).text.splitlines()
    rows = "".join(",".join(json.loads(plan)["members"]) + "\n" for plan in plans)

    def once() -> Measurement:
        with fresh_site(trial) as site, site.serve() as server:
            taken = time_job(server, "/merges/list", rows, merged=len(registry.keys))
            require(site.fingerprint(server) == registry.after, "the list left other quads")
        return taken

    yield timed("List of named merges", repeat(once, 3), HTTP, done.sweep, "our sweep", 1)


def sweep(trial: Trial, shape: str = "usual", work: str = "Sweep") -> Iterator[Row]:
    ours = swept(trial, shape).sweep
    yield timed(work.format(graphs=trial.size, links=LINKS_PER_HUMAN * trial.size), ours, HTTP,
                peer_sweep(trial, shape), PEER, 0.8)
    if (trial.store, shape, trial.size) == ("virtuoso", "usual", MEMORY_TARGETS_AT):
        yield Row("Sweep, memory", ours.peak_mb or 0, target=200, unit="MB")


def floor(trial: Trial) -> Iterator[Row]:
    yield timed("Sweep, its requests replayed", replay(trial), HTTP, peer_sweep(trial, "usual"),
                PEER)


def idle(trial: Trial) -> Iterator[Row]:
    server = swept(trial, "usual").server
    ours = repeat(lambda: time_job(server, "/reconciliate", groups=0))
    yield timed("Idle sweep", ours, HTTP, repeat(lambda: time_report(server, 0)), "our report", 2)


def audit(trial: Trial) -> Iterator[Row]:
    server, keys = swept(trial, "usual").server, persons(trial).keys[:TIMED_KEYS]
    retired = [server.get(f"/merges?key={key}").json["merges"][0]["retired"][0] for key in keys]
    searches = {"by key": [{"key": key} for key in keys],
                "by IRI": [{"iri": iri} for iri in retired],
                "by job, a page": [{"job": "1"}] * 20}
    for name, queries in searches.items():
        yield from latencies(f"Audit search {name}", server, "GET",
                             (f"/merges?{urlencode(query)}" for query in queries),
                             lambda status, body: status == 200 and b'"retired"' in body)


def undo(trial: Trial) -> Iterator[Row]:
    done, registry = swept(trial, "usual"), persons(trial)
    ours = time_job(done.server, "/jobs/1/undo", undone=len(registry.keys))
    require(done.site.fingerprint(done.server) == registry.before, "the undo left other quads")
    yield timed("Undo of a job", ours, HTTP, done.sweep, "our sweep")


def most_requests(site: Site, keys: list[str]) -> int:
    counts = []
    assert site.virtuoso
    with Proxy(site.virtuoso) as proxy, replace(site, endpoint=proxy.endpoint).serve() as server:
        server.get("/report", timeout=PATIENCE)  # A process asks once about the default graph.
        for key in keys:
            proxy.requests.clear()
            require(server.post(f"/reconciliate/{key}").status == 204, "a key was not merged")
            counts.append(len(proxy.requests))
    return max(counts)


def one_key(trial: Trial) -> Iterator[Row]:
    keys, peer = persons(trial).keys, peer_sweep(trial, "usual")
    paths = [f"/reconciliate/{key}" for key in keys[COUNTED_KEYS:][:TIMED_KEYS]]
    with fresh_site(trial) as site:
        with site.serve() as server:
            median, tail = latencies("One key", server, "POST", paths,
                                     lambda status, _: status == 204)
            time_report(server, len(keys) - len(paths))
        if not peer:
            yield from (median, tail)
            return
        yield replace(median, peer=1000 * peer.seconds / len(keys), target=7,
                      peer_name=f"{PEER}, a group")
        yield tail
        yield Row("One key, most requests", most_requests(site, keys[:COUNTED_KEYS]), target=8,
                  unit="requests")


def post_deltas(server: Server, bodies: list[bytes]) -> None:
    """One after another, on a bare socket: http.client would take a third of the time itself."""
    head = (b"POST /delta HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            b"Content-Length: %d\r\n\r\n")
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        for body in bodies:
            connection.sendall(head % len(body) + body)
            reply = b""
            while b"\r\n\r\n" not in reply and (more := connection.recv(4096)):
                reply += more
            require(reply.startswith(b"HTTP/1.1 202"), f"a delta got {reply[:12]!r}")


def deliver(server: Server, bodies: list[bytes], connections: int) -> None:
    shares = [bodies[start::connections] for start in range(connections)]
    with ThreadPoolExecutor(connections) as senders:
        list(senders.map(partial(post_deltas, server), shares))
    drain(server)


def deltas(trial: Trial) -> Iterator[Row]:
    registry = persons(trial)
    for work, connections in ("Deltas, until drained", 1), ("Deltas, 8 at a time", 8):
        with fresh_site(trial) as site, site.serve() as server:
            ours = time_call(partial(deliver, server, registry.deltas(), connections), server.pid)
            require(site.fingerprint(server) == registry.after, "the deltas left other quads")
        yield timed(work, ours, HTTP, swept(trial, "usual").sweep, "our sweep", 2)


def commands(trial: Trial) -> Iterator[Row]:
    registry = persons(trial)
    with fresh_site(trial) as site:
        def run(work: str, outcome: str, *words: str) -> Row:
            printed = site.folder / "printed"
            printed.unlink(missing_ok=True)
            ours = time_command(site.command(*words), printed)
            require(outcome in printed.read_text()[-200:].replace(",", ""), f"no '{outcome}'")
            return timed(work, ours, COMMAND_LINE)

        merged = run("Sweep", f" {len(registry.keys)} merged", "merge")
        require(site.fingerprint() == registry.after, "the sweep left other quads")
        yield merged
        yield run("Idle sweep", " 0 groups", "merge")
        yield run("Undo of a job", f" {len(registry.keys)} undone", "undo", "--job", "1")
        planned = run("Dry run", f" {len(registry.keys)} merged", "merge", "--dry-run", "--retake")
        require(site.fingerprint() == registry.before, "the undo or dry run left other quads")
        yield planned


def load(trial: Trial) -> Iterator[Row]:
    server, exported = untouched(trial), trial.scratch / "exported.nq"
    command = ["curl", "-sSf", f"{server.url}/data", "-o", exported]
    runs: list[Measurement] = []
    peak = time_call(lambda: runs.append(time_writing(command, exported)), server.pid).peak_mb
    require(fingerprint(exported) == persons(trial).before, "the export is not what was loaded")
    exported.unlink()
    yield timed("Load", loaded_embedded(trial, "usual")[1], COMMAND_LINE)
    yield timed("Export", replace(runs[0], peak_mb=peak))


def upload(trial: Trial) -> Iterator[Row]:
    site, registry = Site(trial.new_folder()), persons(trial)
    with site.serve() as server:
        def post() -> None:
            time_command(["curl", "-sSf", "-X", "POST", "-T", registry.file, "-H",
                          "Content-Type: application/n-quads", f"{server.url}/data"])
            drain(server)

        ours = time_call(post, server.pid)
        require(site.fingerprint(server) == registry.after, "the upload left other quads")
    yield timed("Load, until merged", ours)


def look_alikes(trial: Trial) -> Iterator[Row]:
    planted = {frozenset(bare(record[0][0]) for record in pair)
               for pair in mistyped_pairs(trial.size, trial.seed)}
    found = set()
    with fresh_site(trial, "mistyped") as site, site.serve() as server:
        ours = time_job(server, "/look-alikes")
        path = "/reviews?kind=look-alike&limit=1000"
        while path:
            page = server.get(path, timeout=PATIENCE).json
            found |= {frozenset(review["members"]) for review in page["reviews"]}
            path = page["next"]
    require(found & planted, "no planted pair was suggested")
    yield timed("Look-alikes", ours)
    yield Row("Look-alikes, F1", 2 * len(found & planted) / (len(found) + len(planted)), unit="")


def file_to_file(trial: Trial) -> Iterator[Row]:
    registry, output = persons(trial), trial.scratch / "output.nq"
    ours = time_writing([find_binary(), "merge", registry.file, "-o", output], output)
    registry.check_file(output)
    peer = time_writing(["serdi", "-b", "-i", "nquads", "-o", "nquads", registry.file], output,
                        to_stdout=True)
    size = registry.file.stat().st_size
    require(output.stat().st_size == size, "serdi's copy has another size")
    output.unlink()
    yield timed("File to file", ours, COMMAND_LINE, peer, "serdi", 0.6)
    if trial.size >= MEMORY_TARGETS_AT:
        yield Row("File to file, memory", ours.peak_mb or 0, size / 1e6, 1, "MB", "the file",
                  COMMAND_LINE)


def prepare(trial: Trial) -> None:
    persons(trial)
    if trial.store in ("virtuoso", "proxy"):
        loaded_virtuoso(trial, "usual")


SIZES = {"small": [1_000], "usual": [10_000, 100_000], "large": [1_000_000]}
BURSTS = {"small": [1_000], "usual": [10_000], "large": [100_000]}
FEW = {"small": [1_000], "usual": [10_000]}
AWKWARD = {"one-graph": "all in one graph", "many-graphs": "{graphs:,} graphs",
           "duplicated": "90% duplicates", "popular": "a person with {links:,} links"}
EVERY_STORE = list(STORES)

AREA = Area("Registry", {
    "report": Benchmark(report, SIZES, EVERY_STORE),
    "dry-run": Benchmark(dry_run, SIZES, EVERY_STORE),
    "inspection": Benchmark(inspection, SIZES, EVERY_STORE),
    "load": Benchmark(load, SIZES, ["embedded"]),
    "sweep": Benchmark(sweep, SIZES, EVERY_STORE),
    "floor": Benchmark(floor, FEW, ["virtuoso"]),
    "named": Benchmark(named, SIZES, EVERY_STORE),
    "idle": Benchmark(idle, SIZES, EVERY_STORE),
    "audit": Benchmark(audit, SIZES, EVERY_STORE),
    "search": Benchmark(search.in_registry, SIZES, EVERY_STORE),
    "undo": Benchmark(undo, SIZES, EVERY_STORE),
    "key": Benchmark(one_key, SIZES, EVERY_STORE),
    "deltas": Benchmark(deltas, BURSTS, EVERY_STORE),
    "commands": Benchmark(commands, SIZES, EVERY_STORE),
    "upload": Benchmark(upload, FEW, ["embedded"]),
    "look-alikes": Benchmark(look_alikes, SIZES, EVERY_STORE),
    **{shape: Benchmark(partial(sweep, shape=shape, work=f"Sweep, {name}"), FEW, EVERY_STORE)
       for shape, name in AWKWARD.items()},
    "file": Benchmark(file_to_file, SIZES),
}, prepare)

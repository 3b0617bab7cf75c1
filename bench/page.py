"""Times the page in Chromium, each row beside the same work over HTTP on a twin of its server."""
import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from bench import customers, registry, tables
from bench.browser import Tab, new_tab
from bench.harness import (HTTP, PAGE, Area, Benchmark, Row, Trial, percentile, require, time_call,
                           time_command)
from bench.persons import persons
from bench.stores import PATIENCE, Site, fresh_site
from bench.sweeps import time_job, time_report
from tests.tools.program import Server

TURNS = 5  # Of each quick step.
DARWIN_CORE_KEY = ["locality", "scientificName", "recordedBy", "eventDate"]


@dataclass(frozen=True)
class Twins:
    """Two servers with the same data: the page shows one, and the other is called over HTTP."""
    tab: Tab
    shown: Server
    called: Server

    def do_long(self, *step: Any, **result: Any) -> float:
        """For a step whose time grows with the input."""
        return replace(self.tab, patience=600).do(*step, **result)

    def open(self, address: str, until: str) -> float:
        return self.tab.do("open", f"{self.shown.url}/#{address}", until=until)

    def follow(self, start: str, shown: str, link: str, until: str) -> float:
        """Times a link within the page, from the view at `start` once that has `shown`."""
        self.open(start, shown)
        return self.tab.do("follow", link, until=until)

    def call(self, method: str, path: str, **options: Any) -> float:
        def run() -> None:
            reply = self.called.request(method, path, timeout=PATIENCE, **options)
            require(reply.status < 300, f"{path} gave {reply.status}")

        return time_call(run).seconds

    def job(self, path: str, **counts: int) -> float:
        return time_job(self.called, path, **counts).seconds

    def curl(self, path: str, answer: Path, upload: Path | None = None) -> float:
        posting = ["-X", "POST", "-T", upload] if upload else []
        answer.unlink(missing_ok=True)
        return time_command(["curl", "-sSf", *posting, self.called.url + path], answer).seconds


@contextmanager
def twins_of(shown: Site, called: Site) -> Iterator[Twins]:
    with shown.serve() as first, called.serve() as second, new_tab() as tab:
        twins = Twins(tab, first, second)
        twins.open("/jobs", "No jobs yet")  # So that no row has the browser's own start.
        yield twins


def beside(work: str, on_page: float, over_http: float) -> Row:
    return Row(work, on_page, over_http, peer_name=HTTP, interface=PAGE)


def median(work: str, turn: Callable[[Any], tuple[float, float]], cases: Iterable[Any]) -> Row:
    on_page, over_http = zip(*map(turn, cases))
    return Row(work, 1000 * percentile(on_page, 50), 1000 * percentile(over_http, 50), unit="ms",
               peer_name=HTTP, interface=PAGE)


def figure(label: str, count: int) -> str:
    return f"{label}{count:,}(?![\\d,])"


def single_keys(twins: Twins, keys: list[str]) -> Iterator[Row]:
    def preview(key: str) -> tuple[float, float]:
        twins.open("/lookup", "Enter a national number")
        return (twins.tab.do("search", key, until="Merge now"),
                twins.call("POST", f"/reconciliate/{key}?dry-run"))

    def merge(key: str) -> tuple[float, float]:
        preview(key)
        twins.tab.do("press", "Merge now")
        return (twins.tab.do("press", "Merge", until="Merges of.*Merged"),
                twins.call("POST", f"/reconciliate/{key}"))

    def search(key: str) -> tuple[float, float]:
        twins.open("/merges", "Every merge")
        return (twins.tab.do("search", key, until="Merges of.*Merged"),
                twins.call("GET", f"/merges?key={key}"))

    yield median("One key, its plan", preview, keys)
    yield median("One key", merge, keys)
    yield median("Audit search by key", search, keys)


def merging(trial: Trial) -> Iterator[Row]:
    made = persons(trial)
    groups = len(made.keys)
    with fresh_site(trial) as site, fresh_site(trial) as other, twins_of(site, other) as twins:
        do = twins.do_long
        yield median("Load the page, with the report",
                     lambda _: (twins.open("/", figure("Duplicates now", groups)),
                                time_report(twins.called, groups).seconds), range(TURNS))
        do("press", "Start a dry run")
        yield beside("Dry run, with its plans",
                     do("press", "Start", until=figure("To merge", groups) + ".*Plans"),
                     twins.job("/reconciliate?dry-run", merged=groups))
        do("press", "Run for real")
        yield beside("Sweep", do("press", "Merge", until="Undo job.*" + figure("Merged", groups)),
                     twins.job("/reconciliate", merged=groups))
        require(site.fingerprint(twins.shown) == made.after, "the sweep left other quads")
        do("press", "Undo job")
        yield beside("Undo of a job",
                     do("press", "Undo the job", until=figure("Undone", groups) + ".*Groups"),
                     twins.job("/jobs/2/undo", undone=groups))
        require(site.fingerprint(twins.shown) == made.before, "the undo left other quads")
        yield median("Review list",
                     lambda _: (twins.follow("/jobs", "Sweep", "/reviews", f"{groups:,} groups"),
                                twins.call("GET", "/reviews?limit=50")), range(TURNS))


def keys_and_look_alikes(trial: Trial) -> Iterator[Row]:
    made = persons(trial, "mistyped")
    with (fresh_site(trial, "mistyped") as site, fresh_site(trial, "mistyped") as other,
          twins_of(site, other) as twins):
        over_http = twins.job("/look-alikes")
        pairs = twins.called.get("/reviews").json["total"]
        twins.open("/reviews", "Nothing is waiting")
        until = "Review the pairs.*" + figure("Suggested", pairs)
        yield beside("Look-alikes", twins.do_long("press", "Find look-alikes", until=until),
                     over_http)
        yield from single_keys(twins, made.keys[:TURNS])
        time_report(twins.shown, len(made.keys) - TURNS)


def table_actions(trial: Trial) -> Iterator[Row]:
    table, answer, saved = tables.occurrences(trial), trial.scratch / "answer", trial.scratch / "t"
    found = figure("Duplicates", table.strict + table.partial)
    with twins_of(Site(trial.new_folder()), Site(trial.new_folder())) as twins:
        do = twins.do_long
        twins.open("/files", "Drop a table")
        yield beside("A table's columns", do("choose", table.path, until="20 columns"),
                     twins.curl("/api/v0/columns", answer, table.path))
        for name in "Same key", *DARWIN_CORE_KEY:
            do("tick", name)
        for action in "remove", "flag", "report":
            do("tick", action.capitalize())
            on_page = do("press", "Find duplicates", until=found)
            over_http = twins.curl(f"/api/v0/dedupe?action={action}", answer, table.path)
            if action == "report":
                on_page += do("press", "Download the report", saves=saved)
            else:
                on_page += do("press", "Download the table", saves=saved)
                link = json.loads(answer.read_bytes())["file"]
                over_http += twins.curl(link.removeprefix(twins.called.url), answer)
            tables.check(table, action, saved)
            yield beside(f"{action.capitalize()}, and download", on_page, over_http)


def single_view(trial: Trial) -> Iterator[Row]:
    file, answer, saved = customers.customers(trial), trial.scratch / "answer", trial.scratch / "m"
    with twins_of(Site(trial.new_folder()), Site(trial.new_folder())) as twins:
        do, listed = twins.tab.do, f"from {trial.size:,} sources"

        def search(name: str) -> tuple[float, float]:
            twins.open("/masters", listed)
            # Only the list of all masters has a pager.
            return (do("search", name, until=f"^(?!.*PreviousK).*Sources.*{name}"),
                    twins.call("GET", f"/masters?{urlencode({'q': name, 'limit': 50})}"))

        def show(_: int) -> tuple[float, float]:
            return (twins.follow("/masters", listed, "/masters/", "Master 1 .*Values"),
                    twins.call("GET", "/masters/1"))

        def look_up(master: int) -> tuple[float, float]:
            record = twins.called.get(f"/masters/{master}").json["master"]
            twins.open(f"/masters/{master}", "Values")
            return (do("press", "Merge with…", until="Find a master(Search for|.+ source)"),
                    twins.call("POST", "/lookup?limit=6", json=record))

        def add(name: str) -> tuple[float, float]:
            twins.open("/masters", "Add a source")
            do("press", "Add a source")
            for label, text in ("ID", f"new-{name}"), ("First name", "Wanda"), ("Last name", name):
                do("fill", label, text)
            source = {"id": f"new-{name}", "first_name": "Wanda", "last_name": name}
            return (do("press", "Add", until=f"new-{name}"),
                    twins.call("POST", "/sources", json=source))

        twins.open("/masters", "No records yet")
        do("press", "Import", until="Import sources")
        do("choose", file)
        yield beside("Import sources", twins.do_long("press", "Import", until=listed),
                     twins.curl("/sources", answer, file))
        yield beside("Export masters", twins.do_long("press", "Export as CSV", saves=saved),
                     twins.curl("/export/masters?format=csv", answer))
        require(saved.read_bytes() == codecs.BOM_UTF8 + answer.read_bytes(),
                "the page exported other masters")
        # A source's own name may be a typo that no master shows.
        masters = twins.called.get("/masters").json["masters"]
        names = dict.fromkeys(master["master"].get("last_name", "") for master in masters)
        surnames = list(filter(str.isalpha, names))[:TURNS]
        yield median("Search masters", search, surnames)
        yield median("Show a master", show, range(TURNS))
        yield median("Look up", look_up, range(1, TURNS + 1))
        yield median("Add a source", add, surnames)


AREA = Area("The page", {
    "page-merging": Benchmark(merging, registry.FEW, registry.EVERY_STORE),
    "page-keys": Benchmark(keys_and_look_alikes, registry.FEW, registry.EVERY_STORE),
    "page-tables": Benchmark(table_actions, tables.FEW),
    "page-view": Benchmark(single_view, customers.FEW),
}, lambda trial: None, default_stores=["embedded"])

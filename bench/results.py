"""The results file, and the tables that are made from it.

It has a JSON line for each row. Of each benchmark, size and store only the last attempt counts.
"""
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from bench.harness import HEADER, Area, Row, table_line
from bench.plot import draw
from bench.stores import STORES

VERSION = 1
MARKED = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.S)


@dataclass(frozen=True)
class Attempt:
    area: str
    store: str
    name: str
    size: int
    seed: int
    started: str


Result = tuple[Attempt, Row | None]  # No row means that the attempt failed.


def append(file: Path, attempt: Attempt, row: Row | None) -> None:
    line = {"version": VERSION, "attempt": asdict(attempt), "row": asdict(row) if row else None}
    with file.open("a", encoding="utf-8") as output:
        output.write(json.dumps(line) + "\n")


def read(file: Path) -> list[Result]:
    latest: dict[Attempt, list[Result]] = {}
    for line in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        if line["version"] != VERSION:
            raise SystemExit(f"{file} has another format; name a new file with --results")
        attempt = Attempt(**line["attempt"])
        results = latest.setdefault(replace(attempt, seed=0, started=""), [])
        if results and results[0][0] != attempt:
            results.clear()
        results.append((attempt, Row(**line["row"]) if line["row"] else None))
    return [result for results in latest.values() for result in results]


def cells(attempt: Attempt, row: Row | None) -> list[str]:
    return row.cells() if row else [attempt.name, "", f"{attempt.size:,}", *[""] * 5, "**failed**"]


def sections(results: list[Result],
             areas: Mapping[str, Area]) -> Iterator[tuple[str, list[Result]]]:
    for key, area in areas.items():
        order = list(area.benchmarks)
        for store in [*STORES, ""]:
            found = [(attempt, row) for attempt, row in results
                     if (attempt.area, attempt.store) == (key, store)]
            found.sort(key=lambda result: (order.index(result[0].name), result[0].size))
            if found:
                yield area.title + (f", {STORES[store]}" if store else ""), found


def growth(title: str, results: list[Result], areas: Mapping[str, Area]) -> Iterator[Row]:
    """Each time beside that of the same work on a tenth of the input, unless that is small."""
    timed = {(row.work, row.interface, row.size): (attempt, row)
             for attempt, row in results if row and row.unit == "s"}
    for (work, interface, size), (attempt, row) in timed.items():
        area, smaller = areas[attempt.area], timed.get((work, interface, size // 10))
        if smaller and not area.benchmarks[attempt.name].is_small(smaller[0].size):
            yield replace(row, work=f"{title}: {work}", peer=smaller[1].us, peer_name="a tenth",
                          target=area.most_growth)


def markdown(results: list[Result], areas: Mapping[str, Area]) -> str:
    tables, grown = {}, list[Row]()
    for title, found in sections(results, areas):
        tables[title] = [cells(*result) for result in found]
        grown += growth(title, found, areas)
    if grown:
        tables["Ten times the input"] = [row.cells() for row in grown]
    return "\n".join("\n".join([f"### {title}\n", HEADER, *map(table_line, lines), ""])
                     for title, lines in tables.items())


def circumstances(results: list[Result]) -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    days = ", ".join(sorted({attempt.started[:10] for attempt, _ in results}))
    seeds = ", ".join(sorted({str(attempt.seed) for attempt, _ in results}))
    machine = [*processor[:1], f"{os.cpu_count()} cores", f"{memory:.0f} GiB of memory"]
    return f"Measured on {days} with seed {seeds}. Hardware: {', '.join(machine)}."


def write_doc(doc: Path, results: list[Result], areas: Mapping[str, Area]) -> None:
    """Rewrites what is between the markers, and the plot beside the document."""
    plot = doc.with_suffix(".svg")
    plot.write_text(draw([(title, row) for title, found in sections(results, areas)
                          for _, row in found if row]), encoding="utf-8")
    text = (f"\n{circumstances(results)}\n\n![Our time as a ratio to the peer's]({plot.name})\n\n"
            f"{markdown(results, areas)}\n")
    doc.write_text(MARKED.sub(lambda _: text, doc.read_text(encoding="utf-8")), encoding="utf-8")

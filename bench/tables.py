"""Times `reconciler dedupe` against polars, over HTTP, on awkward tables and on a workbook."""
import csv
import filecmp
import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from statistics import median

from bench.harness import (COMMAND_LINE, HTTP, Area, Benchmark, Measurement, Row, Trial, peak_mb,
                           require, time_command, time_writing, timed)
from tests.tools.make_occurrences import write_occurrences
from tests.tools.program import Server, find_binary, wait_until

PEER = Path(__file__).parent / "peers" / "polars_dedupe.py"
WORKBOOK_PEER = PEER.with_name("polars_workbook.py")
ACTIONS = {"flag": ["--action", "flag"], "remove": ["--action", "remove"],
           "remove-strict": ["--action", "remove", "--duplicates", "strict"],
           "report": ["--action", "report"], "group": ["--action", "group"],
           "extract": ["--action", "extract"]}
USUAL_ROWS = 1_000_000
WIDE_COLUMNS = 2000
HTTP_TURNS = 5
AS_LINK, DISCARDED = ", as a link", ", output discarded"


@dataclass(frozen=True)
class Table:
    path: Path
    records: int
    strict: int
    partial: int


def occurrences(trial: Trial) -> Table:
    def make(folder: Path) -> None:
        with (folder / "table.csv").open("w", encoding="utf-8", newline="") as output:
            planted = write_occurrences(output, trial.size, trial.seed)
        (folder / "planted.json").write_text(json.dumps(planted))

    folder = trial.input("occurrences", make)
    return Table(folder / "table.csv", **json.loads((folder / "planted.json").read_text()))


def counts_in(report: bytes) -> tuple[int, int, int]:
    found = json.loads(report)
    return (found["records"], found["strict_duplicates"]["count"],
            found["partial_duplicates"]["count"])


def check(table: Table, action: str, output: Path) -> None:
    """Holds the output against the numbers of duplicates that were planted."""
    originals = table.records - table.strict - table.partial
    if action == "flag":
        is_right = int(subprocess.check_output(["grep", "-ac", ",0,,$", output])) == originals
    elif action in ("group", "extract"):
        found = subprocess.check_output(["grep", "-acE", ",1,[12],[^,]*,[0-9]+$", output])
        is_right = int(found) == table.strict + table.partial
    elif action == "report":
        is_right = counts_in(output.read_bytes()) == (table.records, table.strict, table.partial)
    else:
        left = subprocess.check_output([find_binary(), "dedupe", output, *ACTIONS["report"]],
                                       stderr=subprocess.DEVNULL)
        partial = table.partial if action == "remove-strict" else 0
        is_right = counts_in(left) == (originals + partial, 0, partial)
    require(is_right, f"{action} found other duplicates than were planted")


@cache
def deduplicated(trial: Trial, table: Table, action: str) -> tuple[Measurement, Path]:
    """Our command line's time, and its output."""
    output = trial.new_folder() / ("report.json" if action == "report" else "table.csv")
    ours = time_writing([find_binary(), "dedupe", table.path, *ACTIONS[action], "-o", output],
                        output)
    check(table, action, output)
    if trial.size > USUAL_ROWS:
        output.unlink()  # Or gigabytes would reach the disk during the next measurement.
    return ours, output


def marks_in(flagged: Path) -> list[tuple[str | None, ...]]:
    with flagged.open(encoding="utf-8", newline="") as file:
        return [tuple(map(row.get, ("occurrenceID", "duplicateType", "duplicateGroup")))
                for row in csv.DictReader(file)]


def agree(action: str, ours: Path, theirs: Path) -> bool:
    if action == "report":
        report = json.loads(ours.read_bytes())
        pairs = [pair for kind in ("strict", "partial")
                 for pair in report[f"{kind}_duplicates"]["index_pairs"]]
        with theirs.open(encoding="utf-8", newline="") as file:
            return sorted(pairs) == sorted([int(row["duplicateOf"]), int(row["record"])]
                                           for row in csv.DictReader(file))
    if action.startswith("remove"):
        return filecmp.cmp(ours, theirs, False)
    return marks_in(ours) == marks_in(theirs)


def actions(trial: Trial) -> Iterator[Row]:
    table, theirs = occurrences(trial), trial.scratch / "polars.csv"
    for action in ACTIONS:
        ours, output = deduplicated(trial, table, action)
        work = action.capitalize()
        if not trial.peer_python or trial.size > USUAL_ROWS:
            yield timed(work, ours, COMMAND_LINE)
            continue
        peer = time_writing([trial.peer_python, PEER, action, table.path, theirs], theirs)
        require(agree(action, output, theirs), f"polars differs on {action}")
        yield timed(work, ours, COMMAND_LINE, peer, "polars", 0.25)
        yield Row(f"{work}, memory", ours.peak_mb or 0, peer.peak_mb, 0.5, "MB", "polars",
                  COMMAND_LINE)


def served(trial: Trial, table: Table, action: str,
           delivery: str) -> tuple[Measurement, Measurement]:
    """The times over HTTP and on the command line, in turns and with the same destination."""
    answer = Path(os.devnull) if delivery == DISCARDED else trial.scratch / "answer"
    accept = "application/json" if delivery == AS_LINK or action == "report" else "text/csv"
    local = [find_binary(), "dedupe", table.path, *ACTIONS[action], "-o", answer]
    with Server(find_binary(), trial.new_folder()) as server:
        remote = ["curl", "-sSf", "-X", "POST", "-T", table.path, "-o", answer,
                  "-H", "Content-Type: text/csv", "-H", f"Accept: {accept}",
                  f"{server.url}/api/v0/dedupe?action={action}"]

        def afresh(command: Sequence[object]) -> float:
            wait_until(lambda: not any((server.data / "uploads").iterdir()))
            for old in [trial.scratch / "answer", *(server.data / "downloads").iterdir()]:
                old.unlink(missing_ok=True)
            return time_command(command).seconds

        turns = [(afresh(local), afresh(remote)) for _ in range(HTTP_TURNS)]
        peak = peak_mb(server.pid)
        if delivery == AS_LINK:
            time_command(["curl", "-sSf", json.loads(answer.read_bytes())["file"]], answer)
    shutil.rmtree(server.data)
    if delivery != DISCARDED:
        check(table, action, answer)
    return (Measurement(median(remote for _, remote in turns), peak),
            Measurement(median(local for local, _ in turns), None))


def over_http(trial: Trial) -> Iterator[Row]:
    """curl saves an answer in small writes, so each is also timed with both outputs discarded."""
    cases = [*product(["flag", "remove"], ["", DISCARDED, AS_LINK]), ("report", "")]
    for action, delivery in cases:
        remote, local = served(trial, occurrences(trial), action, delivery)
        yield timed(action.capitalize() + delivery, remote, HTTP, local, COMMAND_LINE, 1.5)


def beside_usual(trial: Trial, name: str, table: Table, target: float | None) -> Iterator[Row]:
    for action in ("flag", "remove", "report"):
        usual, _ = deduplicated(trial, occurrences(trial), action)
        ours, _ = deduplicated(trial, table, action)
        row = timed(f"{action.capitalize()}, {name}", ours, COMMAND_LINE, usual, "usual rows",
                    target)
        yield replace(row, size=table.records)


def identical(trial: Trial) -> Iterator[Row]:
    def make(folder: Path) -> None:
        with occurrences(trial).path.open(encoding="utf-8", newline="") as file:
            rows = csv.reader(file)
            header, first = next(rows), next(rows)
        with (folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([header, *[first] * trial.size])

    table = Table(trial.input("identical", make) / "table.csv", trial.size, trial.size - 1, 0)
    return beside_usual(trial, "identical rows", table, 1)


def wide(trial: Trial) -> Iterator[Row]:
    """About as many bytes as the usual table."""
    records = trial.size // 100

    def make(folder: Path) -> None:
        with (folder / "table.csv").open("w", encoding="utf-8") as file:
            file.write(",".join(f"c{column}" for column in range(WIDE_COLUMNS)) + "\n")
            file.writelines(f"{row % (records // 2)}{',wide cells' * (WIDE_COLUMNS - 1)}\n"
                            for row in range(records))

    table = Table(trial.input("wide", make) / "table.csv", records, records - records // 2, 0)
    return beside_usual(trial, f"{WIDE_COLUMNS:,} columns", table, None)


def workbook(trial: Trial) -> Iterator[Row]:
    """LibreOffice saves the usual table, so its dates and numbers are typed."""
    table = occurrences(trial)

    def make(folder: Path) -> None:
        time_command(["soffice", f"-env:UserInstallation={trial.new_folder().as_uri()}",
                      "--headless", "--infilter=CSV:44,34,76", "--convert-to", "xlsx",
                      "--outdir", folder, table.path])

    book, output = trial.input("workbook", make) / "table.xlsx", trial.scratch / "answer"
    ours = time_writing([find_binary(), "dedupe", book, *ACTIONS["report"], "-o", output], output)
    check(table, "report", output)
    peer = None
    if trial.peer_python:
        peer = time_writing([trial.peer_python, WORKBOOK_PEER, book], output, to_stdout=True)
        require(int(output.read_text()) == table.records, "polars read other rows")
    yield timed("Report, from a workbook", ours, COMMAND_LINE, peer, "polars, only reading", 1)
    flagged = trial.scratch / "flagged.xlsx"
    ours = time_writing([find_binary(), "dedupe", book, "-o", flagged], flagged)
    yield timed("Flag, from a workbook to a workbook", ours, COMMAND_LINE)


FEW = {"small": [USUAL_ROWS // 10], "usual": [USUAL_ROWS]}
SIZES = {**FEW, "large": [10 * USUAL_ROWS]}

AREA = Area("Tables", {
    "actions": Benchmark(actions, SIZES),
    "http": Benchmark(over_http, SIZES),
    "identical": Benchmark(identical, FEW),
    "wide": Benchmark(wide, FEW),
    "workbook": Benchmark(workbook, {"small": [10_000], "usual": [100_000]}),
}, occurrences, most_growth=12)

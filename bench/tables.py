"""Times `reconciler dedupe` against polars, over HTTP, and on larger and awkward tables.

    python3 -m bench.tables --peer-python PYTHON_WITH_POLARS [PART...]
"""
import argparse
import csv
import filecmp
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.harness import Measurement, Row, peak_mb, print_table, repeat, time_command
from tests.tools.make_occurrences import write_occurrences
from tests.tools.program import Server, find_binary, request

PEER = Path(__file__).parent / "peers" / "polars_dedupe.py"


@dataclass(frozen=True)
class Table:
    path: Path
    records: int
    strict: int
    partial: int


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise RuntimeError(problem)


def duplicate_types(flagged: Path) -> list[str]:
    with flagged.open(encoding="utf-8", newline="") as file:
        return [row[-2] for row in csv.reader(file)][1:]


class Bench:
    def __init__(self, folder: Path, peer_python: str, rows: int, seed: int) -> None:
        self.folder, self.peer_python, self.rows, self.seed = folder, peer_python, rows, seed
        self.ours, self.theirs = folder / "ours.out", folder / "theirs.out"
        self.usual = self.occurrences(rows)

    def occurrences(self, rows: int) -> Table:
        path = self.folder / f"occurrences-{rows}-{self.seed}.csv"
        planted = path.with_suffix(".json")
        if not planted.exists():
            with path.open("w", encoding="utf-8", newline="") as output:
                planted.write_text(json.dumps(write_occurrences(output, rows, self.seed)))
        return Table(path, **json.loads(planted.read_text()))

    @staticmethod
    def timed(command: Sequence[object], output: Path) -> Measurement:
        def once() -> Measurement:
            output.unlink(missing_ok=True)  # Or the time would include freeing the old file.
            return time_command(command)

        return repeat(once)

    def us(self, table: Table, action: str, *options: str) -> Measurement:
        return self.timed([find_binary(), "dedupe", table.path, "--action", action, *options,
                           "-o", self.ours], self.ours)

    def check_counts(self, table: Table) -> None:
        time_command([find_binary(), "dedupe", table.path, "--action", "report"], self.theirs)
        report = json.loads(self.theirs.read_text())
        found = Table(table.path, report["records"], report["strict_duplicates"]["count"],
                      report["partial_duplicates"]["count"])
        require(found == table, f"found {found}, but planted {table}")

    def peer(self) -> Iterator[Row]:
        for work, action, sought in [("flag", "flag", "all"), ("remove", "remove", "all"),
                                     ("remove-strict", "remove", "strict")]:
            us = self.us(self.usual, action, "--duplicates", sought)
            peer = self.timed([self.peer_python, PEER, work, self.usual.path, self.theirs],
                              self.theirs)
            if action == "flag":
                types = duplicate_types(self.ours)
                require(types == duplicate_types(self.theirs), "polars flags other rows")
                counts = Counter(types)
                require((counts["1"], counts["2"]) == (self.usual.strict, self.usual.partial),
                        "the flagged rows are not the planted ones")
            else:
                require(filecmp.cmp(self.ours, self.theirs, False), "polars keeps other rows")
            name = f"{work}, {self.rows:,} rows"
            yield Row(name, us.seconds, peer.seconds, 0.5, peer_name="polars")
            yield Row(f"{name}, memory", us.peak_mb or 0, peer.peak_mb, 0.5, "MB", "polars")

    def http(self) -> Iterator[Row]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder, \
                Server(find_binary(), Path(folder)) as server:
            for action, accept in [("flag", "text/csv"), ("flag", "application/json"),
                                   ("remove", "text/csv"), ("remove", "application/json")]:
                command_line = self.us(self.usual, action)
                served = self.timed(
                    ["curl", "-sSf", "-X", "POST", "-T", self.usual.path, "-o", self.theirs,
                     "-H", "Content-Type: text/csv", "-H", f"Accept: {accept}",
                     f"{server.url}/api/v0/dedupe?action={action}"], self.theirs)
                answer = self.theirs.read_bytes()
                if accept == "application/json":
                    answer = request("GET", json.loads(answer)["file"]).body
                require(answer == self.ours.read_bytes(), "HTTP gives another table")
                yield Row(f"{action} over HTTP, {accept}", served.seconds, command_line.seconds,
                          1.5, peer_name="command line")
            yield Row("the server's memory", peak_mb(server.pid), unit="MB")

    def beside_usual(self, name: str, table: Table, target: float | None) -> Iterator[Row]:
        self.check_counts(table)
        for action in ("flag", "remove", "report"):
            usual, other = self.us(self.usual, action), self.us(table, action)
            yield Row(f"{action}, {name}", other.seconds, usual.seconds, target, peer_name="usual")
            yield Row(f"{action}, {name}, memory", other.peak_mb or 0, usual.peak_mb, unit="MB",
                      peer_name="usual")

    def shapes(self) -> Iterator[Row]:
        with self.usual.path.open(encoding="utf-8", newline="") as file:
            rows = csv.reader(file)
            header, first = next(rows), next(rows)
        path = self.folder / "identical.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([header, *[first] * self.rows])
        yield from self.beside_usual("identical rows", Table(path, self.rows, self.rows - 1, 0), 1)

        records = self.rows // 100
        path = self.folder / "wide.csv"
        with path.open("w", encoding="utf-8") as file:
            file.write(",".join(f"c{column}" for column in range(2000)) + "\n")
            file.writelines(f"{row % (records // 2)}{',wide cells' * 1999}\n"
                            for row in range(records))
        wide = Table(path, records, records - records // 2, 0)
        yield from self.beside_usual("as many bytes in 2,000 columns", wide, None)

    def large(self) -> Iterator[Row]:
        yield from self.beside_usual("ten times the rows", self.occurrences(10 * self.rows), 12)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["peer", "http", "shapes", "large"],
                        help="any of peer, http, shapes and large; by default all")
    parser.add_argument("--peer-python", default="python3", help="a Python that has polars")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    parser.add_argument("--folder", type=Path, help="where to keep the inputs for the next run")
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}\n")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.folder or Path(scratch), arguments.peer_python, arguments.rows,
                      arguments.seed)
        parts = {"peer": bench.peer, "http": bench.http, "shapes": bench.shapes,
                 "large": bench.large}
        print_table(row for part in arguments.parts for row in parts[part]())


if __name__ == "__main__":
    main()

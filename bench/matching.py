"""Measures the errors, time and memory of `reconciler match`, beside Splink's.

    python3 -m bench.matching --data FOLDER --peer-python PYTHON_WITH_SPLINK [PART...]

FOLDER holds nicknames.csv for Splink, and the public files as NAME.csv with NAME.truth.csv.
docs/matching.md says where they come from. Errors are 100 times one minus F1.
"""
import argparse
import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.harness import Measurement, Row, print_table, repeat, time_command
from tests.tools.make_customers import write_customers
from tests.tools.program import find_binary
from tests.tools.score import read_clusters, score

PEER = Path(__file__).parent / "peers" / "splink_match.py"
# Each file with the peer's model for it, and the least F1 that we accept.
PUBLIC = [("febrl3", "febrl", .999), ("febrl4", "febrl", .999), ("fake_1000", "fake", .973),
          ("historical_50k", "historical", .930)]
CUSTOMERS_F1 = .975


@dataclass
class Bench:
    folder: Path
    data: Path | None
    peer_python: str | None
    rows: int
    seed: int

    def customers(self, rows: int) -> Path:
        path = self.folder / f"customers-{rows}-{self.seed}.csv"
        if not path.exists():
            write_customers(path, rows, self.seed)
        return path

    def us(self, path: Path, *options: str) -> Measurement:
        output = self.folder / "matched.csv"

        def once() -> Measurement:
            output.unlink(missing_ok=True)  # Or the time would include freeing the old file.
            return time_command([find_binary(), "match", path, *options, "-o", output])

        return repeat(once)

    def errors(self, path: Path) -> float:
        """Of the last run, whoever made it."""
        truth = read_clusters(path.with_suffix(".truth.csv"))
        return 100 * (1 - score(truth, read_clusters(self.folder / "matched.csv")).f1)

    def compare(self, name: str, path: Path, model: str, least_f1: float,
                targets: tuple[float | None, float | None] = (None, None)) -> Iterator[Row]:
        us, errors = self.us(path), self.errors(path)
        yield Row(f"{name}, errors", errors, target=round(100 * (1 - least_f1), 1), unit="%")
        if not self.peer_python or not self.data:
            yield Row(name, us.seconds)
            yield Row(f"{name}, memory", us.peak_mb or 0, unit="MB")
            return
        peer = time_command([self.peer_python, PEER, model, path, self.folder / "matched.csv",
                             self.data / "nicknames.csv"])
        yield Row(f"{name}, Splink's errors", self.errors(path), unit="%")
        yield Row(name, us.seconds, peer.seconds, targets[0], peer_name="Splink")
        yield Row(f"{name}, memory", us.peak_mb or 0, peer.peak_mb, targets[1], "MB", "Splink")

    def public(self) -> Iterator[Row]:
        if not self.data:
            raise SystemExit("The public files need --data")
        for name, model, least_f1 in PUBLIC:
            yield from self.compare(name, self.data / f"{name}.csv", model, least_f1)

    def small(self) -> Iterator[Row]:
        rows = self.rows // 10
        yield from self.compare(f"{rows:,} customers", self.customers(rows), "customers",
                                CUSTOMERS_F1)

    def usual(self) -> Iterator[Row]:
        yield from self.compare(f"{self.rows:,} customers", self.customers(self.rows), "customers",
                                CUSTOMERS_F1, (0.1, 0.5))

    def formats(self) -> Iterator[Row]:
        path = self.customers(self.rows)
        clusters = self.us(path)
        for name in ("golden", "documents"):
            yield Row(f"--format {name}", self.us(path, "--format", name).seconds, clusters.seconds,
                      peer_name="clusters")

    def large(self) -> Iterator[Row]:
        usual, path = self.us(self.customers(self.rows)), self.customers(10 * self.rows)
        large = self.us(path)
        yield Row("ten times the rows", large.seconds, usual.seconds, 13, peer_name="usual")
        yield Row("ten times the rows, memory", large.peak_mb or 0, target=8000, unit="MB")
        yield Row("ten times the rows, errors", self.errors(path), unit="%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["public", "small", "usual", "formats"],
                        help="any of public, small, usual, formats and large; by default not large")
    parser.add_argument("--data", type=Path, help="the folder of public files")
    parser.add_argument("--peer-python", help="a Python that has Splink; without it, we run alone")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    parser.add_argument("--folder", type=Path, help="where to keep the inputs for the next run")
    arguments = parser.parse_args()
    if arguments.peer_python and not arguments.data:
        parser.error("--peer-python needs --data, for Splink's nicknames")
    print(f"Seed {arguments.seed}\n")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.folder or Path(scratch), arguments.data, arguments.peer_python,
                      arguments.rows, arguments.seed)
        parts = {"public": bench.public, "small": bench.small, "usual": bench.usual,
                 "formats": bench.formats, "large": bench.large}
        print_table(row for part in arguments.parts for row in parts[part]())


if __name__ == "__main__":
    main()

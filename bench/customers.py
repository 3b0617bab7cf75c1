"""The areas that match made-up customers: `reconciler match`, and the single view."""
import csv
import shutil
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from bench import accuracy, companies, search, single_view
from bench.harness import (COMMAND_LINE, Area, Benchmark, Measurement, Row, Trial, require,
                           time_command, time_writing, timed)
from tests.tools.make_customers import COLUMNS, write_customers
from tests.tools.program import find_binary
from tests.tools.score import read_clusters, score

USUAL_ROWS = 1_000_000
NAME = "customers.csv"
PEER = Path(__file__).parent / "peers" / "splink_match.py"
# Each file with the peer's model for it, and the least F1 that we accept.
PUBLIC = [("febrl3", "febrl", .999), ("febrl4", "febrl", .999), ("fake_1000", "fake", .985),
          ("historical_50k", "historical", .965)]
CUSTOMERS_F1 = .985


def customers(trial: Trial) -> Path:
    return trial.input("customers",
                       lambda folder: write_customers(folder / NAME, trial.size, trial.seed)) / NAME


@cache
def matched(trial: Trial, path: Path, *options: str) -> tuple[Measurement, Path]:
    output = trial.new_folder() / "matched"
    return time_writing([find_binary(), "match", path, *options, "-o", output], output), output


def beside_splink(trial: Trial, work: str, path: Path, model: str, least_f1: float | None,
                  has_targets: bool = False) -> Iterator[Row]:
    ours, output = matched(trial, path)
    truth = read_clusters(path.with_suffix(".truth.csv"))
    f1 = score(truth, read_clusters(output)).f1
    row = partial(Row, interface=COMMAND_LINE, size=len(truth))
    yield row(f"{work}, F1", f1, target=least_f1, unit="", at_least=True)
    if not trial.peer_python or not trial.public_data or len(truth) > USUAL_ROWS:
        yield row(work, ours.seconds, peak_mb=ours.peak_mb)
        return
    theirs = trial.scratch / "splink.csv"
    peer = time_writing([trial.peer_python, PEER, model, path, theirs,
                         trial.public_data / "nicknames.csv"], theirs)
    their_f1 = score(truth, read_clusters(theirs)).f1
    time, memory, errors = (round(1 / 12, 3), 0.5, 1) if has_targets else (None, None, None)
    yield row(work, ours.seconds, peer.seconds, time, "s", "Splink", peak_mb=ours.peak_mb)
    yield row(f"{work}, memory", ours.peak_mb or 0, peer.peak_mb, memory, "MB", "Splink")
    yield row(f"{work}, 1 − F1", 1 - f1, 1 - their_f1, errors, "", "Splink")


def match(trial: Trial) -> Iterator[Row]:
    is_large = trial.size > USUAL_ROWS
    yield from beside_splink(trial, "Match customers", customers(trial), "customers",
                             None if is_large else CUSTOMERS_F1, trial.size == USUAL_ROWS)
    if is_large:
        yield Row("Match customers, memory", matched(trial, customers(trial))[0].peak_mb or 0,
                  target=8000, unit="MB", interface=COMMAND_LINE)


def public(trial: Trial) -> Iterator[Row]:
    if not trial.public_data:
        return
    for name, model, least_f1 in PUBLIC:
        yield from beside_splink(trial, f"Match {name}", trial.public_data / f"{name}.csv", model,
                                 least_f1)


def formats(trial: Trial) -> Iterator[Row]:
    clusters, output = matched(trial, customers(trial))
    entities = len(set(read_clusters(output).values()))
    for name, headers in ("golden", 1), ("documents", 0):
        ours, output = matched(trial, customers(trial), "--format", name)
        require(output.read_bytes().count(b"\n") == entities + headers, "not one line an entity")
        yield timed(f"Match, as {name}", ours, COMMAND_LINE, clusters, "as clusters")


def common_name(trial: Trial) -> Iterator[Row]:
    """One person in five is a John Smith."""
    usual = customers(trial)
    truth = read_clusters(usual.with_suffix(".truth.csv"))

    def make(folder: Path) -> None:
        shutil.copy(usual.with_suffix(".truth.csv"), folder)
        with usual.open(newline="") as source, (folder / NAME).open("w", newline="") as output:
            writer = csv.DictWriter(output, COLUMNS, lineterminator="\n")
            writer.writeheader()
            for row in csv.DictReader(source):
                is_common = int(truth[row["id"]]) % 5 == 0
                writer.writerow(row | {"first_name": "John", "last_name": "Smith"} if is_common
                                else row)

    ours, output = matched(trial, trial.input("common-name", make) / NAME)
    work = "Match, one very common name"
    yield timed(work, ours, COMMAND_LINE, matched(trial, usual)[0], "usual names")
    yield Row(f"{work}, F1", score(truth, read_clusters(output)).f1, unit="",
              interface=COMMAND_LINE)


def copies(trial: Trial) -> Iterator[Row]:
    """The first row comes again, once for each ten rows."""
    usual = customers(trial)

    def make(folder: Path) -> None:
        text = usual.read_text()
        cells = text.splitlines()[1].partition(",")[2]
        (folder / NAME).write_text(
            text + "".join(f"copy{number},{cells}\n" for number in range(trial.size // 10)))

    ours, output = matched(trial, trial.input("copies", make) / NAME)
    without, usual_output = matched(trial, usual)
    work, before = "Match, a tenth more as copies of one row", read_clusters(usual_output)
    yield timed(work, ours, COMMAND_LINE, without, "without them", 1.5)
    after = {record: cluster for record, cluster in read_clusters(output).items()
             if record in before}
    yield Row(f"{work}, F1 against the others' clusters without them", score(before, after).f1,
              target=1, unit="", interface=COMMAND_LINE, at_least=True)


def removal(trial: Trial) -> Iterator[Row]:
    """A person is lost when none of their rows is left."""
    truth = read_clusters(customers(trial).with_suffix(".truth.csv"))
    people, output = set(truth.values()), trial.scratch / "unique.csv"
    keys = {"": COLUMNS[1:], " by name and email": ["first_name", "last_name", "email"]}
    for work, key in keys.items():
        time_command([find_binary(), "dedupe", customers(trial), "--duplicates", "fuzzy",
                      "--action", "remove", "--key", ",".join(key)], output)
        left = {truth[row["id"]] for row in accuracy.read_rows(output)}
        yield Row(f"Fuzzy removal{work}, people lost", 1000 * len(people - left) / len(people),
                  target=3, unit=accuracy.LOST, interface=COMMAND_LINE)


ViewPart = Callable[[Path, Path], Iterator[Row]]


@cache
def view_rows(trial: Trial, part: ViewPart) -> list[Row]:
    """The parts share one data folder."""
    if part not in (single_view.load, single_view.accuracy):
        view_rows(trial, single_view.load)
    return list(part(customers(trial), trial.scratch))


def view(part: ViewPart) -> Callable[[Trial], Iterator[Row]]:
    return lambda trial: iter(view_rows(trial, part))


FEW = {"small": [USUAL_ROWS // 10], "usual": [USUAL_ROWS]}

MATCHING = Area("Matching", {
    "match": Benchmark(match, {**FEW, "large": [10 * USUAL_ROWS]}),
    "formats": Benchmark(formats, FEW),
    "common-name": Benchmark(common_name, FEW),
    "copies": Benchmark(copies, {"usual": [USUAL_ROWS // 10, USUAL_ROWS]}),
    "companies": Benchmark(companies.companies, {"usual": [10_000, 100_000]}),
    "removal": Benchmark(removal, {"usual": [20_000]}),
    "public": Benchmark(public, {"small": FEW["small"]}),
    "sets": Benchmark(accuracy.labelled_sets, {"small": FEW["small"]}),
}, customers)

SINGLE_VIEW = Area("Single view", {
    "ingest": Benchmark(view(single_view.load), FEW),
    "search": Benchmark(view(search.in_view), FEW),
    "lookup": Benchmark(view(single_view.latency), FEW),
    "imports": Benchmark(view(single_view.imports), FEW),
    "regroup": Benchmark(view(single_view.sweep), FEW),
    "export": Benchmark(view(single_view.export), FEW),
    "accuracy": Benchmark(view(single_view.accuracy), {"small": [10_000], "usual": [100_000]}),
}, customers)

"""Times reconciler beside its peers on fresh inputs, checks the outputs, and prints the tables.

Examples, from the top of the checkout:
  python3 -m bench --scale small
  python3 -m bench sweep key --store virtuoso --size 10000 --seed 7
  python3 -m bench --show --write-doc
"""
import argparse
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from bench import customers, page, registry, results, soak, tables
from bench.harness import Trial, table_line
from bench.headlines import headlines
from bench.stores import STORES
from tests.tools.program import ROOT, find_binary

AREAS = {"registry": registry.AREA, "tables": tables.AREA, "matching": customers.MATCHING,
         "view": customers.SINGLE_VIEW, "page": page.AREA, "endurance": soak.AREA}


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {key}: {' '.join(area.benchmarks)}" for key, area in AREAS.items())
    parser = argparse.ArgumentParser("python3 -m bench", description=__doc__,
                                     epilog=f"areas and their benchmarks:\n{listing}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="areas or benchmarks; all by default")
    add("--store", nargs="+", choices=STORES, help="all by default; for the page, embedded")
    add("--scale", nargs="+", choices=["small", "usual", "large"], default=["usual"])
    add("--size", nargs="+", type=int, help="humans or rows, in place of a scale")
    add("--seed", type=int, default=random.randrange(1_000_000), help="new by default")
    add("--peer-python", help="a Python with polars, Splink and scikit-learn, for the peers")
    add("--data", type=Path, help="the folder of public files, with nicknames.csv for Splink")
    add("--sets", type=Path, help="a folder of labelled sets, to measure accuracy on")
    add("--inputs", type=Path, help="a folder that keeps the inputs for other runs with this seed")
    add("--prepare", action="store_true", help="only make the main inputs")
    add("--results", type=Path, default=ROOT / "build" / "bench.jsonl", help="where rows gather")
    add("--show", action="store_true", help="only print the rows that have gathered")
    add("--write-doc", action="store_true", help="also put the chief ones in docs/benchmarks.md")
    options = parser.parse_args()
    known = {name for key, area in AREAS.items() for name in (key, *area.benchmarks)}
    if unknown := set(options.names) - known:
        parser.error(f"no such area or benchmark: {', '.join(sorted(unknown))}")
    if options.prepare and not options.inputs:
        parser.error("--prepare needs --inputs")
    if not plan(options):
        parser.error("none of these benchmarks has that scale and store")
    return options


def plan(options: argparse.Namespace) -> dict[tuple[str, int, str], list[str]]:
    """The chosen benchmarks for each area, size and store."""
    chosen = defaultdict(list)
    for key, area in AREAS.items():
        for name, benchmark in area.benchmarks.items():
            if options.names and not {key, name} & set(options.names):
                continue
            sizes = [size for scale in options.scale for size in benchmark.sizes.get(scale, [])]
            for size in sorted(set(options.size or sizes)):
                for store in benchmark.stores:
                    if store in ("", *(options.store or area.default_stores or STORES)):
                        chosen[key, size, store].append(name)
    return chosen


def attempt_benchmark(key: str, name: str, trial: Trial, file: Path) -> bool:
    """A failure is printed and recorded, and stops no other benchmark."""
    attempt = results.Attempt(key, trial.store, name, trial.size, trial.seed,
                              datetime.now(timezone.utc).isoformat())
    print(f"{key} {name} {trial.size:,} {trial.store}", file=sys.stderr)
    benchmark, start = AREAS[key].benchmarks[name], time.monotonic()
    try:
        for row in benchmark.run(trial):
            row = replace(row, size=row.size or trial.size)
            if benchmark.is_small(trial.size) and row.peer is not None:
                row = replace(row, target=None)
            results.append(file, attempt, row)
            print(" ", table_line(row.cells()), file=sys.stderr)
        return True
    except Exception:
        traceback.print_exc()
        results.append(file, attempt, None)
        return False
    finally:
        print(f"  took {time.monotonic() - start:.0f} s in all", file=sys.stderr)


def measure(options: argparse.Namespace, inputs: Path) -> bool:
    outcomes = []
    for (key, size, store), names in plan(options).items():
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bench-")))
            trial = Trial(size, store, options.seed, inputs, scratch, stack, options.peer_python,
                          options.data, options.sets)
            if options.prepare:
                AREAS[key].prepare(trial)
            else:
                outcomes += [attempt_benchmark(key, name, trial, options.results) for name in names]
    return all(outcomes)


def main() -> int:
    options = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    options.results.parent.mkdir(parents=True, exist_ok=True)
    options.results.touch()
    succeeded = True
    if not options.show:
        print(f"Seed {options.seed}, {find_binary()}", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="bench-inputs-") as temporary:
            inputs = (options.inputs or Path(temporary)).resolve()
            inputs.mkdir(parents=True, exist_ok=True)
            succeeded = measure(options, inputs)
    if not options.prepare:
        gathered = results.read(options.results)
        print(results.markdown(gathered, AREAS))
        if options.write_doc:
            results.write_doc(ROOT / "docs" / "benchmarks.md", headlines(gathered), AREAS)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
